"""A figure on mock pages that set the colours as dark notebooks do."""

from types import SimpleNamespace

import pytest
from axe_playwright_python.sync_playwright import Axe

from ctrviz.plots.svg import banner
from ctrviz.widgets.controls import Menu, Slider, Switch
from ctrviz.widgets.explorer import Explorer

THEMES = {  # the page's paper, and its styles
    # ipywidgets brings JupyterLab's light variables along, in its labvariables.css.
    "Colab": (
        "rgb(56, 56, 56)",
        "--colab-primary-surface-color: #383838; --colab-primary-text-color: #d5d5d5;"
        "--jp-layout-color0: white; --jp-content-font-color1: black; color: #d5d5d5",
    ),
    "JupyterLab": (
        "rgb(17, 17, 17)",
        "--jp-layout-color0: #111; --jp-content-font-color1: #fff; color: #fff",
    ),
}


@pytest.mark.parametrize("theme", THEMES)
def test_a_figure_has_the_notebooks_paper_and_is_legible_on_it(show, theme):
    paper, styles = THEMES[theme]
    controls = [kind(kind.__name__, "pick", "ab") for kind in (Menu, Slider, Switch)]
    figure = Explorer(controls, lambda **_: [banner("A frame")]).to_html()
    markup = f"<style>:root {{ {styles}; background: {paper} }}</style>{figure}"
    page = show(SimpleNamespace(to_html=lambda: markup))
    menu = page.locator("select")
    assert menu.evaluate("e => getComputedStyle(e).backgroundColor") == paper
    found = Axe().run(page, options={"runOnly": ["color-contrast"]}).response
    assert found["passes"]
    assert not found["violations"]
