// The network's folded sheet beside the wires of the true saddle, in a view that turns.
import { clamp, range, set, shape } from "../../../widgets/scripts/toolkit.js";
import { crease, pieces, SQUARE } from "./folds.js";

const [WIDTH, HEIGHT, FLOOR] = [332, 264, -1];
const [ACROSS, INTO, UP] = [108, 50, 60]; // pixels in a step of 1
const TURNS = { ArrowLeft: -10, ArrowDown: -10, ArrowRight: 10, ArrowUp: 10 };

// `heightsAt(corners)` asks the network, and `wires` are straight lines that lie in the truth.
export function surfaceView(heightsAt, wires) {
  const element = shape("svg", {
    class: "cv-saddle",
    width: WIDTH,
    viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
    tabindex: 0,
    role: "slider",
    "aria-label": "The network's surface. Turn it by dragging, or with the arrow keys.",
    "aria-valuemin": 0,
    "aria-valuemax": 360,
  });
  let [degrees, pins, probe, lastX] = [334, [], [], 0];

  // To the reader's right, and away from the reader.
  const turned = ([p, q]) => {
    const [cos, sin] = [Math.cos, Math.sin].map((f) => f((degrees * Math.PI) / 180));
    return [p * cos - q * sin, p * sin + q * cos];
  };
  const toPage = (point) => {
    const [right, away] = turned(point);
    return [WIDTH / 2 + ACROSS * right, HEIGHT / 2 - 2 - INTO * away - UP * point[2]];
  };
  const outline = (points, attributes) =>
    shape("polygon", { points: points.map(toPage).join(" "), ...attributes });

  const facet = (piece) => {
    const heights = heightsAt(piece);
    const corners = piece.map((corner, i) => [...corner, heights[i]]);
    const light = brightness(corners.map((corner) => [...turned(corner), corner[2]]));
    return outline(corners, { class: "cv-facet", style: `--light:${Math.round(light)}%` });
  };
  const axisName = (name, axis) => {
    const edges = [-1.22, 1.22].map((edge) => (axis ? [edge, 0, FLOOR] : [0, edge, FLOOR]));
    const [x, y] = edges.map(toPage).sort((a, b) => b[1] - a[1])[0]; // the nearer edge
    return shape("text", { x, y: y + 6, class: "cv-halo", "text-anchor": "middle" }, name);
  };

  function paint() {
    const eye = [[1, 0], [0, 1]].map((axis) => -1e6 * turned(axis)[1]);
    const [x, y] = probe.length ? toPage(probe[0]) : [];
    set(element, { "aria-valuenow": Math.round(degrees) }).replaceChildren(
      outline(SQUARE.map((corner) => [...corner, FLOOR]), { class: "cv-frame" }),
      ...["p", "q"].map(axisName),
      ...pieces(pins.map(crease), eye).map(facet),
      ...wires.map((wire) => outline(wire, { class: "cv-wire" })),
      outline(probe, { class: "cv-probe" }),
      shape("circle", { class: "cv-probe", cx: x, cy: y, r: 4 }),
    );
  }
  const turn = (by) => {
    degrees = (((degrees + by) % 360) + 360) % 360;
    paint();
  };
  element.onpointerdown = ({ pointerId, clientX }) => {
    element.setPointerCapture(pointerId);
    lastX = clientX;
  };
  element.onpointermove = ({ pointerId, clientX }) => {
    if (element.hasPointerCapture(pointerId)) turn(0.6 * (clientX - lastX));
    lastX = clientX;
  };
  element.onkeydown = (event) => {
    if (!(event.key in TURNS)) return;
    event.preventDefault();
    turn(TURNS[event.key]);
  };

  // The probe is a point of the sheet, [p, q, height], which gets a post down to the floor.
  const show = (newPins, [p, q, height]) => {
    [pins, probe] = [newPins, [[p, q, height], [p, q, FLOOR]]];
    paint();
  };
  return { element, show };
}

// From 0 to 100, for a lamp above the reader's left shoulder.
function brightness(corners) {
  const normal = range(3).map((axis) => {
    const [a, b] = [(axis + 1) % 3, (axis + 2) % 3];
    const next = (i) => corners[(i + 1) % corners.length];
    return corners.reduce((sum, at, i) => sum + at[a] * next(i)[b] - at[b] * next(i)[a], 0);
  });
  const [right, away, up] = normal.map((part) => part / Math.hypot(...normal));
  return clamp(48 - 42 * right - 24 * away + 22 * up, 0, 100);
}
