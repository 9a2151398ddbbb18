// The controls that are not in a panel of their own: the bar on top, and the settings.
import { button, make, written } from "../toolkit.js";
import { choice, labelled, row } from "./choice.js";
import { nameOf } from "./forecast.js";
import { hidingOf, hidings, patternOf, usePattern } from "./state.js";

// The named options, and the reader's own while that is none of them.
const withOwn = (
  named,
  name,
) => [...labelled(Object.keys(named)), ...(name ? [] : [[undefined, "your own"]])];

export function toolbar({ data, state, run, act }) {
  const models = Object.entries(data.models).map(([model, { label }]) => [model, label]);
  const pattern = choice(
    "Menu",
    "pattern",
    (name) => act.restart(() => usePattern(data, state, name)),
  );
  const first = choice(
    "Menu",
    "model",
    (model) => act.restart(() => (state.racers[0].model = model)),
  );
  const second = choice("Menu", "against", (model) =>
    act.restart(() => {
      const [own, other = own] = state.racers;
      state.racers = model ? [own, { ...other, model }] : [own];
    }));
  const train = Object.assign(button("", act.toggle), { className: "cv-train" });
  const buttons = row(train, button("Step", act.step), button("Reset", () => act.restart()));
  // On a phone the panels are stacked, and only the bar is always in view.
  const scoreboard = make("span", { className: "cv-scoreboard" });
  const score = ({ all }, n) =>
    make("span", {}, `${nameOf(run, n)} `, make("b", {}, written(all, 3)));

  const show = () => {
    scoreboard.replaceChildren(
      make("span", {}, `step ${run.steps}`),
      ...run.history.at(-1).scores.map(score),
    );
    const name = patternOf(data, state);
    pattern.show(withOwn(data.patterns, name), name);
    first.show(models, state.racers[0].model);
    second.show([["", "none"], ...models], state.racers[1]?.model ?? "");
    // A button whose text is replaced between press and release can lose the click.
    const words = act.isPlaying() ? "Pause" : "Train";
    if (train.textContent !== words) train.textContent = words;
  };
  const menus = [pattern, ...(models.length > 1 ? [first] : []), second];
  return { elements: [...menus.map(({ box }) => box), buttons, scoreboard], show };
}

export function settings({ data, state, run, act }, isShared) {
  const setting = (name, label, apply, write) => {
    const { box, show } = choice("Menu", label, (value) => apply(() => (state[name] = value)));
    return { box, show: () => show(labelled(data.options[name], write), state[name]) };
  };
  const menus = [
    setting("rows", "rows", act.restart, (rows) => rows.toLocaleString("en")),
    setting("noise", "noise", act.restart, (share) => `${Math.round(100 * share)}%`),
    setting("rate", "learning rate", act.adjust),
    setting("pace", "steps a second", act.adjust),
  ];
  const hiding = choice(
    "Menu",
    "hidden cells",
    (name) => act.restart(() => (state.hidden = [...hidings(data)[name]])),
  );
  const redraw = button("Draw other rows", () => act.restart(() => state.seed++));
  const note = make("div", { className: "cv-note" });
  const parts = [row(menus[0], menus[1]), row(hiding, redraw), row(menus[2], menus[3]), note];
  const heading = make("summary", { className: "cv-title" }, "Settings");
  const element = make(
    "details",
    { className: "cv-panel cv-settings", open: !data.compact },
    heading,
    ...parts,
  );

  const show = () => {
    const name = hidingOf(data, state);
    hiding.show(withOwn(hidings(data), name), name);
    for (const menu of menus) menu.show();
    const where = run.rows.hidden.includes(true) ? ": those outside the hidden cells" : "";
    note.textContent = [
      `Training sees ${run.rows.total.toLocaleString("en")} rows${where}.`,
      "Noise is the share of a painted cell's rows that go against its paint.",
      isShared ? "The page's address holds all that you set and paint: copy it to share." : "",
    ].join(" ");
  };
  return { element, show };
}
