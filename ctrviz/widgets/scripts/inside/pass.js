// The recorded forward pass: a tensor's numbers, and the cells from which each was made.
import { load } from "../player.js";
import { largest, range } from "../toolkit.js";

// Three significant digits, in few letters.
export function figures(number) {
  const isTiny = number !== 0 && Math.abs(number) < 0.001;
  const text = isTiny ? number.toExponential(1) : String(Number(number.toPrecision(3)));
  return text.replaceAll("-", "−");
}

export function forwardPass({ program, tensors, rows }) {
  const { run, outputs, shapes } = load(program);
  run({ row: rows[0].values });
  // A scale never falls below the first row's, so that most changes of row leave it alone.
  const floors = new Map(Object.keys(tensors).map((name) => [name, largest(outputs[name])]));

  const recipe = (name, [first]) => tensors[name].made[first] ?? tensors[name].made[0];

  // A term is a list of sources, [name, cell]. There is one for each setting of the letters
  // that the sources have and the cell lacks.
  const terms = (name, cell) => {
    const sources = recipe(name, cell).of;
    let settings = [Object.fromEntries([...tensors[name].axes].map((axis, n) => [axis, cell[n]]))];
    for (const [source, axes] of sources) {
      [...axes].forEach((axis, n) => {
        if (axis in settings[0]) return;
        const indices = range(shapes[source][n]);
        settings = settings.flatMap((setting) => indices.map((i) => ({ ...setting, [axis]: i })));
      });
    }
    const term = (setting) =>
      sources.map(([source, axes]) => [source, [...axes].map((axis) => setting[axis])]);
    return sources.length ? settings.map(term) : [];
  };

  const value = (name, cell) =>
    outputs[name][cell.reduce((position, i, n) => position * shapes[name][n] + i, 0)];

  const place = (name, cell) => {
    const { axes, labels } = tensors[name];
    return cell.map((i, n) => (axes[n] === "t" ? "t = " : "") + labels[n][i]).join(", ");
  };

  return {
    tensors,
    recipe,
    terms,
    value,
    place,
    run: (row) => run({ row }),
    limit: (name) => Math.max(floors.get(name), largest(outputs[name])),
    probability: () => outputs.y[0].toFixed(3),
  };
}
