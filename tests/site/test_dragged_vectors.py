"""The figures of lessons 04, 05 and 13, worked by mouse, touch and keyboard."""

import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from ctrviz import CTRClassifier, datasets
from ctrviz.course.figures import saddle
from ctrviz.course.figures.fm_arrows import arrows_and_table
from ctrviz.course.figures.three_points import three_points

APPS, HOURS = ["Pizza", "Trains", "Taxi"], ["07:00", "13:00", "18:00", "22:00"]
WAYS = ["mouse", "touch", "keyboard"]


def numbers(text):
    return np.array(re.findall(r"-?\d+\.\d+", text.replace("−", "-")), dtype=float)


def places(page):
    """Return the (handles, 2) coordinates that a screen reader is told."""
    handles = page.locator(".cv-handle:visible").all()
    return np.array([numbers(each.get_attribute("aria-label")) for each in handles])


def cells(page):
    return numbers(page.locator(".cv-cells").get_attribute("data-values"))


def centre(element):
    box = element.bounding_box()
    return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])


def drag(page, element, way, by=(-30, -18)):
    """Move an element to the left and upward, unless `by` gives other pixels."""
    path = np.linspace(centre(element), centre(element) + by, 4).tolist()
    if way == "keyboard":
        for key in ["ArrowLeft"] * 3 + ["ArrowUp"] * 2:
            element.press(key)
        expect(element).to_be_focused()
    elif way == "mouse":
        page.mouse.move(*path[0])
        page.mouse.down()
        page.mouse.move(*path[-1], steps=3)
        page.mouse.up()
    else:
        send = page.context.new_cdp_session(page).send
        for kind, (x, y) in zip(["Start", "Move", "Move", "Move"], path, strict=True):
            touch = {"type": f"touch{kind}", "touchPoints": [{"x": x, "y": y}]}
            send("Input.dispatchTouchEvent", touch)
        send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def move_handle(page, number, way):
    """Drag one handle, and check that it alone moved, in the right direction."""
    before = places(page)
    drag(page, page.locator(".cv-handle").nth(number), way)
    moved = places(page) - before
    assert moved[number, 0] < -0.09 < 0.09 < moved[number, 1]
    assert not np.delete(moved, number, axis=0).any()


@pytest.fixture(scope="module")
def store():
    world = datasets.PlantedClicks(withhold=0.25, noise_fields=0)
    X, y = world.sample(8000)
    fm = CTRClassifier("fm", embedding_dim=2, epochs=5, random_state=0)
    fm.fit(X[["app", "hour"]], y)
    return fm, X, arrows_and_table(world, fm, X, APPS, HOURS)


def test_the_arrows_and_chances_are_the_fitted_models(show, store):
    fm, X, figure = store
    page = show(figure)
    rows = pd.MultiIndex.from_product([APPS, HOURS], names=["app", "hour"]).to_frame()
    assert cells(page) == pytest.approx(fm.trace(rows)["fm.logit"].numpy(), abs=0.04)

    for cell, (app, hour) in enumerate(rows.index):
        page.mouse.move(*centre(page.locator(".cv-cells > div").nth(cell)))
        strong = page.locator(".cv-vector-name:not(.cv-faint)")
        assert strong.all_text_contents() == [app, hour]
        working = page.locator(".cv-working").inner_text()
        count = ((X["app"] == app) & (X["hour"] == hour)).sum()
        assert (f"has {count} rows" if count else "is a hole") in working
        said = int(re.search(r"FM (\d+)%", working)[1]) / 100
        assert said == pytest.approx(fm.predict_proba(rows)[cell, 1], abs=0.015)


def test_next_hole_visits_every_hole_and_no_other_cell(show, store):
    _, X, figure = store
    page, visited = show(figure), set()
    seen = set(zip(X["app"], X["hour"], strict=True))
    holes = {f"{a} at {h}" for a in APPS for h in HOURS if (a, h) not in seen}
    assert len(holes) > 1
    for _ in holes:
        page.get_by_role("button", name="Next hole").click()
        visited.add(page.locator(".cv-working b").first.inner_text())
    assert visited == holes


@pytest.mark.parametrize("way", WAYS)
def test_the_table_follows_a_dragged_arrow(show, store, way):
    page = show(store[-1], width=375)
    trained = cells(page)
    move_handle(page, APPS.index("Trains"), way)
    apps, hours = np.split(places(page), [len(APPS)])
    assert cells(page) == pytest.approx((apps @ hours.T).ravel(), abs=0.0051)
    page.get_by_role("button", name="Back to trained").click()
    assert (cells(page) == trained).all()


def best_errors(pins):
    """Return the errors on the map's grid, from NumPy's least squares."""
    q, p = np.mgrid[1:-1:21j, -1:1:21j].reshape(2, -1)
    reach = np.linalg.norm(pins, axis=1)
    units = np.maximum(np.column_stack([p, q]) @ pins.T / reach - reach, 0)
    return units @ np.linalg.lstsq(units, p * q, rcond=None)[0] - p * q


@pytest.mark.parametrize(("way", "count"), [*zip(WAYS, [1, 7, 16], strict=True)])
def test_the_sheet_is_the_best_that_its_creases_allow(show, way, count):
    page = show(saddle.folded_product(), width=375)
    page.get_by_label("ReLU units").fill(str(count))
    start = cells(page)
    move_handle(page, 0, way)
    assert len(places(page)) == count
    errors = best_errors(places(page))
    assert cells(page) == pytest.approx(errors, abs=0.002)
    typical = numbers(page.locator(".cv-gauge").inner_text())
    assert typical == pytest.approx([np.sqrt(np.mean(errors**2))], abs=0.001)

    page.locator(".cv-cells").hover(position={"x": 30, "y": 6})  # row 0, column 2
    reading = numbers(page.locator(".cv-note").inner_text())
    assert reading == pytest.approx([-0.8, 1, -0.8, errors[2] - 0.8], abs=0.007)
    page.get_by_role("button", name="Reset").click()
    assert (cells(page) == start).all()


def test_the_creases_cut_the_sheet_into_pieces(show):
    page = show(saddle.folded_product())
    for count, pieces in {0: 1, 1: 2, 2: 4, 3: 6, 4: 9}.items():
        page.get_by_label("ReLU units").fill(str(count))
        expect(page.locator(".cv-facet")).to_have_count(pieces)


@pytest.mark.parametrize("way", WAYS)
def test_the_surface_turns(show, way):
    page = show(saddle.folded_product(), width=375)
    surface, wire = page.locator(".cv-saddle"), page.locator(".cv-wire").first
    before = wire.get_attribute("points")
    drag(page, surface, way, by=(-90, 0))
    assert wire.get_attribute("points") != before


def test_units_that_repeat_or_miss_the_square_do_not_break_the_fit(play):
    pins = np.tile([[0.3, 0.3], [1, 1]], (8, 1))  # a corner's crease cuts nothing off
    program = saddle.folded_product().data["fit"]
    errors = play(program, pins=pins, count=np.array(16))["errors"]
    assert errors == pytest.approx(best_errors(pins[:1]), abs=1e-4)


@pytest.mark.parametrize(("number", "way"), [*enumerate(WAYS)])
def test_three_points_are_measured_where_they_are_dragged(show, number, way):
    page = show(three_points(), width=375)
    move_handle(page, number, way)
    user, alien, clueless = places(page)
    sides = [(user, alien), (user, clueless), (alien, clueless)]
    dots, lengths = zip(*((a @ b, np.hypot(*a - b)) for a, b in sides), strict=True)
    shown = numbers(page.locator(".cv-measures").inner_text())
    assert shown == pytest.approx([*dots, *lengths, sum(lengths[:2])], abs=0.0051)


def test_the_two_rules_can_choose_different_films(show):
    page = show(three_points())
    verdicts = page.locator(".cv-measure .cv-note")
    expect(verdicts).to_contain_text(["a tie", "a tie"])
    page.get_by_role("button", name="Alien far out").click()
    expect(verdicts).to_contain_text(["Alien wins", "Clueless wins"])


@pytest.mark.parametrize("by", [(-400, -190), (400, -190), (-400, 300), (400, 300)])
def test_a_point_and_its_name_stay_on_the_plane(show, by):
    page = show(three_points())
    # Firefox's driver cannot move the mouse out of the window.
    page.add_style_tag(content="body { margin: 100px 0 0 200px }")
    drag(page, page.locator(".cv-handle").last, "mouse", by)
    plane = page.locator(".cv-panel svg").bounding_box()
    for part in (".cv-handle", ".cv-vector-name"):
        offset = centre(page.locator(part).last) - (plane["x"], plane["y"])
        assert ((offset > 0) & (offset < (plane["width"], plane["height"]))).all()
