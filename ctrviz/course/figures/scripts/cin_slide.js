// Step 4: one filter over every slice of the image, and under each slice the sum that it gives.
import { shade } from "../../../widgets/scripts/colours.js";
import { largest, make, panel, range, written } from "../../../widgets/scripts/toolkit.js";
import { note, part } from "./cin_parts.js";

// A table of m × m colours that leans into the page.
function card(m) {
  const cells = range(m * m).map(() => make("div"));
  const element = make("div", { className: "cv-card" }, ...cells);
  element.style.gridTemplateColumns = `repeat(${m}, 1fr)`;
  const show = (colours) => cells.forEach((cell, i) => (cell.style.backgroundColor = colours[i]));
  return { element, show };
}

// `slices` is the flat image, (D, m, m).
export function slidingFilter(slices, D, m) {
  // As in step 2, colour follows the square root of a product's size.
  const roots = slices.map((product) => Math.sign(product) * Math.sqrt(Math.abs(product)));
  const limit = largest(roots);
  const stops = range(D).map((t) => {
    const [filter, slice, sum] = [card(m), card(m), make("b")];
    slice.show(Array.from(part(roots, t, D), (root) => shade(root, limit)));
    const element = make("div", {}, filter.element, "×", slice.element, "↓", sum);
    return { element, filter, sum };
  });

  const [filterName, mapName] = [make("span"), make("span")];
  const names = make("div", {}, filterName, make("span", {}, "image"), mapName);
  const row = make("div", { className: "cv-stops" }, names, ...stops.map((stop) => stop.element));
  const words = note("One filter visits every slice, and each visit leaves one number.");
  const element = panel("4. Add up, and slide", row, words);
  element.classList.add("cv-slide");

  const show = (weights, weightLimit, map, h, chosen) => {
    const colours = Array.from(weights, (weight) => shade(weight, weightLimit, true));
    filterName.textContent = `filter ${h + 1}`;
    mapName.textContent = `map ${h + 1}`;
    stops.forEach(({ element, filter, sum }, t) => {
      filter.show(colours);
      sum.textContent = written(map[t]);
      element.classList.toggle("cv-this-stop", t === chosen);
    });
  };
  return { element, show };
}
