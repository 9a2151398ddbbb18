// Unpacks a figure's data, and hands it to the script that draws the figure.
export async function start(figure, draw) {
  const [bar, stage, packed] = figure.children;
  const bytes = Uint8Array.from(atob(packed.textContent), (letter) => letter.charCodeAt(0));
  const text = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  draw({ data: await new Response(text).json(), figure, bar, stage });
  figure.removeAttribute("aria-busy");
}
