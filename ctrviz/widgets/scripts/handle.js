// A point in an SVG drawing that the reader drags, by mouse, finger or arrow keys.
import { ARROWS, set, shape } from "./toolkit.js";

// `onMove(x, y, isDragged)` gets the place that the reader wants, in the drawing's units. The point
// goes only where `place(x, y, words)` puts it, and the words tell a screen reader where that is.
export function handle({ label, colour, step = 6, onMove }) {
  const element = shape(
    "g",
    { class: "cv-handle", tabindex: 0, role: "application", color: colour },
    shape("circle", { r: 18 }), // large enough for a finger
    shape("circle", { r: 7 }),
  );
  let [here, grip] = [[0, 0], [0, 0]];
  const pointer = ({ clientX, clientY }) =>
    new DOMPoint(clientX, clientY).matrixTransform(element.parentNode.getScreenCTM().inverse());

  element.onpointerdown = (event) => {
    const { x, y } = pointer(event);
    grip = [here[0] - x, here[1] - y];
    element.setPointerCapture(event.pointerId);
  };
  element.onpointermove = (event) => {
    const { x, y } = pointer(event);
    if (element.hasPointerCapture(event.pointerId)) onMove(x + grip[0], y + grip[1], true);
  };
  // Browsers ignore touch-action inside a drawing, and would scroll the page.
  element.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });
  element.onkeydown = (event) => {
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    onMove(...here.map((at, axis) => at + step * ARROWS[event.key][axis]));
  };

  const place = (x, y, words = "") => {
    here = [x, y];
    set(element, {
      transform: `translate(${x} ${y})`,
      "aria-label": `${label} ${words}. Drag it, or use the arrow keys.`,
    });
  };
  return { element, place };
}
