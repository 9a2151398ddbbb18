"""The playground as a reader uses it, and what its page and the front page say of it."""

import pytest
import torch
from playwright.sync_api import expect

from ctrviz import widgets
from tests.site.playing import Playground


@pytest.fixture
def play_with(visit):
    def play_with(query="", **view):
        return Playground(visit("book/playground", query=f"?{query}", **view))

    return play_with


def test_fm_learns_a_painted_pair_and_its_hidden_cells_and_lr_does_not(play_with):
    own = play_with("model=fm&model=lr&paint=blank&hidden=none")
    for row in range(8):  # odd apps are wanted early, and even ones late
        for brush, start in ("clicks", 4 * (row % 2)), ("no clicks", 4 - 4 * (row % 2)):
            own.stroke(brush, (row, start), (row, start + 3))
    for row in range(8):
        own.stroke("hide", (row, row), (row, row))
    own.step(150)
    assert own.auc(0) > own.ceiling() - 0.01 > 0.9
    assert own.auc(0, hidden=True) > 0.9
    assert [own.chance(0, row, row) > 0.5 for row in range(8)] == [
        (row % 2 == 0) == (row < 4) for row in range(8)
    ]
    assert max(own.auc(1), own.auc(1, hidden=True)) < 0.55


def test_cin_learns_a_triple_and_fm_does_not(visit):
    own = Playground(visit("book/playground")).follow("Three fields at once").step(150)
    assert own.auc(0) > own.ceiling() - 0.01 > 0.9
    assert own.auc(1) < 0.56
    assert own.size(0, "depth", 1).step(150).auc(0) < 0.56


def test_the_other_set_ups_show_what_the_page_says(play_with):
    own = play_with().follow("One field at a time").step(150)
    assert own.auc(0) > own.ceiling() - 0.01 > 0.8
    assert own.choose("pattern", "pair").step(150).auc(0) < 0.55
    assert own.auc(0, hidden=True) < 0.4
    own.follow("Hidden cells").step(150)
    assert own.auc(0, hidden=True) > 0.9 > 0.5 > own.auc(1, hidden=True)
    own.follow("How long a vector?").step(200)
    assert own.auc(0) + 0.05 < own.ceiling() < own.auc(1) + 0.01
    own.follow("Too little data")
    for _ in range(3):
        assert own.step(300).auc(0) < own.auc(1) - 0.01
        assert own.error(0) > own.error(1)
        own.button("Draw other rows").click()


def test_the_front_page_plays_and_its_caption_holds(visit):
    own = Playground(visit("book/index", motion="no-preference"))
    expect(own.steps).not_to_have_text("step 0")
    own.step(150)
    assert own.auc(0, hidden=True) > 0.9 > 0.55 > own.auc(1)
    own.choose("pattern", "triple").step(150)
    assert max(own.auc(0), own.auc(1)) < 0.56
    own.choose("against", "none")
    for model in ("DeepFM", "DCN", "xDeepFM"):
        assert own.choose("model", model).step(150).auc(0) > 0.9
        assert own.choose("pattern", "pair").step(100).auc(0) > 0.9
        own.choose("pattern", "triple")
    still = Playground(visit("book/index"))  # for a reader who asks for less motion
    expect(still.button("Train")).to_be_visible()


def test_it_trains_takes_paint_rests_off_screen_pauses_and_resets(play_with):
    own = play_with("paint=blank&hidden=none&pace=300", motion="no-preference")
    first = own.chances(0)
    own.button("Train").click()
    own.stroke("clicks", (2, 0), (2, 7))
    own.page.wait_for_function(
        "e => parseInt(e.dataset.values.split(';')[2]) > 85",
        arg=own.sheet(0).element_handle(),
    )
    assert own.chance(0, 5, 0) < 0.7

    def steps_in_some_frames():
        wait = """async () => {
          for (let n = 0; n < 8; n++) await new Promise(requestAnimationFrame);
        }"""
        own.page.evaluate(wait)
        before = own.steps.text_content()
        own.page.evaluate(wait)
        return own.steps.text_content() != before

    own.page.evaluate("scrollTo({top: 1e6, behavior: 'instant'})")
    expect(own.figure).not_to_be_in_viewport()
    assert not steps_in_some_frames()
    own.sheet(0).scroll_into_view_if_needed()
    assert steps_in_some_frames()
    own.button("Pause").click()
    assert not steps_in_some_frames()
    own.button("Reset").click()
    expect(own.steps).to_have_text("step 0")
    assert own.chances(0) == first


def test_hidden_cells_do_not_reach_training(play_with):
    own = play_with("model=poly2&paint=pair&hidden=none")
    own.stroke("hide", (0, 0), (0, 3))
    learned = own.step(30).chances(0)
    own.stroke("no clicks", (0, 0), (0, 3)).button("Reset").click()
    assert own.step(30).chances(0) == learned
    own.stroke("hide", (0, 0), (0, 3)).button("Reset").click()  # brings them back
    assert own.step(30).chances(0) != learned


def test_the_address_brings_the_same_run_back(play_with, open_page):
    own = play_with()
    own.choose("model", "DCN").choose("against", "CIN").size(1, "D", 2)
    own.choose("noise", "20%").choose("rows", "500").choose("learning rate", "0.1")
    own.button("Draw other rows").click()
    own.figure.get_by_label("two sheets").check()
    own.stroke("50:50", (1, 1), (5, 5), sheet=1).stroke("hide", (7, 1), (7, 3))
    own.button("Reset").click()
    own.choose("steps a second", "60").page.wait_for_url("**/*pace=60*")
    other = Playground(open_page(own.page.url))
    for racer in own, other:
        racer.step(10)
    shown = ".cv-forecast, .cv-settings, .cv-legend"
    assert (
        other.figure.locator(shown).all_inner_texts()
        == own.figure.locator(shown).all_inner_texts()
    )
    assert other.chances(None, sheet=1) == own.chances(None, sheet=1)
    assert other.chances(1, sheet=1) == own.chances(1, sheet=1)


def test_a_broken_address_opens_as_usual(play_with):
    broken = (
        "model=constructor.x&paint=toString&hidden=12&rows=7&seed=-1&rate=<b>&sheets=9"
    )
    assert play_with(broken).figure.inner_text() == play_with().figure.inner_text()


def test_painting_by_keyboard_and_by_finger(play_with):
    own = play_with("paint=blank", width=375)
    for key in "ArrowDown", "ArrowRight", "Space":
        own.sheet().press(key)
    assert own.chance(None, 1, 1) == 0.95

    own.sheet().evaluate(
        "e => e.scrollIntoView({block: 'center', behavior: 'instant'})"
    )
    scrolled, touch = (
        own.page.evaluate("scrollY"),
        own.page.context.new_cdp_session(own.page),
    )
    for kind, rows in ("Start", [7]), ("Move", [5]), ("Move", [3]), ("End", []):
        points = [dict(zip("xy", own.centre(row, 6), strict=True)) for row in rows]
        touch.send(
            "Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points}
        )
    assert [own.chance(None, row, 6) for row in range(8)] == [0.5] * 3 + [0.95] * 5
    assert own.page.evaluate("scrollY") == scrolled


def test_the_diagram_and_the_embeddings_are_the_live_models(play_with):
    own = play_with("model=xdeepfm&paint=triple")
    points = own.figure.get_by_role("img", name="embeddings").first
    before = points.inner_html()
    own.step(40).choose("app", "Pizza").choose("hour", "19").choose("day", "weekend")
    assert points.inner_html() != before

    def number(name):
        words = own.figure.locator(f"[data-name='{name}'] big").inner_text()
        return float(words.replace("−", "-"))

    def table(name):
        cells = own.figure.locator(f"[data-name='{name}'] [data-values]")
        rows = cells.get_attribute("data-values").replace("−", "-").split(";")
        return [[*map(float, row.split())] for row in rows]

    assert number(" probability") == pytest.approx(own.chance(0, 4, 5, 1), abs=0.006)
    assert number("linear.logit") == pytest.approx(
        sum(table("linear.weights")[0]), abs=0.003
    )
    (app, *_), (hour, *_), _ = table("embeddings")
    assert table("cin.products1")[0][1] == pytest.approx(app * hour, abs=0.002)
    assert abs(app * hour) > 0.005


def test_a_readers_model_trains_and_its_name_stays_text(show):
    class Lookup(torch.nn.Module):
        def __init__(self, sizes):
            super().__init__()
            self.table = torch.nn.Embedding(sizes.n_features, 4)

        def forward(self, codes):
            return self.table(codes)[:, :2].prod(1).sum(1)

    Lookup.__name__ = "<b>Mine.2</b>"
    own = Playground(show(widgets.playground(Lookup, "lr", models=[], hide=False)))
    expect(own.figure.locator(".cv-racer").first).to_have_text("<b>Mine.2</b>")
    assert own.step(300).auc(0) > 0.9
    own.choose("noise", "10%").page.wait_for_url("**/*noise=0.1*")
    own.page.reload()
    expect(own.figure.locator(".cv-racer").first).to_have_text("<b>Mine.2</b>")
