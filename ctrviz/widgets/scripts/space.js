// Draws the points and the lists of neighbours that distances.py computed.
import { picker } from "./picker.js";
import { pointer } from "./pointer.js";
import { button, kinds, make, panel, refill, shape, stack } from "./toolkit.js";

export function draw({ data, bar, stage }) {
  const { names, epochs, points } = data;
  const state = { item: 0, timer: null };
  const reach = points.flat().reduce((top, [, y]) => Math.max(top, Math.abs(y)), 0.45);
  const [width, height] = [380, 360 * reach + 40];
  const at = (item) => {
    const [x, y] = points[readEpoch()][item];
    return [width / 2 + 180 * x, height / 2 - 180 * y];
  };

  const choose = (item) => {
    state.item = item;
    redraw();
  };
  const search = picker(names, "find", choose);
  const caption = make("span", { ariaHidden: true }, "find");
  bar.append(make("div", { className: "cv-find" }, caption, search.element));

  const epochBox = make("div");
  const readEpoch = kinds.Slider(epochBox, "epoch", epochs, epochs.length - 1);
  const action = stack(["Play training", "Pause"]);
  const stop = () => {
    state.timer = clearInterval(state.timer);
    action.show(0);
  };
  const play = () => {
    const slider = epochBox.querySelector("input");
    slider.value = (readEpoch() + 1) % epochs.length;
    action.show(1);
    state.timer = setInterval(() => {
      slider.stepUp();
      if (readEpoch() === epochs.length - 1) stop();
      redraw();
    }, 600);
    redraw();
  };
  const toggle = button(action.element, () => (state.timer ? stop() : play()));
  if (epochs.length > 1) bar.append(epochBox, make("div", {}, toggle));
  epochBox.oninput = () => redraw();

  const dots = data.group.map((group) =>
    shape("circle", { r: 2.8, fill: data.legend[group][1], opacity: 0.75, class: "cv-point" })
  );
  const marks = shape("g", { "pointer-events": "none" });
  const map = shape("svg", { viewBox: `0 0 ${width} ${height}`, width }, ...dots, marks);
  const readout = make("div", { className: "cv-one-line", role: "status" });
  const point = pointer(map, {
    label: `${names.length} items on a plane.`,
    dots: () => [...names.keys()],
    pixelOf: at,
    origin: () => at(state.item),
    onPoint: (item) => (readout.textContent = names[item] ?? "Point at a dot for its name."),
    onPick: choose,
  });
  const keys = data.legend.filter(([name]) => name).flatMap(([name, colour]) => [
    make("span", { style: `color:${colour}`, ariaHidden: "true" }, "● "),
    `${name}  `,
  ]);
  const picture = panel(
    "",
    map,
    readout,
    make("div", {}, ...keys),
    make("div", { className: "cv-note" }, data.note),
  );
  picture.firstChild.classList.add("cv-one-line");
  picture.style.width = `${width}px`;
  const lists = make("div");
  stage.append(picture, lists);

  const redraw = () => {
    dots.forEach((dot, i) => (dot.style.transform = `translate(${at(i).join("px,")}px)`));
    const [x, y] = at(state.item);
    search.show(state.item);
    point(undefined);
    picture.firstChild.textContent = names[state.item];
    marks.replaceChildren(shape("circle", { cx: x, cy: y, r: 7, class: "cv-mark" }));
    refill(
      lists,
      ...Object.entries(data.measures).map(([measure, byEpoch], dashed) => {
        const { items, values } = byEpoch[readEpoch()];
        const rows = items[state.item].map((other, n) => {
          const d = `M${x} ${y}L${at(other).join(" ")}`;
          marks.append(
            shape("path", {
              d,
              stroke: "currentColor",
              opacity: dashed ? 0.5 : 0.9,
              "stroke-dasharray": dashed ? "3 3" : "none",
            }),
          );
          const cells = [names[other], values[state.item][n].toFixed(2)].map((words) =>
            make("span", {}, words)
          );
          return make("button", { type: "button", onclick: () => choose(other) }, ...cells);
        });
        return panel(
          `Its neighbours by ${measure}`,
          make("div", { className: "cv-list", style: "margin-bottom:10px" }, ...rows),
        );
      }),
    );
  };
  stop();
  redraw();
}
