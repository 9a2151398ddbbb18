// AUC on the held-out rows, step by step, under the ceiling.
import { make, panel, range, set, shape, text, written } from "../toolkit.js";
import { nameOf } from "./forecast.js";
import { KEPT_STEPS } from "./race.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [332, 216, 26, 316, 8, 180];
const y = (auc) => BOTTOM - (BOTTOM - TOP) * auc;
const END = { "text-anchor": "end" };

export function curve({ run }) {
  const line = (className) => shape("path", { class: `cv-curve ${className}` });
  const ceiling = line("cv-ceiling");
  const lines = range(2).map((n) => ({
    hidden: line(`cv-racer${n} cv-dashed`),
    all: line(`cv-racer${n}`),
  }));
  const ticks = range(5).map((n) => text(LEFT + (n * (RIGHT - LEFT)) / 4, BOTTOM + 12, ""));
  const rules = [0, 0.5, 1].flatMap((auc) => [
    shape("path", { d: `M${LEFT} ${y(auc)}H${RIGHT}`, class: "cv-frame" }),
    text(LEFT - 4, y(auc), `${auc}`, END),
  ]);
  const guessing = text(RIGHT, y(0.5) + 9, "guessing", { ...END, class: "cv-soft" });
  const step = text((LEFT + RIGHT) / 2, HEIGHT - 8, "", { class: "cv-steps" });
  const drawing = shape(
    "svg",
    {
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      width: WIDTH,
      role: "img",
      "aria-label": "AUC against training steps",
    },
    ...rules,
    guessing,
    ...ticks,
    step,
    ceiling,
    ...lines.flatMap(Object.values),
  );
  const key = make("div", { className: "cv-row cv-legend" });
  const entry = (className, ...words) => make("span", {}, make("i", { className }), ...words);

  const show = () => {
    const span = [100, 200, 400, 800].find((steps) => steps >= run.steps) ?? KEPT_STEPS;
    const first = run.history[0].step;
    const x = (step) => LEFT + ((RIGHT - LEFT) * (step - first)) / span;
    const draw = (path, read) => {
      const points = run.history.map((moment) => [moment.step, read(moment)]);
      const joins = (i) => i > 0 && Number.isFinite(points[i - 1][1]);
      const moves = points.map(([step, auc], i) =>
        Number.isFinite(auc)
          ? `${joins(i) ? "L" : "M"}${x(step).toFixed(1)} ${y(auc).toFixed(1)}h0`
          : ""
      );
      set(path, { d: moves.join("") });
    };
    draw(ceiling, (moment) => moment.ceiling);
    set(ceiling, { d: `${ceiling.getAttribute("d")}H${RIGHT}` });
    lines.forEach((paths, n) => {
      for (const [kind, path] of Object.entries(paths)) {
        draw(path, ({ scores }) => scores[n]?.[kind]);
      }
    });
    ticks.forEach((tick, n) => (tick.textContent = first + (n * span) / 4));
    step.textContent = `step ${run.steps}`;
    key.replaceChildren(
      ...run.learners.map((_, n) => entry(`cv-racer${n}`, nameOf(run, n))),
      ...(run.rows.hidden.includes(true) ? [entry("cv-dashed", "hidden cells")] : []),
      entry("cv-ceiling", "ceiling ", make("b", {}, written(run.ceiling, 3))),
    );
  };
  return { element: panel("AUC on held-out rows", key, drawing), show };
}
