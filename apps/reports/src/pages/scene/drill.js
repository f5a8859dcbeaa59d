// Draws one move as the simulation recorded it, through a camera that orbits the player.
import { drawBall, drawBallShadow, drawPlayer, drawShadow } from "./players.js";
import { add, clamp, mix } from "./vector.js";
import { Viewport, arc, prepareCanvas } from "./viewport.js";

/** @typedef {import("./vector.js").Point} Point */
/** @typedef {{ends: Point[], radius: number, stretch: Point}} Hitbox */
/** A body is its position, the way it faces, and then the two ends of each of its six parts.
 * @typedef {{body: Point[], phase: string | null, hitboxes: Hitbox[], ball: Point | null, touched: boolean}} DrillFrame */
/** A miss is the frame on which a hitbox came nearest, and by how many studs.
 * @typedef {{frames: DrillFrame[], flight: Point[], miss: [number, number] | null}} Take */
/** @typedef {{body: Point[], angles: number[][]}} Pose */
/** @typedef {{ball_radius: number, take: Take, missed_take: Take | null, poses: Pose[]}} DrillScene */
/** From the player's right at a `yaw` of 0, and from in front at a quarter turn.
 * @typedef {{yaw: number, pitch: number, zoom: number, fitsFlight: boolean}} Orbit */

/** @type {Orbit} */
export const USUAL_ORBIT = { yaw: 0.6, pitch: 0.2, zoom: 1, fitsFlight: false };
const DRILL_KIT = { name: "", number: 9, shirt: "#2f6fe0", shorts: "#f2f4f7", keeper: "" };
const COLOURS = { ghost: "#d9c8ff", armed: "#ff7a45", miss: "#ff4d4d", touch: "#ffe27a" };
/** The least that is in view around the camera's target, in studs. */
const LEAST_RADIUS = 4.7;

/** @param {Point[]} body @returns {import("./players.js").PosedPlayer} */
function posedPlayer([position, forward, head, , ...ends]) {
  const limb = (/** @type {number} */ at) => [ends[at], mix(ends[at], ends[at + 1], 0.5), ends[at + 1]];
  return { index: 0, flags: 0, position, forward, head, torso: ends.slice(0, 2), arms: [2, 4].map(limb), legs: [6, 8].map(limb) };
}

/** A moment that may lie between two frames. @param {Take} take @param {number} time @returns {DrillFrame} */
function momentOf({ frames }, time) {
  const at = clamp(Math.floor(time), 0, frames.length - 1);
  const [from, to, share] = [frames[at], frames[at + 1] ?? frames[at], time % 1];
  const between = (/** @type {Point[]} */ points, /** @type {Point[]} */ later) =>
    points.map((point, index) => mix(point, later[index], share));
  return {
    ...from,
    body: between(from.body, to.body),
    hitboxes: from.hitboxes.map((it, index) => ({ ...it, ends: between(it.ends, (to.hitboxes[index] ?? it).ends) })),
    ball: from.ball && mix(from.ball, to.ball ?? from.ball, share),
  };
}

/** A camera that keeps all of these points in view, in any direction from them.
 * @param {Point[]} points @param {Orbit} orbit @param {number} width @param {number} height */
function lensAround(points, { yaw, pitch, zoom }, width, height) {
  const bound = (/** @type {(a: number, b: number) => number} */ pick) =>
    points.reduce((most, point) => most.map((value, axis) => pick(value, point[axis])));
  const [low, high] = [bound(Math.min), bound(Math.max)];
  const [target, size] = [mix(low, high, 0.5), add(high, low, -1)];
  const across = Math.max(Math.hypot(size[0], size[2]) / 2 + 2.5, LEAST_RADIUS) * 1.08;
  const down = Math.max(size[1] / 2 + 1.3 + across * Math.sin(pitch) * 0.4, LEAST_RADIUS);
  const distance = 5 * Math.max(across, down);
  const away = [Math.sin(yaw) * Math.cos(pitch), Math.sin(pitch), Math.cos(yaw) * Math.cos(pitch)];
  const scale = (zoom * Math.min(width / across, height / down)) / 2;
  return { eye: add(target, away, distance), target, focal: scale * distance, reach: across };
}

/** @param {Viewport} viewport @param {Point} centre @param {number} reach */
function drawGrass(viewport, centre, reach) {
  const step = [2, 5, 10, 20, 50, 100].find((studs) => studs * 4 > reach) ?? 200;
  const [x, z] = [centre[0], centre[2]].map((at) => Math.round(at / step) * step);
  const radius = step * 7;
  viewport.fill(arc([x, 0, z], radius, 0, 2 * Math.PI, 48), "#2f8443");
  const lines = [];
  for (let offset = step - radius; offset < radius; offset += step) {
    const half = Math.sqrt(radius ** 2 - offset ** 2);
    lines.push([[x + offset, 0, z - half], [x + offset, 0, z + half]], [[x - half, 0, z + offset], [x + half, 0, z + offset]]);
  }
  viewport.stroke(lines, "#ffffff22", 0);
  viewport.stroke([[[0, 0, 0], [x + radius, 0, 0]]], "#ffffff55", 0);
  Object.assign(viewport.context, { font: "11px system-ui, sans-serif", fillStyle: "#ffffffb0" });
  for (let studs = 2 * step; studs < x + radius; studs += 2 * step) {
    const [left, top] = viewport.project([studs, 0, 0]);
    if (viewport.sees([studs, 0, 0])) viewport.context.fillText(String(studs), left, top + 9);
  }
}

/** @param {Viewport} viewport @param {Point[][]} lines @param {string} colour */
function dashed(viewport, lines, colour) {
  viewport.context.setLineDash([2, 6]);
  if (lines[0].length > 1) viewport.stroke(lines, colour, 0, 2);
  viewport.context.setLineDash([]);
}

/** @param {Viewport} viewport @param {Point[]} body */
function drawGhost(viewport, body) {
  const { head, torso, arms, legs } = posedPlayer(body);
  const joints = [[arms[0][0], arms[1][0]], [legs[0][0], legs[1][0]]];
  viewport.stroke([torso, ...arms, ...legs, ...joints], `${COLOURS.ghost}90`, 0.42);
  viewport.sphere(head, 0.62, `${COLOURS.ghost}90`);
}

/** @param {Viewport} viewport @param {Hitbox} hitbox */
function drawHitbox(viewport, { ends: [from, to], radius, stretch }) {
  // A line with no length has no round ends to draw.
  const along = (/** @type {number} */ side) => [add(from, stretch, side), add(add(to, stretch, side), [0, 1e-3, 0])];
  const outline = [...along(-1), ...along(1).reverse(), along(-1)[0]];
  viewport.stroke([outline], `${COLOURS.armed}59`, 2 * radius);
}

/** @param {Viewport} viewport @param {Point} centre @param {number} studs @param {string} colour */
function drawRing(viewport, centre, studs, colour) {
  const [{ context }, [x, y, scale]] = [viewport, viewport.project(centre)];
  context.beginPath();
  context.arc(x, y, Math.max(studs * scale, 7), 0, 2 * Math.PI);
  Object.assign(context, { strokeStyle: colour, lineWidth: 3 });
  context.stroke();
}

/**
 * Draws a take at a time in frames or, in its place, a body that holds a pose. Gives the camera.
 * @param {HTMLCanvasElement} canvas @param {Orbit} orbit
 * @param {{take: Take, time: number, ballRadius: number, ghost?: Take, pose?: Pose}} shown
 */
export function drawDrill(canvas, orbit, { take, time, ballRadius, ghost, pose }) {
  const { context, width, height } = prepareCanvas(canvas);
  context.clearRect(0, 0, width, height);
  const takes = pose ? [] : [take, ...(ghost ? [ghost] : [])];
  const played = takes.flatMap((it) => it.frames.filter((frame) => frame.phase));
  const inView = [[0, 0, 0], [0, 6.4, 0], ...played.flatMap(({ body, hitboxes }) => [body[0], body[2], ...hitboxes.flatMap((it) => it.ends)])];
  if (orbit.fitsFlight) inView.push(...takes.flatMap((it) => it.flight));
  const lens = lensAround(inView, orbit, width, height);
  const viewport = new Viewport(context, width, height, lens);
  drawGrass(viewport, lens.target, lens.reach);

  const moment = momentOf(take, time);
  const [player, ball] = [posedPlayer((pose ?? moment).body), (pose ? take.frames[0] : moment).ball];
  drawShadow(viewport, player);
  if (ball) drawBallShadow(viewport, { position: ball, trail: [], rolled: 0 }, ballRadius);
  takes.forEach((it, at) => dashed(viewport, [it.flight], at ? COLOURS.ghost : "#fff"));
  for (const before of takes.slice(1).map((it) => momentOf(it, time))) {
    drawGhost(viewport, before.body);
    if (before.ball) viewport.sphere(before.ball, Math.max(ballRadius, 3 / viewport.project(before.ball)[2]), `${COLOURS.ghost}90`);
  }
  const drawables = [{ at: player.torso[0], draw: () => drawPlayer(viewport, player, DRILL_KIT) }];
  if (ball) drawables.push({ at: ball, draw: () => drawBall(viewport, { position: ball, trail: [], rolled: ball[0] }, ballRadius) });
  drawables.sort((a, b) => viewport.depth(b.at) - viewport.depth(a.at)).forEach((it) => it.draw());
  if (pose) return viewport;
  for (const hitbox of moment.hitboxes) drawHitbox(viewport, hitbox);
  if (ball && (moment.touched || take.miss)) drawRing(viewport, ball, ballRadius * 1.7, take.miss ? COLOURS.miss : COLOURS.touch);
  return viewport;
}

/** The frame that best shows a take standing still: its first touch, its nearest miss, or its most active.
 * @param {Take} take */
export function tellingFrame({ frames, miss }) {
  const touch = frames.findIndex((frame) => frame.touched);
  return touch >= 0 ? touch : (miss?.[0] ?? Math.max(frames.findLastIndex((frame) => frame.phase === "active"), 0));
}

/** Lets a pointer and the arrow keys turn the camera about the player.
 * @param {HTMLCanvasElement} canvas @param {Orbit} orbit @param {() => void} moved */
export function makeOrbitable(canvas, orbit, moved) {
  const turn = (/** @type {number} */ across, /** @type {number} */ down) => {
    orbit.yaw -= across / 120;
    orbit.pitch = clamp(orbit.pitch + down / 160, 0.02, 1.5);
    moved();
  };
  let last = [0, 0];
  canvas.addEventListener("pointerdown", ({ pointerId, clientX, clientY }) => {
    last = [clientX, clientY];
    canvas.setPointerCapture(pointerId);
  });
  canvas.addEventListener("pointermove", ({ pointerId, clientX, clientY }) => {
    if (canvas.hasPointerCapture(pointerId)) turn(clientX - last[0], clientY - last[1]);
    last = [clientX, clientY];
  });
  /** @type {Record<string, [number, number]>} */
  const arrows = { ArrowLeft: [-20, 0], ArrowRight: [20, 0], ArrowUp: [0, -20], ArrowDown: [0, 20] };
  canvas.addEventListener("keydown", (event) => {
    if (!arrows[event.key]) return;
    event.preventDefault();
    turn(...arrows[event.key]);
  });
}
