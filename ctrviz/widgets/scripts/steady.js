// Keeps what the reader works at its place on the screen, and the focus clear of sticky boxes.
const EVENTS = ["input", "click", "keydown", "pointerdown", "pointermove"];
const GAP = 8; // pixels between the focus and a sticky box

const topOf = (element) => element.getBoundingClientRect().top;
const isSticky = (element) => element && getComputedStyle(element).position === "sticky";
const scroll = (top) => Math.abs(top) >= 1 && scrollBy({ top, behavior: "instant" });

export function keepSteady(figure, bar) {
  const before = new WeakMap(); // each event's elements, from its target outwards, and their tops

  // What lies in a drawing may be meant to move, as a dragged point is.
  const measure = (event) => {
    const path = event.composedPath().filter((node) => figure.contains(node.parentNode ?? null));
    const boxes = [...path.filter((node) => node instanceof HTMLElement), figure, bar];
    before.set(event, new Map(boxes.map((box) => [box, topOf(box)])));
    // A page that got shorter at its end would have to scroll.
    const page = document.documentElement;
    page.style.minHeight = scrollY ? `${scrollY + page.clientHeight}px` : "";
  };
  const restore = (event) => {
    const tops = before.get(event);
    const slip = (box) => topOf(box) - tops.get(box);
    scroll(slip(figure));
    // A stage that now ends above the stuck bar has taken it along, so show it from its top.
    if (slip(bar) <= -1) scroll(topOf(figure) - tops.get(bar));
    scroll(slip([...tops.keys()].find((box) => box.getClientRects().length) ?? figure));
  };
  for (const type of EVENTS) {
    figure.addEventListener(type, measure, true);
    figure.addEventListener(type, restore);
  }

  // The browser does not know that the bar and the foot cover the window's edges.
  figure.addEventListener("keyup", ({ key, target }) => {
    if (key !== "Tab" || bar.contains(target)) return;
    target.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
    const foot = figure.querySelector(".cv-foot");
    const ceiling = isSticky(bar) ? parseFloat(getComputedStyle(bar).top) + bar.offsetHeight : 0;
    const floor = innerHeight - (isSticky(foot) && !foot.contains(target) ? foot.offsetHeight : 0);
    const { top, bottom } = target.getBoundingClientRect();
    scroll(Math.min(top - GAP - ceiling, Math.max(0, bottom + GAP - floor)));
  });
}
