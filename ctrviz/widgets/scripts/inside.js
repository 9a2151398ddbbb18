// Inside xDeepFM: plays the forward pass that forward_pass.py recorded, on a row that the
// reader composes, and links each cell to its sources.
import { arithmetic } from "./inside/arithmetic.js";
import { composer } from "./inside/composer.js";
import { heatMap } from "./inside/heat_map.js";
import { forwardPass } from "./inside/pass.js";
import { tensorView } from "./inside/tensor.js";
import { kinds, make, range } from "./toolkit.js";

const band = (words) => make("div", { className: "cv-branch" }, words);
const beside = (...children) => make("div", { className: "cv-beside" }, ...children);

export function draw({ data, figure, bar, stage }) {
  const pass = forwardPass(data);
  const { tensors } = data;
  const layers = range(data.layers).map((k) => k + 1);
  const row = composer(data, () => {
    pass.run(row.values);
    redraw();
  });

  // It opens on the first map's largest cell, where there is most to see.
  const steps = tensors.X0.labels[1];
  const sizes = steps.map((_, t) => Math.abs(pass.value("X1", [0, t])));
  const start = Math.max(0, sizes.indexOf(Math.max(...sizes)));
  const state = { layer: 1, t: start, h: 0, name: "X1", cell: [0, start] };

  // Shows the layer, the filter and the slice from which a cell was made.
  const select = (name, cell) => {
    const involved = [name, ...pass.recipe(name, cell).of.map(([source]) => source)];
    const layer = Math.max(...involved.map((own) => tensors[own].layer)) || state.layer;
    Object.assign(state, { name, cell, layer, h: layer === state.layer ? state.h : 0 });
    [...tensors[name].axes].forEach((axis, n) => {
      if (axis === "h" || axis === "t") state[axis] = cell[n];
    });
    redraw();
  };

  const [layerBox, stepBox] = [make("div"), make("div", { className: "cv-step" })];
  const readLayer = kinds.Switch(layerBox, "layer", layers.map(String), 0);
  const readStep = kinds.Slider(stepBox, "coordinate t", steps, start);
  layerBox.oninput = () => select(`X${readLayer() + 1}`, [0, state.t]);
  stepBox.oninput = () => {
    state.t = readStep();
    state.cell = state.cell.map((i, n) => (tensors[state.name].axes[n] === "t" ? state.t : i));
    redraw();
  };
  const probability = make("b");
  bar.append(
    ...row.leaders,
    ...(layers.length > 1 ? [layerBox] : []),
    stepBox,
    make("output", { className: "cv-probability" }, make("span", {}, "probability"), probability),
  );

  // Every tensor has one place, and the layers' slices and filters lie on top of one another.
  // So nothing changes size, and a selected cell stays under the reader's finger.
  const maps = Object.fromEntries(
    Object.keys(tensors).map((name) => [name, heatMap(pass, name, select)]),
  );
  const drawn = (...names) => beside(...names.map((name) => maps[name].element));
  const piled = (letter) =>
    make("div", { className: "cv-pile" }, ...layers.map((k) => maps[letter + k].element));
  const [tensor, sum] = [tensorView(pass, select), arithmetic(pass, row)];
  stage.append(
    band("1. Each field's value picks a vector and a weight"),
    row.element,
    drawn("X0", "w"),
    band("2. A layer multiplies its input by the embeddings, at each coordinate t"),
    tensor.element,
    band("3. A filter turns each slice into one cell of a map"),
    piled("Z"),
    piled("W"),
    band("4. The maps are pooled, weighed and added to the other parts"),
    ...layers.map((k) => drawn(`X${k}`, `p${k}`, `v${k}`)),
    drawn("parts", "z"),
  );
  stage.after(sum.element);
  figure.classList.add("cv-inside");

  function redraw() {
    const terms = pass.terms(state.name, state.cell);
    const lit = Object.fromEntries(Object.keys(tensors).map((name) => [name, new Set()]));
    for (const [name, cell] of terms.flat()) lit[name].add(`${cell}`);
    for (const [name, map] of Object.entries(maps)) map.show(state, lit[name]);
    tensor.show(state);
    sum.show(state, terms);
    probability.textContent = pass.probability();
    layerBox.querySelectorAll("input")[state.layer - 1].checked = true;
    stepBox.querySelector("input").value = state.t;
    readStep();
  }
  redraw();
}
