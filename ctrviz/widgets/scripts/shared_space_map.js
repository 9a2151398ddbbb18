// The map of shared_space.js. Its dots stay, so that they glide from one place to the next.
import { pointer } from "./pointer.js";
import { brief, labeller, landmarks, REACHES } from "./space_labels.js";
import {
  apart,
  BIG_TRIANGLE,
  filmDot,
  frame,
  radius,
  ring,
  signed,
  square,
  stroke,
  ticks,
  userDot,
} from "./space_marks.js";
import { set, shape, text } from "./toolkit.js";

const LANDMARKS = 6;
const BIG_CIRCLE = "M-8 0a8 8 0 1 0 16 0a8 8 0 1 0 -16 0";

// The points, with a margin of half their reach from the first.
const around = (points) => {
  const margin = Math.max(0.05, ...points.map((point) => apart(point, points[0]) / 2));
  return points.flatMap(([x, y]) => [[x - margin, y - margin], [x + margin, y + margin]]);
};

const axes = ({ width, left, floor, zoom, x0, y0 }) => [
  ...ticks((left + 2 - x0) / zoom, (width - 12 - x0) / zoom, (width - left) / 45).flatMap((x) => [
    stroke(`M${x0 + zoom * x} 0V${floor}`, 0.1),
    text(x0 + zoom * x, floor + 10, signed(x), { class: "cv-soft" }),
  ]),
  ...ticks((y0 - floor + 8) / zoom, (y0 - 8) / zoom, floor / 45).flatMap((y) => [
    stroke(`M${left} ${y0 - zoom * y}H${width}`, 0.1),
    text(left - 4, y0 - zoom * y, signed(y), { class: "cv-soft", "text-anchor": "end" }),
  ]),
];

// Circles of equal distance from the centre, and where to write each one's radius.
const circles = ({ width, zoom, x0, y0 }, farthest) => {
  const radii = ticks(0.01, farthest, (farthest * zoom) / 34);
  const side = x0 < width / 2 ? 1 : -1;
  return {
    lines: radii.map((r) => shape("circle", { cx: x0, cy: y0, r: zoom * r, class: "cv-frame" })),
    numbers: radii.map((r) => [x0 + side * zoom * r, y0, `${r}`]),
  };
};

export function makeMap({ names, counts, flat }, { all, isFilm, colour }, listeners) {
  const dots = all.map((i) => (isFilm(i) ? filmDot(counts[i], colour(i)) : userDot()));
  const [grid, marks] = [shape("g"), shape("g", { "pointer-events": "none" })];
  const element = shape("svg", { style: "overflow:hidden" }, grid, ...dots, marks);
  let [pixels, inView, centre] = [];
  const point = pointer(element, {
    label: "Users and films around the chosen one.",
    dots: () => inView,
    pixelOf: (i) => pixels[i],
    origin: () => pixels[centre],
    ...listeners,
  });

  const writeNames = (view, { chosen, picked }, numbers, isLit, films) => {
    const [x, y] = pixels[chosen];
    const taken = [
      [x, y, 12],
      ...picked.map((i) => [...pixels[i], 5]),
      ...numbers.map((number) => [number[0], number[1], 10]),
    ];
    const spokes = picked.flatMap((i) =>
      [0.2, 0.4, 0.6, 0.8].map((t) => [x + t * (pixels[i][0] - x), y + t * (pixels[i][1] - y), 2])
    );
    const crowd = [...spokes, ...all.map((i) => [...pixels[i], isLit(i) ? 6 : 1])];
    const label = labeller(marks, view, taken, crowd);
    const bold = { "font-weight": 700, fill: "var(--cv-distance)" };
    label([x, y], brief(names[chosen]), REACHES.slice(0, 4), bold);

    const isRoomy = picked.some((i) => apart(pixels[i], [x, y]) > 150);
    picked.forEach((i, place) => {
      const isSpelt = view.width > 500 && (isRoomy || place < 3);
      const words = isSpelt ? `${place + 1}. ${brief(names[i])}` : `${place + 1}`;
      label(pixels[i], words, REACHES, { "font-weight": 600 });
    });
    const busy = [chosen, ...picked].map((i) => pixels[i]);
    for (const i of landmarks(films, (i) => pixels[i], busy, LANDMARKS)) {
      label(pixels[i], brief(names[i]), [9, 22, 40], { class: "cv-soft" });
    }
  };

  const draw = (found, width) => {
    const { chosen, mode, distance, places, ties, picked } = found;
    const [height, isWide] = [Math.max(340, Math.round(0.72 * width)), width > 500];
    const framed = {
      flat: flat.flat(),
      zoomed: around([chosen, ...picked].map((i) => places[i])),
      true: places,
    };
    const view = frame(framed[mode], width, height, { left: 34, bottom: 18 });
    pixels = places.map(view.pixel);
    const isLit = (i) => ties.has(i) || picked.includes(i);
    const isInside = (i) => {
      const [x, y] = pixels[i];
      return x > view.left && x < width && y > 0 && y < view.floor;
    };
    [inView, centre] = [all.filter(isInside), chosen];
    set(element, { viewBox: `0 0 ${width} ${height}` });
    dots.forEach(({ style }, i) => {
      const size = isWide || isLit(i) ? 1 : 0.7;
      style.transform = `translate(${pixels[i].join("px,")}px) scale(${size})`;
      style.opacity = isInside(i) ? (isLit(i) ? 1 : 0.5) : 0;
    });

    const { lines, numbers = [] } = mode === "true"
      ? circles(view, Math.max(...distance))
      : { lines: axes(view) };
    const spoke = { stroke: "var(--cv-distance)", "stroke-width": 1.6 };
    grid.replaceChildren(...lines);
    marks.replaceChildren(
      ...picked.map((i) => stroke(`M${pixels[chosen]}L${pixels[i]}`, 0.8, spoke)),
      ...[...ties].filter(isInside).map((i) =>
        ring(pixels[i], isFilm(i) ? radius(counts[i]) + 2 : 6)
      ),
      ...picked.map((i) => square(pixels[i], colour(i))),
      ...numbers.map((number) => text(...number, { class: "cv-halo", "font-weight": 600 })),
      shape("path", {
        d: isFilm(chosen) ? BIG_CIRCLE : BIG_TRIANGLE,
        class: "cv-centre",
        transform: `translate(${pixels[chosen]})`,
      }),
    );
    const nameable = isWide && mode !== "true" ? inView.filter(isFilm) : [];
    writeNames(view, found, numbers, isLit, nameable);
    point(undefined);
  };

  return { element, draw };
}
