// A menu or a switch that always shows the state, whatever changed it.
import { kinds, make } from "../toolkit.js";

// `show(options, value)` takes [value, words] pairs. With fewer than two, the control is hidden.
export function choice(kind, label, onChoose) {
  const box = make("div");
  let [options, read] = [[], null];
  box.oninput = () => onChoose(options[read()][0]);

  const show = (wanted, value) => {
    const index = wanted.findIndex(([own]) => own === value);
    box.hidden = wanted.length < 2;
    if (JSON.stringify(wanted) !== JSON.stringify(options)) {
      const hadFocus = box.contains(document.activeElement);
      box.replaceChildren();
      read = kinds[kind](box, label, wanted.map(([, words]) => words), index);
      options = wanted;
      if (hadFocus) box.querySelector("select, :checked").focus({ preventScroll: true });
    } else if (read && read() !== index) {
      if (kind === "Menu") box.querySelector("select").selectedIndex = index;
      else box.querySelectorAll("input")[index].checked = true;
    }
  };
  return { box, show };
}

export const labelled = (values, write = String) => values.map((value) => [value, write(value)]);
export const row = (...controls) =>
  make("div", { className: "cv-row" }, ...controls.map((own) => own.box ?? own));
