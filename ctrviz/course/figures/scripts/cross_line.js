// Lesson 08: the reader drags an input and two cross layers' weights, and tries to move the
// output off the input's line.
import { load } from "../../../widgets/scripts/player.js";
import { button, kinds, make, panel, written } from "../../../widgets/scripts/toolkit.js";
import { outputPlane } from "./cross_output.js";
import { pair, plane } from "./cross_plane.js";

const SUBSCRIPTS = ["₁", "₂"];
const ROUNDING = 1e-9; // a distance below this is rounding error

// The weights of layer k, as arrows to drag. DCN's vector is the first row of DCN-V2's matrix.
function weightPad(k, { W, b }, onChange) {
  const pad = plane({ width: 160, height: 160, unit: 64, label: `Layer ${k + 1}'s weights` });
  const add = (vector, colour, isBelow, twin) =>
    pad.draggable(vector, { colour, isBelow, twin, reach: 1, owner: `Layer ${k + 1}`, onChange });
  let hasRows = false;
  const bias = add(b[k], "var(--cv-positive)");
  const second = add(W[k][1], "var(--cv-positive-weight)", true, () => W[k][0]);
  const first = add(W[k][0], "var(--cv-positive-weight)", false, () => hasRows && W[k][1]);
  const element = panel(`Layer ${k + 1}`, pad.element);

  const show = ({ isMatrix, hasBias, depth }) => {
    hasRows = isMatrix;
    element.classList.toggle("cv-unused", k >= depth);
    first.show(k < depth && (isMatrix ? "row 1" : `w${SUBSCRIPTS[k]}`));
    second.show(k < depth && isMatrix && "row 2");
    bias.show(k < depth && hasBias && `b${SUBSCRIPTS[k]}`);
  };
  return { element, show };
}

// Writes the output as a multiple of x₀, plus the shift, wherever that is true.
function equation({ name, output, alpha, shift, distance }, isShifted) {
  const multiple = `${name} = ${written(alpha)} × x₀`;
  if (isShifted) return `${multiple} + c, with c = ${pair(shift)}`;
  if (distance < ROUNDING) return `${multiple} = ${pair(output)}`;
  return `${name} = ${pair(output)}, no multiple of x₀`;
}

export function draw({ data: { programs, start }, bar, stage }) {
  const networks = Object.values(programs).map(load);
  const control = (label, labels, first) =>
    kinds.Switch(bar.appendChild(make("div")), label, labels, first);
  const readLayer = control("layers", ["1", "2"], 1);
  const readBias = control("bias", ["off", "on"], 0);
  const readNetwork = control("network", Object.keys(programs), 0);

  const state = structuredClone(start);
  let [hasMoved, furthest] = [false, 0];
  const onChange = () => {
    hasMoved = true;
    show();
  };
  const view = outputPlane(state.x0, onChange);
  const pads = state.W.map((_, k) => weightPad(k, state, onChange));
  const [verdict, score] = [make("b"), make("div")];

  function show() {
    const [k, hasBias, isMatrix] = [readLayer(), readBias() === 1, readNetwork() === 1];
    const b = state.b.flat().map((value) => (hasBias ? value : 0));
    const found = networks[readNetwork()].run({ x0: state.x0, W: state.W.flat(2), b });
    const ofLayer = (flat) => flat.slice(k * flat.length / 2, (k + 1) * flat.length / 2);
    const layer = {
      name: `x${SUBSCRIPTS[k]}`,
      circle: found.circle,
      moved: ofLayer(found.moved),
      output: [...ofLayer(found.moved).slice(0, 2)],
      shift: [...ofLayer(found.shift)],
      nearest: [...ofLayer(found.nearest)],
      alpha: found.alpha[k],
      distance: found.distance[k],
    };
    const isShifted = hasBias && !isMatrix;
    view.show(layer, isShifted, !hasMoved);
    for (const pad of pads) pad.show({ isMatrix, hasBias, depth: k + 1 });

    furthest = Math.max(furthest, layer.distance);
    verdict.textContent = equation(layer, isShifted);
    const best = `Furthest so far: ${written(furthest)}`;
    const distance = make("span", { className: "cv-off-by" }, written(layer.distance));
    score.replaceChildren("Off the line by ", distance, hasMoved ? `. ${best}` : "");
  }

  const newGame = () => {
    [hasMoved, furthest] = [false, 0];
    show();
  };
  const startAgain = () => {
    const vectors = ({ x0, W, b }) => [x0, ...W.flat(), ...b];
    vectors(state).forEach((vector, i) => Object.assign(vector, vectors(start)[i]));
    newGame();
  };
  const weights = make("div", { className: "cv-pads" }, ...pads.map((pad) => pad.element));
  stage.replaceChildren(
    make("div", { className: "cv-banner cv-verdict", role: "status" }, verdict, score),
    make("div", { className: "cv-cross-line" }, view.element, weights),
    make("div", { className: "cv-cross-key" }, ...view.key, button("Start again", startAgain)),
  );
  bar.addEventListener("input", newGame);
  show();
}
