// The heat maps' colours, as plots/svg.py draws them: hue for the sign, opacity for the size.
import { make, written } from "./toolkit.js";

export const strength = (value, limit) => Math.min(Math.abs(value) / (limit || 1), 1) ** 0.8;

// The name of a variable that every figure has.
export const hue = (value, weights = false) =>
  `--cv-${value > 0 ? "positive" : "negative"}${weights ? "-weight" : ""}`;

export const shade = (value, limit, weights = false) =>
  `color-mix(in srgb, var(${hue(value, weights)}) ${
    Math.round(100 * strength(value, limit))
  }%, transparent)`;

// A bar from −limit to limit. `show` takes the limit, or the words to write along the bar.
export function colourScale(weights = false) {
  const stops = [-1, -0.5, -0.2, 0, 0.2, 0.5, 1].map((v) =>
    `${shade(v, 1, weights)} ${50 + 50 * v}%`
  );
  const [bar, ticks] = [make("div"), make("div")];
  bar.style.background = `linear-gradient(to right, ${stops})`;
  const show = (limit) => {
    const words = Array.isArray(limit) ? limit : [written(-limit), "0", written(limit)];
    ticks.replaceChildren(...words.map((text) => make("span", {}, text)));
  };
  return { element: make("div", { className: "cv-colours", ariaHidden: true }, bar, ticks), show };
}
