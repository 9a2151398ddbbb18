// The panel of one racer: its size, what it predicts in every cell, and its scores.
import { make, panel, written } from "../toolkit.js";
import { choice, labelled, row } from "./choice.js";
import { sheets } from "./sheets.js";

export const nameOf = (run, n) => {
  const [first, second] = run.learners;
  return first.label === second?.label ? `${first.label} ${"AB"[n]}` : run.learners[n].label;
};

export function forecast({ data, state, run, act }, n) {
  const resize = (name) => (value) => act.restart(() => (state.racers[n][name] = value));
  const [dim, depth] = [
    choice("Menu", "D", resize("dim")),
    choice("Menu", "depth", resize("depth")),
  ];
  const [name, weights] = [
    make("span", { className: `cv-racer cv-racer${n}` }),
    make("span", { className: "cv-soft" }),
  ];
  const [all, hidden] = [
    make("b", { className: "cv-auc" }),
    make("b", { className: "cv-hidden-auc" }),
  ];
  const unseen = make("span", {}, "on hidden cells • ", hidden);
  const canvas = sheets(data, "Predictions", { onPoint: act.point });
  const title = make("span", {}, "What ", name, " predicts");
  const element = panel(
    title,
    row(dim, depth, weights),
    canvas.element,
    row(make("span", {}, "AUC ", all), unseen),
  );
  element.classList.add("cv-forecast");

  const show = () => {
    element.hidden = n >= run.learners.length;
    if (element.hidden) return;
    const [learner, offered] = [run.learners[n], data.models[state.racers[n].model]];
    const score = run.history.at(-1).scores[n];
    name.textContent = nameOf(run, n);
    dim.show(labelled(offered.dims), learner.dim);
    depth.show(labelled(offered.depths), learner.depth);
    const count = learner.model.inputs.weights.length.toLocaleString("en");
    weights.textContent = `${count} weights${run.steps ? "" : ", untrained"}`;
    canvas.show(state.sheets, learner.model.outputs[" probability"], run.rows.hidden);
    all.textContent = written(score.all, 3);
    hidden.textContent = written(score.hidden, 3);
    unseen.hidden = Number.isNaN(score.hidden);
  };
  return { element, show };
}
