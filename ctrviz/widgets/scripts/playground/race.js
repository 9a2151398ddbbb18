// Plays the recorded programs of one or two models on the same rows, and keeps their scores.
import { load } from "../player.js";
import { drawRows } from "./rows.js";
import { sizeOf } from "./state.js";

export const KEPT_STEPS = 1600;

export function race(data, state) {
  const scorer = load(data.auc);
  const score = (scores) => ({
    all: scorer.run({ scores, ...run.rows.heldOut }).auc[0],
    hidden: scorer.run({ scores, ...run.rows.unseen }).auc[0], // NaN if no cell is hidden
  });

  const enter = (racer) => {
    const [{ label, sizes }, { dim, depth }] = [data.models[racer.model], sizeOf(data, racer)];
    const size = sizes[`${dim} ${depth}`];
    const [model, adam] = [load(size.model), load(size.adam)];
    adam.inputs.weights.set(model.inputs.weights);
    return { label, dim, depth, model, adam, diagram: size.diagram };
  };

  // Scores the present weights on the present rows.
  const look = () => {
    for (const { model, adam } of run.learners) {
      model.run({ weights: adam.inputs.weights, ...run.rows.training });
    }
    if (run.history.at(-1)?.step === run.steps) run.history.pop();
    const scores = run.learners.map(({ model }) => score(model.outputs.logit));
    run.history.push({ step: run.steps, ceiling: run.ceiling, scores });
    if (run.history.length > KEPT_STEPS + 1) run.history.shift();
  };

  const run = {
    // The models keep what they have learned, and go on with the new rows.
    takeRows() {
      run.rows = drawRows(data, state);
      run.ceiling = score(run.rows.chances).all;
      look();
    },
    reset() {
      Object.assign(run, { learners: state.racers.map(enter), history: [], steps: 0 });
      run.takeRows();
    },
    step() {
      for (const { model, adam } of run.learners) {
        adam.run({
          gradient: model.outputs[" gradient"],
          rate: [state.rate],
          rows: [run.rows.total],
        });
      }
      run.steps++;
      look();
    },
  };
  run.reset();
  return run;
}
