// What lesson 09's two live figures share.
import { largest, make } from "../../../widgets/scripts/toolkit.js";

// Part `index` of a flat tensor that is cut into `count` equal parts. It is a view, not a copy.
export const part = (flat, index, count) =>
  flat.subarray(index * flat.length / count, (index + 1) * flat.length / count);

// The value at full colour, for cells with numbers in them: far enough out that those stay
// legible. Below `least` it stands still, so that an edit recolours only what it changes.
export const paleLimit = (values, least) => 2 * Math.max(least, largest(values));

export const note = (...words) => make("div", { className: "cv-note" }, ...words);

// Some panels, and their outcome, which stays in view for as long as any of them is.
export const withOutcome = (panels, outcome) =>
  make(
    "div",
    { className: "cv-cin" },
    make("div", { className: "cv-cin-panels" }, ...panels),
    make("div", { className: "cv-outcome cv-foot" }, ...outcome),
  );
