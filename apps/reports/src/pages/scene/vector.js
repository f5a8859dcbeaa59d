// Arithmetic on points, which are plain arrays of X, Y and Z.

/** @typedef {number[]} Point */

/** `a` plus `times` of `b`. @param {Point} a @param {Point} b */
export const add = (a, b, times = 1) => [a[0] + b[0] * times, a[1] + b[1] * times, a[2] + b[2] * times];

/** @param {Point} a @param {Point} b */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @param {number[]} from @param {number[]} to @param {number} share */
export const mix = (from, to, share) => from.map((value, at) => value + (to[at] - value) * share);

/** @param {number} value @param {number} low @param {number} high */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** The direction from one point to another, or none if they meet. @param {Point} from @param {Point} to */
export function toward(from, to) {
  const offset = add(to, from, -1);
  return add([0, 0, 0], offset, 1 / (Math.hypot(...offset) || 1));
}
