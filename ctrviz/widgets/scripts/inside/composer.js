// The row that the reader composes. `values` holds each field's position among its choices.
import { picker } from "../picker.js";
import { make, panel } from "../toolkit.js";

const MOST_LEADERS = 2; // more would fill a phone's window

export function composer({ fields, rows }, onChange) {
  const values = [...rows[0].values];
  const menu = make(
    "select",
    { ariaLabel: "Start from a row of the data" },
    ...rows.map(({ name }) => make("option", {}, name)),
    make("option", { disabled: true }, "your own row"),
  );
  const pickers = [];
  const showValues = () => {
    for (const [field, own] of pickers) own.show(values[field]);
    const isShown = (row) => `${row?.values}` === `${values}`;
    if (isShown(rows[menu.selectedIndex])) return;
    menu.selectedIndex = rows.some(isShown) ? rows.findIndex(isShown) : rows.length;
  };
  const change = (changes) => {
    Object.assign(values, changes);
    showValues();
    onChange();
  };
  menu.oninput = () => change(rows[menu.selectedIndex].values);

  // `brings` gives, for each field that follows this one, its value for each of this one's.
  const pickerOf = (field, brings, label) => {
    const own = picker(fields[field].values, label, (value) => {
      const followers = Object.entries(brings).map(([other, theirs]) => [other, theirs[value]]);
      change({ ...Object.fromEntries(followers), [field]: value });
    });
    pickers.push([field, own]);
    return [make("span", { ariaHidden: true }, fields[field].name), own.element];
  };
  const leaders = [...fields.entries()]
    .filter(([, { brings }]) => Object.keys(brings).length)
    .slice(0, MOST_LEADERS)
    .map(([field, { name, brings }]) =>
      make("div", { className: "cv-leader" }, ...pickerOf(field, brings, name))
    );
  const lines = fields.flatMap(({ name }, field) => pickerOf(field, {}, `${name} alone`));

  const element = panel(
    "The row: change any one field",
    make("div", { className: "cv-fields" }, ...lines, make("span", {}, "or start from"), menu),
  );
  showValues();
  return { element, leaders, values, label: (field) => fields[field].values[values[field]] };
}
