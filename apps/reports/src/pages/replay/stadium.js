// Draws the stadium: its stands, its grass and markings, and its goals.
import { arc } from "../scene/viewport.js";
import { add, mix } from "../scene/vector.js";

/** @typedef {import("../scene/vector.js").Point} Point */
/** @typedef {import("../scene/viewport.js").Viewport} Viewport */
/** @typedef {import("./file.js").Ground} Ground */
/** Something that stands up from the grass, and so is drawn from the back to the front.
 * @typedef {{at: Point, draw: () => void}} Drawable */

const LINE_COLOUR = "#eef6ee";
/** From the lines to the boards. They turn the ball back, and players cannot get that far. */
const SURROUND = 21;
const TIERS = 9;
const TIER = { depth: 3.4, rise: 2.1, seat: 2.6 };
const CROWD = ["#39475a", "#4b5a6e", "#8792a1", "#2c3746", "#a9a08f"];

/** @param {number} x0 @param {number} z0 @param {number} x1 @param {number} z1 */
const rectangle = (x0, z0, x1, z1) => [[x0, 0, z0], [x1, 0, z0], [x1, 0, z1], [x0, 0, z1]];

/** @param {Viewport} viewport @param {Ground} ground @param {string[]} shirts */
export function drawStadium(viewport, ground, shirts) {
  const [x, z] = [ground.length / 2, ground.width / 2];
  const [outerX, outerZ] = [x + SURROUND, z + SURROUND];
  viewport.context.fillStyle = "#0d141b";
  viewport.context.fillRect(0, 0, viewport.size[0], viewport.size[1]);
  viewport.fill(rectangle(-outerX, -outerZ, outerX, outerZ), "#27703a");
  viewport.fill(rectangle(-x, -z, x, z), "#2f8443");
  const stripes = 2 * Math.max(Math.round(ground.length / 36), 5);
  for (let stripe = 0; stripe < stripes; stripe += 2) {
    const from = -x + (stripe * ground.length) / stripes;
    viewport.fill(rectangle(from, -z, from + ground.length / stripes, z), "#36914b");
  }
  drawMarkings(viewport, ground);

  const corners = rectangle(-outerX, -outerZ, outerX, outerZ);
  drawStand(viewport, corners[3], corners[0], [-1, 0, 0], [shirts[0]]);
  drawStand(viewport, corners[1], corners[2], [1, 0, 0], [shirts[1]]);
  drawStand(viewport, corners[0], corners[1], [0, 0, -1], shirts);
  // The other cameras are in the fourth stand.
  if (viewport.ahead[1] < -0.99) drawStand(viewport, corners[2], corners[3], [0, 0, 1], shirts);
}

/** @param {Viewport} viewport @param {Ground} ground */
function drawMarkings(viewport, ground) {
  const [x, z] = [ground.length / 2, ground.width / 2];
  const lines = [[...rectangle(-x, -z, x, z), [-x, 0, -z]], [[0, 0, -z], [0, 0, z]], arc([0, 0, 0], ground.circle)];
  const spots = [[0, 0, 0]];
  for (const end of [-1, 1]) {
    const box = (/** @type {number} */ depth, /** @type {number} */ width) =>
      rectangle(end * x, -width / 2, end * (x - depth), width / 2);
    const third = ground.area_length / 3;
    lines.push(box(ground.area_length, ground.area_width), box(third, ground.goal_width + 2 * third));
    const [spot, inward] = [[end * (x - 2 * third), 0, 0], end > 0 ? Math.PI : 0];
    spots.push(spot);
    if (ground.circle > third) {
      const spread = Math.acos(third / ground.circle);
      lines.push(arc(spot, ground.circle, inward - spread, inward + spread, 40));
    }
    for (const side of [-1, 1]) {
      lines.push(arc([end * x, 0, side * z], 3, inward, inward + (end * side * Math.PI) / 2, 6));
    }
  }
  // Markings lie on the grass, so each line is a strip that narrows with distance.
  const half = Math.max(0.24, 0.6 / viewport.project([0, 0, 0])[2]);
  viewport.context.beginPath();
  for (const line of lines) {
    line.slice(1).forEach((to, at) => {
      const [dx, , dz] = add(to, line[at], -1);
      const size = half / (Math.hypot(dx, dz) || 1);
      const [along, aside] = [[dx * size, 0, dz * size], [-dz * size, 0, dx * size]];
      const [start, end] = [add(line[at], along, -1), add(to, along)];
      viewport.trace([add(start, aside), add(end, aside), add(end, aside, -1), add(start, aside, -1)], true);
    });
  }
  viewport.context.fillStyle = LINE_COLOUR;
  viewport.context.fill();
  for (const spot of spots) viewport.fill(arc(spot, 2.4 * half, 0, 2 * Math.PI, 12), LINE_COLOUR);
}

/** @param {Viewport} viewport @param {Point} from @param {Point} to @param {Point} outward @param {string[]} shirts */
function drawStand(viewport, from, to, outward, shirts) {
  const length = Math.hypot(...add(to, from, -1));
  const along = add([0, 0, 0], add(to, from, -1), 1 / length);
  // Each tier is longer than the one below, so that two stands meet at their corner.
  const edge = (/** @type {number} */ tier) => {
    const lift = add([0, 2.6 + tier * TIER.rise, 0], outward, tier * TIER.depth);
    return [add(add(from, lift), along, -tier * TIER.depth), add(add(to, lift), along, tier * TIER.depth)];
  };
  const colours = [...CROWD, ...shirts];
  for (let tier = TIERS - 1; tier >= 0; tier--) {
    const [front, back] = [edge(tier), edge(tier + 1)];
    viewport.fill([...front, back[1], back[0]], tier % 2 ? "#151e28" : "#19232f");
    const seats = Math.floor((length + 2 * tier * TIER.depth) / TIER.seat);
    for (let seat = 0; seat < seats && tier > 0; seat++) {
      // A hash of the seat and not a random number, so that the crowd is the same on every frame.
      const random = Math.abs(Math.sin(seat * 12.9898 + tier * 78.233) * 43758.5453) % 1;
      const place = mix(front[0], front[1], (seat + 0.3 + random * 0.4) / seats);
      if (random < 0.18 || !viewport.sees(place, 3)) continue;
      viewport.context.globalAlpha = 0.6 - tier * 0.045;
      viewport.sphere(add(place, [0, 0.6, 0]), 0.85, colours[Math.floor(random * 997) % colours.length]);
      viewport.sphere(add(place, [0, 1.8, 0]), 0.48, "#b8987c");
    }
    viewport.context.globalAlpha = 1;
  }
  const boards = Math.max(Math.round(length / 24), 1);
  for (let board = 0; board < boards; board++) {
    const [a, b] = [board, board + 1].map((end) => mix(from, to, end / boards));
    viewport.fill([a, b, add(b, [0, 2.8, 0]), add(a, [0, 2.8, 0])], board % 2 ? "#17405c" : "#102a3e");
  }
  viewport.stroke([edge(0)], "#5d8aa8", 0.15);
}

/** The goals and the corner flags. @param {Viewport} viewport @param {Ground} ground @returns {Drawable[]} */
export function goalsAndFlags(viewport, ground) {
  return [-1, 1].flatMap((end) => {
    const [line, back] = [0, ground.goal_depth].map((depth) => end * (ground.length / 2 + depth));
    const [half, top] = [ground.goal_width / 2, ground.goal_height];
    const bar = [[line, top, -half], [line, top, half]];
    const drawables = [
      net(viewport, [back, 0, -half], [0, 0, 2 * half], [0, top, 0], [back, 0, -half]),
      net(viewport, bar[0], [0, 0, 2 * half], [back - line, 0, 0], [back, top, 0]),
      { at: [line, top, 0], draw: () => viewport.stroke([bar], "#fff", 0.5, 1.5) },
    ];
    for (const side of [-1, 1]) {
      const [foot, corner] = [[line, 0, side * half], [line, 0, (side * ground.width) / 2]];
      const flag = [[0, 5, 0], [-end * 1.8, 4.4, 0], [0, 3.8, 0]].map((point) => add(corner, point));
      drawables.push(
        net(viewport, foot, [back - line, 0, 0], [0, top, 0], [back, 0, side * half]),
        { at: foot, draw: () => viewport.stroke([[foot, [line, top, side * half]]], "#fff", 0.5, 1.5) },
        { at: corner, draw: () => viewport.stroke([[corner, flag[0]]], LINE_COLOUR, 0.16) },
        { at: corner, draw: () => viewport.fill(flag, "#facc15") },
      );
    }
    return drawables;
  });
}

/** @param {Viewport} viewport @param {Point} corner @param {Point} one @param {Point} other @param {Point} at */
function net(viewport, corner, one, other, at) {
  const cords = (/** @type {Point} */ across, /** @type {Point} */ along) => {
    const count = Math.ceil(Math.hypot(...across) / 1.1) || 1;
    return Array.from({ length: count + 1 }, (_, cord) => {
      const start = add(corner, across, cord / count);
      return [start, add(start, along)];
    });
  };
  return { at, draw: () => viewport.stroke([...cords(one, other), ...cords(other, one)], "#ffffff55", 0.05, 0.6) };
}
