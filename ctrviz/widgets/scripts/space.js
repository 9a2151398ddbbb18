// Draws the points and the lists of neighbours that distances.py computed.
import { kinds, make, panel, shape } from "./toolkit.js";

export function draw({ data, bar, stage }) {
  const { names, epochs, points } = data;
  const state = { item: 0, timer: null };
  const reach = points.flat().reduce((top, [, y]) => Math.max(top, Math.abs(y)), 0.45);
  const [width, height] = [380, 360 * reach + 40];
  const at = (item) => {
    const [x, y] = points[readEpoch()][item];
    return [width / 2 + 180 * x, height / 2 - 180 * y];
  };

  const options = make(
    "datalist",
    { id: `${stage.parentElement.id}-names` },
    ...names.map((value) => make("option", { value })),
  );
  const search = make("input", { type: "search", placeholder: "type part of a name" });
  search.setAttribute("list", options.id);
  bar.append(make("div", {}, make("label", {}, make("span", {}, "find"), search), options));
  search.addEventListener("input", () => {
    const words = search.value.trim().toLowerCase();
    const lower = names.map((name) => name.toLowerCase());
    const found = lower.includes(words)
      ? lower.indexOf(words)
      : lower.findIndex((name) => name.includes(words));
    missing.textContent = found < 0 ? `Nothing among these ${names.length} has that name.` : "";
    if (found >= 0) state.item = found;
  });

  const epochBox = make("div");
  const readEpoch = kinds.Slider(epochBox, "epoch", epochs, epochs.length - 1);
  const play = make("button", { type: "button" }, "Play training");
  const stop = () => {
    state.timer = clearInterval(state.timer);
    play.textContent = "Play training";
  };
  play.onclick = () => {
    if (state.timer) return stop();
    const slider = epochBox.querySelector("input");
    slider.value = (readEpoch() + 1) % epochs.length;
    play.textContent = "Pause";
    state.timer = setInterval(() => {
      slider.stepUp();
      if (readEpoch() === epochs.length - 1) stop();
      redraw();
    }, 600);
    redraw();
  };
  if (epochs.length > 1) bar.append(epochBox, make("div", {}, play));

  const choose = (item) => {
    [state.item, search.value, missing.textContent] = [item, "", ""];
    redraw();
  };
  const dots = names.map((name, i) =>
    shape("circle", {
      r: 2.8,
      fill: data.legend[data.group[i]][1],
      opacity: 0.75,
      class: "cv-point",
    }, shape("title", {}, name))
  );
  const marks = shape("g", { "pointer-events": "none" });
  const label =
    `${names.length} items on a plane. The lists beside it give the chosen one's neighbours.`;
  const map = shape(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, width, role: "img", "aria-label": label },
    ...dots,
    marks,
  );
  map.onclick = ({ clientX, clientY }) => { // the closest dot, so that a finger need not be exact
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(map.getScreenCTM().inverse());
    const gaps = names.map((_, i) => Math.hypot(at(i)[0] - x, at(i)[1] - y));
    choose(gaps.indexOf(Math.min(...gaps)));
  };
  const keys = data.legend.filter(([name]) => name).flatMap(([name, colour]) => [
    make("span", { style: `color:${colour}`, ariaHidden: "true" }, "● "),
    `${name}  `,
  ]);
  const missing = make("div", { role: "status" });
  const picture = panel(
    "",
    map,
    make("div", {}, ...keys),
    make("div", { className: "cv-note" }, data.note),
  );
  picture.style.width = `${width}px`;
  const lists = make("div", { tabIndex: -1 });
  stage.append(picture, make("div", {}, missing, lists));

  const redraw = () => {
    dots.forEach((dot, i) => (dot.style.transform = `translate(${at(i).join("px,")}px)`));
    const [x, y] = at(state.item);
    const hadFocus = lists.contains(document.activeElement);
    picture.firstChild.textContent = names[state.item];
    marks.replaceChildren(shape("circle", { cx: x, cy: y, r: 7, class: "cv-mark" }));
    lists.replaceChildren(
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
    if (hadFocus) lists.focus({ preventScroll: true });
  };
  bar.addEventListener("input", redraw);
  redraw();
}
