// Draws the players and the balls, with their shadows and names.
import { arc } from "./viewport.js";
import { FLAGS } from "./playback.js";
import { add, clamp, dot, mix, toward } from "./vector.js";

/** @typedef {import("./vector.js").Point} Point */
/** @typedef {import("./viewport.js").Viewport} Viewport */
/** @typedef {import("./playback.js").PosedPlayer} PosedPlayer */
/** @typedef {import("./playback.js").Ball} Ball */
/** @typedef {{name: string, number: number, shirt: string, shorts: string, keeper: string}} Kit */

const SKINS = ["#f0c8a0", "#a9714b", "#d9a273", "#6e4630", "#e6b98f"];
const HAIRS = ["#2a1c14", "#15110f", "#6b4423", "#c9a15a", "#1c1a1a", "#8a3d1c", "#3b2a1e"];
const OUTLINE = "#0a1a10";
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

/** A marker's radius, in studs. @param {Viewport} viewport @param {PosedPlayer} player */
const markerRadius = (viewport, player) =>
  Math.max(1.6, Math.min(8, viewport.size[0] / 70) / viewport.project(player.position)[2]);

/** From straight above a body is too small to see, so a player is a numbered disc with a pointer.
 * @param {Viewport} viewport @param {PosedPlayer} player @param {Kit} kit */
export function drawMarker(viewport, player, kit) {
  const { position, forward, flags } = player;
  const [radius, [x, y, scale]] = [markerRadius(viewport, player), viewport.project(position)];
  const rim = flags & FLAGS.onTheBall ? "#fff" : OUTLINE;
  const side = [-forward[2], 0, forward[0]];
  viewport.fill([add(position, side, radius), add(position, forward, radius * 1.7), add(position, side, -radius)], rim);
  viewport.sphere(position, radius * 1.16, rim);
  viewport.sphere(position, radius, shirtOf(player, kit));
  viewport.context.font = `700 ${1.15 * radius * scale}px system-ui, sans-serif`;
  viewport.context.fillStyle = flags & FLAGS.keeper ? OUTLINE : "#fff";
  viewport.context.fillText(String(kit.number), x, y + 0.5);
}

/** Names everyone, but leaves out a name that would cover another.
 * @param {Viewport} viewport @param {PosedPlayer[]} players @param {Kit[]} kits @param {boolean} asMarkers */
export function drawNames(viewport, players, kits, asMarkers) {
  const { context } = viewport;
  /** @type {number[][]} */
  const taken = [];
  const rank = (/** @type {PosedPlayer} */ it) => (it.flags & FLAGS.onTheBall ? 2 : 0) + (it.move ? 1 : 0);
  for (const player of players.toSorted((a, b) => rank(b) - rank(a))) {
    const [x, headY, scale] = viewport.project(asMarkers ? player.position : player.head);
    const size = clamp(scale * 1.2, 10, 14);
    const y = headY - scale * (asMarkers ? markerRadius(viewport, player) : 0.8) - size;
    const { name } = kits[player.index];
    context.font = `600 ${size}px system-ui, sans-serif`;
    const half = context.measureText(name).width / 2;
    if (taken.some((box) => Math.abs(box[0] - x) < box[2] + half + 4 && Math.abs(box[1] - y) < size)) continue;
    taken.push([x, y, half]);
    const write = (/** @type {string} */ text, /** @type {number} */ y, /** @type {string} */ colour) => {
      Object.assign(context, { lineWidth: 3, strokeStyle: "#06140bb0", fillStyle: colour });
      context.strokeText(text, x, y);
      context.fillText(text, x, y);
    };
    write(name, y, rank(player) > 0 ? "#fff" : "#dbe9dd");
    if (player.move) {
      write(player.move, y - size - 2, "#ffe27a");
      taken.push([x, y - size - 2, half]);
    }
    if (player.flags & (FLAGS.booked | FLAGS.sentOff)) {
      context.fillStyle = player.flags & FLAGS.sentOff ? "#ef4444" : "#facc15";
      context.fillRect(x + half + 4, y - size * 0.45, size * 0.55, size * 0.8);
    }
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
