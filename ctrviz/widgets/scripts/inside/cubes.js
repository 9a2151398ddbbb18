// Paints a tensor on a canvas, as one cube for each cell, from the back to the front.
import { range } from "../toolkit.js";

const [GREY, PLATE] = ["rgba(128, 128, 128, 0.45)", "rgba(128, 128, 128, 0.16)"];
const LIGHTS = [["white", 30], ["black", 24], ["black", 0]]; // on the faces across i, j and t
const SQUARE = [[-1, -1], [1, -1], [1, 1], [-1, 1]];

function trace(pen, points) {
  pen.beginPath();
  for (const point of points) pen.lineTo(...point);
  pen.closePath();
}

// The three faces that the eye sees of a cube one pixel wide.
const facesOf = (units) =>
  units.map((normal, axis) => {
    const [a, b] = units.filter((_, other) => other !== axis);
    const side = normal[2] < 0 ? -1 : 1;
    return SQUARE.map(([u, v]) => [0, 1].map((d) => (side * normal[d] + u * a[d] + v * b[d]) / 2));
  });

// A cube is { cell, side, isPositive }, with a side from 0 to 1. The slice at `t` stands out.
// Returns the cubes as painted, the nearest last, each with its centre and width in pixels.
export function paintCubes(pen, view, cubes, { t, hues }) {
  const { units, sizes, project, corners } = view;
  const faces = facesOf(units);
  const fills = hues.map((hue) =>
    LIGHTS.map(([light, share]) => `color-mix(in srgb, ${hue}, ${light} ${share}%)`)
  );
  const nearer = (axis, a, b) => (a[axis] - b[axis]) * (units[axis][2] < 0 ? -1 : 1);
  const painted = cubes
    .map((cube) => ({ ...cube, centre: project(cube.cell), width: 0.9 * view.scale * cube.side }))
    .sort(({ cell: a }, { cell: b }) => nearer(2, a, b) || nearer(1, a, b) || nearer(0, a, b));

  pen.strokeStyle = GREY;
  for (const corner of corners) {
    for (const axis of range(3).filter((axis) => corner[axis] < 0)) {
      trace(pen, [corner, corner.with(axis, sizes[axis] - 0.5)].map(project));
      pen.stroke();
    }
  }
  for (const slice of range(sizes[2])) { // a line on the floor says where each slice stands
    trace(pen, [-0.5, sizes[1] - 0.5].map((j) => project([sizes[0] - 0.5, j, slice])));
    pen.stroke();
  }
  const paintAll = (side, opacity) => {
    pen.globalAlpha = opacity;
    for (const { cell, centre: [x, y], width, isPositive } of painted) {
      if (Math.sign(nearer(2, cell, [0, 0, t])) !== side) continue;
      faces.forEach((face, axis) => {
        pen.fillStyle = fills[Number(isPositive)][axis];
        trace(pen, face.map(([dx, dy]) => [x + width * dx, y + width * dy]));
        pen.fill();
      });
    }
    pen.globalAlpha = 1;
  };
  paintAll(-1, 0.45);
  pen.fillStyle = PLATE;
  trace(pen, sliceOutline(view, t));
  pen.fill();
  paintAll(0, 1);
  paintAll(1, 0.3);
  return painted;
}

export const sliceOutline = ({ sizes: [rows, columns], project }, t) =>
  SQUARE.map(([u, v]) => project([(rows * (1 + u) - 1) / 2, (columns * (1 + v) - 1) / 2, t]));
