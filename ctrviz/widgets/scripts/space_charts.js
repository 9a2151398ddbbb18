// Small charts of the true distances from one point, which a flat map cannot show.
import { mean, signed, square, stroke, ticks } from "./space_marks.js";
import { panel, shape, text, written } from "./toolkit.js";

const HEIGHT = 220;
const soft = (anchor = "middle") => ({ class: "cv-soft", "text-anchor": anchor });
const chart = (title, width, ...parts) =>
  panel(
    title,
    shape(
      "svg",
      { viewBox: `0 0 ${width} ${HEIGHT}`, width, role: "img", "aria-label": title },
      ...parts,
    ),
  );

// The distances to what was watched go above a line, and the others below it.
export function histogram(title, watched, others, width) {
  const farthest = 1.001 * Math.max(...watched, ...others);
  const [bins, room] = [Math.round(width / 18), width - 20];
  const side = (distances, name, fill, sign) => {
    if (!distances.length) return [];
    const counts = Array(bins).fill(0);
    for (const distance of distances) counts[Math.floor((bins * distance) / farthest)]++;
    const bars = counts.map((count, bin) => {
      const height = (70 * count) / Math.max(...counts);
      const [x, y] = [10 + (bin * room) / bins, sign < 0 ? 89 - height : 91];
      return shape("rect", { x, y, width: room / bins - 1, height, fill });
    });
    const words = `${distances.length} ${name}: mean ${written(mean(distances))}`;
    return [...bars, text(10, 90 + 81 * sign, words, { "text-anchor": "start" })];
  };
  return chart(
    title,
    width,
    stroke(`M10 90h${room}`, 0.4),
    ...side(watched, "watched", "var(--cv-distance)", -1),
    ...side(others, "not watched", "var(--cv-linear)", 1),
    ...ticks(0, farthest, width / 60).map((at) =>
      text(10 + (room * at) / farthest, 190, `${at}`, soft())
    ),
    text(width / 2, 208, "true distance", soft()),
  );
}

// Each of `scored` is { distance, logit, colour }, the best first. Those on offer get squares.
export function scatter(scored, offered, [across, up], width) {
  const farthest = 1.04 * Math.max(...scored.map(({ distance }) => distance));
  const [low, high] = [scored.at(-1).logit - 0.1, scored[0].logit + 0.1];
  const x = (distance) => 36 + ((width - 46) * distance) / farthest;
  const y = (logit) => 176 - (152 * (logit - low)) / (high - low);
  const pixel = ({ distance, logit }) => [x(distance), y(logit)];
  // One path of round dots for each colour is much quicker than a circle for each film.
  const cloud = (colour) => {
    const dots = scored.filter((own) => own.colour === colour).map((own) => `M${pixel(own)}h0`);
    const size = scored.length > 1000 ? 2.4 : 4.4;
    const style = { stroke: colour, "stroke-width": size, "stroke-linecap": "round" };
    return stroke(dots.join(""), 0.55, style);
  };
  return chart(
    "Does nearer mean a higher score?",
    width,
    ...ticks(low, high, 5).flatMap((logit) => [
      stroke(`M36 ${y(logit)}H${width}`, 0.1),
      text(31, y(logit), signed(logit), soft("end")),
    ]),
    ...ticks(0, farthest, width / 60).map((at) => text(x(at), 190, `${at}`, soft())),
    ...[...new Set(scored.map(({ colour }) => colour))].map(cloud),
    ...scored.slice(0, offered).map((own) => square(pixel(own), own.colour)),
    text(0, 8, up, soft("start")),
    text(width / 2, 208, across, soft()),
  );
}
