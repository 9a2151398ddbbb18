// Unpacks a figure's data, and hands it to the script that draws the figure.
import { keepSteady } from "./steady.js";

export async function start(name, draw) {
  // A notebook may show one output twice, so each copy of the script claims one figure.
  const figure = document.querySelector(`[data-awaits="${name}"]`);
  delete figure.dataset.awaits;
  // JupyterLab would take an arrow to leave the cell, and D to delete it.
  figure.addEventListener("keydown", (event) => {
    if (!(event.ctrlKey || event.metaKey || event.shiftKey)) event.stopPropagation();
  });

  const [, bar, stage, packed] = figure.children;
  const bytes = Uint8Array.from(atob(packed.textContent), (letter) => letter.charCodeAt(0));
  const text = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  draw({ data: await new Response(text).json(), figure, bar, stage });
  keepSteady(figure, bar);
  figure.removeAttribute("aria-busy");
}
