"""Small SVG drawings that follow the page's text colour, for widgets to show.

Plotly comes up blank inside ipywidgets on Colab, and matplotlib is too slow for a
hundred frames. All text is escaped here, so that names from a user's data stay text.
"""

import json
from base64 import b64encode
from collections.abc import Callable, Iterable, Sequence
from html import escape
from io import BytesIO
from unicodedata import east_asian_width

import numpy as np
from PIL import Image, ImageColor

from ctrviz.plots import palette

WIDTH = 332  # fits a phone, and two fit a laptop
FULL_WIDTH = 684  # of the page, on a laptop
CHARACTER = 6.8  # the rough width of a character


def tag(name: str, content: str = "", /, **attributes: object) -> str:
    """Return an element. `content` is markup, and `class_` or `font_size` lose the _."""
    written = "".join(
        f" {key.rstrip('_').replace('_', '-')}='{_attribute(value)}'"
        for key, value in attributes.items()
        if value is not None
    )
    return f"<{name}{written}>{content}</{name}>"


def text(
    x: float, y: float, words: object, anchor: str = "start", **style: object
) -> str:
    """Return text that is centred on y."""
    start = None if anchor == "start" else anchor
    return tag("text", escape(str(words)), x=x, y=y + 4, text_anchor=start, **style)


def line(
    points: Iterable[Iterable[float]], colour: str | None = None, **style: object
) -> str:
    path = "M" + "L".join("{:.1f} {:.1f}".format(*point) for point in points)
    return tag("path", d=path, fill="none", stroke=colour or "currentColor", **style)


def dots(
    points: Iterable[Iterable[float]], colour: str, size: float = 5, **style: object
) -> str:
    path = "".join("M{:.1f} {:.1f}h0".format(*point) for point in points)
    return tag(
        "path",
        d=path,
        stroke=colour,
        stroke_width=size,
        stroke_linecap="round",
        **style,
    )


def box(x: float, y: float, width: float, height: float, **style: object) -> str:
    return tag("rect", x=x, y=y, width=width, height=height, **style)


def cells(
    values: np.ndarray,
    width: float,
    height: float,
    limit: float,
    weights: bool = False,
    *,
    names: tuple[Sequence[object], Sequence[object]] | None = None,
) -> str:
    """Return a matrix as an image: hue for the sign, opacity for the size, NaN clear.

    With the `names` of its rows and columns, which may be empty, the page gives a
    cell's value on hover, tap and focus.
    """
    hues = (
        (palette.NEGATIVE_WEIGHT, palette.POSITIVE_WEIGHT)
        if weights
        else (palette.NEGATIVE, palette.POSITIVE)
    )
    colours = np.array([ImageColor.getrgb(hue) for hue in hues])[(values > 0) * 1]
    strength = np.abs(np.nan_to_num(values) / (limit or 1)).clip(max=1) ** 0.8
    pixels = np.dstack([colours, np.round(strength * 17) * 15]).astype(np.uint8)
    png = BytesIO()
    Image.fromarray(pixels).save(png, "png")
    source = "data:image/png;base64," + b64encode(png.getvalue()).decode()
    image = tag(
        "image",
        href=source,
        width=width,
        height=height,
        preserveAspectRatio="none",
        **({} if names is None else _readable(values, names)),
    )
    return image + box(0, 0, width, height, class_="cv-frame")


def readout(
    values: np.ndarray,
    width: float,
    height: float,
    names: tuple[Sequence[object], Sequence[object]],
) -> str:
    """Return a clear sheet that gives the values of what is drawn under it."""
    return box(0, 0, width, height, fill="transparent", **_readable(values, names))


def colour_scale(
    low: float, high: float, weights: bool = False, width: float = 130
) -> str:
    """Return the colours of `cells` from low to high, as a bar 28 pixels tall in all."""
    limit = max(-low, high)
    parts = [cells(np.linspace(low, high, 35)[None], width, 9, limit, weights)]
    ticks = {0.0: (low, "start"), width: (high, "end")}
    if low < 0 < high:
        ticks[width * -low / (high - low)] = (0, "middle")
    parts += [text(x, 19, brief(value), side) for x, (value, side) in ticks.items()]
    return "".join(parts)


def brief(value: float) -> str:
    """Write a number to three significant digits, or whole if it is large."""
    return (f"{value:,.0f}" if abs(value) >= 100 else f"{value:z.3g}").replace("-", "−")


def moved(x: float, y: float, *parts: str) -> str:
    return tag("g", "".join(parts), transform=f"translate({x:.1f} {y:.1f})")


def panel(
    title: str,
    parts: Iterable[str],
    height: float,
    note: str = "",
    width: float = WIDTH,
) -> str:
    """Return a drawing between its title and a note, which are also its alt text."""
    content = "".join(parts)
    drawing = tag(
        "svg",
        content,
        viewBox=f"0 0 {width:.0f} {height:.0f}",
        width=round(width),
        role="group" if "tabindex=" in content else "img",
        aria_label=f"{title}. {note}".strip(),
    )
    heading = tag("div", escape(title), class_="cv-title")
    footer = tag("div", escape(note), class_="cv-note") if note else ""
    return tag(
        "div",
        heading + drawing + footer,
        class_="cv-panel",
        style=f"width:{width:.0f}px",
    )


def by_room(wide: str, narrow: str) -> str:
    """Return two drawings of one thing: for a laptop, and for a phone."""
    return tag("div", wide, class_="cv-wide") + tag("div", narrow, class_="cv-narrow")


def banner(words: str, style: str = "cv-banner") -> str:
    """Return a line of text across the whole figure."""
    return tag("div", escape(words), class_=style)


def scale(
    domain: tuple[float, float], pixels: tuple[float, float]
) -> Callable[..., np.ndarray]:
    """Return the linear map from data to pixels."""
    slope = (pixels[1] - pixels[0]) / ((domain[1] - domain[0]) or 1)
    return lambda values: (
        pixels[0] + (np.asarray(values, dtype=float) - domain[0]) * slope
    )


def shorten(words: object, length: int) -> str:
    whole = str(words)
    if span(whole) <= length:
        return whole
    whole = whole[: length - 1]
    while span(whole) >= length:
        whole = whole[:-1]
    return whole.rstrip() + "…"


def span(words: str) -> int:
    """Count characters, and wide ones such as Hangul twice."""
    return sum(1 + (east_asian_width(letter) in "WF") for letter in words)


def _readable(
    values: np.ndarray, names: tuple[Sequence[object], Sequence[object]]
) -> dict[str, object]:
    """Return the attributes that scripts/values.js reads."""
    rows = (" ".join("" if np.isnan(v) else brief(v) for v in row) for row in values)
    listed = [[str(name) for name in axis] for axis in names]
    return {
        "tabindex": 0,
        "role": "img",
        "aria_label": "Values. The arrow keys read them.",
        "data_values": ";".join(rows).replace("−", "-"),
        "data_names": json.dumps(listed, ensure_ascii=False, separators=(",", ":")),
    }


def _attribute(value: object) -> str:
    if isinstance(value, float | np.floating | np.ndarray):
        return f"{round(float(value), 2):g}"
    # Attributes stand in single quotes, so a double one needs no escape.
    return escape(str(value), quote=False).replace("'", "&#x27;")
