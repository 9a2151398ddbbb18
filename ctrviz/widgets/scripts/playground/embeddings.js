// Each value's embedding, as a point that moves while a racer learns.
import { largest, make, panel, set, shape, written } from "../toolkit.js";
import { nameOf } from "./forecast.js";

const [WIDTH, HEIGHT, REACH, LINE, LETTER, GAP] = [332, 230, 95, 12, 7.2, 16];
const COLOURS = ["var(--cv-fm)", "var(--cv-cross)", "var(--cv-deep)"];

// Moves each label up or down, to the nearest line where it covers no point or earlier label.
function spread(labels) {
  const placed = labels.map(({ dot: [x, y] }) => ({ left: x - 3, right: x + 3, y }));
  for (const label of labels) {
    const isFree = (y) =>
      y > LINE / 2 && y < HEIGHT - LINE / 2 &&
      placed.every((other) =>
        Math.abs(other.y - y) >= LINE || other.right + 4 < label.left ||
        label.right + 4 < other.left
      );
    const lines = labels.flatMap((_, n) => [label.y + (n * LINE) / 2, label.y - (n * LINE) / 2]);
    placed.push({ ...label, y: lines.find(isFree) ?? label.y });
  }
  return placed.slice(labels.length);
}

export function embeddings({ data, run }, n) {
  const fields = Object.keys(data.fields);
  const values = Object.values(data.fields).flatMap((names, field) =>
    names.map((name, value) => ({
      name,
      field,
      cell: data.cells.findIndex((cell) => cell[field] === value),
      ray: shape("path", { stroke: COLOURS[field], opacity: 0.35 }),
      leader: shape("path", { stroke: COLOURS[field], "stroke-width": 0.7 }),
      dot: shape("circle", { r: 4, fill: COLOURS[field] }),
      label: shape("text", { class: "cv-halo" }, name),
    }))
  );
  const axes = shape("path", {
    d: `M0 ${HEIGHT / 2}H${WIDTH}M${WIDTH / 2} 0V${HEIGHT}`,
    class: "cv-frame",
  });
  const layers = ["ray", "leader", "dot", "label"].flatMap((part) =>
    values.map((value) => value[part])
  );
  const drawing = shape(
    "svg",
    {
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      width: WIDTH,
      role: "img",
      "aria-label": "The embeddings, as points",
    },
    axes,
    ...layers,
  );
  const swatch = (colour) => make("i", { className: "cv-swatch", style: `--paint:${colour}` });
  const key = make(
    "div",
    { className: "cv-row" },
    ...fields.map((name, f) => make("span", {}, swatch(COLOURS[f]), name)),
  );
  const [title, note] = [make("span"), make("div", { className: "cv-note" })];
  const element = panel(title, key, drawing, note);

  const show = () => {
    const { outputs, shapes } = run.learners[n]?.model ?? { shapes: {} };
    const name = ["embeddings", "linear.weights"].find((own) => shapes[own]?.[1] === fields.length);
    element.hidden = !name;
    if (element.hidden) return;
    const dim = shapes[name][2] ?? 1;
    const vectors = values.map(({ cell, field }) => {
      const start = (cell * fields.length + field) * dim;
      return [...outputs[name].slice(start, start + Math.min(dim, 2))];
    });
    // The scale holds still until a vector needs the room.
    const limit = Math.max(0.5, largest(vectors.flat()));
    const labels = values.map(({ name, field, ray, dot }, i) => {
      const [first, second] = vectors[i].map((number) => (REACH * number) / limit);
      const lane = dim > 1 ? HEIGHT / 2 : (HEIGHT * (field + 0.5)) / fields.length;
      const [x, y] = [WIDTH / 2 + first, lane - (second ?? 0)];
      set(ray, { d: `M${WIDTH / 2} ${lane}L${x} ${y}` });
      set(dot, { cx: x, cy: y });
      const left = first < 0 ? x - GAP - LETTER * name.length : x + GAP;
      return { left, right: left + LETTER * name.length, y, dot: [x, y] };
    });
    spread(labels).forEach(({ left, right, y, dot }, i) => {
      set(values[i].label, { x: left, y: y + 4 });
      set(values[i].leader, { d: `M${dot}L${left > dot[0] ? left - 2 : right + 2} ${y}` });
    });
    const hasVectors = name === "embeddings";
    title.textContent = `${nameOf(run, n)}'s ${hasVectors ? "embeddings" : "linear weights"}`;
    const what = dim > 1
      ? `Coordinates 1 and 2 of ${dim}`
      : `${hasVectors ? "D = 1" : "It has no embeddings"}: one number a value`;
    note.textContent = `${what}, drawn from ${written(-limit, 1)} to ${written(limit, 1)}.`;
  };
  return { element, show };
}
