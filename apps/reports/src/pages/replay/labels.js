// Draws what says who a player is: a name above them or, from overhead, a numbered disc.
import { FLAGS, OUTLINE, shirtOf } from "../scene/players.js";
import { add, clamp } from "../scene/vector.js";

/** @typedef {import("../scene/viewport.js").Viewport} Viewport */
/** @typedef {import("../scene/players.js").PosedPlayer} PosedPlayer */
/** @typedef {import("../scene/players.js").Kit} Kit */
/** On the screen. @typedef {{left: number, top: number, right: number, bottom: number}} Box */

/** A player who is this many studs from a ball may be about to touch it. */
const NEAR_BALL = 7;
/** How many lines a label is raised by, at most, to find room. */
const MAX_RAISE = 4;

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

/** @param {number[][]} points @param {number} margin @returns {Box} */
function boxAround(points, margin) {
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  const [left, top] = [xs, ys].map((all) => Math.min(...all) - margin);
  return { left, top, right: Math.max(...xs) + margin, bottom: Math.max(...ys) + margin };
}

/** What no label may cover: each ball, and the bodies around it.
 * @param {Viewport} viewport @param {PosedPlayer[]} players @param {import("../scene/players.js").Ball[]} balls */
function contactBoxes(viewport, players, balls) {
  return balls.flatMap(({ position }) => {
    const near = players.filter((it) => Math.hypot(...add(it.position, position, -1)) < NEAR_BALL);
    const shapes = [[position], ...near.map((it) => [it.head, ...it.arms.flat(), ...it.legs.flat()])];
    const margin = Math.max(0.6 * viewport.project(position)[2], 4);
    return shapes.map((points) => boxAround(points.map((point) => viewport.project(point)), margin));
  });
}

/** Names everyone for whom there is room, starting with those in the thick of play.
 * @param {Viewport} viewport @param {import("./playback.js").Scene} scene @param {Kit[]} kits @param {boolean} asMarkers */
export function drawNames(viewport, { players, balls, followed }, kits, asMarkers) {
  const { context } = viewport;
  const taken = contactBoxes(viewport, players, balls);
  const rank = (/** @type {PosedPlayer} */ it) =>
    (it.index === followed ? 4 : 0) + (it.flags & FLAGS.onTheBall ? 2 : 0) + (it.move ? 1 : 0);
  for (const player of players.toSorted((a, b) => rank(b) - rank(a))) {
    const [headX, headY, scale] = viewport.project(asMarkers ? player.position : player.head);
    const size = clamp(scale * 1.2, 10, 14);
    const [line, foot] = [size + 3, headY - scale * (asMarkers ? markerRadius(viewport, player) : 0.8) - 3];
    const texts = [kits[player.index].name, ...(player.move ? [player.move] : [])];
    const hasCard = player.flags & (FLAGS.booked | FLAGS.sentOff);
    context.font = `600 ${size}px system-ui, sans-serif`;
    const halves = texts.map((text) => context.measureText(text).width / 2);
    const half = Math.max(...halves, hasCard ? halves[0] + size : 0) + 3;
    const x = clamp(headX, half, viewport.size[0] - half);
    if (Math.abs(x - headX) > half) continue;
    const places = Array.from({ length: rank(player) ? MAX_RAISE + 1 : 1 }, (_, raise) => {
      const bottom = foot - raise * line;
      return { left: x - half, right: x + half, top: bottom - texts.length * line, bottom };
    });
    const box = places.find((it) =>
      taken.every((other) => it.right <= other.left || it.left >= other.right || it.bottom <= other.top || it.top >= other.bottom),
    );
    if (!box) continue;
    taken.push(box);
    Object.assign(context, { lineWidth: 1, strokeStyle: "#ffffff70" });
    context.beginPath();
    context.moveTo(headX, foot);
    context.lineTo(x, box.bottom);
    if (box.bottom < foot) context.stroke();
    const y = box.bottom - line / 2;
    texts.forEach((text, at) => {
      const colour = at > 0 ? "#ffe27a" : rank(player) > 0 ? "#fff" : "#dbe9dd";
      Object.assign(context, { lineWidth: 3, strokeStyle: "#06140bb0", fillStyle: colour });
      context.strokeText(text, x, y - at * line);
      context.fillText(text, x, y - at * line);
    });
    if (hasCard) {
      context.fillStyle = player.flags & FLAGS.sentOff ? "#ef4444" : "#facc15";
      context.fillRect(x + halves[0] + 4, y - size * 0.45, size * 0.55, size * 0.8);
    }
  }
}
