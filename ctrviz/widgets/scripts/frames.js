// Builds an explorer's controls, and shows the frame that they pick. Python drew them all.
import { kinds, make } from "./toolkit.js";

export function draw({ data: { controls, tree, panels }, bar, stage }) {
  const slots = controls.map((control) => ({ ...control, box: bar.appendChild(make("div")) }));
  const show = () => {
    let node = tree;
    for (const slot of slots) {
      const options = JSON.stringify(node.labels);
      if (options !== slot.options) {
        slot.box.replaceChildren();
        slot.read = kinds[slot.kind](slot.box, slot.label, node.labels, node.start);
        slot.options = options;
      }
      node = node.next[slot.read()];
    }
    stage.innerHTML = node.map((i) => panels[i]).join("");
  };
  bar.addEventListener("input", show);
  show();
}
