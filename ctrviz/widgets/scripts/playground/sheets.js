// The chance of a click in every cell: one sheet of apps by hours, or one for each day.
import { grid } from "../grid.js";
import { make, percent } from "../toolkit.js";

// The listeners get a cell's place in `data.cells`.
export function sheets(data, label, { onPoint, onPaint }) {
  const { app: rows, hour: columns, day: days } = data.fields;
  const size = rows.length * columns.length;
  const parts = days.map((day, sheet) => {
    const byCell = (listener) =>
      listener &&
      ((row, column, isFirst) => listener(sheet * size + row * columns.length + column, isFirst));
    const map = grid({
      rows,
      columns,
      label: `${label}, sheet ${sheet + 1}`,
      height: 20,
      onPoint: byCell(onPoint),
      onPaint: byCell(onPaint),
    });
    const heading = make("div", { className: "cv-day" }, day);
    map.element.prepend(heading);
    return { map, heading };
  });
  const element = make("div", { className: "cv-sheets" }, ...parts.map(({ map }) => map.element));

  // One sheet shows the mean of both days.
  const show = (count, chances, hidden) => {
    const shown = count === 2
      ? chances
      : chances.slice(0, size).map((own, i) => (own + chances[size + i]) / 2);
    element.dataset.sheets = count;
    parts[0].heading.textContent = count === 2 ? days[0] : "hour, on any day";
    parts.slice(0, count).forEach(({ map }, sheet) => {
      map.show(shown.slice(sheet * size, (sheet + 1) * size), 0.5, { centre: 0.5, write: percent });
      map.mark("cv-dotted", (row, column) => hidden[sheet * size + row * columns.length + column]);
    });
  };
  return { element, show };
}
