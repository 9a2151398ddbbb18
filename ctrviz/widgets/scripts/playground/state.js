// Everything that the reader has chosen, and its spelling in the page's address.
const nearest = (options, wanted) =>
  options.reduce(
    (best, own) => (Math.abs(own - wanted) < Math.abs(best - wanted) ? own : best),
    options[0] ?? 0,
  );

// A racer is a model at one size. It keeps the size that was asked for, which a later model may have.
export const sizeOf = (data, { model, dim, depth }) => ({
  dim: nearest(data.models[model].dims, dim),
  depth: nearest(data.models[model].depths, depth),
});

// With one sheet, both days share the first day's cells.
export const onSheets = (state, cells) =>
  state.sheets === 2 ? cells : cells.map((_, i) => cells[i % (cells.length / 2)]);

export function usePattern(data, state, name) {
  state.paint = [...data.patterns[name]];
  state.sheets = `${onSheets({ sheets: 1 }, state.paint)}` === `${state.paint}` ? 1 : 2;
}

const nameAmong = (named, cells) =>
  Object.keys(named).find((name) => `${named[name]}` === `${cells}`);
export const patternOf = (data, state) => nameAmong(data.patterns, onSheets(state, state.paint));

export const hidings = (data) => ({
  none: data.someCells.map(() => false),
  "a quarter": data.someCells,
});
export const hidingOf = (data, state) => nameAmong(hidings(data), onSheets(state, state.hidden));

export function toQuery(data, state) {
  const query = new URLSearchParams();
  for (const { model, dim, depth } of state.racers) {
    query.append("model", `${model}.${dim}.${depth}`);
  }
  query.set(
    "paint",
    patternOf(data, state) ?? state.paint.map((level) => level + data.full).join(""),
  );
  query.set("hidden", hidingOf(data, state) ?? state.hidden.map(Number).join(""));
  for (const name of ["sheets", "seed", ...Object.keys(data.options)]) query.set(name, state[name]);
  return `${query}`;
}

// What the query leaves out, or has wrong, is as the playground opens.
export function fromQuery(data, text) {
  const [query, { start }] = [new URLSearchParams(text), data];
  const state = { seed: /^\d{1,9}$/.test(query.get("seed")) ? Number(query.get("seed")) : 0 };
  const digits = (name, most) =>
    new RegExp(`^[0-${most}]{${data.cells.length}}$`).test(query.get(name))
      ? [...query.get(name)].map(Number)
      : null;
  const named = (
    name,
    options,
    usual,
  ) => (Object.hasOwn(options, query.get(name)) ? query.get(name) : usual);

  usePattern(data, state, named("paint", data.patterns, start.pattern));
  state.paint = digits("paint", 2 * data.full)?.map((digit) => digit - data.full) ?? state.paint;
  state.hidden = digits("hidden", 1)?.map(Boolean) ??
    [...hidings(data)[named("hidden", hidings(data), start.hide ? "a quarter" : "none")]];
  for (const [name, options] of Object.entries({ ...data.options, sheets: [1, 2] })) {
    state[name] = options.find((option) => `${option}` === query.get(name)) ?? start[name] ??
      state[name];
  }

  const racer = ([model, dim, depth]) => ({
    model,
    dim: Number(dim) || start.dim,
    depth: Number(depth) || start.depth,
  });
  const asked = query.getAll("model").map((own) => own.split(".")).filter(([model]) =>
    Object.hasOwn(data.models, model)
  );
  state.racers = (asked.length ? asked.slice(0, 2) : start.models.map((model) => [model])).map(
    racer,
  );
  return state;
}
