// A racer's wired diagram, which Python drew empty. This fills it with one cell's live tensors.
import { hue, strength } from "../colours.js";
import { largest, make, written } from "../toolkit.js";
import { choice, row } from "./choice.js";
import { nameOf } from "./forecast.js";

export function diagram({ data, figure, run }) {
  const fields = Object.entries(data.fields);
  const picked = { racer: 0, cell: [...data.cells[0]] };
  const pick = (change) => {
    Object.assign(picked, change);
    show();
  };
  const racer = choice("Switch", "inside", (racer) => pick({ racer }));
  const menus = fields.map(([name], f) =>
    choice("Menu", name, (value) => pick({ cell: picked.cell.with(f, value) }))
  );
  const holder = make("div", { className: "cv-whole" });
  const heading = make("div", { className: "cv-title" });
  const element = make("div", { className: "cv-wiring" }, heading, row(racer, ...menus), holder);
  element.insertAdjacentHTML("beforeend", data.key);

  // A canvas in the place of each image, since a new image for every step would flicker.
  const withCanvas = (image) => {
    const frame = document.createElementNS(image.namespaceURI, "foreignObject");
    for (const name of ["width", "height"]) frame.setAttribute(name, image.getAttribute(name));
    const canvas = frame.appendChild(make("canvas"));
    for (const { name, value } of image.attributes) {
      if (/^(data-|aria-|role|tabindex)/.test(name)) canvas.setAttribute(name, value);
    }
    image.replaceWith(frame);
    return canvas;
  };
  const paint = (canvas, table, limit, colours) => {
    const pen = Object.assign(canvas, { width: table[0].length, height: table.length }).getContext(
      "2d",
    );
    table.forEach((numbers, y) =>
      numbers.forEach((number, x) => {
        Object.assign(pen, {
          fillStyle: colours.getPropertyValue(hue(number)),
          globalAlpha: strength(number, limit),
        });
        pen.fillRect(x, y, 1, 1);
      })
    );
    if (!("values" in canvas.dataset)) return;
    canvas.dataset.values = table.map((numbers) =>
      numbers.map((number) => written(number, 3)).join(" ")
    ).join(";");
    canvas.dispatchEvent(new Event("cv-values"));
  };

  let [drawn, boxes] = [null, []];
  function show() {
    picked.racer = Math.min(picked.racer, run.learners.length - 1);
    const { diagram: { markup, places }, model } = run.learners[picked.racer];
    heading.textContent = `One row, through ${nameOf(run, picked.racer)} as it is now`;
    racer.show(run.learners.map((_, n) => [n, nameOf(run, n)]), picked.racer);
    menus.forEach((menu, f) => menu.show([...fields[f][1].entries()], picked.cell[f]));
    if (drawn !== markup) {
      holder.innerHTML = drawn = markup;
      boxes = [...holder.querySelectorAll(".cv-box")].filter((box) =>
        Object.hasOwn(places, box.dataset.name)
      )
        .map((box) => ({ box, canvases: [...box.querySelectorAll("image")].map(withCanvas) }));
    }
    holder.querySelectorAll(".cv-chips span").forEach((chip, f) => {
      const [name, values] = fields[f % fields.length];
      chip.textContent = `${name}: ${values[picked.cell[f % fields.length]]}`;
    });

    const cell = data.cells.findIndex((own) => `${own}` === `${picked.cell}`);
    for (const { box, canvases } of boxes) {
      const tensor = model.outputs[box.dataset.name];
      const size = tensor.length / data.cells.length;
      const numbers = tensor.subarray(cell * size, (cell + 1) * size);
      const limit = largest(numbers);
      canvases.forEach((canvas, n) => {
        const table = places[box.dataset.name][n].map((line) =>
          line.map((place) => numbers[place])
        );
        paint(canvas, table, limit, figure.style);
      });
      if (canvases.length) {
        box.querySelector("small > :last-child").textContent = `scale ±${written(limit)}`;
      } else box.querySelector("big").textContent = written(numbers[0], 3);
    }
  }

  // It is most of a redraw's work and often far down the page, so it waits to be seen.
  let isInView = true;
  const showIfSeen = () => isInView && show();
  new IntersectionObserver((entries) => {
    isInView = entries.at(-1).isIntersecting;
    showIfSeen();
  }, { rootMargin: "200px" }).observe(element);
  const point = (cell) => {
    picked.cell = [...data.cells[cell]];
    showIfSeen();
  };
  return { element, show: showIfSeen, point };
}
