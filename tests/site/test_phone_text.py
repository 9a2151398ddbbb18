"""Text at 375 px, measured. Figures have their own tests."""

import pytest

# Text or an icon that the window cuts off, or a box that cannot be scrolled.
CLIPPED = """() => {
  const isCut = (box, holder) => {
    const overflow = holder ? getComputedStyle(holder).overflowX : "hidden";
    if (overflow === "visible") return isCut(box, holder.parentElement);
    const { left, right } = holder?.getBoundingClientRect() ?? { left: 0, right: innerWidth };
    const scrolls = overflow === "auto" && !holder.matches(".bd-article-container");
    return !scrolls && (box.left < left - 1 || box.right > right + 1);
  };
  const texts = ":is(article, .prev-next-area) :is(p, h1, h2, h3, td, dt, pre, a > svg)";
  return [...document.querySelectorAll(texts)].filter((element) => {
    if (element.closest(".cv-figure") || !element.checkVisibility()) return false;
    if (element.matches("pre") || element.querySelector(".math")) {
      return isCut(element.getBoundingClientRect(), element.parentElement);
    }
    const range = new Range();
    range.selectNodeContents(element);
    return isCut(range.getBoundingClientRect(), element);
  }).map((element) => element.textContent || "an icon");
}"""
# Paragraphs and cells of four lines or more, with under 12 characters a line.
NARROW = """() => [...document.querySelectorAll("article p, article td:not(:has(p))")]
  .filter((element) => {
    if (element.closest(".cv-figure, th") || element.querySelector(".math")) return false;
    const range = new Range();
    range.selectNodeContents(element);
    const height = range.getBoundingClientRect().height;
    const lines = Math.round(height / parseFloat(getComputedStyle(element).lineHeight));
    return lines >= 4 && element.innerText.length / lines < 12;
  }).map((element) => element.innerText)"""
# One box of each kind that scrolls sideways, after a button from which to tab.
SCROLLERS = """() => {
  const kinds = new Map();
  for (const box of document.querySelectorAll("article :not(.cv-figure *)")) {
    const scrolls = getComputedStyle(box).overflowX === "auto";
    if (!scrolls || box.scrollWidth < box.clientWidth + 10) continue;
    const place = box.closest("details") ? "folded " : "";
    kinds.set(place + (box.closest(".math") ? "math" : box.className || box.localName), box);
  }
  for (const [kind, box] of kinds) {
    box.dataset.kind = kind;
    box.insertAdjacentHTML("beforebegin", "<button></button>");
  }
  return [...kinds.keys()];
}"""


@pytest.fixture
def phone(visit):
    def phone(name, width=375):
        page = visit(name, width=width)
        page.evaluate("async () => { await self.MathJax?.startup?.promise; }")
        return page

    return phone


def test_text_is_whole_and_has_room(phone, name):
    page = phone(name)
    page.locator("article details").evaluate_all(
        "all => all.map(own => own.open = true)"
    )
    assert page.locator(".prev-next-title").count()
    assert page.evaluate(CLIPPED) == []
    assert page.evaluate(NARROW) == []


def test_a_wide_table_of_sentences_is_stacked_only_on_a_phone(phone):
    page = phone("book/reference/ddfl")
    row = page.locator("article tbody tr").first
    assert row.inner_text().split()[:2] == ["Described", "MeFL"]
    tables = page.locator(".pst-scrollable-table-container")
    assert tables.evaluate_all(
        "all => all.every(own => own.scrollWidth <= own.clientWidth)"
    )
    page.set_viewport_size({"width": 1280, "height": 800})
    assert row.inner_text().split()[0] == "MeFL"


@pytest.mark.parametrize("width", [375, 1280])
def test_small_print_is_smaller_and_legible(visit, width):
    page = visit("book/reference/claims", width=width)
    sizes = page.locator("td small").evaluate_all(
        """all => all.map((small) => [small, small.parentElement]
          .map((element) => parseFloat(getComputedStyle(element).fontSize)))"""
    )
    assert sizes
    assert all(12 <= small < claim for small, claim in sizes)


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ("lessons/04_fm", ["pre", "folded pre", "math", "output text_html"]),
        ("book/reference/benchmarks", ["pst-scrollable-table-container"]),
    ],
)
def test_a_keyboard_unfolds_and_scrolls(phone, where, expected):
    page = phone(
        where, width=240
    )  # a phone, zoomed in, so that every kind of box scrolls
    for summary in page.locator("article summary:not(.cv-figure *)").all():
        assert summary.evaluate("summary => summary.tabIndex") == 0
        summary.press("Enter")
    assert not page.locator("article details:not([open], .cv-figure *)").count()

    kinds = page.evaluate(SCROLLERS)
    assert all(any(kind.startswith(own) for kind in kinds) for own in expected), kinds
    for kind in kinds:
        box = f"[data-kind='{kind}']"
        page.locator(f"button:has(+ {box})").press("Tab")
        assert page.locator(f"{box}:focus-within").count(), kind
        page.keyboard.press("ArrowRight")
        page.wait_for_function("box => document.querySelector(box).scrollLeft", arg=box)
