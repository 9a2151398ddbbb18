// Turns something by drag or by arrow keys. A finger that starts up or down scrolls the page
// instead, and one that starts sideways then turns it both ways.
import { ARROWS, clamp } from "../toolkit.js";

const [DEGREES_A_KEY, DEGREES_A_PIXEL, STEEPEST] = [10, 0.45, 75];
const LEAST_DRAG = 5; // in pixels; anything shorter is a tap

// Returns the angles, in degrees, which it goes on changing. `onTap` gets the pointer's event.
export function turning(element, start, { onTurn, onTap }) {
  const angles = { ...start };
  const turn = (right, down) => {
    angles.yaw = (angles.yaw + right) % 360;
    angles.pitch = clamp(angles.pitch + down, -STEEPEST, STEEPEST);
    onTurn();
  };
  let [grip, isDrag] = [null, false];

  element.style.touchAction = "pan-y pinch-zoom";
  element.onpointerdown = (event) => {
    if (event.button !== 0 || !event.isPrimary) return;
    [grip, isDrag] = [event, false];
    element.setPointerCapture(event.pointerId);
  };
  element.onpointermove = (event) => {
    if (event.pointerId !== grip?.pointerId) return;
    const [right, down] = [event.clientX - grip.clientX, event.clientY - grip.clientY];
    const mayScroll = event.pointerType === "touch" && Math.abs(down) > Math.abs(right);
    isDrag ||= Math.hypot(right, down) >= LEAST_DRAG && !mayScroll;
    if (!isDrag) return;
    grip = event;
    turn(DEGREES_A_PIXEL * right, DEGREES_A_PIXEL * down);
  };
  element.onlostpointercapture = ({ target }) => target === element && (grip = null);
  element.onclick = (event) => isDrag || onTap(event);
  element.onkeydown = (event) => {
    if (event.key === "Home") turn(start.yaw - angles.yaw, start.pitch - angles.pitch);
    else if (event.key in ARROWS) turn(...ARROWS[event.key].map((way) => way * DEGREES_A_KEY));
    else return;
    event.preventDefault();
  };
  return angles;
}
