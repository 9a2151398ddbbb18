// A layer's outer products, whole: a labelled box of cubes that the reader turns and selects from.
import { hue } from "../colours.js";
import { clamp, make, panel, range, shape } from "../toolkit.js";
import { camera } from "./camera.js";
import { paintCubes, sliceOutline } from "./cubes.js";
import { figures } from "./pass.js";
import { turning } from "./turning.js";

// On a phone the box faces the reader more, with closer slices and shorter names.
const WIDE = { start: { yaw: 52, pitch: 20 }, apart: 2, letters: 16 };
const NARROW = { start: { yaw: 34, pitch: 22 }, apart: 1.35, letters: 10 };
const layoutFor = (width) => (width < 600 ? NARROW : WIDE);
const MOST_CUBES = 2000; // more could not be turned smoothly
const HINT = "Drag to turn it, starting sideways on a touch screen. Select any cube.";

function abbreviated(text, letters) {
  const short = text.length > letters ? text.replace(/^(\S{3})\S{2,}[ _]/u, "$1. ") : text;
  return short.length > letters ? `${[...short].slice(0, letters - 1).join("")}…` : short;
}

function label({ axis, text, place, direction: [x, y] }, isChosen) {
  const degrees = axis === 1 ? (Math.atan(y / x) * 180) / Math.PI : 0;
  return shape("text", {
    transform: `translate(${place}) rotate(${degrees})`,
    "text-anchor": axis === 2 ? "middle" : x < 0 ? "end" : "start",
    ...(axis === 2 && isChosen && { x: 18 * x, y: 4 * y }), // clear of the other slices' numbers
    class: isChosen ? "cv-named" : "",
  }, axis === 2 && isChosen ? `t=${text}` : text);
}

export function tensorView(pass, select) {
  const [canvas, drawing] = [make("canvas"), shape("svg", { "aria-hidden": true })];
  const space = make("div", { className: "cv-space", tabIndex: 0 }, canvas, drawing);
  space.role = "application";
  space.ariaLabel = "The outer products, as a box of cubes. The arrow keys turn it. " +
    "The slice that follows selects its cubes.";
  const [heading, key, reading] = [make("span"), make("span"), make("div", {}, HINT)];
  const swatch = (sign) => make("i", { style: `background:var(${hue(sign)})` });
  const legend = make("div", {}, swatch(1), "positive", swatch(-1), "negative", key);
  const element = panel(heading, space, make("div", { className: "cv-note" }, legend, reading));
  element.classList.add("cv-tensor");
  let [state, name, cubes, painted] = [null, "", [], []];

  // The cube under the pointer, by preference in the chosen slice, or one near enough for a finger.
  const cubeAt = ({ clientX, clientY }) => {
    const { left, top } = space.getBoundingClientRect();
    const away = ({ centre: [x, y] }) => Math.hypot(clientX - left - x, clientY - top - y);
    const under = painted.filter((cube) => away(cube) < 0.6 * cube.width);
    return under.findLast(({ cell }) => cell[2] === state.t) ?? under.at(-1) ??
      painted.filter((cube) => away(cube) < 16).sort((a, b) => away(a) - away(b))[0];
  };
  const angles = turning(space, layoutFor(innerWidth).start, {
    onTurn: paint,
    onTap: (event) => cubeAt(event) && select(name, cubeAt(event).cell),
  });
  space.addEventListener("pointermove", (event) => {
    const cell = event.buttons ? null : cubeAt(event)?.cell;
    const words = cell && `${pass.place(name, cell)}: ${figures(pass.value(name, cell))}`;
    reading.textContent = words ?? HINT;
  });
  space.onpointerleave = () => (reading.textContent = HINT);
  new ResizeObserver(paint).observe(space);

  function paint() {
    const [width, height] = [space.clientWidth, space.clientHeight];
    if (!width) return; // it is not on the page yet, or is folded away
    const layout = layoutFor(width);
    const labels = pass.tensors[name].labels.map((names) =>
      names.map((text) => abbreviated(text, layout.letters))
    );
    // Slices stand apart, as far as the box's proportions allow.
    const apart = clamp((2 * labels[1].length) / labels[2].length, 1, layout.apart);
    const view = camera({ labels, spacing: [1, 1, apart], ...angles, width, height });
    [canvas.width, canvas.height] = [width, height].map((size) => size * devicePixelRatio);
    const pen = canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    const hues = [-1, 1].map((sign) => getComputedStyle(space).getPropertyValue(hue(sign)));
    painted = paintCubes(pen, view, cubes, { t: state.t, hues });

    const chosen = state.name === name ? state.cell : [null, null, state.t];
    const labelled = view.tags.filter(({ axis, index, stride }) =>
      (index - (chosen[axis] ?? 0)) % stride === 0
    );
    drawing.replaceChildren(
      shape("polygon", { points: sliceOutline(view, state.t), class: "cv-mark" }),
      ...labelled.map((tag) => label(tag, tag.index === chosen[tag.axis])),
    );
    if (state.name === name) {
      const [cx, cy] = view.project(state.cell);
      drawing.append(
        shape("circle", { cx, cy, r: Math.max(0.8 * view.scale, 6), class: "cv-mark" }),
      );
    }
    Object.assign(space.dataset, angles);
  }

  const show = (now) => {
    [state, name] = [now, `Z${now.layer}`];
    const [rows, columns, steps] = pass.tensors[name].labels.map(({ length }) => range(length));
    const limit = pass.limit(name);
    const cells = rows.flatMap((i) => columns.flatMap((j) => steps.map((t) => [i, j, t])));
    cubes = cells
      .map((cell) => {
        const share = pass.value(name, cell) / (limit || 1);
        return { cell, side: Math.cbrt(Math.abs(share)), isPositive: share > 0 };
      })
      .sort((a, b) => b.side - a.side)
      .slice(0, MOST_CUBES);
    const inputs = `${rows.length} ${now.layer > 1 ? "maps" : "fields"}`;
    heading.textContent = `Outer products: ${inputs} × ${columns.length} fields × ${steps.length}`;
    const share = cubes.length < cells.length ? `, the ${cubes.length} largest` : "";
    key.textContent = `volume: 0 to ${figures(limit)}${share}`;
    paint();
  };
  return { element, show };
}
