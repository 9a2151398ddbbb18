// Looks at a box of cells (i down, j across, t away) from an angle, and places its labels.
import { clamp, range } from "../toolkit.js";

const [LETTER, LINE, GAP] = [6.8, 14, 7]; // in pixels
const RADIANS = Math.PI / 180;
const dot = ([a, b], [c, d]) => a * c + b * d;
const best = (items, score) => items.reduce((a, b) => (score(b) > score(a) ? b : a));

// `labels` names the cells along each axis, and `spacing` is the length of a step along it.
export function camera({ labels, spacing, yaw, pitch, width, height }) {
  const sizes = labels.map(({ length }) => length);
  const [cy, sy, cp, sp] = [yaw, pitch].flatMap((angle) => [
    Math.cos(angle * RADIANS),
    Math.sin(angle * RADIANS),
  ]);
  // A unit along each axis, as it is seen: to the right, down, and towards the eye.
  const units = [[0, cp, -sp], [cy, sy * sp, sy * cp], [sy, -cy * sp, -cy * cp]];
  const flat = (point) =>
    [0, 1].map((d) =>
      point.reduce((sum, at, axis) => sum + at * spacing[axis] * units[axis][d], 0)
    );
  const ends = sizes.map((size) => [-0.5, size - 0.5]);
  const corners = ends[0].flatMap((i) => ends[1].flatMap((j) => ends[2].map((t) => [i, j, t])));

  // Each axis is labelled along its outermost edge: i on the left, and j and t below.
  const edges = range(3).map((axis) => {
    const [x, y] = units[axis];
    const outward = axis === 0 ? Math.PI : Math.PI / 2 + Math.atan(y / (x || 1e-9));
    const normal = [Math.cos(outward), Math.sin(outward)];
    // Names below lean further than the edge's normal, which makes them easier to read.
    const lean = clamp(3 * (outward - Math.PI / 2), -1, 1);
    const direction = axis === 1
      ? best([outward, Math.PI / 2 + lean], (a) => -Math.sin(a))
      : outward;
    const corner = best(corners, (point) => dot(flat(point), normal));
    return { corner, direction: [Math.cos(direction), Math.sin(direction)] };
  });
  const tags = edges.flatMap(({ corner, direction }, axis) =>
    labels[axis].map((text, index) => {
      const reach = GAP + (axis === 2 ? LINE : LETTER * text.length);
      return { axis, index, text, direction, reach, at: flat(corner.with(axis, index)) };
    })
  );

  // The largest scale at which the box and its labels fit.
  const bounds = (scale, d) => {
    const places = [
      ...corners.map((corner) => scale * flat(corner)[d]),
      ...tags.map(({ at, direction, reach }) => scale * at[d] + reach * direction[d]),
    ];
    return [Math.min(...places) - GAP, Math.max(...places) + GAP];
  };
  const fits = (scale) =>
    [width, height].every((room, d) => bounds(scale, d)[1] - bounds(scale, d)[0] <= room);
  let scale = 0;
  for (let step = 32; step > 0.01; step /= 2) if (fits(scale + step)) scale += step;
  const origin = [width, height].map((room, d) => (room - dot(bounds(scale, d), [1, 1])) / 2);
  const onScreen = (at) => at.map((own, d) => origin[d] + scale * own);

  // Labels are thinned out where they would run into one another.
  const strides = edges.map(({ direction: [x, y] }, axis) => {
    const room = scale * spacing[axis] * Math.abs(dot(units[axis], [-y, x]));
    return Math.ceil((axis === 2 ? LINE + 4 : LINE - 2) / Math.max(room, 0.01));
  });
  return {
    sizes,
    scale,
    units,
    corners,
    project: (point) => onScreen(flat(point)),
    tags: tags.map(({ axis, index, text, direction, at }) => {
      const gap = axis === 2 ? GAP + LINE / 2 : GAP;
      const place = onScreen(at).map((own, d) => own + gap * direction[d]);
      return { axis, index, text, direction, place, stride: strides[axis] };
    }),
  };
}
