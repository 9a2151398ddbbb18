// The arithmetic of a recorded step. It knows tensors, and nothing of models.
// A kernel takes the view that it writes, then those that it reads, and returns the step.
// A view's numbers are data[at[0]], data[at[1]] and so on, with the last axis moving fastest.
const ELEMENTWISE = {
  clone: (a) => a,
  to_bool: (a) => a !== 0,
  neg: (a) => -a,
  abs: Math.abs,
  sign: Math.sign,
  floor: Math.floor,
  trunc: Math.trunc,
  sqrt: Math.sqrt,
  rsqrt: (a) => 1 / Math.sqrt(a),
  reciprocal: (a) => 1 / a,
  exp: Math.exp,
  expm1: Math.expm1,
  log: Math.log,
  log1p: Math.log1p,
  sin: Math.sin,
  cos: Math.cos,
  tanh: Math.tanh,
  sigmoid: (a) => 1 / (1 + Math.exp(-a)),
  relu: (a) => Math.max(a, 0),
  add: (a, b, alpha = 1) => a + alpha * b,
  sub: (a, b, alpha = 1) => a - alpha * b,
  mul: (a, b) => a * b,
  div: (a, b) => a / b,
  pow: Math.pow,
  maximum: Math.max,
  minimum: Math.min,
  where: (test, a, b) => (test ? a : b),
  eq: (a, b) => a === b,
  ne: (a, b) => a !== b,
  lt: (a, b) => a < b,
  le: (a, b) => a <= b,
  gt: (a, b) => a > b,
  ge: (a, b) => a >= b,
  logical_not: (a) => a === 0,
  logical_and: (a, b) => a !== 0 && b !== 0,
  logical_or: (a, b) => a !== 0 || b !== 0,
};

const elementwise = (f) => ({ data, at }, a, b, c) => () => {
  if (c) {
    for (let i = 0; i < at.length; i++) {
      data[at[i]] = f(a.data[a.at[i]], b.data[b.at[i]], c.data[c.at[i]]);
    }
  } else if (b) {
    for (let i = 0; i < at.length; i++) data[at[i]] = f(a.data[a.at[i]], b.data[b.at[i]]);
  } else for (let i = 0; i < at.length; i++) data[at[i]] = f(a.data[a.at[i]]);
};

// Folds the last axes away.
const reduction = (f, first) => ({ data, at }, a) => () => {
  const width = a.at.length / at.length;
  for (let row = 0; row < at.length; row++) {
    let total = first;
    for (let i = row * width; i < (row + 1) * width; i++) total = f(total, a.data[a.at[i]]);
    data[at[row]] = total;
  }
};

// Keeps the running total along the last axis.
const scan = (f) => ({ data, at, shape }, a) => () => {
  const width = shape.at(-1) ?? 1;
  for (let i = 0; i < at.length; i++) {
    data[at[i]] = i % width ? f(data[at[i - 1]], a.data[a.at[i]]) : a.data[a.at[i]];
  }
};

// (batches, rows, inner) × (batches, inner, columns)
const bmm = (out, a, b) => () => {
  const [[batches, rows, inner], columns] = [a.shape, b.shape[2]];
  const [left, right, across, down] = [a.data, b.data, a.strides[2], b.strides[1]];
  for (let n = 0, cell = 0; n < batches; n++) {
    for (let row = 0; row < rows; row++) {
      const start = a.offset + n * a.strides[0] + row * a.strides[1];
      for (let column = 0; column < columns; column++) {
        let total = 0, i = start, j = b.offset + n * b.strides[0] + column * b.strides[2];
        for (let k = 0; k < inner; k++, i += across, j += down) total += left[i] * right[j];
        out.data[out.at[cell++]] = total;
      }
    }
  }
};

// Both of these pick along the first axis.
const index_select = ({ data, at }, table, index) => () => {
  const width = at.length / index.at.length;
  index.at.forEach((position, row) => {
    const start = index.data[position] * width;
    for (let i = 0; i < width; i++) data[at[row * width + i]] = table.data[table.at[start + i]];
  });
};
const index_add = ({ data, at, shape }, table, rows, index) => () => {
  const width = at.length / shape[0];
  for (let i = 0; i < at.length; i++) data[at[i]] = table.data[table.at[i]];
  index.at.forEach((position, row) => {
    const start = index.data[position] * width;
    for (let i = 0; i < width; i++) data[at[start + i]] += rows.data[rows.at[row * width + i]];
  });
};

export const KERNELS = {
  ...Object.fromEntries(Object.entries(ELEMENTWISE).map(([name, f]) => [name, elementwise(f)])),
  sum: reduction(ELEMENTWISE.add, 0),
  prod: reduction(ELEMENTWISE.mul, 1),
  amax: reduction(Math.max, -Infinity),
  amin: reduction(Math.min, Infinity),
  cumsum: scan(ELEMENTWISE.add),
  cumprod: scan(ELEMENTWISE.mul),
  bmm,
  index_select,
  index_add,
};
