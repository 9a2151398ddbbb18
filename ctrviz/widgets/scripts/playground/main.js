// The playground: joins the reader's state, the race and the panels that show them.
import { prefersStillness } from "../toolkit.js";
import { address } from "./address.js";
import { clock } from "./clock.js";
import { curve } from "./curve.js";
import { diagram } from "./diagram.js";
import { easel } from "./easel.js";
import { embeddings } from "./embeddings.js";
import { forecast } from "./forecast.js";
import { race } from "./race.js";
import { settings, toolbar } from "./settings.js";
import { fromQuery, toQuery } from "./state.js";

export function draw({ data, figure, bar, stage }) {
  figure.classList.add("cv-playground");
  const link = address(figure);
  const state = fromQuery(data, link.query);
  const run = race(data, state);
  const show = () => {
    figure.classList.toggle("cv-racing", state.racers.length > 1);
    for (const view of [controls, ...panels]) view.show();
  };
  const timer = clock({ figure, pace: () => state.pace, step: run.step, show });

  // Each of these makes a change to the state, and then does what that change calls for.
  const changing = (then) => (change) => {
    change?.();
    then?.();
    link.write(toQuery(data, state));
    show();
  };
  const advance = (keepGoing) => {
    timer.play(keepGoing);
    run.step();
    show();
  };
  const pause = () => {
    timer.play(false);
    show();
  };
  const act = {
    restart: changing(run.reset),
    changeRows: changing(run.takeRows),
    adjust: changing(),
    step: () => advance(false),
    toggle: () => (timer.isPlaying() ? pause() : advance(true)),
    isPlaying: timer.isPlaying,
    point: (cell) => inside?.point(cell),
  };

  const context = { data, figure, state, run, act };
  const controls = toolbar(context);
  const inside = data.compact ? null : diagram(context);
  const panels = [
    easel(context),
    forecast(context, 0),
    forecast(context, 1),
    curve(context),
    settings(context, link.isOurs),
  ];
  if (inside) panels.push(embeddings(context, 0), embeddings(context, 1), inside);
  bar.replaceChildren(...controls.elements);
  stage.replaceChildren(...panels.map(({ element }) => element));
  timer.play(data.start.playing && !prefersStillness());
  show();
  if (link.query.includes("paint=") && !location.hash) {
    figure.scrollIntoView({ behavior: "instant" });
  }
}
