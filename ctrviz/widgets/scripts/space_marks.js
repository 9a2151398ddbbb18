// What maps of users and films share: a frame, ticks, signs and their key.
import { make, range, shape } from "./toolkit.js";

export const stroke = (d, opacity, style) =>
  shape("path", { d, fill: "none", stroke: "currentColor", opacity, ...style });
export const signed = (value) => `${value}`.replace("-", "−");
export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
export const apart = ([x, y], [otherX, otherY]) => Math.hypot(x - otherX, y - otherY);

export const ticks = (low, high, most) => {
  const step = [0.1, 0.2, 0.5, 1, 2, 5, 10].find((size) => (high - low) / size <= most) ?? 20;
  const first = Math.ceil(low / step);
  return range(Math.floor(high / step) - first + 1).map((k) => +((first + k) * step).toFixed(1));
};

// Fits points into a picture at one scale for both axes, leaving room for any tick labels.
export const frame = (points, width, height, { left = 0, bottom = 0 } = {}) => {
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  const [west, east] = [Math.min(...xs), Math.max(...xs)];
  const [south, north] = [Math.min(...ys), Math.max(...ys)];
  const zoom = Math.min(
    (width - left - 20) / (east - west),
    (height - bottom - 20) / (north - south),
  );
  const x0 = (width + left - zoom * (west + east)) / 2;
  const y0 = (height - bottom + zoom * (south + north)) / 2;
  return {
    width,
    height,
    left,
    floor: height - bottom,
    zoom,
    x0,
    y0,
    pixel: ([x, y]) => [x0 + zoom * x, y0 - zoom * y],
  };
};

export const radius = (viewers) => 0.8 + Math.sqrt(viewers) / 3.6;
export const filmDot = (viewers, fill) =>
  shape("circle", { r: radius(viewers), fill, class: "cv-point" });
export const userDot = () => shape("path", { d: "M0 -4.5L4 3H-4Z", class: "cv-point" });
export const ring = ([cx, cy], r) => shape("circle", { cx, cy, r, class: "cv-watched" });
export const square = ([x, y], fill) =>
  shape("rect", { x: x - 5, y: y - 5, width: 10, height: 10, fill, class: "cv-offered" });
export const BIG_TRIANGLE = "M0 -12L10 7H-10Z";

export const key = (sign, words, colour = "inherit") =>
  make(
    "span",
    { className: "cv-sign" },
    make("span", { style: `color:${colour}`, ariaHidden: "true" }, `${sign} `),
    words,
  );

// A map is drawn at its width in pixels, so that its text keeps its size.
export function onResize(element, redraw) {
  let drawnAt = element.clientWidth;
  new ResizeObserver(() => {
    if (element.clientWidth !== drawnAt) requestAnimationFrame(() => redraw());
    drawnAt = element.clientWidth;
  }).observe(element);
}
