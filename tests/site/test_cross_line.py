"""Lesson 08's figure, against cross layers written out in NumPy."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from ctrviz.course.figures.dcn import START, off_the_line


@pytest.fixture(scope="module")
def scene():
    return off_the_line()


def numbers(words):
    return np.array(re.findall(r"-?\d+\.\d+", words.replace("−", "-")), dtype=float)


def handle(page, name):
    return page.locator(f".cv-handle[aria-label*='{name} at']:visible")


def place(page, name):
    return numbers(handle(page, name).get_attribute("aria-label"))


def middle(element):
    box = element.bounding_box()
    return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])


def drag(page, element, offset):
    start = middle(element)
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*(start + offset), steps=4)
    page.mouse.up()


def verdict(page):
    return numbers(page.locator(".cv-verdict b").inner_text())


def distance(page):
    return float(page.locator(".cv-off-by").inner_text())


def cross(x0, weights, biases):
    x = x0
    for w, b in zip(weights, biases, strict=True):
        x = x0 * (x @ w) + b + x
    return x


@pytest.mark.parametrize("name", ["DCN", "DCN-V2"])
def test_the_circle_goes_through_the_papers_layers(scene, play, name):
    random = np.random.default_rng(0)
    x0, W, b = (random.normal(size=shape) for shape in (2, (2, 2, 2), (2, 2)))
    found = play(scene.data["programs"][name], x0=x0, W=W, b=b)

    x = circle = found["circle"]
    assert np.allclose(circle[0], x0)
    assert np.allclose(np.linalg.norm(circle, axis=1), np.linalg.norm(x0))
    for k in range(2):
        if name == "DCN":
            x = circle * (x @ W[k, 0])[:, None] + b[k] + x
        else:
            x = circle * (x @ W[k].T + b[k]) + x
        nearest = x0 * np.linalg.lstsq(x0[:, None], x[0], rcond=None)[0]
        assert np.allclose(found["moved"][k], x)
        assert np.allclose(found["nearest"][k], nearest)
        assert np.isclose(found["distance"][k], np.linalg.norm(x[0] - nearest))


def test_no_drag_leaves_the_line_until_the_bias_is_on(scene, show):
    page = show(scene)
    for name, offset in (("x₀", (-120, 110)), ("w₁", (-70, -30)), ("w₂", (50, 20))):
        before = verdict(page)
        drag(page, handle(page, name), offset)
        assert not np.allclose(verdict(page), before)
        assert distance(page) == 0
    x0, weights = place(page, "x₀"), [place(page, "w₁"), place(page, "w₂")]
    assert np.allclose(verdict(page)[1:], cross(x0, weights, [0, 0]), atol=0.0051)
    expect(page.locator(".cv-verdict")).to_contain_text("Furthest so far: 0.00")

    page.get_by_label("on", exact=True).check()
    handle(page, "b₁").press("ArrowRight")
    biases = [place(page, "b₁"), place(page, "b₂")]
    alpha, *shift = verdict(page)
    assert not np.allclose(biases, START["b"])
    assert np.allclose(shift, sum(biases))
    assert np.allclose(alpha * x0 + shift, cross(x0, weights, biases), atol=0.01)
    assert distance(page) > 0.1

    page.get_by_role("button", name="Start again").click()
    assert np.allclose(place(page, "x₀"), START["x0"])
    assert np.allclose(place(page, "b₁"), START["b"][0])


def test_a_finger_brings_dcn_v2_back_to_the_line_with_equal_rows(scene, show):
    page = show(scene, width=375)
    page.get_by_label("DCN-V2").tap()
    page.get_by_label("1", exact=True).tap()
    assert distance(page) > 0.3

    touch = page.context.new_cdp_session(page)
    start, end = (middle(handle(page, row)) for row in ("row 2", "row 1"))
    end = end[0] + 3, end[1] - 3  # as a finger would land
    for kind, points in (("Start", [start]), ("Move", [end]), ("End", [])):
        fingers = [{"x": x, "y": y} for x, y in points]
        event = {"type": f"touch{kind}", "touchPoints": fingers}
        touch.send("Input.dispatchTouchEvent", event)
    expect(page.locator(".cv-off-by")).to_have_text("0.00")
    assert np.allclose(place(page, "row 2"), START["W"][0][0])


def test_the_input_cannot_be_zero_which_has_no_line(scene, show):
    page = show(scene)
    for key, count in (("ArrowLeft", 18), ("ArrowDown", 12)):
        for _ in range(count):
            handle(page, "x₀").press(key)
    assert place(page, "x₀").tolist() == [0, 0.05]
    assert "NaN" not in page.locator(".cv-stage").inner_html()
