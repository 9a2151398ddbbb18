// The reader's two lists of films: those that they have watched, and those on offer.
import { button, make, panel, range, refill, written } from "../../../widgets/scripts/toolkit.js";

// The latest film comes first, and each is a button that removes it.
export function makeHistory(titles, onRemove) {
  const chips = make("div", {
    className: "cv-history",
    role: "group",
    ariaLabel: "Your films",
    tabIndex: -1,
  });
  const element = panel("", chips);
  const chip = (film) => {
    const cross = make("span", { ariaHidden: "true" }, " ×");
    const own = Object.assign(button(titles[film], () => onRemove(film)), {
      ariaLabel: `Remove ${titles[film]}`,
    });
    own.append(cross);
    return own;
  };
  const draw = (history) => {
    element.firstChild.textContent = history.length
      ? `You have watched ${history.length}. Pick one to remove it.`
      : "You have watched nothing yet.";
    refill(chips, ...history.map(chip).reverse());
    if (!chips.contains(document.activeElement)) chips.scrollTo(0, 0);
  };
  return { element, draw };
}

// The rows stay, so that one keeps the focus while its film changes.
export function makeOffers(titles, count, colour, { onPoint, onAdd }) {
  let films = [];
  const rows = range(count).map((place) =>
    make("button", {
      type: "button",
      onclick: () => onAdd(films[place]),
      onpointerenter: ({ pointerType }) => pointerType === "mouse" && onPoint(films[place]),
      onfocus: () => onPoint(films[place]),
    })
  );
  const empty = make(
    "p",
    { className: "cv-soft" },
    "The model knows you only by your films. Add one, or pick a taste.",
  );
  const element = panel(
    "Your top ten. Pick one to add it.",
    make("div", { className: "cv-offers" }, ...rows, empty),
  );
  element.onpointerleave = ({ pointerType }) => pointerType === "mouse" && onPoint(undefined);
  element.firstChild.append(make("span", { className: "cv-soft" }, "logit"));

  const draw = (best, logits, marksNew) => {
    const before = films;
    films = best;
    empty.hidden = best.length > 0;
    rows.forEach((row, place) => {
      const film = best[place];
      row.hidden = film === undefined;
      if (row.hidden) return;
      row.classList.toggle("cv-new", marksNew && before.length > 0 && !before.includes(film));
      row.replaceChildren(
        make("span", {}, `${place + 1}`),
        make("i", { style: `background:${colour(film)}` }),
        make("span", { title: titles[film] }, titles[film]),
        make("data", { value: logits[film] }, written(logits[film])),
      );
    });
  };
  return { element, draw };
}
