// A plane of named vectors, drawn as arrows from the origin. The reader drags their tips.
import { handle } from "../../../widgets/scripts/handle.js";
import { clamp, range, set, shape, written } from "../../../widgets/scripts/toolkit.js";

const [WIDTH, MARGIN] = [332, 16];
const SNAP = 10; // a dragged tip lands on tenths, so that the sums can be checked by hand

export const coordinates = (vector, digits) =>
  `(${vector.map((number) => written(number, digits)).join(", ")})`;

// `across` and `up` are the ranges of the two coordinates, and `unit` is the pixels in 1.
// Each of the `arrows` has a name and a colour, and `onMove(i, vector)` gets the vector that
// the reader wants for one. `under` is a layer for whatever else the figure draws.
export function vectorPlane({ across, up, unit, label, axes = ["", ""], arrows, onMove }) {
  const left = (WIDTH - unit * (across[1] - across[0])) / 2;
  const height = unit * (up[1] - up[0]) + 2 * MARGIN;
  const toPage = ([x, y]) => [left + unit * (x - across[0]), MARGIN + unit * (up[1] - y)];
  const snapped = (value, ends) => clamp(Math.round(value * SNAP) / SNAP, ...ends);
  const fromPage = (x, y) => [
    snapped((x - left) / unit + across[0], across),
    snapped(up[1] - (y - MARGIN) / unit, up),
  ];

  const parts = arrows.map(({ name, colour, tipColour = colour }, i) => ({
    arrow: shape("g", { class: "cv-vector", color: colour }, shape("path"), shape("path")),
    words: shape("text", { class: "cv-vector-name cv-halo" }, name),
    tip: handle({
      label: name,
      colour: tipColour,
      step: unit / SNAP,
      onMove: (x, y) => onMove(i, fromPage(x, y)),
    }),
  }));
  const under = shape("g");
  const element = shape(
    "svg",
    { width: WIDTH, viewBox: `0 0 ${WIDTH} ${height}`, role: "group", "aria-label": label },
    graphPaper(across, up, toPage, axes),
    under,
    ...parts.map(({ arrow }) => arrow),
    ...parts.map(({ tip }) => tip.element),
    ...parts.map(({ words }) => words),
  );

  const show = (vectors, isFaint = () => false) => {
    const [origin, tips] = [toPage([0, 0]), vectors.map(toPage)];
    const taken = [...tips];
    parts.forEach(({ arrow, words, tip }, i) => {
      const [x, y] = tips[i];
      const angle = Math.atan2(y - origin[1], x - origin[0]);
      const transform = `translate(${x} ${y}) rotate(${(angle * 180) / Math.PI})`;
      set(arrow.firstChild, { d: `M${origin}L${x} ${y}` });
      set(arrow.lastChild, { d: "M-5 0l-11 -5v10z", transform });
      const place = placeForName(arrows[i].name, tips[i], angle, taken, height);
      taken.push(place);
      set(words, { x: place[0], y: place[1] + 4 });
      for (const part of [arrow, words]) part.classList.toggle("cv-faint", isFaint(i));
      tip.place(x, y, `is at ${coordinates(vectors[i])}`);
    });
  };
  return { element, under, toPage, show };
}

// Straight beyond the tip, or else as little to one side as clears the edges and what is taken.
function placeForName(name, tip, angle, taken, height) {
  const half = 4 * name.length; // about half the name's width
  const places = [0, 1, -1, 2, -2, 3, -3, 4].map((eighths) => angle + (eighths * Math.PI) / 4)
    .map((way) => [tip[0] + Math.cos(way) * (half + 14), tip[1] + Math.sin(way) * 21]);
  const isInside = ([x, y]) => x > half && x < WIDTH - half && y > 6 && y < height - 6;
  const isClear = ([x, y]) =>
    taken.every((at) => at === tip || Math.abs(at[0] - x) > half + 14 || Math.abs(at[1] - y) > 16);
  const inside = places.filter(isInside);
  return inside.find(isClear) ?? inside[0];
}

// A line at every whole number, with the two axes darker.
function graphPaper(across, up, toPage, axes) {
  const wholes = ([least, most]) =>
    range(Math.floor(most) - Math.ceil(least) + 1).map((i) => Math.ceil(least) + i);
  const line = (from, to, isAxis) =>
    shape("path", { d: `M${toPage(from)}L${toPage(to)}`, opacity: isAxis ? 0.45 : 0.12 });
  const text = (words, at, dx, dy, anchor) => {
    const [x, y] = toPage(at);
    return shape("text", { x: x + dx, y: y + dy, "text-anchor": anchor }, words);
  };
  return shape(
    "g",
    { class: "cv-graph-paper" },
    ...wholes(across).map((x) => line([x, up[0]], [x, up[1]], x === 0)),
    ...wholes(up).map((y) => line([across[0], y], [across[1], y], y === 0)),
    text("0", [0, 0], -5, 14, "end"),
    text("1", [1, 0], -5, 14, "end"),
    text("1", [0, 1], -5, 14, "end"),
    text(axes[0], [across[1], 0], 0, 14, "end"),
    text(axes[1], [0, up[1]], -5, 10, "end"),
  );
}
