"""A figure of precomputed frames. One that can retrain is live under a kernel."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any

from IPython.display import display_html

from ctrviz.plots.svg import banner
from ctrviz.widgets.controls import Control, State
from ctrviz.widgets.live import LiveView, display_live
from ctrviz.widgets.markup import Picture, Scene

Frame = Sequence[str]  # panels, as markup
MAX_FRAMES = 1000
NO_KERNEL = (
    "These frames were drawn in advance. To try other settings, you need a running "
    "kernel: run this cell."
)


class Explorer:
    """A figure that `draw(**values)` redraws whenever a control moves.

    Every frame is drawn in advance, so a saved notebook shows it with no kernel. Given
    `redraw`, or a control with `live_options`, it is an ipywidget while a kernel runs.

    Args:
        redraw: Replaces `draw` when a control moves under a kernel. It may yield several
            frames, to show slow work as it goes.
    """

    def __init__(
        self,
        controls: Sequence[Control],
        draw: Callable[..., Frame],
        redraw: Callable[..., Iterable[Frame]] | None = None,
    ) -> None:
        self.controls, self.draw = controls, draw
        self._is_live = bool(redraw) or any(c.live_options for c in controls)
        self._redraw = redraw or (lambda **state: [draw(**state)])

    @cached_property
    def live(self) -> LiveView:
        """The ipywidgets form."""

        def markup(frame: Frame) -> str:
            return Picture(*frame)._repr_html_()

        return LiveView(
            self.controls,
            markup(self.draw(**self.start())),
            lambda state: map(markup, self._redraw(**state)),
        )

    def start(self) -> State:
        """Return the value at which each control opens."""
        state: dict[str, Any] = {}
        for control in self.controls:
            choices = control.choices(state)
            state[control.name] = choices[control.start_index(choices)]
        return state

    def frames(self) -> dict[str, Any]:
        """Draw every frame. A panel that several frames share is stored once."""
        panels: dict[str, int] = {}
        drawn = 0

        def branch(state: State) -> Any:
            nonlocal drawn
            if len(state) == len(self.controls):
                if (drawn := drawn + 1) > MAX_FRAMES:
                    raise ValueError(f"These controls need over {MAX_FRAMES} frames.")
                return [panels.setdefault(p, len(panels)) for p in self.draw(**state)]
            control = self.controls[len(state)]
            choices = control.choices(state)
            return {
                "labels": [control.show(choice) for choice in choices],
                "start": control.start_index(choices),
                "next": [branch({**state, control.name: c}) for c in choices],
            }

        return {
            "controls": [
                {"kind": type(c).__name__, "label": c.label} for c in self.controls
            ],
            "tree": branch({}),
            "panels": list(panels),
        }

    def to_html(self) -> str:
        """Return the figure as markup that needs no kernel and no network."""
        return Scene("frames.js", self.frames(), self.draw(**self.start())).to_html()

    def _ipython_display_(self) -> None:
        if self._is_live:
            note = banner(NO_KERNEL, "cv-note cv-needs-kernel")
            display_live(self.live.box, self.to_html() + note)
        else:
            display_html(self.to_html(), raw=True)
