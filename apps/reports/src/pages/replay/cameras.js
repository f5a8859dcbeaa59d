// Where each of the replay's cameras stands. All are on the +Z side, so +X is to the right.
import { add, clamp } from "../scene/vector.js";

/** Pixels above and below the pitch from overhead, for the scoreboard and the caption. */
const OVERHEAD_MARGIN = 62;

/**
 * @param {string} camera @param {import("./file.js").Ground} ground @param {import("../scene/vector.js").Point} focus
 * @param {number} width @param {number} height @returns {import("../scene/viewport.js").Lens}
 */
export function lensOf(camera, ground, focus, width, height) {
  let [target, pitch] = [[0, 0, 0], Math.PI / 2];
  /** Studs from the camera to its target, and across the picture there. */
  let distance, across;
  if (camera === "overhead") {
    const down = Math.max(height - 2 * OVERHEAD_MARGIN, height / 2);
    across = Math.max(ground.length + 2 * ground.goal_depth + 14, (ground.width * width) / down);
    distance = across * 3;
  } else {
    const close = camera === "close";
    const [x, z] = close ? [0, 0] : [22, 12];
    const within = (/** @type {number} */ at, /** @type {number} */ half) => clamp(at, -half, half);
    target = [
      within(focus[0], Math.max(ground.length / 2 - x, 0)),
      close ? 2.5 + focus[1] * 0.5 : focus[1] * 0.25,
      within(focus[2], Math.max(ground.width / 2 - z, 0)) - (close ? 0 : 5),
    ];
    across = (close ? 52 : 84 + ground.length * 0.17) * clamp(width / height / 1.5, 0.6, 1.4);
    [pitch, distance] = close ? [0.3, 60] : [0.47, 100 + ground.length * 0.15];
  }
  const eye = add(target, [-target[0] / ground.length / 2, Math.sin(pitch), Math.cos(pitch)], distance);
  return { eye, target, focal: (width * distance) / across };
}
