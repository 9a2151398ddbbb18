// The panel in which the reader paints where people click.
import { colourScale, shade } from "../colours.js";
import { make, panel } from "../toolkit.js";
import { choice, row } from "./choice.js";
import { sheets } from "./sheets.js";

const HIDE = "hide";

export function easel({ data, state, run, act }) {
  let [brush, isHiding] = [data.full, true];
  const brushes = choice("Switch", "brush", (value) => (brush = value));
  const options = [[data.full, "clicks"], [0, "50:50"], [-data.full, "no clicks"], [HIDE, HIDE]];
  brushes.show(options, brush);
  brushes.box.querySelectorAll(".cv-switch span").forEach((words, n) => {
    const [level] = options[n];
    const swatch = make(
      "i",
      { className: "cv-swatch", ariaHidden: true },
      level === HIDE ? "•" : "",
    );
    if (level !== HIDE) swatch.style.setProperty("--paint", shade(level, data.full));
    words.prepend(swatch);
  });

  // A stroke that starts on a hidden cell brings cells back.
  const onPaint = (cell, isFirst) =>
    act.changeRows(() => {
      if (isFirst) isHiding = !state.hidden[cell];
      for (const own of state.sheets === 2 ? [cell] : [cell, cell + data.cells.length / 2]) {
        if (brush === HIDE) state.hidden[own] = isHiding;
        else state.paint[own] = brush;
      }
    });
  const canvas = sheets(data, "Where people click", { onPaint, onPoint: act.point });
  const count = choice("Switch", "days", (value) => act.changeRows(() => (state.sheets = value)));
  const scale = colourScale();
  scale.show(["0%", "50%", "100%"]);

  const show = () => {
    count.show([[1, "one sheet"], [2, "two sheets"]], state.sheets);
    canvas.show(state.sheets, run.rows.chances, run.rows.hidden);
  };
  const element = panel(
    "Paint where people click",
    row(brushes),
    canvas.element,
    row(count, scale.element),
  );
  return { element, show };
}
