// Gives a heat map's values on hover, tap and focus. One copy serves the whole page.
// A map hears "cv-cell" when a cell is picked, and sends "cv-values" when its values change.
const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const clamp = (value, most) => Math.max(0, Math.min(value, most));
const read = (map) => map.dataset.values.split(";").map((row) => row.split(" "));
const isMap = (element) => element?.matches?.(".cv-figure [data-values]");

export function watchValues() {
  if (globalThis.cvValues) return;
  const tip = globalThis.cvValues = document.createElement("div");
  Object.assign(tip, { className: "cv-tip", role: "status", hidden: true });
  const picked = new WeakMap(); // each map's [row, column]
  let shown;

  const write = (map) => {
    const [values, [rows, columns]] = [read(map), JSON.parse(map.dataset.names)];
    const [row, column] = picked.get(map);
    const name = `${rows[row] ?? `row ${row + 1}`}, ${columns[column] ?? `column ${column + 1}`}`;
    tip.textContent = `${name}: ${values[row][column].replace("-", "−") || "empty"}`;
    tip.hidden = false;
    if (!tip.isConnected) document.body.append(tip);
    const box = map.getBoundingClientRect();
    const x = box.left + ((column + 0.5) * box.width) / values[0].length;
    tip.style.left = 0; // so that it takes its natural width
    const room = document.documentElement.clientWidth - tip.offsetWidth;
    tip.style.left = `${clamp(x - tip.offsetWidth / 2, room)}px`;
    // Above the cell, unless only below does it stay on the map and off what lies beside that.
    const edge = (row) => box.top + (row * box.height) / values.length;
    const [above, below] = [edge(row) - tip.offsetHeight - 3, edge(row + 1) + 3];
    const isBelow = above < box.top && below + tip.offsetHeight <= box.bottom;
    tip.style.top = `${isBelow ? below : above}px`;
  };
  const show = (map, row, column) => {
    const values = read(map);
    const detail = [clamp(row, values.length - 1), clamp(column, values[0].length - 1)];
    picked.set(shown = map, detail);
    map.dispatchEvent(new CustomEvent("cv-cell", { detail }));
    write(map);
  };
  const hide = () => (tip.hidden = true);
  const point = ({ target, clientX, clientY }) => {
    if (!isMap(target)) return hide();
    const [values, box] = [read(target), target.getBoundingClientRect()];
    const row = Math.floor(((clientY - box.top) / box.height) * values.length);
    show(target, row, Math.floor(((clientX - box.left) / box.width) * values[0].length));
  };
  const resume = (map, [down, right] = [0, 0]) => {
    const [row, column] = picked.get(map) ?? [0, 0];
    show(map, row + down, column + right);
  };
  const follow = (element) => (isMap(element) ? resume(element) : hide());

  // These listen on the way down, so that a map's own listeners find its cell picked.
  const listen = (type, listener) => document.addEventListener(type, listener, true);
  listen("pointermove", point);
  listen("pointerdown", point);
  listen("focusin", ({ target }) => follow(target));
  listen("keyup", ({ key, target }) => { // Firefox leaves a map that is partly in view as it is
    if (key === "Tab" && isMap(target)) {
      target.scrollIntoView({ block: "nearest", behavior: "instant" });
    }
  });
  listen("scroll", () => follow(document.activeElement));
  listen("cv-values", ({ target }) => target === shown && !tip.hidden && write(target));
  listen("keydown", (event) => {
    if (event.key === "Escape") hide();
    if (!isMap(event.target) || !(event.key in STEPS)) return;
    event.preventDefault();
    resume(event.target, STEPS[event.key]);
  });
}
