// The reader and their trail, among the users and films of one flat shadow.
import { pointer } from "../../../widgets/scripts/pointer.js";
import { brief, labeller, landmarks, REACHES } from "../../../widgets/scripts/space_labels.js";
import {
  BIG_TRIANGLE,
  filmDot,
  frame,
  radius,
  ring,
  square,
  stroke,
  userDot,
} from "../../../widgets/scripts/space_marks.js";
import { prefersStillness, set, shape } from "../../../widgets/scripts/toolkit.js";

const [LANDMARKS, MILLISECONDS_A_STEP] = [4, 140];
const moved = ([x, y], size = 1) => `translate(${x}px,${y}px) scale(${size})`;

export function makeMap({ titles, viewers, shadows }, drawn, colour, listeners) {
  // These stay, so that they glide from one place to the next.
  const films = drawn.map((film) => filmDot(viewers[film], colour(film)));
  const users = shadows[0].users.map(userDot);
  const you = shape("path", { d: BIG_TRIANGLE, class: "cv-point cv-centre" });
  const marks = shape("g");
  const element = shape(
    "svg",
    { class: "cv-shadow" },
    shape("g", { opacity: 0.4 }, ...users),
    shape("g", { opacity: 0.6 }, ...films),
    marks,
    you,
  );
  let [view, pixelOf, shown, footsteps, lastFraming, walking] = [];

  const writeNames = (history, best) => {
    const here = footsteps.slice(-1);
    const taken = [
      ...footsteps.map((pixel) => [...pixel, 4]),
      ...here.map((pixel) => [...pixel, 12]),
      ...best.map((film) => [...pixelOf(film), 5]),
    ];
    const crowd = shown.map((film) => [...pixelOf(film), history.includes(film) ? 6 : 0.5]);
    const label = labeller(marks, view, taken, crowd);
    for (const pixel of here) label(pixel, "You", REACHES, { "font-weight": 700, "font-size": 14 });
    best.forEach((film, place) =>
      label(pixelOf(film), `${place + 1}`, REACHES, { "font-weight": 600 })
    );
    const busy = [...here, ...best.map(pixelOf)];
    for (const film of landmarks(drawn, pixelOf, busy, view.width > 360 ? LANDMARKS : 2)) {
      label(pixelOf(film), brief(titles[film]), [9, 22, 40], { class: "cv-soft" });
    }
  };

  const draw = ({ shadow, trail, history, best }, width, height) => {
    shown = [...new Set([...drawn, ...history, ...best])];
    const framed = [...shadow.corners, ...trail, ...best.map((film) => shadow.films[film])];
    view = frame(framed, width, height);
    pixelOf = (film) => view.pixel(shadow.films[film]);
    footsteps = trail.map(view.pixel);
    const size = width > 360 ? 0.85 : 0.65;
    const framing = [shadow.name, width, view.zoom, view.x0, view.y0].join();
    if (framing !== lastFraming) {
      set(element, { viewBox: `0 0 ${width} ${height}` });
      films.forEach(({ style }, n) => (style.transform = moved(pixelOf(drawn[n]), size)));
      users.forEach(({ style }, n) => (style.transform = moved(view.pixel(shadow.users[n]), size)));
    }
    lastFraming = framing;

    const route = trail.length ? `M${footsteps.join("L")}` : "";
    const filmAt = (film) => {
      const [cx, cy] = pixelOf(film);
      return shape("circle", { cx, cy, r: size * radius(viewers[film]), fill: colour(film) });
    };
    marks.replaceChildren(
      ...history.flatMap((
        film,
      ) => [filmAt(film), ring(pixelOf(film), size * radius(viewers[film]) + 2)]),
      ...best.map((film) => square(pixelOf(film), colour(film))),
      stroke(route, 0.9, { class: "cv-verge" }),
      stroke(route, 1, { class: "cv-trail" }),
      ...footsteps.slice(0, -1).map(([cx, cy]) =>
        shape("circle", { cx, cy, r: 3, class: "cv-footstep" })
      ),
    );
    walking?.cancel();
    you.style.display = trail.length ? "" : "none";
    if (trail.length) you.style.transform = moved(footsteps.at(-1));
    writeNames(history, best);
  };

  // Goes along the whole trail, for a history that came all at once.
  const walk = () => {
    if (prefersStillness()) return;
    for (const transition of you.getAnimations()) transition.cancel();
    const steps = footsteps.map((pixel) => ({ transform: moved(pixel) }));
    walking = you.animate(steps, MILLISECONDS_A_STEP * steps.length);
  };

  const point = pointer(element, {
    label: "Your place among the users and films.",
    dots: () => shown,
    pixelOf: (film) => pixelOf(film),
    origin: () => footsteps.at(-1) ?? [view.width / 2, view.height / 2],
    confirms: true,
    ...listeners,
  });

  return { element, draw, walk, point };
}
