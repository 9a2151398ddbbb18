"""An explorer's controls as core ipywidgets, which need nothing extra on Colab."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import ipywidgets
from IPython.display import display, display_html

from ctrviz.plots.svg import banner, tag
from ctrviz.widgets.controls import Control, Menu, Slider, State, Switch

KINDS: dict[type[Control], tuple[Any, dict[str, Any]]] = {
    Slider: (ipywidgets.SelectionSlider, {"continuous_update": False}),
    Menu: (ipywidgets.Dropdown, {}),
    Switch: (ipywidgets.ToggleButtons, {}),
}


class LiveView:
    """Controls above a picture. Each move shows the frames that `redraw` yields."""

    def __init__(
        self,
        controls: Sequence[Control],
        first: str,
        redraw: Callable[[State], Iterable[str]],
    ) -> None:
        self._controls, self._redraw, self._settling = controls, redraw, False
        self.inputs = {control.name: _input(control) for control in controls}
        self.picture = ipywidgets.HTML(first)
        row = ipywidgets.Box([*self.inputs.values()], layout={"flex_flow": "row wrap"})
        words = (
            "Each move runs Python, so it needs a kernel that is running and not busy."
        )
        note = ipywidgets.HTML(banner(words, "cv-note"))
        self.box = ipywidgets.VBox([row, self.picture, note])
        self._settle()
        for widget in self.inputs.values():
            widget.observe(self._moved, "index")

    def _moved(self, _: Any) -> None:
        if self._settling:
            return
        try:
            for markup in self._redraw(self._settle()):
                self.picture.value = markup
        except Exception as error:  # a notebook would hide it in its log
            self.picture.value = banner(f"{type(error).__name__}: {error}")
            raise

    def _settle(self) -> State:
        """Give each control the options that the earlier ones allow, and read them."""
        state: dict[str, Any] = {}
        self._settling = True
        for control in self._controls:
            widget, choices = (
                self.inputs[control.name],
                control.choices(state, live=True),
            )
            labels = tuple(control.show(choice) for choice in choices)
            if labels != tuple(widget.options):
                fixed = control.choices(state)
                start = fixed[control.start_index(fixed)]
                widget.options = labels
                widget.index = choices.index(start) if start in choices else 0
            state[control.name] = choices[widget.index]
        self._settling = False
        return state


def _input(control: Control) -> Any:
    kind, extras = KINDS[type(control)]
    style = {"description_width": "initial"}
    if kind is ipywidgets.ToggleButtons:
        style["button_width"] = "auto"
    return kind(options=["…"], description=control.label, style=style, **extras)


def display_live(widget: Any, still: str) -> None:
    """Show the widget while a kernel serves it, and at other times the markup `still`.

    They are two outputs, since a front end that has lost a widget shows an error, and
    not the output's other forms.
    """
    name = f"cv-{widget.model_id}"
    widget.add_class(name)
    served = f".{name}:not(.jupyter-widgets-disconnected)"
    output = ".jp-OutputArea-child"  # in JupyterLab, which writes its error there
    style = (
        f"body:has({served}) .{name}-still, "
        f"{output}:has(.{name}-still) + {output}:not(:has({served})) {{ display: none }}"
    )
    still = tag("div", still, class_=f"{name}-still")
    display_html(tag("style", style) + still, raw=True)
    # By hand, so that a page shows nothing here, where it would show the widget's repr.
    view = {"model_id": widget.model_id, "version_major": 2, "version_minor": 0}
    display(
        {"application/vnd.jupyter.widget-view+json": view, "text/html": ""}, raw=True
    )
