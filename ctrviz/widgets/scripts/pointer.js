// Points at and picks one of a map's dots: by mouse, by finger, or by keys from one tab stop.
import { ARROWS, set, shape } from "./toolkit.js";

// Of some dots, the one that costs least. There is none if all cost Infinity.
const cheapest = (dots, cost) => {
  const costs = dots.map(cost);
  const least = Math.min(...costs);
  return least < Infinity ? dots[costs.indexOf(least)] : undefined;
};

// `dots()` lists those in view, and the keys set out from the pixel `origin()`. `onPoint` gets a
// dot or undefined. With `confirms`, a finger's first tap only points, as a mouse does on its way.
// Returns the function that points, for the figure to call when it redraws.
export function pointer(map, { label, dots, pixelOf, origin, onPoint, onPick, confirms = false }) {
  const ring = shape("circle", { r: 10, class: "cv-pointed" });
  const keys = "The arrow keys go from dot to dot, and Enter picks one.";
  set(map, { tabindex: 0, role: "application", "aria-label": `${label} ${keys}` });
  let pointed;

  const point = (dot) => {
    pointed = dot;
    if (dot === undefined) ring.remove();
    else map.append(set(ring, { transform: `translate(${pixelOf(dot)})` }));
    onPoint(dot);
  };
  const offset = (dot, from) => pixelOf(dot).map((at, axis) => at - from[axis]);

  // The closest dot, so that a finger need not be exact.
  const under = ({ clientX, clientY }) => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(map.getScreenCTM().inverse());
    return cheapest(dots(), (dot) => Math.hypot(...offset(dot, [x, y])));
  };
  // The closest dot in the quarter of the plane that lies that way.
  const next = ([right, down]) => {
    const from = pointed === undefined ? origin() : pixelOf(pointed);
    return cheapest(dots(), (dot) => {
      const [x, y] = offset(dot, from);
      const [ahead, aside] = [x * right + y * down, Math.abs(x * down + y * right)];
      return ahead > 0 && ahead >= aside ? ahead + aside : Infinity;
    });
  };

  map.onpointermove = (event) => event.pointerType !== "touch" && point(under(event));
  map.onpointerleave = (event) => event.pointerType !== "touch" && point(undefined);
  map.onblur = () => point(undefined);
  map.onclick = (event) => {
    const dot = under(event);
    if (confirms && dot !== pointed) point(dot);
    else onPick(dot);
  };
  map.onkeydown = (event) => {
    if (event.key in ARROWS) point(next(ARROWS[event.key]) ?? pointed);
    else if (["Enter", " "].includes(event.key) && pointed !== undefined) onPick(pointed);
    else return;
    event.preventDefault();
  };
  return point;
}
