// Reads a replay file, as docs/reference/replay-files.md describes it. The command that wrote the page has
// verified the checks, so they are only stepped over.

/** @typedef {"home" | "away"} Side */
/** @typedef {{name: string, shirt: number[], shorts: number[], keeper: number[]}} Club */
/** @typedef {{name: string, side: Side, number: number}} Look */
/**
 * @typedef {{length: number, width: number, goal_width: number, goal_height: number,
 *   goal_depth: number, area_length: number, area_width: number, circle: number, ball: number}} Ground
 */
/** @typedef {{ground: Ground, clubs: Club[], cast: Look[]}} Header */
/** @typedef {{tick: number, kind: string, side?: string, player?: number, with?: string}} ReplayEvent */
/** @typedef {{tick: number, name: string, at: number[]}} Sound */
/**
 * @typedef {{tick: number, clock: number, score: number[], half: number, status: number,
 *   players: number[][], balls: number[][]}} Frame
 */
/** @typedef {{header: Header, frames: Frame[], events: ReplayEvent[], sounds: Sound[]}} Replay */

export const TICKS_PER_SECOND = 60;
const CHECK_BYTES = 8;
const FIRST_BLOCK = 20;
const ROW_LENGTHS = { board: 7, player: 41, ball: 4 };

/** @param {Uint8Array} bytes @returns {Replay} */
export function readReplay(bytes) {
  const numbers = new DataView(bytes.buffer, bytes.byteOffset);
  const text = new TextDecoder();
  /** @type {Record<string, Uint8Array[]>} */
  const blocks = { HEAD: [], POSE: [], EVNT: [], SOND: [] };
  for (let at = FIRST_BLOCK; at < bytes.length; ) {
    const start = at + 8 + CHECK_BYTES;
    const end = start + numbers.getUint32(at + 4, true);
    blocks[text.decode(bytes.subarray(at, at + 4))]?.push(bytes.subarray(start, end));
    at = end + CHECK_BYTES;
  }
  const parse = (/** @type {Uint8Array} */ json) => JSON.parse(text.decode(json));
  const header = parse(blocks.HEAD[0]);
  const frames = readFrames(blocks.POSE, header.cast.length);
  return { header, frames, events: blocks.EVNT.flatMap(parse), sounds: blocks.SOND.flatMap(parse) };
}

/** @param {Uint8Array[]} blocks @param {number} cast */
function readFrames(blocks, cast) {
  /** @type {Frame[]} */
  const frames = [];
  /** @type {number[] | undefined} */
  let board;
  for (const block of blocks) {
    let at = 0;
    // A player's mask has 41 bits, and the bitwise operators stop at 32.
    const varint = () => {
      let value = 0;
      for (let scale = 1; ; scale *= 128) {
        const byte = block[at++];
        value += (byte & 127) * scale;
        if (!(byte & 128)) return value;
      }
    };
    const row = (/** @type {number[] | undefined} */ before, /** @type {number} */ length) => {
      let mask = varint();
      if (before && mask === 0) return before;
      const values = before ? [...before] : new Array(length).fill(0);
      for (let field = 0; mask > 0; field++, mask = Math.floor(mask / 2)) {
        const zigzag = mask % 2 ? varint() : 0;
        values[field] += zigzag % 2 ? -(zigzag + 1) / 2 : zigzag / 2;
      }
      return values;
    };
    while (at < block.length) {
      const last = frames.at(-1);
      board = row(board, ROW_LENGTHS.board);
      const [tick, clock, home, away, half, status, count] = board;
      const players = Array.from({ length: cast }, (_, n) => row(last?.players[n], ROW_LENGTHS.player));
      const balls = Array.from({ length: count }, (_, n) => row(last?.balls[n], ROW_LENGTHS.ball));
      frames.push({ tick, clock, score: [home, away], half, status, players, balls });
    }
  }
  return frames;
}

/** How many of these, which are in order, come at or before a tick.
 * @param {{tick: number}[]} items @param {number} tick */
export function countUpTo(items, tick) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (items[middle].tick <= tick) low = middle + 1;
    else high = middle;
  }
  return low;
}
