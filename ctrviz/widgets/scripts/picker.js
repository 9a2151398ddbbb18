// Chooses one of a field's values: from a menu, or, among many names, by typing.
import { clamp, make, set } from "./toolkit.js";
import { searcher } from "./search.js";

const [LONGEST_MENU, MOST_MATCHES] = [30, 7];

// `onPick` and `show` take a position in `names`.
export function picker(names, label, onPick) {
  // Names such as "user 12" differ only in a number, and are easier to pick than to type.
  const patterns = new Set(names.map((name) => name.replace(/[-+.:\d]/g, "")));
  const isTyped = names.length > LONGEST_MENU && patterns.size > 3;
  return (isTyped ? finder : menu)(names, label, onPick);
}

function menu(names, label, onPick) {
  const { compare } = new Intl.Collator("en", { numeric: true });
  const order = [...names.keys()].sort((a, b) =>
    Number(names[a]) - Number(names[b]) || compare(names[a], names[b])
  );
  const options = order.map((value) => make("option", { value }, names[value]));
  const element = make("select", { ariaLabel: label }, ...options);
  element.oninput = () => onPick(Number(element.value));
  const show = (value) => {
    if (Number(element.value) !== value) element.value = value; // a long menu is slow to set
  };
  return { element, show };
}

// The best match is picked at once, and the next best are listed below the box.
function finder(names, label, onPick) {
  const id = `cv-${Math.random().toString(36).slice(2)}`;
  const input = make("input", { type: "search", role: "combobox", ariaLabel: label });
  set(input, { "aria-controls": id, "aria-autocomplete": "list" });
  Object.assign(input, { placeholder: "type part of a name", spellcheck: false });
  const list = make("div", { id, role: "listbox", ariaLabel: `Matches for ${label}` });
  const nothing = make("div", { role: "status" });
  const sheet = make("div", { className: "cv-matches" }, list, nothing);
  const search = searcher(names);
  let [chosen, matches] = [0, []];
  let before = 0; // what was chosen when the list opened

  const markChosen = () => {
    matches.forEach((value, n) => (list.children[n].ariaSelected = value === chosen));
    const isListed = !sheet.hidden && matches.includes(chosen);
    if (isListed) input.setAttribute("aria-activedescendant", `${id}-${chosen}`);
    else input.removeAttribute("aria-activedescendant");
  };
  const close = () => {
    Object.assign(input, { value: names[chosen], ariaExpanded: false });
    sheet.hidden = true;
    markChosen();
  };
  const finish = (value) => {
    onPick(value);
    close();
    input.select(); // so that typing starts afresh
  };
  const open = (words) => {
    if (sheet.hidden) before = chosen;
    matches = search(words).slice(0, MOST_MATCHES);
    const option = (value) =>
      make("div", { id: `${id}-${value}`, role: "option", onclick: () => finish(value) });
    list.replaceChildren(...matches.map(option));
    matches.forEach((value, n) => list.children[n].append(names[value]));
    nothing.textContent = matches.length
      ? ""
      : `None of the ${names.length.toLocaleString("en")} on offer has that name.`;
    [sheet.hidden, input.ariaExpanded] = [false, true];
    markChosen();
  };

  input.onfocus = () => input.select();
  input.onclick = () => sheet.hidden && (input.select(), open(""));
  input.onblur = close;
  sheet.onmousedown = (event) => event.preventDefault(); // or the box would lose the focus
  input.oninput = () => {
    open(input.value);
    if (input.value.trim() && matches.length) onPick(matches[0]);
    else if (chosen !== before) onPick(before);
  };
  input.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1, Enter: 0, Escape: 0 }[event.key];
    if (step === undefined || event.isComposing) return;
    event.preventDefault();
    if (!step) return finish(event.key === "Escape" && !sheet.hidden ? before : chosen);
    if (sheet.hidden) open("");
    const next = clamp(matches.indexOf(chosen) + step, 0, matches.length - 1);
    if (matches.length) onPick(matches[next]);
  };

  const show = (value) => {
    chosen = value;
    if (sheet.hidden) close();
    else markChosen();
  };
  close();
  return { element: make("div", { className: "cv-picker" }, input, sheet), show };
}
