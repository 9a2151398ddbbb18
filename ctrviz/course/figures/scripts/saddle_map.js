// The square of inputs from above: a heat map of the error, under creases that can be dragged.
import { colourScale } from "../../../widgets/scripts/colours.js";
import { grid } from "../../../widgets/scripts/grid.js";
import { handle } from "../../../widgets/scripts/handle.js";
import { clamp, make, set, shape, written } from "../../../widgets/scripts/toolkit.js";
import { crease } from "./folds.js";

const CELL = 12; // pixels
const LIMIT = 0.25; // the colours' scale stays fixed, so that they fade as the error falls
const SNAP = 20; // pins land on twentieths

// `onMove(unit, pin)` gets the place that the reader wants, and `onPoint(cell)` a probed cell.
export function creaseMap({ steps, units, onMove, onPoint }) {
  const [size, half] = [CELL * steps.length, (CELL * (steps.length - 1)) / 2];
  const toPage = ([p, q]) => [size / 2 + half * p, size / 2 - half * q];
  const snapped = (pixels) => clamp(Math.round((SNAP * pixels) / half) / SNAP, -1, 1);

  const errors = grid({
    rows: steps.toReversed().map((q) => `q = ${written(q, 1)}`),
    columns: steps.map((p) => `p = ${written(p, 1)}`),
    label: "The network's output less the product",
    height: CELL,
    onPoint: (row, column) => onPoint(row * steps.length + column),
  });
  const lines = shape("path", { class: "cv-creases" });
  const handles = Array.from({ length: units }, (_, unit) =>
    handle({
      label: `The crease of unit ${unit + 1}`,
      colour: "var(--cv-deep)",
      step: half / SNAP,
      onMove: (x, y) => {
        const pin = [snapped(x - size / 2), snapped(size / 2 - y)];
        if (pin.some(Boolean)) onMove(unit, pin); // at the origin it would have no direction
      },
    }));
  const text = (words, x, y, anchor) => shape("text", { x, y, "text-anchor": anchor }, words);
  const drawing = shape(
    "svg",
    { width: size, height: size, role: "group", "aria-label": "The creases" },
    shape("svg", { width: size, height: size, class: "cv-cropped" }, lines),
    ...[-1, 0, 1].flatMap((at) => {
      const [[x, y], name] = [toPage([at, at]), (axis) => (at ? written(at, 0) : axis)];
      return [text(name("p"), x, size + 14, "middle"), text(name("q"), -6, y + 4, "end")];
    }),
    ...handles.map(({ element }) => element),
  );
  const scale = colourScale();
  scale.show([`−${LIMIT}`, "error", `${LIMIT}`]);
  const square = make("div", { className: "cv-crease-map" }, errors.element, drawing);
  square.style.width = `${size}px`;

  const show = (pins, values) => {
    errors.show(values, LIMIT, { write: (error) => written(error, 3) });
    set(lines, { d: pins.map((pin) => `M${crease(pin).map(toPage).join("L")}`).join("") });
    handles.forEach(({ element, place }, unit) => {
      const pin = pins[unit];
      element.style.display = pin ? "" : "none";
      if (pin) place(...toPage(pin), `runs through (${pin.map((at) => written(at)).join(", ")})`);
    });
  };
  return { element: make("div", {}, square, scale.element), show };
}
