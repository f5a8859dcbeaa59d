// The scoreboard's words: the score with any shoot-out, and the part of the match.
import { countUpTo } from "./file.js";

const STATUS_LABELS = ["", "", "", "Decision", "Review", "Full time"];
const HALF_LABELS = ["", "1st", "2nd", "Extra 1st", "Extra 2nd", "Penalties", "Penalties"];
const FIRST_SHOOT_OUT_HALF = 5;
/** @type {Record<string, string>} */
const BREAK_LABELS = { half_time: "Half-time", extra_time: "Extra time next", shoot_out: "Penalties next" };

export class Scoreboard {
  /** @param {import("./file.js").Replay} replay */
  constructor({ frames, events }) {
    this.goals = events.filter((event) => event.kind === "shoot_out_goal");
    // A break lasts from its event until the frames are of another half.
    this.breaks = events
      .filter((event) => Object.hasOwn(BREAK_LABELS, event.kind))
      .map(({ tick, kind }) => ({ tick, kind, half: frames[Math.max(countUpTo(frames, tick - 1) - 1, 0)].half }));
  }

  /** @param {import("./file.js").Frame} frame */
  score({ score, half, tick }) {
    if (half < FIRST_SHOOT_OUT_HALF) return score.join(" – ");
    const [home, away] = ["home", "away"].map((side) => this.goals.filter((it) => it.side === side && it.tick <= tick).length);
    return `${score[0]} (${home}) – (${away}) ${score[1]}`;
  }

  /** @param {import("./file.js").Frame} frame */
  period({ status, half, tick }) {
    const pause = this.breaks.find((it) => it.tick <= tick && it.half === half);
    return STATUS_LABELS[status] || (pause ? BREAK_LABELS[pause.kind] : (HALF_LABELS[half] ?? ""));
  }
}
