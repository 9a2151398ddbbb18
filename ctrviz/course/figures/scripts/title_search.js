// A box that finds a film by its title, for the mouse, a finger or the arrow keys.
import { searcher } from "../../../widgets/scripts/search.js";
import { make, set } from "../../../widgets/scripts/toolkit.js";

const SHOWN = 6;
const STEPS = { ArrowDown: 1, ArrowUp: -1 };

// `films` are offered in their order. `onPoint` hears which match Enter would pick.
export function titleSearch(titles, films, { isPicked, onPoint, onPick }) {
  const [match, id] = [searcher(films.map((film) => titles[film])), `cv-${Math.random()}`];
  const input = make("input", {
    type: "search",
    role: "combobox",
    ariaLabel: "Add a film by its title",
    placeholder: "Add a film that you have watched…",
    spellcheck: false,
  });
  set(input, { "aria-controls": id, "aria-autocomplete": "list" });
  const list = make("div", { id, role: "listbox", ariaLabel: "Matching films" });
  const nothing = make("div", { role: "status" });
  const popup = make("div", { className: "cv-matches" }, list, nothing);
  let [matches, active] = [[], 0];

  const option = (film, place) =>
    make(
      "div",
      {
        id: `${id}-${place}`,
        role: "option",
        ariaSelected: place === active,
        onclick: () => pick(film),
      },
      titles[film] + (isPicked(film) ? " ✓ already yours" : ""),
    );
  const show = (typed) => {
    matches = typed.length ? match(typed).slice(0, SHOWN).map((place) => films[place]) : [];
    active = matches.length ? (active + matches.length) % matches.length : 0;
    list.replaceChildren(...matches.map(option));
    nothing.textContent = typed.length && !matches.length
      ? `None of the model's ${titles.length.toLocaleString("en")} films has that title.`
      : "";
    [popup.hidden, list.hidden] = [!typed.length, !matches.length];
    set(input, {
      "aria-expanded": matches.length > 0,
      "aria-activedescendant": list.children[active]?.id ?? "",
    });
  };
  const search = (place) => {
    active = place;
    show(input.value.trim());
    onPoint(matches[active]);
  };
  const pick = (film) => {
    input.value = "";
    show("");
    onPick(film);
  };

  input.oninput = input.onfocus = () => search(0);
  input.onblur = () => {
    show("");
    onPoint(undefined);
  };
  input.onkeydown = (event) => {
    if (!matches.length || event.isComposing) return;
    if (event.key === "Enter") pick(matches[active]);
    else if (event.key in STEPS) search(active + STEPS[event.key]);
    else return;
    event.preventDefault();
  };
  popup.onmousedown = (event) => event.preventDefault(); // the box keeps the focus
  popup.onpointerup = ({ pointerType }) => {
    // On a phone the keyboard would hide what the film did.
    if (pointerType === "touch") {
      popup.addEventListener("click", () => input.blur(), { once: true });
    }
  };
  show("");
  return make("div", { className: "cv-search" }, input, popup);
}
