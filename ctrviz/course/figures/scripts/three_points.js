// Lesson 13: drag a user and two films, and compare them by dot product and by distance.
import { load } from "../../../widgets/scripts/player.js";
import {
  button,
  largest,
  make,
  panel,
  set,
  shape,
  written,
} from "../../../widgets/scripts/toolkit.js";
import { vectorPlane } from "./vector_plane.js";

const [DOT, DISTANCE] = ["var(--cv-fm)", "var(--cv-distance)"];
const TIE = 1e-9;

export function draw({ data: { program, names, sides, layouts }, bar, stage }) {
  const { run } = load(program);
  const films = names.slice(1);
  let points = [...Object.values(layouts).at(-1)];

  const plane = vectorPlane({
    across: [-0.6, 2.2],
    up: [-0.4, 1.8],
    unit: 106,
    label: "A user and two films",
    axes: ["horror", "comedy"],
    arrows: names.map((name) => ({ name, colour: DOT, tipColour: "currentColor" })),
    onMove: (i, point) => {
      points[i] = point;
      show();
    },
  });
  const triangle = plane.under.appendChild(shape("polygon", { class: "cv-triangle" }));

  const named = (word) => sides.map((side) => side.map((i) => names[i]).join(word));
  const dotBars = bars(named(" · "), DOT, 3);
  const distanceBars = bars([...named(" to "), "… via the user"], DISTANCE, 5);

  // The first two sides join the user to the films. The best has the highest score.
  const choice = ([first, second]) =>
    Math.abs(first - second) < TIE ? "It is a tie." : `${films[first > second ? 0 : 1]} wins.`;

  function show() {
    const { dots, distances, detour } = run({ points: points.flat() });
    plane.show(points);
    set(triangle, { points: points.map(plane.toPage).join(" ") });
    dotBars.show(dots, `Which film scores higher for the user? ${choice(dots)}`);
    distanceBars.show(
      [...distances, ...detour],
      `Which film is nearer to the user? ${choice(distances.map((length) => -length))}`,
    );
    distanceBars.split(3, distances[0] / detour[0] || 0);
  }

  const buttons = Object.entries(layouts).map(([label, layout]) =>
    button(label, () => {
      points = [...layout];
      show();
    })
  );
  bar.append(make("div", { className: "cv-layouts" }, ...buttons));
  stage.replaceChildren(
    panel("A user and two films: drag them", plane.element),
    make(
      "div",
      { className: "cv-measures" },
      panel("Dot products of the arrows", dotBars.element),
      panel("Distances along the dashes", distanceBars.element),
    ),
  );
  show();
}

// Named bars from a common zero. The scale holds still until a bar would pass `longest`.
function bars(labels, colour, longest) {
  const fills = labels.map(() => make("div"));
  const numbers = labels.map(() => make("b"));
  const note = make("div", { className: "cv-note" });
  const rows = labels.flatMap((label, i) => [
    make("span", {}, label),
    make("div", { className: "cv-track" }, fills[i]),
    numbers[i],
  ]);
  const element = make("div", { className: "cv-measure" }, ...rows, note);
  element.style.setProperty("--c", colour);

  const show = (values, words) => {
    const least = Math.min(0, ...values);
    const percent = (length) => `${(100 * length) / (Math.max(longest, largest(values)) - least)}%`;
    values.forEach((value, i) => {
      fills[i].style.marginLeft = percent(Math.min(value, 0) - least);
      fills[i].style.width = percent(Math.abs(value));
      fills[i].classList.toggle("cv-below-zero", value < 0);
      numbers[i].textContent = written(value);
    });
    note.textContent = words;
  };
  // Draws one bar as two, laid end to end.
  const split = (i, share) => {
    fills[i].classList.add("cv-two-legs");
    fills[i].style.setProperty("--joint", `${100 * share}%`);
  };
  return { element, show, split };
}
