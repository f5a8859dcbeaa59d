// Works out where everything is at any moment, from the frames on either side of it.
import { TICKS_PER_SECOND, countUpTo } from "./file.js";
import { FLAGS } from "../scene/players.js";
import { add, clamp, mix, toward } from "../scene/vector.js";

/** @typedef {import("../scene/vector.js").Point} Point */
/** @typedef {import("../scene/players.js").PosedPlayer} PosedPlayer */
/**
 * `followed` is the player that the camera follows, in place of the ball.
 * @typedef {{frame: import("./file.js").Frame, players: PosedPlayer[], balls: import("../scene/players.js").Ball[],
 *   focus: Point, followed?: number}} Scene
 */

const PLACE_STEPS = 32;
const LIMB_STEPS = 16;
/** Studs covered by a left and a right step. */
const STRIDE = 13;
/** The speed at which a stride is at its longest, in studs a second. */
const FULL_STRIDE = 24;
/** Ticks for which a move's name is shown. */
const MOVE_SHOWN = 45;
/** Ticks on each side of the moment over which the camera averages the ball. */
const FOCUS_SPAN = 55;
const TRAIL_FRAMES = 4;

const placeOf = (/** @type {number[]} */ row) => row.slice(0, 3).map((steps) => steps / PLACE_STEPS);

/** Turns each even half about the centre spot, since a file has the home team attack +X all match.
 * @param {import("./file.js").Replay} replay */
export function changeEnds({ frames, sounds }) {
  const isTurned = (/** @type {import("./file.js").Frame} */ { half }) => half > 0 && half % 2 === 0;
  frames.forEach((frame, at) => {
    const [sign, turn] = isTurned(frame) ? [-1, 128] : [1, 0];
    const placed = at > 0 && isTurned(frame) !== isTurned(frames[at - 1]) ? FLAGS.moved : 0;
    if (!turn && !placed) return;
    // Frames share the rows that did not change, so these are new ones.
    frame.players = frame.players.map(([x, y, z, facing, flags, ...parts]) =>
      [sign * x, y, sign * z, (facing + turn) % 256, flags | placed].concat(parts),
    );
    frame.balls = frame.balls.map(([x, y, z, moved]) => [sign * x, y, sign * z, moved | placed]);
  });
  for (const sound of sounds) {
    if (isTurned(frames[Math.max(countUpTo(frames, sound.tick) - 1, 0)])) sound.at = sound.at.map((studs) => -studs);
  }
}

export class Playback {
  /** @param {import("./file.js").Replay} replay */
  constructor({ frames, events, header }) {
    this.frames = frames;
    this.moves = events.filter((event) => event.kind === "move");
    /** How far each player has run by each frame, so that a stride is the same after a seek. */
    this.travel = header.cast.map((_, player) => {
      const sums = new Float32Array(frames.length);
      for (let at = 1; at < frames.length; at++) {
        const [from, to] = [frames[at - 1].players[player], frames[at].players[player]];
        const step = to[4] & FLAGS.moved ? 0 : Math.hypot(to[0] - from[0], to[2] - from[2]);
        sums[at] = sums[at - 1] + step / PLACE_STEPS;
      }
      return sums;
    });
  }

  /** @param {number} tick @param {number} [followed] @returns {Scene} */
  at(tick, followed) {
    const at = Math.max(countUpTo(this.frames, tick) - 1, 0);
    const after = Math.min(at + 1, this.frames.length - 1);
    const [frame, next] = [this.frames[at], this.frames[after]];
    const span = Math.max(next.tick - frame.tick, 1);
    const share = (tick - frame.tick) / span;

    const players = frame.players.map((from, index) => {
      const to = next.players[index][4] & FLAGS.moved ? from : next.players[index];
      const [start, end] = [this.travel[index][at], this.travel[index][after]];
      const pace = Math.min(((end - start) * TICKS_PER_SECOND) / span / FULL_STRIDE, 1);
      const phase = ((start + (end - start) * share) / STRIDE) * 2 * Math.PI + index;
      return posePlayer(index, from, to, share, pace, phase);
    });
    const recent = this.moves.slice(countUpTo(this.moves, tick - MOVE_SHOWN), countUpTo(this.moves, tick));
    for (const move of recent) if (move.player !== undefined) players[move.player].move = move.with;

    const balls = frame.balls.map((from, index) => {
      const to = next.balls[index]?.[3] === 0 ? next.balls[index] : from;
      const position = placeOf(mix(from, to, share));
      return { position, trail: this.trail(index, at, share, position), rolled: position[0] + position[2] };
    });
    return { frame, players, balls, focus: this.focus(tick, followed), followed };
  }

  /** @param {number} ball @param {number} at @param {number} share @param {Point} position */
  trail(ball, at, share, position) {
    const points = [position];
    for (let back = 0; back <= TRAIL_FRAMES; back++) {
      const row = this.frames[at - back]?.balls[ball];
      if (!row) break;
      // The far end slides along, so that the trail keeps its length between frames.
      points.push(back === TRAIL_FRAMES ? mix(placeOf(row), points[back], share) : placeOf(row));
      if (row[3]) break;
    }
    return points;
  }

  /** The camera's target: a player or the ball, averaged over frames before and after, so it is smooth with no lag.
   * @param {number} tick @param {number} [followed] */
  focus(tick, followed) {
    const [from, to] = [-FOCUS_SPAN, FOCUS_SPAN].map((side) => countUpTo(this.frames, tick + side));
    let [sum, weights] = [[0, 0, 0], 0];
    for (const frame of this.frames.slice(from, to)) {
      const row = followed === undefined ? frame.balls[0] : frame.players[followed];
      const weight = (1 - Math.abs(frame.tick - tick) / FOCUS_SPAN) ** 2;
      if (row) [sum, weights] = [add(sum, placeOf(row), weight), weights + weight];
    }
    return add([0, 0, 0], sum, 1 / (weights || 1));
  }
}

/**
 * @param {number} index @param {number[]} from @param {number[]} to @param {number} share
 * @param {number} pace @param {number} phase @returns {PosedPlayer}
 */
function posePlayer(index, from, to, share, pace, phase) {
  const row = mix(from, to, share);
  const turn = ((to[3] - from[3] + 384) % 256) - 128;
  const angle = ((from[3] + turn * share) / 128) * Math.PI;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const position = placeOf(row);
  const world = (/** @type {Point} */ [ahead, up, right]) =>
    add(position, [ahead * cos - right * sin, up, ahead * sin + right * cos]);
  const part = (/** @type {number} */ part) =>
    [5, 8].map((end) => row.slice(end + 6 * part, end + 6 * part + 3).map((steps) => steps / LIMB_STEPS));

  const stride = position[1] > 0.2 ? 0 : pace;
  const limb = (/** @type {number} */ at, /** @type {number} */ offset, /** @type {boolean} */ isLeg) =>
    swing(part(at), stride, phase + offset, isLeg).map(world);
  return {
    index,
    position,
    forward: [cos, 0, sin],
    flags: from[4],
    head: world(part(0)[0]),
    torso: part(1).map(world),
    arms: [limb(2, Math.PI, false), limb(3, 0, false)],
    legs: [limb(4, 0, true), limb(5, Math.PI, true)],
  };
}

/**
 * Gives a limb a middle joint, and a running swing while it hangs at rest. The simulation has no
 * gait, so that is only for the eye: a limb that a move has raised is drawn as it was recorded.
 * @param {Point[]} ends @param {number} stride @param {number} phase @param {boolean} isLeg
 */
function swing([root, end], stride, phase, isLeg) {
  const half = Math.hypot(...add(end, root, -1)) / 2;
  const hanging = clamp((-toward(root, end)[1] - 0.94) / 0.05, 0, 1);
  const upper = Math.sin(phase) * 0.75 * stride + (isLeg ? 0.2 : -0.2) * stride;
  const bend = stride * (isLeg ? -0.85 - 0.75 * Math.cos(phase + 0.5) : 1.4);
  const down = (/** @type {number} */ angle) => [Math.sin(angle), -Math.cos(angle), 0];
  const joint = add(root, down(upper), half);
  return [root, mix(mix(root, end, 0.5), joint, hanging), mix(end, add(joint, down(upper + bend), half), hanging)];
}
