"""Inside xDeepFM, in a browser."""

import math
import re

import pytest
from playwright.sync_api import expect


def test_inside_lights_a_cells_sources_and_its_arithmetic_adds_up(visit):
    page = visit("lessons/10_xdeepfm", width=375)
    figure = page.locator(".cv-figure:has(.cv-sum)")

    def check(sources):
        expect(figure.locator(".cv-lit")).to_have_count(sources)
        line = figure.locator(".cv-sum > div").last.inner_text()
        result, terms = re.sub(r"[()]", "", line.replace("−", "-")).split(" = ")
        products = [math.prod(map(float, t.split(" × "))) for t in terms.split(" + ")]
        rounding = 0.02 * sum(map(abs, products))
        assert sum(products) == pytest.approx(float(result), abs=rounding)

    expect(figure.locator(".cv-lit")).to_have_count(2 * 7 * 7)  # a filter and a slice
    figure.locator("[data-tensor=Z1] .cv-cell").nth(1).tap()
    check(sources=2)
    figure.locator("[data-tensor=p1]").press("Enter")
    page.keyboard.press("ArrowDown")
    expect(figure.locator(".cv-sum")).to_contain_text("map 2")
    check(sources=8)
    figure.locator("[data-tensor=z]").press("Enter")
    check(sources=6)
