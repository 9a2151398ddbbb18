// The plane of inputs and outputs: x₀ with its line, and the circle through it, before and after.
import { make, range, set } from "../../../widgets/scripts/toolkit.js";
import { plane } from "./cross_plane.js";

const [WIDTH, HEIGHT, UNIT] = [332, 270, 54];
const SPOKES = 16; // points of the circle that get a dot and a ray
const FAR = 8; // a length that reaches beyond the edge

const points = (flat) => range(flat.length / 2).map((i) => [flat[2 * i], flat[2 * i + 1]]);
const some = (all) => all.filter((_, i) => i % (all.length / SPOKES) === 0);
const beyond = (from, direction, length) =>
  from.map((at, axis) => at + length * direction[axis] / Math.hypot(...direction));

// Where a vector leaves the view, or null if its tip is inside.
function exit([x, y]) {
  const excess = Math.max(Math.abs(x) / (WIDTH / 2 - 6), Math.abs(y) / (HEIGHT / 2 - 6)) * UNIT;
  return excess > 1 ? [x / excess, y / excess] : null;
}

export function outputPlane(x0, onChange) {
  const view = plane({ width: WIDTH, height: HEIGHT, unit: UNIT, label: "Inputs and outputs" });
  const layer = (className) => view.add("path", { class: className });
  const [rays, line, shiftedLine] = ["cv-rays", "cv-own-line", "cv-shifted-line"].map(layer);
  const [inputs, inputDots] = ["cv-inputs", "cv-inputs cv-dots"].map(layer);
  const [outputs, outputDots] = ["cv-outputs", "cv-outputs cv-dots"].map(layer);
  const [gap, arrow, shiftDot] = ["cv-gap", "cv-output", "cv-shift cv-dots"].map(layer);
  const [outputName, shiftName] = range(2).map(() =>
    view.add("text", { class: "cv-halo cv-named" })
  );
  const input = view.draggable(x0, {
    colour: "currentColor",
    isBelow: true,
    reach: 1.5,
    owner: "Input",
    allows: (vector) => vector.some(Boolean), // zero has no line
    onChange,
  });

  const dots = (list) => list.map((point) => `${view.path([point])}h0`).join("");
  const lineThrough = (point) => view.path([beyond(point, x0, -FAR), beyond(point, x0, FAR)]);
  const barbs = (tip) => {
    const [[x, y], angle] = [view.pixel(tip), Math.atan2(-tip[1], tip[0])];
    const end = (turn) => [x - 9 * Math.cos(angle + turn), y - 9 * Math.sin(angle + turn)];
    return `M${end(0.5)}L${x} ${y}L${end(-0.5)}`;
  };

  const show = ({ circle, moved, output, shift, nearest, name }, isShifted, isUntouched) => {
    const [before, after] = [points(circle), points(moved)];
    const spokes = some(before).map((point) => view.path([shift, beyond(shift, point, FAR)]));
    set(rays, { d: spokes.join("") });
    set(line, { d: lineThrough([0, 0]) });
    set(inputs, { d: `${view.path(before)}Z` });
    set(inputDots, { d: dots(some(before)) });
    set(outputs, { d: `${view.path(after)}Z` });
    set(outputDots, { d: dots(some(after)) });
    set(gap, { d: view.path([output, nearest]) });

    const edge = exit(output);
    set(arrow, { d: view.path([[0, 0], output]) + (edge ? "" : barbs(output)) });
    view.write(outputName, edge ? `${name} is further out` : name, edge ?? output);

    set(shiftedLine, { d: isShifted ? lineThrough(shift) : "" });
    set(shiftDot, { d: isShifted ? dots([shift]) : "" });
    view.write(shiftName, isShifted ? "c" : "", shift);
    shifted.hidden = !isShifted;
    input.show(isUntouched ? "drag x₀" : "x₀");
  };

  const entry = (className, words) => make("span", {}, make("i", { className }), words);
  const shifted = entry("cv-shifted-line", "the same line through c, the biases' sum");
  const key = [
    entry("cv-own-line", "multiples of x₀"),
    entry("cv-inputs", "a circle of inputs"),
    entry("cv-outputs", "their outputs"),
    shifted,
  ];
  return { element: make("div", { className: "cv-panel" }, view.element), key, show };
}
