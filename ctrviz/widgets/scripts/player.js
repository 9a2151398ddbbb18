// Plays a program that recording/recorder.py wrote. All its memory is set aside once.
import { KERNELS } from "./kernels.js";

// Where a view's numbers lie in its buffer, with the last axis moving fastest.
const positions = (offset, shape, strides) =>
  shape.reduce((outer, size, axis) => {
    const inner = new Int32Array(outer.length * size);
    for (let i = 0, cell = 0; i < outer.length; i++) {
      for (let j = 0; j < size; j++) inner[cell++] = outer[i] + j * strides[axis];
    }
    return inner;
  }, Int32Array.of(offset));

const mapped = (object, f) =>
  Object.fromEntries(Object.entries(object).map(([name, value]) => [name, f(value)]));

// Tensors go in and come out flat. `inputs` start as they were recorded, and keep what
// `run` is given. `outputs` are overwritten by each run.
export function load(program) {
  const buffers = program.buffers.map((lengthOrNumbers) => new Float64Array(lengthOrNumbers));
  const layouts = {};
  const view = ([buffer, offset, shape, strides]) => {
    const at = layouts[[offset, shape, "by", strides]] ??= positions(offset, shape, strides);
    return { data: buffers[buffer], offset, shape, strides, at };
  };
  const inputs = mapped(program.inputs, (buffer) => buffers[buffer]);
  const results = mapped(program.outputs, view);
  const outputs = mapped(results, ({ at }) => new Float64Array(at.length));
  const steps = [
    ...program.steps.map(([kernel, ...views]) => KERNELS[kernel](...views.map(view))),
    ...Object.entries(outputs).map(([name, data]) =>
      KERNELS.clone({ data, at: positions(0, [data.length], [1]) }, results[name])
    ),
  ];
  const run = (given = {}) => {
    for (const [name, numbers] of Object.entries(given)) inputs[name].set(numbers);
    for (const step of steps) step();
    return outputs;
  };
  return { inputs, outputs, shapes: mapped(results, ({ shape }) => shape), run };
}
