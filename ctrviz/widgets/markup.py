"""Wrap drawings, data and scripts as HTML that needs no kernel and no network."""

import gzip
import json
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from uuid import uuid4

from ctrviz.plots import palette
from ctrviz.plots.svg import tag
from ctrviz.widgets.linking import SCRIPTS, link, read, styles

# The palette, as variables that scripts and styles can name.
COLOURS = ";".join(
    f"--cv-{name}:{colour}"
    for name, colour in {
        "positive": palette.POSITIVE,
        "negative": palette.NEGATIVE,
        "positive-weight": palette.POSITIVE_WEIGHT,
        "negative-weight": palette.NEGATIVE_WEIGHT,
        **palette.PARTS,
    }.items()
)
UNSCRIPTED = (
    "This figure needs scripts, which are off here. In a notebook, run its cell again, "
    "or trust the notebook."
)


class Picture:
    """Panels side by side, without controls."""

    def __init__(self, *panels: str) -> None:
        self.panels = panels

    def _repr_html_(self) -> str:
        return _figure(_stage(self.panels))


@dataclass(frozen=True, repr=False)
class Scene:
    """What Python computed or recorded, and the script whose `draw` shows it."""

    script: str | Path  # a file in scripts/, or a whole path
    data: dict[str, Any]
    first: Sequence[str] = ()  # the panels to show until the script has run

    def to_html(self) -> str:
        name, script = uuid4().hex[:12], SCRIPTS / self.script
        parts = [
            tag("p", tag("b", UNSCRIPTED), class_="cv-unscripted"),
            tag("div", class_="cv-controls"),
            _stage(self.first),
            tag("script", _pack(self.data), type="text/plain"),
        ]
        call = f"start('{name}', draw);"
        code = link({SCRIPTS / "start.js": "start", script: "draw"}, call)
        figure = _figure("".join(parts), data_awaits=name, aria_busy="true")
        return tag("style", styles(script)) + figure + tag("script", code)

    _repr_html_ = to_html


def _pack(data: dict[str, Any]) -> str:
    """Return compressed JSON as base64, in which no name can end a script."""
    text = json.dumps(data, separators=(",", ":"), allow_nan=False)
    return b64encode(gzip.compress(text.encode(), mtime=0)).decode()


def _stage(panels: Sequence[str]) -> str:
    return tag("div", "".join(panels), class_="cv-stage")


def _figure(content: str, **attributes: str) -> str:
    classes = "cv-figure tex2jax_ignore mathjax_ignore"  # a $ in a name is not maths
    figure = tag("div", content, class_=classes, style=COLOURS, **attributes)
    values = tag(
        "script", link({SCRIPTS / "values.js": "watchValues"}, "watchValues();")
    )
    return tag("style", read(SCRIPTS.parent / "figure.css")) + figure + values
