"""Everything that a mouse can do in a figure, a keyboard can."""

import re

import pytest
from playwright.sync_api import expect

from tests.site.every_figure import PLACES, open_figures

MOST_STOPS = 45  # in one figure
WAYS = [("Left", "x", -1), ("Up", "y", -1), ("Right", "x", 1), ("Down", "y", 1)]

# Marks the focused element as reached, and lists its faults. Outside the figure it gives null.
INSPECT = """(figure) => {
  const e = document.activeElement;
  if (e == figure || !figure.contains(e) || !document.hasFocus()) return null;
  (e.closest(".cv-switch") ?? e).dataset.reached = "";
  const { left, right, top, bottom } = e.getBoundingClientRect();
  const isSeen = (y) => {
    let over = document.elementFromPoint((left + right) / 2, y);
    if (!figure.contains(over)) return false;
    for (; !over.contains(e); over = over.parentElement) {
      if (getComputedStyle(over).position == "sticky") return false;
    }
    return true;
  };
  const ring = getComputedStyle(e.type == "radio" ? e.nextSibling : e);
  const checks = {
    hidden: isSeen(top + 3) && isSeen(Math.min(bottom - 3, top + 300)),
    nameless: e.ariaLabel || (e.labels?.[0] ?? e.closest("a, button, summary"))?.innerText,
    unmarked: e.matches(".cv-handle")
      ? getComputedStyle(e.firstChild).stroke != "none"
      : ring.outlineStyle != "none" || ring.boxShadow != "none",
  };
  return {
    faults: Object.keys(checks).filter((fault) => !checks[fault]),
    isWorked: e.matches("button:not(.cv-train), [role=application]"),
    markup: `${e.outerHTML.slice(0, 120)} at ${[left, top, right, bottom].map(Math.round)}`,
  };
}"""
# What answers to a pointer, or has a tooltip, and is not part of anything that Tab reached.
UNREACHED = """(figure) => [...figure.querySelectorAll("*")]
  .filter((e) => (e.matches("title") ? e.parentNode : e).getBoundingClientRect().width)
  .filter((e) => getComputedStyle(e).visibility == "visible")
  .filter((e) => !e.closest("details:not([open]) > :not(summary)"))
  .filter((e) => e.onclick || e.onpointerdown || e.onpointermove ||
    e.matches("a, button, input, select, summary, title, [title], [data-values]") ||
    /pointer|grab|crosshair|resize/.test(getComputedStyle(e).cursor))
  .filter((e) => !e.closest("[data-reached]") && !e.matches("label, label > span"))
  .map((e) => e.outerHTML.slice(0, 120))"""


@pytest.mark.parametrize("place", PLACES)
def test_tab_reaches_everything_and_a_redraw_keeps_the_focus(place, visit, show):
    page, faults = open_figures(place, visit, show, width=375), []
    # The focus has somewhere to go on both sides of each figure.
    page.evaluate(
        """() => document.querySelectorAll(".cv-figure").forEach((figure) => {
          for (const side of ["beforebegin", "afterend"])
            figure.insertAdjacentHTML(side, "<div tabindex=0></div>");
        })"""
    )

    def stops(figure, key):
        for _ in range(MOST_STOPS):
            page.keyboard.press(key)
            if not (stop := figure.evaluate(INSPECT)):
                return
            faults.extend((fault, key, stop["markup"]) for fault in stop["faults"])
            yield stop
        pytest.fail(f"{key} does not leave the figure.")

    for figure in page.locator(".cv-figure:visible").element_handles():
        figure.evaluate("e => e.previousSibling.focus()")
        list(stops(figure, "Tab"))
        faults += [("unreached", markup) for markup in figure.evaluate(UNREACHED)]
        for stop in stops(figure, "Shift+Tab"):
            if stop["isWorked"]:
                page.keyboard.press("ArrowRight")
                page.keyboard.press("Enter")
                assert figure.evaluate("e => e.contains(document.activeElement)"), stop
    assert not faults, "\n".join(map(str, faults))


@pytest.mark.parametrize(
    ("place", "figure", "outcome"),
    [
        ("lessons/14_ddfl", ".cv-figure:has(optgroup)", ".cv-title"),
        ("lessons/14_ddfl", ".cv-newcomer", ".cv-history button"),
        ("neighbours", ".cv-figure", ".cv-title"),
    ],
)
def test_arrow_keys_read_and_pick_dots_as_a_mouse_does(
    place, figure, outcome, visit, show
):
    page = open_figures(place, visit, show)
    figure = page.locator(figure)
    drawing, ring = figure.get_by_role("application"), figure.locator(".cv-pointed")
    readout = drawing.locator("+ [role=status]")
    drawing.evaluate("e => e.scrollIntoView({block: 'center', behavior: 'instant'})")
    drawing.press("ArrowUp")
    gains = []
    for key, axis, sign in WAYS:
        before = ring.bounding_box()
        page.keyboard.press(f"Arrow{key}")
        gains.append(sign * (ring.bounding_box()[axis] - before[axis]))
    least, second, *_ = sorted(gains)
    assert least >= 0  # at the edge of the cloud, there may be no dot that way
    assert second > 0

    said, (x, y, width, height) = readout.inner_text(), ring.bounding_box().values()
    drawing.blur()
    expect(ring).to_have_count(0)
    page.mouse.move(x + width / 2, y + height / 2)
    expect(readout).to_have_text(said)
    drawing.press("Enter")
    picked = re.split(
        r" \(|: \d+ (?:films|viewers)", figure.locator(outcome).first.inner_text()
    )
    assert said.startswith(picked[0])


def test_a_cube_is_selected_from_its_slice(visit):
    page = visit("lessons/10_xdeepfm")
    page.get_by_role("slider", name="coordinate t").press("End")
    page.locator("[data-tensor=Z1] .cv-cells").press("ArrowDown")
    expect(page.locator(".cv-space circle")).to_have_count(1)
    expect(page.locator(".cv-space .cv-named")).to_have_text(
        ["favourite genre", "user", "t=8"]
    )


def test_a_tooltip_stays_off_the_buttons_above_its_map(visit):
    page = visit("lessons/09_cin", width=375)
    tools = page.locator(".cv-brushes")
    cells = page.get_by_role("application", name="The filter.")
    for key in ("ArrowUp", "ArrowDown", "ArrowDown"):
        cells.press(key)
        box = tools.bounding_box()
        assert page.locator(".cv-tip").bounding_box()["y"] >= box["y"] + box["height"]
