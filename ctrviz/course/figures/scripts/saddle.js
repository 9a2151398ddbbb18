// Lesson 05: add ReLU units and drag their creases. The recorded fit finds their weights.
import { load } from "../../../widgets/scripts/player.js";
import { button, kinds, make, panel, range, written } from "../../../widgets/scripts/toolkit.js";
import { creaseMap } from "./saddle_map.js";
import { surfaceView } from "./saddle_surface.js";

const FIRST_COUNT = 4;

export function draw({ data, bar, stage }) {
  const [fit, surface] = [load(data.fit), load(data.surface)];
  const [steps, last] = [data.steps, data.steps.length - 1];
  const pointOf = (cell) => {
    const [row, column] = [Math.floor(cell / steps.length), cell % steps.length];
    return [steps[column], steps[last - row]];
  };
  const { truth, heights, errors, head, error } = fit.run({ count: [0] }); // each run refills these
  const [flatError] = error;
  let pins = [...data.pins];
  let probed = 2 * steps.length + last - 2; // a cell near the corner where p = q = 1

  // With p or q held still, the product is a straight line, so a wire needs only its ends.
  const onTruth = (row, column) => {
    const cell = row * steps.length + column;
    return [...pointOf(cell), truth[cell]];
  };
  const wires = range(steps.length).filter((i) => i % 5 === 0).flatMap((i) => [
    [onTruth(i, 0), onTruth(i, last)],
    [onTruth(0, i), onTruth(last, i)],
  ]);
  const view = surfaceView((corners) => surface.run({ points: corners.flat() }).heights, wires);
  const map = creaseMap({
    steps,
    units: pins.length,
    onMove: (unit, pin) => {
      pins[unit] = pin;
      refit();
    },
    onPoint: (cell) => {
      probed = cell;
      probe();
    },
  });

  const slider = make("div");
  const count = kinds.Slider(slider, "ReLU units", range(pins.length + 1).map(String), FIRST_COUNT);
  const [reading, typical, meter] = [make("div", { className: "cv-note" }), make("b"), make("div")];
  const gauge = make(
    "div",
    { className: "cv-gauge" },
    "Typical error",
    typical,
    make("div", {}, meter),
  );

  function probe() {
    const [p, q] = pointOf(probed);
    view.show(pins.slice(0, count()), [p, q, heights[probed]]);
    reading.textContent = `At the dot, ${written(p, 1)} × ${written(q, 1)} = ` +
      `${written(truth[probed])}. The network says ${written(heights[probed])}.`;
  }
  function refit() {
    fit.run({ pins: pins.flat(), count: [count()] });
    surface.run({ pins: pins.flat(), head });
    map.show(pins.slice(0, count()), errors);
    typical.textContent = written(error[0], 3);
    meter.style.width = `${(100 * error[0]) / flatError}%`;
    probe();
  }

  slider.oninput = refit;
  slider.append(button("Reset the creases", () => {
    pins = [...data.pins];
    refit();
  }));
  slider.className = "cv-unit-controls";
  bar.append(slider);
  stage.classList.add("cv-saddle-stage");
  stage.replaceChildren(
    panel("The two surfaces: drag to turn them", view.element, reading),
    panel("From above: drag a crease by its pin", gauge, map.element),
  );
  refit();
}
