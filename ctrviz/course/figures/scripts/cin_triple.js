// Lesson 09: the reader switches the weights of two small layers on and off, and follows the
// triples that they make.
import { colourScale } from "../../../widgets/scripts/colours.js";
import { grid } from "../../../widgets/scripts/grid.js";
import { load } from "../../../widgets/scripts/player.js";
import { button, kinds, make, panel, range, written } from "../../../widgets/scripts/toolkit.js";
import { note, paleLimit, part, withOutcome } from "./cin_parts.js";

const [MAPS, COORDINATES] = [["map 1", "map 2"], ["t=1", "t=2"]];
const ROWS = 8; // three fields, with two values each

const whole = (value) => written(value, 0);

// A colour scale that several heat maps share.
function sharedScale(name) {
  const { element, show } = colourScale(name === "weights");
  return {
    element,
    fit(...tensors) {
      this.limit = paleLimit(tensors.flatMap((tensor) => [...tensor]), 1);
      show([whole(-this.limit), name, whole(this.limit)]);
    },
  };
}

// A titled heat map, with its numbers written in. `isRinged` says which cells the triples use.
function table(title, rows, columns, scale, options = {}) {
  const { element, show, mark } = grid({ rows, columns, label: title, ...options });
  return {
    element: panel(title, element),
    show(values, isRinged = () => false) {
      show(values, scale.limit, { inCells: true, write: whole });
      mark("cv-ringed", isRinged);
    },
  };
}

// Writes a weighted sum of triples, leaving out those with no weight.
function sumOf(coefficients, triples) {
  const terms = triples.flatMap((triple, i) => {
    const size = Math.abs(coefficients[i]);
    const sign = coefficients[i] > 0 ? "+" : "−";
    return size ? [`${sign} ${size === 1 ? "" : `${size} `}${triple}`] : [];
  });
  const unbroken = terms.map((term) => term.replaceAll(" ", "\u00a0"));
  return unbroken.join(" ").replace(/^\+\s/, "") || "nothing";
}

export function draw({ data: { program, fields, values, triples }, bar, stage }) {
  const { run, inputs } = load(program);
  const start = structuredClone(inputs);
  const m = fields.length;
  const [valueScale, weightScale, pooledScale] = ["values", "weights", "pooled"].map(sharedScale);
  weightScale.fit(start.first, start.second);
  const readers = fields.map((field, i) =>
    kinds.Switch(bar.appendChild(make("div")), field, values[i], 0)
  );

  // A filter whose cells switch off, and on again: to 1, unless they began with another weight.
  const filter = (title, rows, weights) => {
    const first = [...weights];
    const onPaint = (i, j, isFirst) => {
      if (!isFirst) return;
      weights[i * m + j] = weights[i * m + j] ? 0 : first[i * m + j] || 1;
      show();
    };
    const own = table(title, rows, fields, weightScale, { weights: true, onPaint });
    return { element: own.element, show: (isRinged) => own.show(weights, isRinged) };
  };
  const firstWeights = MAPS.map((_, h) => part(inputs.first, h, MAPS.length));
  const embeddings = table("The fields, X⁰", fields, COORDINATES, valueScale);
  const filters = firstWeights.map((weights, h) =>
    filter(`Filter ${h + 1} (tap cells)`, fields, weights)
  );
  const maps = table("The maps, X¹", MAPS, COORDINATES, valueScale);
  const slices = COORDINATES.map((_, t) => table(`Slice ${t + 1}`, MAPS, fields, valueScale));
  const second = filter("Filter (tap cells)", MAPS, inputs.second);
  const map = table("The map, X²", ["map"], COORDINATES, valueScale);

  const [genders, ages, genres] = values;
  const everyRow = genders.flatMap((gender) => ages.map((age) => `${gender}, ${age}`));
  const pooled = table("Pooled, for each of the eight rows", everyRow, genres, pooledScale, {
    height: 18,
  });
  const [holds, sum] = [make("div", { role: "status" }), note()];

  function show() {
    const found = run();
    const row = parseInt(readers.map((read) => read()).join(""), 2);
    const own = (name) => part(found[name], row, ROWS);

    // A cell is on the way if a chain of weights that are not zero leads from it to the end.
    const isPicked = (h, field) => inputs.second[h * m + field] !== 0;
    const isMapUsed = (h) => range(m).some((field) => isPicked(h, field));
    const isPairUsed = (h, i, j) => isMapUsed(h) && firstWeights[h][i * m + j] !== 0;
    const isFieldUsed = (i) =>
      MAPS.some((_, h) =>
        isPicked(h, i) || range(m).some((j) => isPairUsed(h, i, j) || isPairUsed(h, j, i))
      );

    valueScale.fit(...["fields", "maps", "slices", "map"].map(own));
    pooledScale.fit(found.pooled);
    embeddings.show(own("fields"), isFieldUsed);
    filters.forEach((one, h) => one.show((i, j) => isPairUsed(h, i, j)));
    maps.show(own("maps"), isMapUsed);
    slices.forEach((slice, t) => slice.show(part(own("slices"), t, slices.length), isPicked));
    second.show(isPicked);
    map.show(own("map"), () => true);
    pooled.show(found.pooled, (i, j) => i * genres.length + j === row);
    holds.textContent = sumOf(found.coefficients, triples);
    const vector = Array.from(own("map"), whole).join(", ");
    sum.textContent = `For this row that is (${vector}), which pools to ${
      whole(own("pooled")[0])
    }.`;
  }

  const startAgain = () => {
    run(start);
    show();
  };
  const heading = (words) => make("div", { className: "cv-layer-name" }, words);
  const elements = (...tables) => tables.map((one) => one.element);
  const panels = [
    heading("Layer 1: each filter picks pairs of fields"),
    ...elements(embeddings, ...filters, maps),
    heading("Layer 2: its filter picks among maps × fields"),
    ...elements(...slices, second, map),
  ];
  const outcome = [panel("Layer 2's map holds", holds, sum), pooled.element];
  const key = make(
    "div",
    { className: "cv-triple-key" },
    ...elements(valueScale, weightScale, pooledScale),
  );
  key.append(button("Start again", startAgain));
  stage.replaceChildren(withOutcome(panels, outcome), key);
  stage.classList.add("cv-triple");
  bar.addEventListener("input", show);
  show();
}
