// Lesson 09: a first layer's five steps on one real row, with filters that the reader paints.
import { colourScale } from "../../../widgets/scripts/colours.js";
import { grid } from "../../../widgets/scripts/grid.js";
import { load } from "../../../widgets/scripts/player.js";
import {
  button,
  kinds,
  largest,
  make,
  panel,
  percent,
  range,
  written,
} from "../../../widgets/scripts/toolkit.js";
import { note, paleLimit, part, withOutcome } from "./cin_parts.js";
import { slidingFilter } from "./cin_slide.js";

const BRUSHES = [1, 0, -1];

// Step 3, first half: the filter, and the tools to paint it with.
function filterPanel(fields, { onPaint, onClear, onRestore }) {
  const tools = make("div", { className: "cv-brushes" });
  const readBrush = kinds.Switch(tools, "paint", ["+1", "0", "−1"], 0);
  tools.append(button("Clear", onClear), button("Restore", onRestore));
  const table = grid({
    rows: fields,
    columns: fields,
    label: "The filter",
    weights: true,
    onPaint: (i, j) => onPaint(i * fields.length + j, BRUSHES[readBrush()]),
  });
  const [title, scale] = [make("span"), colourScale(true)];
  const show = (weights, limit, h) => {
    title.textContent = `3. Weigh the slice with filter ${h + 1} …`;
    table.show(weights, limit, { inCells: true, write: (weight) => written(weight, 1) });
    scale.show(limit);
  };
  return { element: panel(title, tools, table.element, scale.element), show };
}

// Step 3, second half: each weight times the cell under it.
function weightedPanel(fields) {
  const table = grid({ rows: fields, columns: fields, label: "The weighted slice" });
  const [title, total, scale] = [make("span"), note(), colourScale()];
  total.classList.add("cv-beside-brushes");
  const show = (products, sum, h, t) => {
    const limit = paleLimit(products, 0.01);
    title.textContent = `… cell by cell: filter ${h + 1} × slice ${t + 1}`;
    total.textContent = `These ${products.length} cells add up to ${written(sum)}.`;
    table.show(products, limit, { inCells: true, write: (x) => written(x).replace("0.", ".") });
    scale.show(limit);
  };
  return { element: panel(title, total, table.element, scale.element), show };
}

// The end of step 4, and step 5: the maps, their sums, and the logit that they make.
function outcomePanels(head, D, trained) {
  const names = head.map((_, h) => `map ${h + 1}`);
  const columns = range(D).map((t) => `t=${t + 1}`);
  const maps = grid({ rows: names, columns, label: "The feature maps", height: 22 });
  const scale = colourScale();
  const [terms, total] = [note(), make("div", { role: "status" })];
  // The probability, as a bar with a tick where the trained model had it.
  const [level, tick] = [make("div"), make("i")];
  tick.style.left = `${100 * trained.probability}%`;
  const gauge = make("div", { className: "cv-chance" }, level, tick);

  const show = (found, h, t) => {
    const limit = paleLimit(found.maps, 0.6);
    maps.show(found.maps, limit, { inCells: true });
    scale.show(limit);
    maps.mark("cv-ringed", (map, column) => map === h && column === t);
    terms.replaceChildren(
      ...names.flatMap((name, i) => [
        `${name} pools to `,
        make("b", {}, written(found.pooled[i])),
        `, times its weight ${written(head[i])}\n`,
      ]),
      `the linear term and bias add ${written(found.linear[0])}`,
    );
    total.replaceChildren(
      make("b", { className: "cv-logit" }, `logit ${written(found.logit[0])}`),
      ` (${percent(found.probability[0])}). As trained: ${written(trained.logit)}`,
    );
    level.style.width = `${100 * found.probability[0]}%`;
  };
  const elements = [
    panel("The maps, one for each filter", maps.element, scale.element),
    panel("5. Pool each map along t, and score", terms, total, gauge),
  ];
  return { elements, show };
}

export function draw({ data, bar, stage }) {
  const { run, inputs, shapes } = load(data.program);
  const [H, D] = shapes.maps;
  const counted = (count) => range(count).map((i) => `${i + 1}`);
  const { slices, maps, logit, probability } = structuredClone(run());
  const strongest = maps.findIndex((value) => Math.abs(value) === largest(part(maps, 0, H)));
  const readSlice = kinds.Slider(bar.appendChild(make("div")), "slice t", counted(D), strongest);
  const readFilter = kinds.Switch(bar.appendChild(make("div")), "filter", counted(H), 0);

  const trained = inputs.filters.slice();
  const weightLimit = paleLimit(trained, 1);
  const chosen = (filters) => part(filters, readFilter(), H);
  const edit = (change) => (...details) => {
    change(chosen(inputs.filters), ...details);
    show();
  };
  const filter = filterPanel(data.fields, {
    onPaint: edit((weights, cell, weight) => (weights[cell] = weight)),
    onClear: edit((weights) => weights.fill(0)),
    onRestore: edit((weights) => weights.set(chosen(trained))),
  });
  const weighted = weightedPanel(data.fields);
  const slide = slidingFilter(slices, D, data.fields.length);
  const outcome = outcomePanels(data.head, D, { logit: logit[0], probability: probability[0] });
  const firstSteps = make("div", { className: "cv-first-steps" });

  function show() {
    const [found, h, t] = [run(), readFilter(), readSlice()];
    const [weights, map] = [chosen(inputs.filters), part(found.maps, h, H)];
    filter.show(weights, weightLimit, h);
    weighted.show(part(found.weighted, h * D + t, H * D), map[t], h, t);
    slide.show(weights, weightLimit, map, h, t);
    outcome.show(found, h, t);
  }
  const showAll = () => {
    firstSteps.innerHTML = data.firstSteps[readSlice()]; // Python drew and escaped these
    show();
  };

  const panels = [filter.element, weighted.element, slide.element];
  stage.replaceChildren(firstSteps, withOutcome(panels, outcome.elements));
  stage.classList.add("cv-five-steps");
  bar.addEventListener("input", showAll);
  showAll();
}
