// A plane with the origin in the middle, and arrows in it. Some of them can be dragged.
import { handle } from "../../../widgets/scripts/handle.js";
import { clamp, range, set, shape, written } from "../../../widgets/scripts/toolkit.js";

const STEPS = 20; // in one unit: a dragged vector stops on these, so that two can be made equal
const NEAR = 0.12;

export const pair = ([x, y]) => `(${written(x)}, ${written(y)})`;

// `unit` is the number of pixels for a length of one.
export function plane({ width, height, unit, label }) {
  const pixel = ([x, y]) => [width / 2 + x * unit, height / 2 - y * unit];
  const path = (points) => `M${points.map((point) => pixel(point).join(" ")).join("L")}`;

  const most = Math.floor(width / 2 / unit);
  const rulings = range(2 * most + 1).map((i) => {
    const [x, y] = pixel([i - most, i - most]);
    return shape("path", { d: `M${x} 0V${height}M0 ${y}H${width}`, opacity: i === most ? 1 : 0.4 });
  });
  const [x, y] = pixel([1, 0]);
  const element = shape(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, class: "cv-plane", role: "group", "aria-label": label },
    shape("g", { class: "cv-frame" }, ...rulings),
    shape("text", { x, y: y + 13, class: "cv-soft" }, "1"),
  );
  const add = (name, attributes) => element.appendChild(shape(name, attributes));

  // Writes beside a point, and keeps the words inside the plane.
  const write = (text, words, point, isBelow) => {
    const [[x, y], margin] = [pixel(point), 4 * words.length + 4];
    text.textContent = words;
    set(text, {
      x: clamp(x, margin, width - margin),
      y: clamp(y + (isBelow ? 23 : -13), 13, height - 5),
    });
  };

  // An arrow to `vector`, whose tip the reader drags. That changes `vector` in place.
  // A tip that is dragged very near `twin()` lands on it.
  const draggable = (
    vector,
    { colour, isBelow, reach, owner, twin, allows = () => true, onChange },
  ) => {
    const snap = (pixels) => clamp(Math.round(pixels / unit * STEPS) / STEPS, -reach, reach);
    const onMove = (x, y, isDragged) => {
      const [aimed, other] = [[snap(x - width / 2), snap(height / 2 - y)], twin?.()];
      const isNear = other && Math.hypot(aimed[0] - other[0], aimed[1] - other[1]) < NEAR;
      const wanted = isDragged && isNear ? [...other] : aimed;
      if (`${wanted}` === `${vector}` || !allows(wanted)) return;
      Object.assign(vector, wanted);
      onChange();
    };
    const tip = handle({ label: `${owner}:`, colour, step: unit / STEPS, onMove });
    const shaft = shape("path", { stroke: colour, "stroke-width": 2 });
    const text = shape("text", { class: "cv-halo cv-named" });
    const group = add("g");
    group.append(shaft, tip.element, text);

    // With no name, the arrow is hidden.
    const show = (name) => {
      group.style.display = name ? "" : "none";
      if (!name) return;
      set(shaft, { d: path([[0, 0], vector]) });
      tip.place(...pixel(vector), `${name} at ${pair(vector)}`);
      write(text, name, vector, isBelow);
    };
    return { show };
  };
  return { element, pixel, path, add, write, draggable };
}
