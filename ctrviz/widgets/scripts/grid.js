// A heat map that changes, with named rows and columns. The reader can point at it or paint it.
import { shade } from "./colours.js";
import { make, written } from "./toolkit.js";

// `onPoint(row, column)` follows the pointer and the arrow keys. `onPaint(row, column, isFirst)`
// gets each cell of a stroke, or the cell on which Enter or Space is pressed.
export function grid({ rows, columns, label, weights = false, height = 24, onPoint, onPaint }) {
  const cells = rows.flatMap(() => columns.map(() => make("div")));
  const keys = `The arrow keys read the cells${onPaint ? ", and Space paints one" : ""}.`;
  const map = make("div", { className: "cv-cells", tabIndex: 0, role: "application" }, ...cells);
  map.ariaLabel = `${label}. ${keys}`;
  map.dataset.names = JSON.stringify([rows, columns]);
  map.classList.toggle("cv-paintable", Boolean(onPaint));

  const names = (className, list) =>
    make("div", { className }, ...list.map((name) => make("div", {}, name)));
  const isSlanted = columns.some((name) => name.length > 3);
  const foot = names(`cv-columns${isSlanted ? " cv-slanted" : ""}`, columns);
  const element = make("div", { className: "cv-grid" }, names("cv-rows", rows), map, foot);
  element.style.cssText = `--columns:${columns.length};--height:${height}px`;
  foot.style.setProperty("--letters", Math.max(...columns.map((name) => name.length)));

  let [cursor, painted] = [[0, 0], null];
  const cellAt = ([row, column]) => cells[row * columns.length + column];
  map.addEventListener("cv-cell", ({ detail }) => {
    if (`${detail}` === `${cursor}` && cellAt(cursor).matches(".cv-cursor")) return;
    cellAt(cursor).classList.remove("cv-cursor");
    cellAt(cursor = detail).classList.add("cv-cursor");
    onPoint?.(...cursor);
  });
  if (onPaint) {
    const stroke = () => {
      const from = painted ?? cursor;
      const length = Math.max(...cursor.map((end, axis) => Math.abs(end - from[axis])));
      if (!painted) onPaint(...cursor, true);
      for (let n = 1; n <= length; n++) { // a quick stroke jumps over cells
        onPaint(
          ...from.map((at, axis) => Math.round(at + (cursor[axis] - at) * n / length)),
          false,
        );
      }
      painted = cursor;
    };
    map.onpointerdown = ({ button }) => button === 0 && stroke();
    map.onpointermove = ({ buttons }) => buttons === 1 && stroke();
    map.onpointerup = map.onpointerleave = () => (painted = null);
    map.onkeydown = (event) => {
      if (event.key !== " " && event.key !== "Enter") return;
      event.preventDefault();
      onPaint(...cursor, true);
    };
  }

  // `values` go row by row, and NaN is an empty cell. Each is coloured by its distance from
  // `centre`, and `write` gives its words, which hold no space.
  const show = (values, limit, { centre = 0, write = written, inCells = false } = {}) => {
    const words = Array.from(values, (value) => (Number.isNaN(value) ? "" : write(value)));
    cells.forEach((cell, i) => {
      cell.style.backgroundColor = words[i] && shade(values[i] - centre, limit, weights);
      if (inCells) cell.textContent = words[i];
    });
    const line = (_, row) =>
      words.slice(row * columns.length, (row + 1) * columns.length).join(" ");
    map.dataset.values = rows.map(line).join(";");
    map.dispatchEvent(new Event("cv-values"));
  };
  // Gives a class to the cells for which `test(row, column)` holds, and takes it from the rest.
  const mark = (className, test) =>
    cells.forEach((cell, i) =>
      cell.classList.toggle(
        className,
        Boolean(test(Math.floor(i / columns.length), i % columns.length)),
      )
    );

  show(cells.map(() => NaN), 1);
  return { element, show, mark };
}
