// Paces training. It leaves most of each frame to the page, and rests while out of view.
import { prefersStillness } from "../toolkit.js";

const BUDGET = 8; // milliseconds of training in a frame
const STILL = 1000; // milliseconds between pictures, for a reader who asks for less motion

export function clock({ figure, pace, step, show }) {
  let [isPlaying, isInView, frame] = [false, false, 0];
  let [last, shown, due] = [0, 0, 0];

  const tick = () => {
    const now = performance.now();
    // Steps that there was no time for are dropped, and not owed.
    due = Math.min(due + (pace() * (now - last)) / 1000, 1 + pace() / 20);
    last = now;
    const isDue = due >= 1;
    for (; due >= 1 && performance.now() - now < BUDGET; due--) step();
    if (isDue && (!prefersStillness() || now - shown > STILL)) {
      shown = now;
      show();
    }
    frame = requestAnimationFrame(tick);
  };
  const settle = () => {
    cancelAnimationFrame(frame);
    last = shown = performance.now();
    if (isPlaying && isInView) frame = requestAnimationFrame(tick);
  };
  new IntersectionObserver((entries) => {
    isInView = entries.at(-1).isIntersecting;
    settle();
  }).observe(figure);

  const play = (wanted) => {
    isPlaying = wanted;
    settle();
  };
  return { play, isPlaying: () => isPlaying };
}
