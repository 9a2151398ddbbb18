"""What the reader works stays at its place on the screen."""

import pytest

from tests.site.every_figure import PLACES, SETTLE, key_that_moves, open_figures

# Slides each slider through its range, and lists those that moved any control on the way.
RESTLESS_SLIDERS = """() => [...document.querySelectorAll(".cv-figure [type=range]")]
  .filter((slider) => {
    const controls = [slider, ...slider.closest(".cv-controls").children];
    const places = () => JSON.stringify(controls.map((e) => e.getBoundingClientRect()));
    slider.scrollIntoView({ block: "center", behavior: "instant" });
    const [start, seen] = [slider.value, new Set([places()])];
    for (const value of [...Array(+slider.max + 1).keys(), start]) {
      slider.value = value;
      slider.dispatchEvent(new Event("input", { bubbles: true }));
      seen.add(places());
    }
    return seen.size > 1;
  })
  .map((slider) => slider.labels[0].innerText)"""
# Scrolls until a figure ends so far below its controls, which are then stuck if they can be.
SCROLL = """(figure, below) => {
  const bar = figure.querySelector(".cv-controls");
  const end = (parseFloat(getComputedStyle(bar).top) || 0) + bar.offsetHeight + below;
  const { top, bottom } = figure.getBoundingClientRect();
  const isSticky = getComputedStyle(bar).position == "sticky";
  scrollBy({ top: isSticky ? bottom - end : top, behavior: "instant" });
}"""
PLACE = f"""async (e) => {{
  await {SETTLE};
  const heir = e.isConnected ? e : document.activeElement;
  const {{ x, y }} = (heir.closest(".cv-switch") ?? heir).getBoundingClientRect();
  return [x, y];
}}"""


@pytest.mark.parametrize("place", PLACES)
def test_everything_on_a_phone_and_sliders_on_a_laptop(place, visit, show):
    page = open_figures(place, visit, show, width=375)
    moved = page.evaluate(RESTLESS_SLIDERS)

    def note_moves(element, work):
        before = element.evaluate(PLACE)
        work()
        if (after := element.evaluate(PLACE)) != pytest.approx(before, abs=1.5):
            moved.append(
                f"{element.evaluate('e => e.outerHTML')[:99]}: {before}, {after}"
            )

    def by_key(control):
        key = key_that_moves(control)
        control.evaluate("e => e.focus({preventScroll: true})")
        note_moves(control.element_handle(), lambda: page.keyboard.press(key))

    for figure in page.locator(".cv-figure:has(.cv-controls)").all():
        controls = figure.locator(
            ".cv-controls :is(select, [type=range], :checked[type])"
        )
        for below in (600, 30):
            for n in range(controls.count()):
                figure.evaluate(SCROLL, below)
                by_key(controls.nth(n))

        tapped = figure.locator(
            ".cv-stage :is(.cv-cells, .cv-switch, [role=application]:is(svg), summary),"
            "button:is(.cv-controls *, :first-of-type):not(.cv-train)"
        ).filter(visible=True)
        for n in reversed(range(tapped.count())):
            element = tapped.nth(min(n, tapped.count() - 1)).element_handle()
            x, y = element.evaluate(
                """(e) => {
                  scrollBy({ top: e.getBoundingClientRect().top - 300, behavior: "instant" });
                  const box = e.getBoundingClientRect();
                  return [box.right - 12, box.top + 10];
                }"""
            )
            note_moves(element, lambda x=x, y=y: page.touchscreen.tap(x, y))

    page.set_viewport_size({"width": 1280, "height": 800})
    page.evaluate(SETTLE)
    moved += page.evaluate(RESTLESS_SLIDERS)
    assert not moved, "\n".join(moved)


def test_a_slider_stays_under_a_dragging_mouse(visit):
    page = visit("lessons/02_clicks")
    slider = page.get_by_role("slider", name="multiply")
    slider.hover()
    box, said = slider.bounding_box(), set()
    page.mouse.down()
    for step in range(11):
        page.mouse.move(box["x"] + box["width"] * step / 10, box["y"] + 14)
        said.add(slider.get_attribute("aria-valuetext"))
        assert slider.bounding_box() == box
    assert len({len(words) for words in said}) > 1


def test_a_lit_cell_that_is_followed_to_another_layer_stays_in_view(visit, show):
    page = open_figures("lessons/10_xdeepfm", visit, show, width=375)
    figure = page.locator(".cv-inside")
    for name in ("p3", "X3", "Z3", "X2", "Z2", "X1", "Z1", "X0"):
        tensor = figure.locator(f"[data-tensor={name}]")
        cell = tensor.locator(".cv-cells > div" if name == "p3" else ".cv-ringed").first
        cell.evaluate("e => e.scrollIntoView({block: 'center', behavior: 'instant'})")
        box = cell.bounding_box()
        page.touchscreen.tap(box["x"] + 5, box["y"] + 5)
        page.evaluate(SETTLE)
        assert tensor.locator(".cv-chosen:visible").bounding_box() == box, name
