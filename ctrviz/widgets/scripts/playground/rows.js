// Draws rows from the painted world, and counts the clicks and misses in each cell.
import { onSheets } from "./state.js";

// Numbers from 0 to 1, the same for one seed: a counter, scrambled.
const uniforms = (seed) => () => {
  let bits = seed = (seed + 0x9e3779b9) | 0;
  bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
};

// A row keeps its cell and its luck, so painting one cell changes no other cell's rows.
function count(chances, rows, seed) {
  const [uniform, clicks, misses] = [uniforms(seed), chances.map(() => 0), chances.map(() => 0)];
  for (let row = 0; row < rows; row++) {
    const cell = Math.floor(uniform() * chances.length);
    (uniform() < chances[cell] ? clicks : misses)[cell]++;
  }
  return { clicks, misses };
}

const within = (kept, { clicks, misses }) => ({
  clicks: clicks.map((n, cell) => n * kept[cell]),
  misses: misses.map((n, cell) => n * kept[cell]),
});

export function drawRows(data, state) {
  const levels = data.chances[data.options.noise.indexOf(state.noise)];
  const chances = onSheets(state, state.paint).map((level) => levels[level + data.full]);
  const hidden = onSheets(state, state.hidden);
  const training = within(hidden.map((is) => !is), count(chances, state.rows, state.seed));
  // Held-out rows click at exactly their cell's rate, so that no model passes the ceiling by luck.
  const clicks = chances.map((chance) => Math.round(chance * data.heldOutRows));
  const heldOut = { clicks, misses: clicks.map((n) => data.heldOutRows - n) };
  const total = [...training.clicks, ...training.misses].reduce((sum, n) => sum + n);
  return { chances, hidden, training, total, heldOut, unseen: within(hidden, heldOut) };
}
