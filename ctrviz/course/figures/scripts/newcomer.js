// Be a user: keeps the reader's history, and plays on it the model that newcomer.py recorded.
import { load } from "../../../widgets/scripts/player.js";
import { scatter } from "../../../widgets/scripts/space_charts.js";
import { brief } from "../../../widgets/scripts/space_labels.js";
import { apart, key, mean, onResize } from "../../../widgets/scripts/space_marks.js";
import { button, kinds, make, range, written } from "../../../widgets/scripts/toolkit.js";
import { makeHistory, makeOffers } from "./newcomer_lists.js";
import { makeMap } from "./newcomer_map.js";
import { titleSearch } from "./title_search.js";

const OFFERED = 10;

// Returns a function from a history to what the model makes of it.
function player({ program, steps, titles, popular, shadows }) {
  const { run, inputs } = load(program);
  return (history) => {
    // The first row is the whole history, and each later one is a film shorter.
    const rows = range(Math.min(steps, history.length));
    inputs.y.fill(0);
    for (const row of rows) {
      for (const film of history.slice(0, history.length - row)) {
        inputs.y[row * titles.length + film] = 1;
      }
    }
    const { logits, distances, ...places } = run();
    const trailOn = ({ name }) =>
      rows.map((row) => [...places[name].slice(2 * row, 2 * row + 2)]).reverse();
    // The sort is stable, so of equal scores the more popular film comes first, as in Python.
    const unwatched = history.length ? popular.filter((film) => !history.includes(film)) : [];
    const ranked = unwatched.sort((a, b) => logits[b] - logits[a]);
    return {
      logits,
      distances,
      ranked,
      best: ranked.slice(0, OFFERED),
      trails: shadows.map(trailOn),
    };
  };
}

export function draw({ data, bar, stage }) {
  const { titles, shadows, legend, tastes } = data;
  const play = player(data);
  const colour = (film) => legend[data.group[film]][1];
  let [history, result] = [[]];

  const add = (film) => update(history.includes(film) ? history : [...history, film]);
  const remove = (film) => update(history.filter((own) => own !== film));
  const map = makeMap(data, data.popular.slice(0, data.drawn), colour, {
    onPoint: describe,
    onPick: add,
  });
  const startAs = ([name, films]) =>
    button(name, () => {
      update(films);
      map.walk();
    });
  bar.append(
    make(
      "div",
      { className: "cv-tastes", role: "group", ariaLabel: "Start with a taste" },
      make("span", {}, "start as"),
      ...Object.entries(tastes).map(startAs),
      button("Clear", () => update([])),
    ),
    titleSearch(titles, data.popular, {
      isPicked: (film) => history.includes(film),
      onPoint: map.point,
      onPick: add,
    }),
  );

  const watched = makeHistory(titles, remove);
  const offers = makeOffers(titles, OFFERED, colour, { onPoint: map.point, onAdd: add });
  const turn = make("div", { className: "cv-turn", oninput: drawPictures });
  const readShadow = kinds.Switch(turn, "shadow", shadows.map(({ name }) => name), 0);
  const readout = make("div", { className: "cv-readout", role: "status" });
  const keys = make(
    "div",
    {},
    ...legend.map(([name, hue]) => key("●", name, hue)),
    key("▲", "other users"),
    key("◯", "watched"),
    key("□", "top ten"),
  );
  const [note, chart] = [make("div"), make("div")];
  const picture = make("div", { className: "cv-panel" }, turn, map.element, readout);
  const about = make("div", { className: "cv-about" }, keys, note);
  stage.append(
    make(
      "div",
      { className: "cv-newcomer" },
      watched.element,
      picture,
      offers.element,
      about,
      chart,
    ),
  );

  // How far some films look from the reader on the map, and how far they are.
  function compare(films) {
    const here = result.trails[readShadow()].at(-1);
    const looks = mean(films.map((film) => apart(here, shadows[readShadow()].films[film])));
    return [written(looks, 1), written(mean(films.map((film) => result.distances[film])), 1)];
  }

  function describe(film) {
    if (!result.best.length) {
      readout.textContent = titles[film] ?? "You have no place until you have a history.";
    } else if (film === undefined) {
      const [looks, is] = compare(result.best);
      readout.textContent =
        `On average your top ten look ${looks} away here. In all ${data.K} dimensions they are ${is} away.`;
    } else {
      const [looks, is] = compare([film]);
      readout.textContent = `${brief(titles[film], 56)} looks ${looks} away, and is ${is} away.`;
    }
  }

  function drawPictures() {
    const [shadow, trail] = [shadows[readShadow()], result.trails[readShadow()]];
    const [width, chartWidth] = [picture.clientWidth || 400, chart.clientWidth || 280];
    map.draw({ shadow, trail, history, best: result.best }, width, width > 360 ? 330 : 220);
    note.textContent = `${shadow.about} It shows the ${data.drawn} most watched films, and all ` +
      `${titles.length.toLocaleString("en")} are scored. Bigger dots have more viewers. ` +
      "Click a dot, tap it twice, or use the arrow keys and Enter, to add its film. Films in bold came with your last change.";
    const scored = result.ranked.map((film) => ({
      distance: result.distances[film],
      logit: result.logits[film],
      colour: colour(film),
    }));
    const axes = ["true distance from you", "DDFL's logit for each unwatched film"];
    chart.replaceChildren(
      scored.length ? scatter(scored, OFFERED, axes, chartWidth) : "",
    );
    map.point(undefined);
  }

  function update(films) {
    const isStep = Math.abs(films.length - history.length) === 1;
    [history, result] = [films, play(films)];
    drawPictures();
    offers.draw(result.best, result.logits, isStep);
    watched.draw(history);
  }

  update(Object.values(tastes).at(-1));
  onResize(picture, drawPictures);
}
