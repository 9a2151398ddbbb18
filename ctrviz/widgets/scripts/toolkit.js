// What the figures' scripts share: making elements, writing numbers, and the kinds of control.
export const make = (name, properties = {}, ...children) => {
  const element = Object.assign(document.createElement(name), properties);
  // After Back or a reload, a browser would restore a control's value without the figure knowing.
  if ("autocomplete" in element) element.autocomplete = "off";
  element.append(...children);
  return element;
};

// Replaces an element's children. A focused button hands the focus to the one now in its place.
export const refill = (element, ...children) => {
  const buttons = () => [...element.querySelectorAll("button")];
  const place = buttons().indexOf(document.activeElement);
  element.replaceChildren(...children);
  if (place >= 0) (buttons()[place] ?? buttons().at(-1) ?? element).focus({ preventScroll: true });
};

// Shows one of several wordings, in the room that the largest needs, so that nothing shifts.
export const stack = (wordings) => {
  const layers = wordings.map((words) => make("span", {}, ...[words].flat()));
  const show = (chosen) =>
    layers.forEach(({ style }, i) => (style.visibility = i === chosen ? "" : "hidden"));
  return { element: make("span", { className: "cv-stack" }, ...layers), show };
};

export const set = (element, attributes) => {
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  return element;
};

export const shape = (name, attributes = {}, ...children) => {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  element.append(...children);
  return set(element, attributes);
};

export const text = (x, y, words, style) =>
  shape("text", { x, y: y + 4, "text-anchor": "middle", ...style }, words);

export const panel = (title, ...children) =>
  make(
    "div",
    { className: "cv-panel" },
    make("div", { className: "cv-title" }, title),
    ...children,
  );

export const button = (label, onclick) =>
  make("button", { type: "button", className: "cv-button", onclick }, label);

// Each arrow key's way on the screen, as [right, down].
export const ARROWS = {
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
};

export const range = (length) => Array.from({ length }, (_, i) => i);
export const clamp = (value, least, most) => Math.max(least, Math.min(value, most));
export const largest = (values) => values.reduce((top, value) => Math.max(top, Math.abs(value)), 0);
export const written = (number, digits = 2) =>
  number.toFixed(digits).replace(/^-(?=[0.]*$)/, "").replace("-", "−");
export const percent = (share) => `${Math.round(100 * share)}%`;
export const prefersStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

// Each kind fills its box with inputs, and returns a function that reads the choice.
export const kinds = {
  Slider(box, label, labels, start) {
    const input = make("input", { type: "range", min: 0, max: labels.length - 1, value: start });
    const caption = stack(labels.map((words) => [label, ": ", make("b", {}, words)]));
    box.append(make("label", {}, caption.element, input));
    return () => {
      caption.show(input.valueAsNumber);
      input.ariaValueText = labels[input.value];
      return input.valueAsNumber;
    };
  },
  Menu(box, label, labels, start) {
    const select = make("select", {}, ...labels.map((text) => make("option", {}, text)));
    select.selectedIndex = start;
    box.append(make("label", {}, make("span", {}, label), select));
    return () => select.selectedIndex;
  },
  Switch(box, label, labels, start) {
    const name = `cv-${Math.random()}`; // radios of one name act as one, across the page
    const inputs = labels.map((_, i) =>
      make("input", { type: "radio", name, checked: i === start })
    );
    const buttons = inputs.map((input, i) => make("label", {}, input, make("span", {}, labels[i])));
    const group = { className: "cv-switch", role: "radiogroup", ariaLabel: label };
    box.append(make("span", {}, label), make("div", group, ...buttons));
    return () => inputs.findIndex((input) => input.checked);
  },
};
