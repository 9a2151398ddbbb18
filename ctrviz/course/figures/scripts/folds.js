// Where straight creases run across the square from −1 to 1, and the pieces that they leave.
export const SQUARE = [[-1, -1], [1, -1], [1, 1], [-1, 1]];

// Two points of the crease through a pin, far enough apart to span the square.
export function crease([p, q]) {
  const stretch = 2 / Math.hypot(p, q);
  return [[p + stretch * q, q - stretch * p], [p - stretch * q, q + stretch * p]];
}

// Positive to the left of a line, and negative to its right.
const side = ([from, to], [p, q]) =>
  (to[0] - from[0]) * (q - from[1]) - (to[1] - from[1]) * (p - from[0]);

// What lies of a convex piece on one side (1 or −1) of a line.
function part(piece, line, sign) {
  const depths = piece.map((corner) => sign * side(line, corner))
    .map((depth) => (Math.abs(depth) < 1e-9 ? 0 : depth));
  return piece.flatMap((corner, i) => {
    const next = (i + 1) % piece.length;
    const kept = depths[i] >= 0 ? [corner] : [];
    if (depths[i] * depths[next] >= 0) return kept;
    const share = depths[i] / (depths[i] - depths[next]);
    return [...kept, corner.map((at, axis) => at + share * (piece[next][axis] - at))];
  });
}

// Each cut puts the far part first, so that pieces drawn in this order hide one another rightly.
export function pieces(creases, eye) {
  const cut = (found, line) => {
    const near = side(line, eye) > 0 ? 1 : -1;
    return found.flatMap((piece) => [part(piece, line, -near), part(piece, line, near)])
      .filter((piece) => piece.length > 2);
  };
  return creases.reduce(cut, [SQUARE]);
}
