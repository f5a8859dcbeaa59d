// Draws the players and the balls, with their shadows.
import { arc } from "./viewport.js";
import { add, dot, mix, toward } from "./vector.js";

/** @typedef {import("./vector.js").Point} Point */
/** @typedef {import("./viewport.js").Viewport} Viewport */
/**
 * A player. Each arm and leg is its root, its middle joint and its end.
 * @typedef {{index: number, position: Point, forward: Point, flags: number, head: Point,
 *   torso: Point[], arms: Point[][], legs: Point[][], move?: string}} PosedPlayer
 */
/** @typedef {{position: Point, trail: Point[], rolled: number}} Ball */
/** @typedef {{name: string, number: number, shirt: string, shorts: string, keeper: string}} Kit */

export const FLAGS = { moved: 1, keeper: 2, onTheBall: 4, booked: 8, sentOff: 16 };
const SKINS = ["#f0c8a0", "#a9714b", "#d9a273", "#6e4630", "#e6b98f"];
const HAIRS = ["#2a1c14", "#15110f", "#6b4423", "#c9a15a", "#1c1a1a", "#8a3d1c", "#3b2a1e"];
export const OUTLINE = "#0a1a10";
const SHADOW = "#04140a55";

/** @param {PosedPlayer} player @param {Kit} kit */
export const shirtOf = (player, kit) => (player.flags & FLAGS.keeper ? kit.keeper : kit.shirt);

/** @param {Viewport} viewport @param {PosedPlayer} player */
export function drawShadow(viewport, { position, flags, head, torso, arms, legs }) {
  if (flags & FLAGS.onTheBall) viewport.stroke([arc(position, 2.3, 0, 2 * Math.PI, 24)], "#ffffffb0", 0.14);
  const ontoGround = (/** @type {Point} */ [x, y, z]) => [x + y * 0.5, 0, z - y * 0.3];
  viewport.stroke([[torso[0], head], ...arms, ...legs].map((limb) => limb.map(ontoGround)), SHADOW, 0.8);
}

/** @param {Viewport} viewport @param {PosedPlayer} player @param {Kit} kit */
export function drawPlayer(viewport, player, kit) {
  const { index, head, torso, arms, legs, forward } = player;
  const [shirt, skin] = [shirtOf(player, kit), SKINS[(index * 3) % SKINS.length]];
  /** Draws lengths of a limb, all outlined first so that they join.
   * @param {[Point[], string, number][]} lengths */
  const limb = (lengths) => {
    for (const [line, , studs] of lengths) viewport.stroke([line], OUTLINE, studs + 0.16);
    for (const [line, colour, studs] of lengths) viewport.stroke([line], colour, studs);
  };
  const up = toward(torso[0], torso[1]);
  const parts = [
    ...legs.map(([hip, knee, foot]) => ({
      at: add(knee, up, -1),
      draw: () => {
        // A boot is at right angles to its shin.
        const shin = toward(knee, foot);
        const toe = toward([0, 0, 0], add(add(forward, up, dot(shin, forward)), shin, -dot(shin, forward)));
        limb([
          [[hip, knee, foot], skin, 0.62],
          [[mix(knee, foot, 0.35), foot], shirt, 0.62],
          [[foot, add(foot, toe, 0.5)], "#15181c", 0.52],
          [[hip, mix(hip, knee, 0.55)], kit.shorts, 0.9],
        ]);
      },
    })),
    ...arms.map(([shoulder, elbow, hand]) => ({
      at: shoulder,
      draw: () => {
        const root = mix(shoulder, torso[1], 0.2);
        const isKeeper = player.flags & FLAGS.keeper;
        limb([[[root, elbow, hand], isKeeper ? shirt : skin, 0.48], [[root, mix(root, elbow, 0.55)], shirt, 0.64]]);
        if (isKeeper) viewport.sphere(hand, 0.38, "#f4f4f0");
      },
    })),
    { at: mix(arms[0][0], arms[1][0], 0.5), draw: () => drawTrunk(viewport, player, kit, up) },
    {
      at: add(head, up, 0.6),
      draw: () => {
        viewport.sphere(head, 0.7, OUTLINE);
        const [hair, face] = [add(add(head, up, 0.1), forward, -0.08), add(add(head, up, -0.1), forward, 0.14)];
        /** @type {[Point, number, string][]} */
        const halves = [[hair, 0.58, HAIRS[index % HAIRS.length]], [face, 0.5, skin]];
        if (dot(forward, viewport.ahead) > 0.45 || dot(up, viewport.ahead) < -0.9) halves.reverse();
        for (const half of halves) viewport.sphere(...half);
      },
    },
  ];
  parts.sort((a, b) => viewport.depth(b.at) - viewport.depth(a.at)).forEach((part) => part.draw());
}

/** @param {Viewport} viewport @param {PosedPlayer} player @param {Kit} kit @param {Point} up */
function drawTrunk(viewport, player, kit, up) {
  const { torso, arms, forward } = player;
  const right = toward(arms[0][0], arms[1][0]);
  const [waist, chest] = [add(torso[0], up, 0.55), add(torso[1], up, -0.55)];
  const [near, far] = [-1, 1].map((side) => [add(waist, right, 0.22 * side), add(chest, right, 0.38 * side)]);
  const outline = [...near, ...far.reverse(), near[0]];
  viewport.stroke([outline], OUTLINE, 1.26);
  viewport.stroke([outline], shirtOf(player, kit), 1.1);

  const [x, y, scale] = viewport.project(mix(waist, chest, 0.6));
  if (scale > 7 && up[1] > 0.85 && dot(forward, viewport.ahead) > 0.5) {
    viewport.context.font = `700 ${1.15 * scale}px system-ui, sans-serif`;
    viewport.context.fillStyle = "#fff";
    viewport.context.fillText(String(kit.number), x, y);
  }
}

/** @param {Viewport} viewport @param {Ball} ball @param {number} radius */
export function drawBallShadow(viewport, { position }, radius) {
  viewport.fill(arc(position, radius * (1.25 + position[1] * 0.04), 0, 2 * Math.PI, 16), "#04140a80");
}

/** @param {Viewport} viewport @param {Ball} ball @param {number} size */
export function drawBall(viewport, { position, trail, rolled }, size) {
  // However far the camera is, the ball is never too small to follow.
  const radius = Math.max(size, 3.5 / viewport.project(position)[2]);
  for (let end = 2; end <= trail.length; end++) viewport.stroke([trail.slice(0, end)], "#ffffff1c", radius * 1.3);
  viewport.sphere(position, radius * 1.18, OUTLINE);
  viewport.sphere(position, radius, "#fff");
  for (let panel = 0; panel < 3; panel++) {
    const angle = (panel * 2 * Math.PI) / 3 - rolled * 0.6;
    const offset = add(add([0, 0, 0], viewport.right, Math.cos(angle)), viewport.up, Math.sin(angle));
    viewport.sphere(add(position, offset, radius * 0.58), radius * 0.24, "#2a3138");
  }
}
