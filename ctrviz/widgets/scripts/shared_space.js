// Draws the users and films that shared_space.py sent. Points are numbered films first.
import { kinds, make, panel, shape } from "./toolkit.js";

export function draw({ data, bar, stage }) {
  const { names, films, counts, stages } = data;
  const [LISTED, LANDMARKS, WATCHED, OTHER] = [6, 6, "#8f7be8", "#8a8f98"];
  const [PANEL, ZOOMED, TRUE] = [332, 1, 2]; // a width, and the views after the first
  const all = names.map((_, i) => i);
  const isFilm = (i) => i < films;
  const percent = (share) => `${Math.round(100 * share)}%`;
  const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
  const text = (x, y, words, style) =>
    shape("text", { x, y: y + 4, "text-anchor": "middle", ...style }, words);
  const stroke = (d, opacity, style) =>
    shape("path", { d, fill: "none", stroke: "currentColor", opacity, ...style });
  const signed = (value) => `${value}`.replace("-", "−");
  const ticks = (low, high, most) => {
    const step = [0.1, 0.2, 0.5, 1, 2, 5, 10].find((size) => (high - low) / size <= most) ?? 20;
    const first = Math.ceil(low / step);
    return Array.from(
      { length: Math.floor(high / step) - first + 1 },
      (_, k) => +((first + k) * step).toFixed(1),
    );
  };
  const unpack = ([unit, code]) =>
    Float32Array.from(
      new Int16Array(Uint8Array.from(atob(code), (c) => c.charCodeAt(0)).buffer),
      (n) => unit * n,
    );
  const models = Object.values(data.models).map((model) => ({
    ...model,
    whole: model.whole.map(unpack),
    logits: unpack(model.logits),
  }));
  const K = models[0].whole[0].length / names.length;
  const linked = (i) =>
    isFilm(i)
      ? all.filter((user) => data.histories[user - films]?.includes(i))
      : data.histories[i - films];
  const distancesFrom = (i, whole) =>
    all.map((j) =>
      Math.hypot(...Array.from({ length: K }, (_, k) => whole[K * j + k] - whole[K * i + k]))
    );
  const logitOf = (model, i, j) => model.logits[(Math.max(i, j) - films) * films + Math.min(i, j)];

  // Controls
  const options = (label, points) =>
    make("optgroup", { label }, ...points.map((i) => make("option", { value: i }, names[i])));
  const byName = (a, b) => names[a].localeCompare(names[b], "en", { numeric: true });
  const centre = make(
    "select",
    { style: "width:136px" },
    options("Users", all.slice(films).sort(byName)),
    options("Films", all.slice(0, films).sort(byName)),
  );
  centre.value = films;
  bar.append(make("div", {}, make("label", {}, make("span", {}, "centre on"), centre)));
  const control = (kind, ...settings) => kinds[kind](bar.appendChild(make("div")), ...settings);
  const readStage = control("Slider", "training step", stages, stages.length - 1);
  const readView = control("Switch", "view", ["flat", "zoomed", "true"], 0);
  const readModel = control("Switch", "model", Object.keys(data.models), 0);
  const choose = (i) => {
    centre.value = i;
    redraw();
  };

  // The parts that stay, so that dots glide from one place to the next
  const colour = (i) => (isFilm(i) ? data.legend[data.group[i]][1] : "currentColor");
  const square = ([x, y], i) =>
    shape("rect", {
      x: x - 5,
      y: y - 5,
      width: 10,
      height: 10,
      fill: colour(i),
      stroke: "currentColor",
      "stroke-width": 1.5,
    });
  const dots = all.map((i) =>
    isFilm(i)
      ? shape("circle", { r: 0.8 + Math.sqrt(counts[i]) / 3.6, fill: colour(i), class: "cv-point" })
      : shape("path", { d: "M0 -4.5L4 3H-4Z", class: "cv-point" })
  );
  const [grid, marks] = [shape("g"), shape("g", { "pointer-events": "none" })];
  const map = shape("svg", { role: "img", style: "overflow:hidden" }, grid, ...dots, marks);
  const key = (sign, words, color) =>
    make(
      "span",
      { style: "white-space:nowrap;margin-right:12px;display:inline-block" },
      make("span", { style: `color:${color ?? "inherit"}`, ariaHidden: "true" }, `${sign} `),
      words,
    );
  const squareKey = key("□", "recommended");
  const keys = make(
    "div",
    {},
    key("▲", "a user"),
    ...data.legend.map(([name, hue]) => key("●", name, hue)),
    key("◯", "watched"),
    squareKey,
    make("span", { className: "cv-soft", style: "display:inline-block" }, "Bigger: more viewers"),
  );
  const readout = make("div", { role: "status", style: "min-height:2.8em;margin-top:6px" });
  const note = make("div", { className: "cv-note" });
  const picture = panel("", keys, map, readout, note);
  const details = make("div", { className: "cv-stage", tabIndex: -1, style: "width:100%" });
  picture.style.width = "100%";
  stage.append(picture, details);

  const measure = () => {
    const [model, chosen, now] = [models[readModel()], +centre.value, readStage()];
    const flat = model.flat[now];
    const distance = distancesFrom(chosen, model.whole[now]);
    const offsets = flat.map(([x, y]) => [x - flat[chosen][0], y - flat[chosen][1]]);
    const apparent = offsets.map((offset) => Math.hypot(...offset));
    // In the true view a point keeps its bearing from the centre, and gets back its distance.
    const places = readView() === TRUE
      ? offsets.map((offset, i) => offset.map((part) => (part * distance[i]) / (apparent[i] || 1)))
      : flat;
    const ties = new Set(linked(chosen));
    const nearest = all.filter((i) => i !== chosen && !ties.has(i)).sort((a, b) =>
      distance[a] - distance[b]
    );
    // Only unwatched pairs are scored: the model leaves a watched pair out of its own histories.
    const others = nearest.filter((i) => isFilm(i) !== isFilm(chosen));
    const logit = new Map(others.map((i) => [i, logitOf(model, chosen, i)]));
    const best = [...others].sort((a, b) => logit.get(b) - logit.get(a)).slice(0, LISTED);
    const picked = isFilm(chosen) ? nearest.filter(isFilm).slice(0, LISTED) : best;
    return { model, chosen, distance, apparent, places, ties, others, logit, best, picked };
  };

  const frame = (points, width, height) => { // one scale for both axes
    const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
    const [left, right, low, high] = [
      Math.min(...xs),
      Math.max(...xs),
      Math.min(...ys),
      Math.max(...ys),
    ];
    const zoom = Math.min((width - 50) / (right - left), (height - 44) / (high - low));
    const [x0, y0] = [
      width / 2 + 12 - (zoom * (left + right)) / 2,
      height / 2 - 8 + (zoom * (low + high)) / 2,
    ];
    return { width, height, zoom, x0, y0 };
  };
  const around = (points) => { // the points, with a margin of half their extent
    const reach = Math.max(
      0.05,
      ...points.map(([x, y]) => Math.hypot(x - points[0][0], y - points[0][1]) / 2),
    );
    return points.flatMap(([x, y]) => [[x - reach, y - reach], [x + reach, y + reach]]);
  };
  const axes = ({ width, height, zoom, x0, y0 }) => {
    const most = (pixels) => pixels / 45;
    return [
      ...ticks((36 - x0) / zoom, (width - 12 - x0) / zoom, most(width - 48)).flatMap((x) => [
        stroke(`M${x0 + zoom * x} 0V${height - 18}`, 0.1),
        text(x0 + zoom * x, height - 8, signed(x), { class: "cv-soft" }),
      ]),
      ...ticks((y0 - height + 26) / zoom, (y0 - 8) / zoom, most(height - 34)).flatMap((y) => [
        stroke(`M34 ${y0 - zoom * y}H${width}`, 0.1),
        text(30, y0 - zoom * y, signed(y), { class: "cv-soft", "text-anchor": "end" }),
      ]),
    ];
  };
  const rings = ({ width, zoom, x0, y0 }, farthest) => {
    const side = x0 < width / 2 ? 1 : -1;
    const radii = ticks(0.01, farthest, (farthest * zoom) / 34);
    grid.append(
      ...radii.map((r) =>
        shape("circle", {
          cx: x0,
          cy: y0,
          r: zoom * r,
          fill: "none",
          stroke: "currentColor",
          opacity: 0.25,
        })
      ),
    );
    return radii.map((r) => [x0 + side * zoom * r, y0, `${r}`]);
  };

  // Returns a function that writes a name near its point, clear of the earlier names and
  // over as few dots as it can. A dot is [x, y, how much it matters].
  const labeller = ({ width, height }, taken, crowd) => ([x, y], words, reaches, style) => {
    const half = 3.7 * words.length + 3;
    const spots = reaches.flatMap((reach) =>
      Array.from({ length: 16 }, (_, turn) => {
        const [across, down] = [Math.sin((turn * Math.PI) / 8), -Math.cos((turn * Math.PI) / 8)];
        const [endX, endY] = [x + reach * across, y + reach * down];
        const [cx, cy] = [endX + half * Math.sign(Math.round(4 * across)), endY + 7 * down];
        const covered = crowd.filter(([px, py]) =>
          Math.abs(px - cx) < half + 3 && Math.abs(py - cy) < 11
        );
        return { endX, endY, cx, cy, cost: covered.reduce((sum, dot) => sum + dot[2], reach / 12) };
      })
    ).filter(({ cx, cy }) =>
      cx - half > 32 && cx + half < width && cy > 8 && cy < height - 26 &&
      !taken.some(([tx, ty, other]) => Math.abs(tx - cx) < half + other && Math.abs(ty - cy) < 17)
    );
    if (!spots.length) return;
    const { endX, endY, cx, cy } = spots.reduce((
      best,
      spot,
    ) => (spot.cost < best.cost ? spot : best));
    taken.push([cx, cy, half]);
    marks.prepend(stroke(`M${x} ${y}L${endX} ${endY}`, 0.6, { "stroke-width": 0.8 }));
    marks.append(
      shape("rect", {
        x: cx - half,
        y: cy - 8,
        width: 2 * half,
        height: 16,
        rx: 4,
        class: "cv-paper",
        opacity: 0.8,
      }),
      text(cx, cy, words, style),
    );
  };

  const drawMap = ({ model, chosen, distance, places, ties, picked }, width) => {
    const height = Math.max(340, Math.round(0.72 * width));
    const isTrue = readView() === TRUE;
    const shown = readView() === ZOOMED
      ? around([chosen, ...picked].map((i) => places[i]))
      : model.flat.flat();
    const view = frame(isTrue ? places : shown, width, height);
    const pixels = places.map(([x, y]) => [view.x0 + view.zoom * x, view.y0 - view.zoom * y]);
    const isInside = (i) =>
      pixels[i][0] > 34 && pixels[i][0] < width && pixels[i][1] > 0 && pixels[i][1] < height - 18;
    map.setAttribute("viewBox", `0 0 ${width} ${height}`);
    map.setAttribute(
      "aria-label",
      `Users and films around ${names[chosen]}. The lists below give the distances.`,
    );
    const [isLit, isWide] = [(i) => ties.has(i) || picked.includes(i), width > 500];
    dots.forEach((dot, i) =>
      Object.assign(dot.style, {
        transform: `translate(${pixels[i].join("px,")}px) scale(${isWide || isLit(i) ? 1 : 0.7})`,
        opacity: isInside(i) ? (isLit(i) ? 1 : 0.5) : 0,
      })
    );
    grid.replaceChildren(...(isTrue ? [] : axes(view)));
    const radii = isTrue ? rings(view, Math.max(...distance)) : [];
    const [x, y] = pixels[chosen];
    marks.replaceChildren(
      ...picked.map((i) =>
        stroke(`M${x} ${y}L${pixels[i].join(" ")}`, 0.8, { stroke: WATCHED, "stroke-width": 1.6 })
      ),
      ...[...ties].filter(isInside).map((i) =>
        shape("circle", {
          cx: pixels[i][0],
          cy: pixels[i][1],
          r: +(dots[i].getAttribute("r") ?? 4) + 2,
          class: "cv-mark",
          style: "stroke-width:1.1",
        })
      ),
      ...picked.map((i) => square(pixels[i], i)),
      ...radii.map((tick) => text(...tick, { class: "cv-halo", "font-weight": 600 })),
      shape("path", {
        d: isFilm(chosen) ? "M-8 0a8 8 0 1 0 16 0a8 8 0 1 0 -16 0" : "M0 -12L10 7H-10Z",
        fill: WATCHED,
        stroke: "currentColor",
        "stroke-width": 2,
        transform: `translate(${x} ${y})`,
      }),
    );
    const brief = (i) => {
      const title = names[i].replace(/( \(|: ).*/, "");
      return title.length > 24 ? `${title.slice(0, 23).trimEnd()}…` : title;
    };
    const taken = [
      [x, y, 12],
      ...picked.map((i) => [...pixels[i], 5]),
      ...radii.map(([tx, ty]) => [tx, ty, 10]),
    ];
    const spokes = picked.flatMap((i) =>
      [0.2, 0.4, 0.6, 0.8].map((
        along,
      ) => [x + along * (pixels[i][0] - x), y + along * (pixels[i][1] - y), 2])
    );
    const label = labeller(view, taken, [
      ...spokes,
      ...all.map((i) => [...pixels[i], isLit(i) ? 6 : 1]),
    ]);
    const reaches = [16, 28, 45, 65, 90, 120, 150];
    label(pixels[chosen], brief(chosen), reaches.slice(0, 4), {
      "font-weight": 700,
      fill: WATCHED,
    });
    const isRoomy = picked.some((i) => Math.hypot(pixels[i][0] - x, pixels[i][1] - y) > 150);
    const spelt = isWide ? (isRoomy ? LISTED : 3) : 0; // the rest get only their places in the list
    picked.forEach((i, place) =>
      label(pixels[i], place < spelt ? `${place + 1}. ${brief(i)}` : `${place + 1}`, reaches, {
        "font-weight": 600,
      })
    );
    const named = [chosen, ...picked];
    for (const i of isTrue || !isWide ? [] : all.filter(isFilm).filter(isInside)) { // popular films, well apart
      if (
        named.length > LISTED + LANDMARKS ||
        named.some((j) => Math.hypot(pixels[i][0] - pixels[j][0], pixels[i][1] - pixels[j][1]) < 95)
      ) continue;
      named.push(i);
      label(pixels[i], brief(i), [9, 22, 40], { class: "cv-soft" });
    }
    return pixels;
  };

  const list = ({ distance, apparent }, title, points) => {
    const row = (
      name,
      ...values
    ) => [
      make("span", {}, name),
      make(
        "span",
        {},
        ...values.map((value) =>
          make("span", { style: "display:inline-block;width:46px;text-align:right" }, value)
        ),
      ),
    ];
    const rows = points.slice(0, LISTED).map((i, place) =>
      make(
        "button",
        { type: "button", onclick: () => choose(i) },
        ...row(
          `${place + 1}. ${names[i]}`,
          counts[i],
          distance[i].toFixed(2),
          apparent[i].toFixed(2),
        ),
      )
    );
    const heading = make(
      "div",
      { className: "cv-soft" },
      ...row("", points.every(isFilm) ? "viewers" : "films", "true", "flat"),
    );
    return panel(
      title,
      make("div", { className: "cv-list", style: "width:332px" }, heading, ...rows),
    );
  };
  const histogram = ({ chosen, distance, ties, others }, width) => {
    const top = 1.001 * Math.max(...[...ties, ...others].map((i) => distance[i]));
    const [bins, room] = [Math.round(width / 18), width - 20];
    const sides = [[[...ties], "watched", WATCHED, -1], [others, "not watched", OTHER, 1]];
    const parts = sides.filter(([points]) => points.length).flatMap(
      ([points, name, fill, sign]) => {
        const heights = Array(bins).fill(0);
        for (const i of points) heights[Math.floor((bins * distance[i]) / top)]++;
        const words = `${points.length} ${name}: mean ${
          mean(points.map((i) => distance[i])).toFixed(2)
        }`;
        return [
          ...heights.map((count, bin) => {
            const height = (70 * count) / Math.max(...heights);
            return shape("rect", {
              x: 10 + (bin * room) / bins,
              y: sign < 0 ? 89 - height : 91,
              width: room / bins - 1,
              height,
              fill,
            });
          }),
          text(10, 90 + 81 * sign, words, { "text-anchor": "start" }),
        ];
      },
    );
    const scale = ticks(0, top, width / 60).map((at) =>
      text(10 + (room * at) / top, 190, `${at}`, { class: "cv-soft" })
    );
    const title = isFilm(chosen)
      ? "Are its viewers the near users?"
      : "Are the watched films the near ones?";
    return panel(
      title,
      shape(
        "svg",
        { viewBox: `0 0 ${width} 220`, width, role: "img", "aria-label": title },
        stroke(`M10 90h${room}`, 0.4),
        ...parts,
        ...scale,
        text(width / 2, 208, "true distance", { class: "cv-soft" }),
      ),
    );
  };
  const scatter = ({ model, chosen, others, logit, best }, width) => {
    const distance = distancesFrom(chosen, model.whole.at(-1));
    const far = 1.04 * Math.max(...others.map((i) => distance[i]));
    const [low, high] = [Math.min(...logit.values()) - 0.1, Math.max(...logit.values()) + 0.1];
    const x = (value) => 36 + ((width - 46) * value) / far;
    const y = (value) => 176 - (152 * (value - low)) / (high - low);
    const at = (i) => [x(distance[i]), y(logit.get(i))];
    const soft = (anchor) => ({ class: "cv-soft", "text-anchor": anchor });
    const title = "Does nearer mean a higher score?";
    return panel(
      title,
      shape(
        "svg",
        { viewBox: `0 0 ${width} 220`, width, role: "img", "aria-label": title },
        ...ticks(low, high, 5).flatMap((
          value,
        ) => [
          stroke(`M36 ${y(value)}H${width}`, 0.1),
          text(31, y(value), signed(value), soft("end")),
        ]),
        ...ticks(0, far, width / 60).map((value) =>
          text(x(value), 190, `${value}`, soft("middle"))
        ),
        ...others.map((i) =>
          shape("circle", { cx: at(i)[0], cy: at(i)[1], r: 2.2, fill: colour(i), opacity: 0.55 })
        ),
        ...best.map((i) => square(at(i), i)),
        text(
          0,
          8,
          `logit of each ${isFilm(chosen) ? "user who has not watched it" : "unwatched film"}`,
          soft("start"),
        ),
        text(width / 2, 208, "true distance, after training", soft("middle")),
      ),
    );
  };

  const redraw = () => {
    const [found, width] = [measure(), stage.clientWidth || 684];
    const { model, chosen, distance, apparent, ties, best, picked } = found;
    const pixels = drawMap(found, width);
    const under = ({ clientX, clientY }) => { // the closest point, so that a finger need not be exact
      const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(map.getScreenCTM().inverse());
      const apart = pixels.map(([px, py]) => Math.hypot(px - x, py - y));
      return apart.indexOf(Math.min(...apart));
    };
    map.onclick = (event) => choose(under(event));
    map.onpointermove = (event) => {
      const i = under(event);
      readout.textContent = `${names[i]} is ${distance[i].toFixed(2)} from ${
        names[chosen]
      }, and looks ${apparent[i].toFixed(2)} away on the flat map.`;
    };
    readout.textContent =
      "Point at a user or a film for its distance, and click or tap to centre on it.";
    picture.firstChild.textContent = `${names[chosen]}: ${counts[chosen]} ${
      isFilm(chosen) ? "viewers" : "films watched"
    }`;
    squareKey.lastChild.textContent = isFilm(chosen) ? "nearest films" : "recommended";
    note.textContent = readView() === TRUE
      ? `Rings mark true distances from the centre, in all ${K} dimensions. Between any other two points, this view says nothing exact.`
      : `Two of ${K} dimensions. After training they hold ${
        percent(model.variance)
      } of the points' spread (variance). Of the ten points that look nearest to one, ${
        percent(model.neighbours)
      } really are, on average.`;
    const hadFocus = details.contains(document.activeElement);
    const lists = isFilm(chosen)
      ? [["Nearest films", picked], ["Likeliest new viewers after training", best]]
      : [["Recommended after training", best], [
        "History: the latest of the films drawn",
        [...ties].reverse(),
      ]];
    details.replaceChildren(
      histogram(found, PANEL),
      scatter(found, PANEL),
      ...lists.map((own) => list(found, ...own)),
    );
    if (hadFocus) details.focus({ preventScroll: true });
  };
  bar.addEventListener("input", redraw);
  let drawnAt = 0;
  new ResizeObserver(() => {
    if (stage.clientWidth !== drawnAt) requestAnimationFrame(redraw);
    drawnAt = stage.clientWidth;
  }).observe(stage);
  redraw();
}
