// Centres on one of the users and films that shared_space.py sent. Films are numbered first.
import { makeMap } from "./shared_space_map.js";
import { histogram, scatter } from "./space_charts.js";
import { apart, key, onResize } from "./space_marks.js";
import { kinds, make, panel, percent, range, refill, written } from "./toolkit.js";

const [LISTED, PANEL] = [6, 332];
const MODES = ["flat", "zoomed", "true"];

const unpack = ([unit, code]) => {
  const bytes = Uint8Array.from(atob(code), (letter) => letter.charCodeAt(0));
  return Float32Array.from(new Int16Array(bytes.buffer), (multiple) => unit * multiple);
};

function readSpace({ names, films, histories, legend, group, whole, logits }) {
  const [all, snapshots, table] = [range(names.length), whole.map(unpack), unpack(logits)];
  const K = snapshots[0].length / all.length;
  const isFilm = (i) => i < films;
  return {
    all,
    K,
    isFilm,
    colour: (i) => (isFilm(i) ? legend[group[i]][1] : "currentColor"),
    logit: (i, j) => table[(Math.max(i, j) - films) * films + Math.min(i, j)],
    linked: (i) =>
      isFilm(i) ? all.filter((user) => histories[user - films]?.includes(i)) : histories[i - films],
    distancesFrom: (i, step) => {
      const places = snapshots.at(step);
      return all.map((j) =>
        Math.hypot(...range(K).map((k) => places[K * j + k] - places[K * i + k]))
      );
    },
  };
}

// How everything lies from the chosen point, at one step of training.
function survey({ all, isFilm, logit, linked, distancesFrom }, flat, chosen, step, mode) {
  const distance = distancesFrom(chosen, step);
  const apparent = flat.map((point) => apart(point, flat[chosen]));
  // In the true view a point keeps its bearing from the centre, and gets back its distance.
  const stretched = (point, i) =>
    point.map((part, axis) => ((part - flat[chosen][axis]) * distance[i]) / (apparent[i] || 1));
  const places = mode === "true" ? flat.map(stretched) : flat;
  const ties = new Set(linked(chosen));
  const nearest = all
    .filter((i) => i !== chosen && !ties.has(i))
    .sort((a, b) => distance[a] - distance[b]);
  // Only unwatched pairs are scored: the model leaves a watched pair out of its own histories.
  const ranked = nearest
    .filter((i) => isFilm(i) !== isFilm(chosen))
    .sort((a, b) => logit(chosen, b) - logit(chosen, a));
  const picked = (isFilm(chosen) ? nearest.filter(isFilm) : ranked).slice(0, LISTED);
  return { chosen, mode, distance, apparent, places, ties, ranked, picked };
}

function makeMenu({ names, films }, all) {
  const byName = (a, b) => names[a].localeCompare(names[b], "en", { numeric: true });
  const option = (i) => make("option", { value: i }, names[i]);
  const group = (label, points) => make("optgroup", { label }, ...points.sort(byName).map(option));
  const groups = [group("Users", all.slice(films)), group("Films", all.slice(0, films))];
  return Object.assign(make("select", { style: "width:136px" }, ...groups), { value: films });
}

export function draw({ data, bar, stage }) {
  const { names, counts, stages } = data;
  const space = readSpace(data);
  const { K, isFilm } = space;

  const centre = makeMenu(data, space.all);
  bar.append(make("div", {}, make("label", {}, make("span", {}, "centre on"), centre)));
  const control = (kind, ...settings) => kinds[kind](bar.appendChild(make("div")), ...settings);
  const readStep = control("Slider", "training step", stages, stages.length - 1);
  const readMode = control("Switch", "view", MODES, 0);
  const choose = (i) => {
    centre.value = i;
    redraw();
  };

  let found;
  const onPoint = (i) => {
    readout.textContent = i === undefined
      ? "Point at a user or a film for its distance, and pick it to centre on it."
      : `${names[i]} is ${written(found.distance[i])} from ${names[found.chosen]}, ` +
        `and looks ${written(found.apparent[i])} away on the flat map.`;
  };
  const map = makeMap(data, space, { onPoint, onPick: choose });
  const squareKey = key("□", "recommended");
  const keys = make(
    "div",
    {},
    key("▲", "a user"),
    ...data.legend.map(([name, colour]) => key("●", name, colour)),
    key("◯", "watched"),
    squareKey,
    make("span", { className: "cv-soft cv-sign" }, "Bigger: more viewers"),
  );
  const readout = make("div", { role: "status", style: "min-height:2.8em;margin-top:6px" });
  const note = make("div", { className: "cv-note" });
  const picture = panel("", keys, map.element, readout, note);
  const details = make("div", { className: "cv-stage", style: "width:100%" });
  picture.style.width = "100%";
  stage.append(picture, details);

  const list = ({ distance, apparent }, title, points) => {
    const cell = (value) => make("span", {}, value);
    const row = (name, ...values) => [cell(name), make("span", {}, ...values.map(cell))];
    const heading = row("", points.every(isFilm) ? "viewers" : "films", "true", "flat");
    const entry = (i, place) =>
      make(
        "button",
        { type: "button", onclick: () => choose(i) },
        ...row(`${place + 1}. ${names[i]}`, counts[i], written(distance[i]), written(apparent[i])),
      );
    const rows = [
      make("div", { className: "cv-soft" }, ...heading),
      ...points.slice(0, LISTED).map(entry),
    ];
    return panel(title, make("div", { className: "cv-list cv-space-columns" }, ...rows));
  };

  const panels = (found) => {
    const { chosen, distance, ties, ranked, picked } = found;
    const trained = space.distancesFrom(chosen, -1);
    const scored = ranked.map((i) => ({
      distance: trained[i],
      logit: space.logit(chosen, i),
      colour: space.colour(i),
    }));
    const [question, other] = isFilm(chosen)
      ? ["Are its viewers the near users?", "user who has not watched it"]
      : ["Are the watched films the near ones?", "unwatched film"];
    const lists = isFilm(chosen)
      ? { "Nearest films": picked, "Likeliest new viewers after training": ranked }
      : {
        "Recommended after training": ranked,
        "History: the latest of the films drawn": [...ties].reverse(),
      };
    const distancesTo = (points) => [...points].map((i) => distance[i]);
    return [
      histogram(question, distancesTo(ties), distancesTo(ranked), PANEL),
      scatter(scored, LISTED, ["true distance, after training", `logit of each ${other}`], PANEL),
      ...Object.entries(lists).map(([title, points]) => list(found, title, points)),
    ];
  };

  const redraw = () => {
    const [chosen, step, mode] = [+centre.value, readStep(), MODES[readMode()]];
    found = survey(space, data.flat[step], chosen, step, mode);
    map.draw(found, stage.clientWidth || 684);
    const counted = isFilm(chosen) ? "viewers" : "films watched";
    picture.firstChild.textContent = `${names[chosen]}: ${counts[chosen]} ${counted}`;
    squareKey.lastChild.textContent = isFilm(chosen) ? "nearest films" : "recommended";
    note.textContent = mode === "true"
      ? `Rings mark true distances from the centre, in all ${K} dimensions. ` +
        "Between any other two points, this view says nothing exact."
      : `Two of ${K} dimensions. After training they hold ${percent(data.variance)} of the ` +
        "points' spread (variance). Of the ten points that look nearest to one, " +
        `${percent(data.neighbours)} really are, on average.`;
    refill(details, ...panels(found));
  };
  bar.addEventListener("input", redraw);
  onResize(stage, redraw);
  redraw();
}
