"""Every figure that can be worked: the book's, the report's, and `widgets.neighbours`."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

from ctrviz import Recommender, compare, datasets, widgets
from ctrviz.analysis.space import Space

LESSONS = sorted((Path(__file__).parents[2] / "lessons").glob("*.ipynb"))
IN_BOOK = ["book/index", "book/playground", *(f"lessons/{f.stem}" for f in LESSONS)]
PLACES = [*IN_BOOK, "report", "neighbours"]
PHONE = {"width": 375, "height": 667}
# Scroll anchoring, resize observers and scroll listeners have all run two frames later.
SETTLE = (
    "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
)


@cache
def report():
    X, y = datasets.make_clicks()
    with TemporaryDirectory() as folder:
        file = Path(folder, "report.html")
        compare(["lr", "fm"], X[:6000], y[:6000], seeds=2).save_html(file)
        markup = file.read_text("utf-8")
    return SimpleNamespace(to_html=lambda: markup)


@cache
def neighbours():
    spaces = {}
    Recommender("fml", epochs=2, validation=False, random_state=0).fit(
        datasets.load_ratings(),
        on_epoch=lambda model, _, epoch: spaces.update({epoch: Space.of(model)}),
    )
    return widgets.neighbours(spaces, items=600)


def open_figures(place, visit, show, served=False, width=1280):
    if place in IN_BOOK:
        page = visit(place, served, width=width)
    else:
        page = show({"report": report, "neighbours": neighbours}[place](), width=width)
    if width == PHONE["width"]:
        page.set_viewport_size(PHONE)
    if page.locator("article .math").count():
        page.wait_for_selector("mjx-container")
        page.evaluate(
            "MathJax.startup.promise.then(() => document.fonts.ready).then(String)"
        )
    page.evaluate(SETTLE)
    return page


def key_that_moves(control):
    """Return a key that gives a menu, a slider or a radio button another value."""
    return control.evaluate(
        """(e) => e.type == "radio" ? "ArrowRight"
          : e.type == "range" ? (e.value == e.max ? "Home" : "End")
          : e.selectedIndex ? "ArrowUp" : "ArrowDown" """
    )
