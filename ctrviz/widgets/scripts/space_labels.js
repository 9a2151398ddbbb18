// Writes names on a map, clear of each other and over as few dots as it can.
import { apart, stroke } from "./space_marks.js";
import { range, shape, text } from "./toolkit.js";

const BEARINGS = range(16).map((turn) => (turn * Math.PI) / 8);
export const REACHES = [16, 28, 45, 65, 90, 120, 150]; // from a point to its name, in pixels

export const brief = (name, most = 24) => {
  const title = name.replace(/ \(.*/, "");
  return title.length > most ? `${title.slice(0, most - 1).trimEnd()}…` : title;
};

// Returns a function that adds one name to `layer`, if there is room for it.
// No name covers what is `taken`, each [x, y, half its width].
// Covering one of the `crowd` has a cost, each [x, y, that cost].
export function labeller(layer, view, taken, crowd) {
  const isFree = ({ x, y }, half) =>
    x - half > view.left && x + half < view.width && y > 8 && y < view.floor - 8 &&
    !taken.some((own) => Math.abs(own[0] - x) < half + own[2] && Math.abs(own[1] - y) < 17);
  const costOf = ({ x, y, reach }, half) =>
    crowd
      .filter((dot) => Math.abs(dot[0] - x) < half + 3 && Math.abs(dot[1] - y) < 11)
      .reduce((sum, dot) => sum + dot[2], reach / 12);

  return (point, words, reaches, style) => {
    const half = 3.7 * words.length + 3;
    const spotAt = (reach, bearing) => {
      const [across, down] = [Math.sin(bearing), -Math.cos(bearing)];
      const end = [point[0] + reach * across, point[1] + reach * down];
      const side = Math.sign(Math.round(4 * across));
      return { reach, end, x: end[0] + side * half, y: end[1] + 7 * down };
    };
    const spots = reaches
      .flatMap((reach) => BEARINGS.map((bearing) => spotAt(reach, bearing)))
      .filter((spot) => isFree(spot, half));
    if (!spots.length) return;
    const costs = spots.map((spot) => costOf(spot, half));
    const { end, x, y } = spots[costs.indexOf(Math.min(...costs))];
    const box = { x: x - half, y: y - 8, width: 2 * half, height: 16, rx: 4 };
    taken.push([x, y, half]);
    layer.prepend(stroke(`M${point}L${end}`, 0.6, { "stroke-width": 0.8 }));
    layer.append(
      shape("rect", { ...box, class: "cv-paper", opacity: 0.8 }),
      text(x, y, words, style),
    );
  };
}

// The first few of the candidates that are well apart, from each other and from `busy` pixels.
export function landmarks(candidates, pixelOf, busy, count) {
  const found = [];
  for (const candidate of candidates) {
    const near = [...busy, ...found.map(pixelOf)];
    if (near.every((pixel) => apart(pixel, pixelOf(candidate)) >= 95)) found.push(candidate);
    if (found.length === count) break;
  }
  return found;
}
