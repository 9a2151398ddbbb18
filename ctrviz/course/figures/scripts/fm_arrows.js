// Lesson 04: drag a trained FM's vectors, and read their dot products in a table with holes.
import { colourScale, shade } from "../../../widgets/scripts/colours.js";
import { grid } from "../../../widgets/scripts/grid.js";
import { load } from "../../../widgets/scripts/player.js";
import {
  button,
  largest,
  make,
  panel,
  percent,
  set,
  shape,
  written,
} from "../../../widgets/scripts/toolkit.js";
import { coordinates, vectorPlane } from "./vector_plane.js";

const [APP, HOUR] = ["var(--cv-fm)", "var(--cv-cin)"];

export function draw({ data, bar, stage }) {
  const { apps, hours, counts, truth } = data;
  const { run } = load(data.program);
  const cellOf = (row, column) => row * hours.length + column;
  const pairs = apps.flatMap((_, row) => hours.map((_, column) => [row, column]));
  const holes = pairs.filter((pair) => counts[cellOf(...pair)] === 0);
  let vectors = [...data.vectors]; // the apps', and then the hours'
  let [row, column] = holes[0];

  const reach = Math.ceil(11 * largest(vectors.flat())) / 10;
  const plane = vectorPlane({
    across: [-reach, reach],
    up: [-reach, reach],
    unit: 136 / reach,
    label: "The vectors of the apps and the hours",
    arrows: [
      ...apps.map((name) => ({ name, colour: APP })),
      ...hours.map((name) => ({ name, colour: HOUR })),
    ],
    onMove: (i, vector) => {
      vectors[i] = vector;
      point(...(i < apps.length ? [i, column] : [row, i - apps.length]));
    },
  });
  const wedge = plane.under.appendChild(shape("path", { class: "cv-wedge" }));
  const table = grid({
    rows: apps,
    columns: hours,
    label: "Dot products",
    height: 30,
    onPoint: point,
  });
  // Twice the largest score leaves room to drag, and keeps the cells' numbers legible.
  const [scale, limit] = [colourScale(), Math.ceil(2 * largest(run().scores))];
  const [sum, rows, chance] = [make("div"), make("div"), make("div")];
  scale.show(limit);
  table.mark("cv-hole", (...pair) => counts[cellOf(...pair)] === 0);

  function point(...pair) {
    [row, column] = pair;
    const { scores, probabilities } = run({ vectors: vectors.flat() });
    const [cell, chosen] = [cellOf(row, column), [row, apps.length + column]];
    const [app, hour] = chosen.map((i) => vectors[i]);
    plane.show(vectors, (i) => !chosen.includes(i));
    set(wedge, { d: between(plane, app, hour) }).style.fill = shade(scores[cell], limit);
    table.show(scores, limit, { inCells: true });
    table.mark("cv-ringed", (...pair) => cellOf(...pair) === cell);

    rows.replaceChildren(
      make("b", {}, `${apps[row]} at ${hours[column]}`),
      counts[cell] ? ` has ${counts[cell]} rows in the log.` : " is a hole: it has no rows.",
    );
    sum.replaceChildren(
      ...[term(app, APP), " · ", term(hour, HOUR), " = "],
      make("b", {}, written(scores[cell])),
    );
    chance.textContent = `Chance of a click: FM ${percent(probabilities[cell])}, ` +
      `truth ${percent(truth[cell])}.`;
  }

  const nextHole = () =>
    point(...(holes.find((pair) => cellOf(...pair) > cellOf(row, column)) ?? holes[0]));
  const reset = () => {
    vectors = [...data.vectors];
    point(row, column);
  };
  bar.append(make("div", {}, button("Next hole", nextHole), " ", button("Back to trained", reset)));

  const key = make("div", { className: "cv-note" }, "A dot marks a hole.");
  const tablePanel = panel(
    "Their dot products: point at one",
    table.element,
    make("div", { className: "cv-beside" }, key, scale.element),
    make("div", { className: "cv-working" }, rows, sum, chance),
  );
  tablePanel.classList.add("cv-pair-table");
  stage.replaceChildren(panel("The vectors: drag a tip", plane.element), tablePanel);
  point(row, column);
}

function term(vector, colour) {
  const element = make("span", { className: "cv-term" }, coordinates(vector));
  element.style.borderColor = colour;
  return element;
}

// The outline of the angle between two vectors.
function between({ toPage }, ...vectors) {
  const [origin, radius] = [toPage([0, 0]), 40];
  const angles = vectors.map(([x, y]) => Math.atan2(-y, x));
  const [from, to] = angles.map((angle) => [
    origin[0] + radius * Math.cos(angle),
    origin[1] + radius * Math.sin(angle),
  ]);
  const isClockwise = Math.sin(angles[1] - angles[0]) > 0;
  return `M${origin}L${from}A${radius} ${radius} 0 0 ${Number(isClockwise)} ${to}z`;
}
