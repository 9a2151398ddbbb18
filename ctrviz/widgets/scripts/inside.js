// Draws the tensors that forward_pass.py describes, and links each cell to its sources.
import { kinds, make, panel, shape } from "./toolkit.js";

export function draw({ data, bar, stage }) {
  const { tensors } = data;
  // It opens on the first map's largest cell, where there is most to see.
  const opening = data.rows[0].values.X1[0].map(Math.abs);
  const start = Math.max(0, opening.indexOf(Math.max(...opening)));
  const state = { row: 0, layer: 1, t: start, h: 0, name: "X1", cell: [0, start] };
  const count = (n) => [...Array(n).keys()];
  const numbers = (name) => data.weights[name] ?? data.rows[state.row].values[name];
  const value = (name, cell) => cell.reduce((array, i) => array[i], numbers(name));
  const written = (number) => String(number).replaceAll("-", "−");
  const largest = (name) => numbers(name).flat(2).reduce((top, v) => Math.max(top, Math.abs(v)), 0);
  const paint = (name, number, limit) => ({
    fill: (name in data.weights ? data.weightHues : data.hues)[+(number > 0)],
    "fill-opacity": (Math.abs(number) / (limit || 1)) ** 0.6,
  });
  const colourScale = (name, x, y) => {
    const [limit, steps, width] = [largest(name), 33, 4];
    const swatch = (i) =>
      shape("rect", {
        x: i * width,
        width,
        height: 9,
        "shape-rendering": "crispEdges",
        ...paint(name, limit * ((2 * i) / (steps - 1) - 1), limit),
      });
    const tick = (number, n) =>
      shape("text", {
        x: (n * steps * width) / 2,
        y: 23,
        "text-anchor": ["start", "middle", "end"][n],
      }, written(number));
    const frame = shape("rect", { width: steps * width, height: 9, class: "cv-frame" });
    return shape(
      "g",
      { transform: `translate(${x} ${y})`, class: "cv-scale" },
      ...count(steps).map(swatch),
      frame,
      ...[-limit, 0, limit].map(tick),
    );
  };
  // A tensor of three axes shows one slice: a filter h, or a coordinate t.
  const sliced = (name) => (tensors[name].axes.length < 3 ? -1 : tensors[name].axes.search(/[ht]/));
  const shown = (name) => count(tensors[name].axes.length).filter((axis) => axis !== sliced(name));

  const recipe = () => tensors[state.name].made[state.cell[0]] ?? tensors[state.name].made[0];
  const terms = () => {
    const { of } = recipe();
    let settings = [
      Object.fromEntries([...tensors[state.name].axes].map((a, n) => [a, state.cell[n]])),
    ];
    for (const [name, axes] of of) {
      [...axes].forEach((axis, n) => {
        if (axis in settings[0]) return;
        const indices = count(tensors[name].labels[n].length);
        settings = settings.flatMap((setting) => indices.map((i) => ({ ...setting, [axis]: i })));
      });
    }
    return of.length
      ? settings.map((s) => of.map(([name, axes]) => [name, [...axes].map((a) => s[a])]))
      : [];
  };

  // Scrolls a grid clear of the controls above it and the arithmetic below.
  const reveal = (holder) => {
    holder.style.scrollMargin = `${bar.offsetHeight + 24}px 0 ${sum.offsetHeight + 8}px`;
    holder.scrollIntoView({ block: "nearest", behavior: "instant" });
  };
  const holderOf = (name) => stage.querySelector(`[data-tensor=${name}]`);

  const select = (name, cell) => {
    const before = state.layer;
    Object.assign(state, { name, cell, h: tensors[name].layer === state.layer ? state.h : 0 });
    const layers = [name, ...recipe().of.map(([source]) => source)].map((n) => tensors[n].layer);
    state.layer = Math.max(...layers) || state.layer;
    [...tensors[name].axes].forEach((axis, n) => "ht".includes(axis) && (state[axis] = cell[n]));
    showControls();
    redraw();
    if (state.layer !== before) reveal(holderOf(name));
  };

  const grid = (name, lit) => {
    const { labels, axes, title } = tensors[name];
    const [down, across] = shown(name);
    const rows = labels[down];
    const columns = labels[across] ?? [""];
    const left = 8 + 6.8 * Math.max(...rows.map((label) => label.length));
    const width = across === undefined ? 66 : Math.min(24, (310 - left) / columns.length);
    const height = Math.max(14, Math.min(22, width));
    const slanted = axes[across] === "j";
    const bottom = rows.length * height;
    const isMap = across !== undefined; // otherwise one column, with its numbers written in
    const foot = bottom +
      (slanted ? 16 + 5.6 * Math.max(...columns.map((label) => label.length)) : 24);
    const size = [
      left + Math.max(columns.length * width, isMap ? 132 : 0) + 2,
      isMap ? foot + 30 : bottom + 4,
    ];
    const drawing = shape("svg", {
      viewBox: `0 -2 ${size.join(" ")}`,
      width: size[0],
      "aria-hidden": true,
    });
    const cellAt = (r, c) =>
      [...axes].map((axis, n) => (n === down ? r : n === across ? c : state[axis]));
    const [limit, marks] = [largest(name), []];
    const hasLight = [...lit].some((key) => key.startsWith(`${name},`));
    rows.forEach((label, r) => {
      const y = (r + 0.5) * height + 4;
      drawing.append(shape("text", { x: left - 5, y, "text-anchor": "end" }, label));
      columns.forEach((_, c) => {
        const cell = cellAt(r, c);
        const [key, number] = [`${name},${cell}`, value(name, cell)];
        const box = { x: left + c * width, y: r * height, width, height };
        const fill = paint(name, number, limit * (isMap ? 1 : 3));
        const rect = shape("rect", {
          ...box,
          ...fill,
          class: "cv-cell",
          opacity: hasLight && !lit.has(key) ? 0.4 : 1,
        });
        rect.append(
          shape(
            "title",
            {},
            `${[label, columns[c]].filter(Boolean).join(", ")}: ${written(number)}`,
          ),
        );
        rect.onclick = () => select(name, cell);
        drawing.append(rect);
        if (!isMap) {
          drawing.append(
            shape("text", { x: left + width - 4, y, "text-anchor": "end" }, written(number)),
          );
        }
        if (lit.has(key)) marks.push(shape("rect", { ...box, class: "cv-lit" }));
        if (key === `${state.name},${state.cell}`) {
          marks.push(shape("rect", { ...box, class: "cv-chosen" }));
        }
      });
    });
    const step = Math.ceil(14 / width);
    columns.forEach((label, c) => {
      const transform = `translate(${left + (c + 0.5) * width} ${bottom + 12}) rotate(${
        slanted ? -55 : 0
      })`;
      if (c % step === 0) {
        drawing.append(
          shape("text", { transform, "text-anchor": slanted ? "end" : "middle" }, label),
        );
      }
    });
    drawing.append(...marks, ...(isMap ? [colourScale(name, left, foot)] : []));

    const axis = axes[sliced(name)];
    const heading = title +
      ({ t: ` at t = ${state.t + 1}`, h: ` for map ${state.h + 1}` }[axis] ?? "");
    const holder = make("div", {
      tabIndex: 0,
      role: "application",
      ariaLabel: `${heading}. Arrow keys pick a cell.`,
    }, drawing);
    holder.dataset.tensor = name;
    holder.onkeyup = ({ key }) => key === "Tab" && reveal(holder);
    holder.onkeydown = (event) => {
      const move = {
        ArrowUp: [-1, 0],
        ArrowDown: [1, 0],
        ArrowLeft: [0, -1],
        ArrowRight: [0, 1],
        Enter: [0, 0],
      }[event.key];
      if (!move) return;
      event.preventDefault();
      event.stopPropagation(); // the theme turns the page on arrow keys
      const within = (i, n) => Math.max(0, Math.min(i, n - 1));
      const [r, c] = name === state.name
        ? [state.cell[down] + move[0], (state.cell[across] ?? 0) + move[1]]
        : [0, 0];
      select(name, cellAt(within(r, rows.length), within(c, columns.length)));
    };
    return panel(heading, holder);
  };

  const deck = make("div", { className: "cv-deck" });
  const space = make("div", {
    className: "cv-space",
    role: "img",
    ariaLabel: "The outer products, as a deck of slices along D.",
  }, deck);
  const turn = () => (deck.style.transform = `rotateX(-16deg) rotateY(${15 * readTurn() - 90}deg)`);
  space.onpointermove = (event) => {
    if (!event.buttons) return;
    const { left, width } = space.getBoundingClientRect();
    turnBox.querySelector("input").value = Math.round((12 * (event.clientX - left)) / width);
    turn();
  };
  const stack = (name) => {
    const [limit, [rows, columns, steps]] = [largest(name), tensors[name].labels];
    const cards = steps.map((_, t) => {
      const card = make("canvas", {
        width: columns.length,
        height: rows.length,
        className: t === state.t ? "cv-front" : "",
      });
      const pen = card.getContext("2d");
      numbers(name).forEach((row, i) =>
        row.forEach((cell, j) => {
          [pen.fillStyle, pen.globalAlpha] = Object.values(paint(name, cell[t], limit));
          pen.fillRect(j, i, 1, 1);
        })
      );
      card.style.transform = `translateZ(${170 * (0.5 - (t + 0.5) / steps.length)}px)`;
      return card;
    });
    deck.replaceChildren(...cards);
    turn();
    const scale = shape(
      "svg",
      { width: 280, height: 28, "aria-hidden": true },
      colourScale(name, 74, 1),
    );
    return panel(
      `All ${steps.length} slices: ${rows.length} × ${columns.length} × ${steps.length}`,
      space,
      scale,
    );
  };

  const sum = make("div", { className: "cv-sum", role: "status" });
  const explain = (found) => {
    const { words, through, opaque } = recipe();
    const { title, labels, axes } = tensors[state.name];
    const place = state.cell.map((i, n) => (axes[n] === "t" ? "t = " : "") + labels[n][i]).join(
      ", ",
    );
    const factors = found.map((term) => term.map((source) => value(...source)));
    const product = (term) => term.reduce((a, b) => a * b);
    const bracketed = (number) => (number < 0 ? `(${written(number)})` : written(number));
    const rest = factors.length > 8
      ? factors.sort((a, b) => Math.abs(product(b)) - Math.abs(product(a))).splice(4)
      : [];
    const parts = factors.map((term) => term.map(bracketed).join(" × "));
    const remainder = +rest.reduce((total, term) => total + product(term), 0).toPrecision(3);
    if (rest.length) parts.push(`${bracketed(remainder)} from ${rest.length} smaller terms`);
    const right = opaque || !parts.length
      ? ""
      : ` = ${through ? `${through}(${parts.join(" + ")})` : parts.join(" + ")}`;
    const row = data.rows[state.row];
    const extra = {
      z: ` Its sigmoid is the probability, ${row.probability}.`,
      X0: ` Here that is “${row.fields[state.cell[0]]}”.`,
    };
    sum.replaceChildren(
      make("div", {}, make("b", {}, `${title} [${place}]. `), words, extra[state.name] ?? ""),
      make("div", {}, make("b", {}, written(value(state.name, state.cell))), right),
    );
  };

  const redraw = () => {
    const k = state.layer;
    const found = terms();
    const lit = new Set(found.flat().map(([name, cell]) => `${name},${cell}`));
    const focused = stage.contains(document.activeElement) && document.activeElement.dataset.tensor;
    const band = (words) => make("div", { className: "cv-branch" }, words);
    const grids = (...names) => names.map((name) => grid(name, lit));
    const cells = data.rows[state.row].fields.map((cell, j) =>
      make("div", {}, make("span", {}, tensors.w.labels[0][j]), make("span", {}, cell))
    );
    stage.replaceChildren(
      band("1. Each field's value picks a vector"),
      panel("The row", make("div", { className: "cv-list" }, ...cells)),
      ...grids("X0", ...(k > 1 ? [`X${k - 1}`] : [])),
      band(`2. Layer ${k} multiplies its input by the embeddings, at each coordinate t`),
      ...grids(`Z${k}`),
      stack(`Z${k}`),
      band("3. A filter turns each slice into one cell of a map"),
      ...grids(`W${k}`, `X${k}`),
      band("4. The maps are pooled, weighed and added to the other parts"),
      ...grids(`p${k}`, `v${k}`, "w", "parts", "z"),
    );
    explain(found);
    if (focused) holderOf(focused)?.focus({ preventScroll: true });
  };

  const controls = {
    row: ["Menu", "row", data.rows.map((row) => row.name)],
    layer: ["Switch", "layer", count(data.layers).map((k) => `${k + 1}`)],
    t: ["Slider", "coordinate t", tensors.X0.labels[1]],
  };
  const [boxes, read] = [Object.keys(controls).map(() => bar.appendChild(make("div"))), {}];
  const turnBox = bar.appendChild(make("div"));
  const readTurn = kinds.Slider(
    turnBox,
    "turn",
    count(13).map((n) => `${written(15 * n - 90)}°`),
    3,
  );
  const showControls = () =>
    Object.entries(controls).forEach(([key, [kind, label, labels]], n) => {
      boxes[n].replaceChildren();
      (read[key] = kinds[kind](boxes[n], label, labels, state[key] - (key === "layer")))();
    });
  bar.addEventListener("input", ({ target }) => {
    if (turnBox.contains(target)) return turn();
    const layer = read.layer() + 1;
    if (layer !== state.layer) Object.assign(state, { name: `X${layer}`, cell: [0, 0], h: 0 });
    Object.assign(state, { row: read.row(), layer, t: read.t() });
    state.cell = state.cell.map((i, n) => (tensors[state.name].axes[n] === "t" ? state.t : i));
    redraw();
  });
  stage.after(sum);
  stage.parentElement.style.overflowAnchor = "none"; // or each redraw makes the page jump
  showControls();
  redraw();
}
