// One tensor as a grid whose cells can be selected and lit. One with three axes shows a
// slice, at the chosen filter h or coordinate t, and one with a single axis shows its numbers.
import { colourScale } from "../colours.js";
import { grid } from "../grid.js";
import { make, panel, range } from "../toolkit.js";
import { figures } from "./pass.js";

const SELECTING_KEYS = /^(Arrow.*|Enter| )$/;
const FEW = 12; // more rows or columns than this are drawn more finely

export function heatMap(pass, name, select) {
  const { title, axes, labels, layer } = pass.tensors[name];
  const sliced = axes.length === 3 ? axes.search(/[ht]/) : -1;
  const [down, across] = range(axes.length).filter((axis) => axis !== sliced);
  const isColumn = across === undefined;
  const [rows, columns] = [labels[down], labels[across] ?? [title.toLowerCase()]];
  const weights = /^[Wv]/.test(name);

  let [pointed, slice] = [[0, 0], 0];
  const cellAt = (row, column) =>
    range(axes.length).map((axis) => (axis === down ? row : axis === across ? column : slice));
  const map = grid({
    rows,
    columns,
    label: `${title}${layer && name[0] !== "X" ? ` of layer ${layer}` : ""}`,
    weights,
    height: rows.length > FEW ? 15 : 24,
    onPoint: (...place) => (pointed = place),
  });
  const cells = map.element.querySelector(".cv-cells");
  cells.onclick = () => select(name, cellAt(...pointed));
  cells.onkeydown = (event) => {
    if (!SELECTING_KEYS.test(event.key)) return;
    event.preventDefault();
    select(name, cellAt(...pointed));
  };
  map.element.querySelectorAll(".cv-columns > div").forEach((label, column) => {
    if (column % Math.ceil(columns.length / FEW)) label.style.visibility = "hidden";
  });

  const [heading, scale] = [make("span", {}, title), colourScale(weights)];
  const element = panel(heading, map.element, ...(isColumn ? [] : [scale.element]));
  element.classList.add(isColumn ? "cv-column" : "cv-map");
  element.dataset.tensor = name;

  // `lit` holds the cells, as text, that the selected one was made from.
  const show = (state, lit) => {
    if (sliced >= 0) {
      slice = state[axes[sliced]];
      element.style.visibility = layer === state.layer ? "" : "hidden";
      if (layer !== state.layer) return;
      heading.textContent = axes[sliced] === "t"
        ? `Layer ${layer}'s slice at t = ${slice + 1}`
        : `Layer ${layer}'s filter for map ${slice + 1}`;
    }
    const limit = pass.limit(name);
    const values = rows.flatMap((_, row) =>
      columns.map((_, column) => pass.value(name, cellAt(row, column)))
    );
    // Paler colours leave the numbers in a column legible.
    map.show(values, isColumn ? 3 * limit : limit, { write: figures, inCells: isColumn });
    scale.show([figures(-limit), "0", figures(limit)]);
    const chosen = name === state.name ? `${state.cell}` : null;
    element.classList.toggle("cv-all-lit", lit.size === values.length && !isColumn);
    map.mark("cv-ringed", (...place) => lit.has(`${cellAt(...place)}`));
    map.mark("cv-chosen", (...place) => `${cellAt(...place)}` === chosen);
  };
  return { element, show };
}
