// The list of events, their marks over the seek bar, and the caption of the latest one.
import { TICKS_PER_SECOND, countUpTo } from "./file.js";

/** @typedef {{tick: number, clock: string, text: string, kind: string, side: string, major: boolean}} TimelineEntry */

/** An event is played from this long before it, to show how it came about. */
const RUN_UP = 3 * TICKS_PER_SECOND;
const CAPTION_TICKS = 2.5 * TICKS_PER_SECOND;

export const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} tag @param {string} className */
const make = (tag, className, textContent = "") =>
  Object.assign(document.createElement(tag), { className, textContent });

export class Timeline {
  /** @param {TimelineEntry[]} entries @param {number} first @param {number} last @param {(tick: number) => void} playFrom */
  constructor(entries, first, last, playFrom) {
    this.entries = entries;
    this.listed = entries;
    this.first = first;
    this.playFrom = playFrom;
    /** @type {Element | undefined} */
    this.current = undefined;
    /** The button of the event that was last played from. @type {Element | undefined} */
    this.chosen = undefined;
    for (const entry of entries.filter((entry) => entry.major || entry.kind === "foul")) {
      const mark = this.button(entry, `mark ${entry.kind} ${entry.side}`);
      // The list has the same events, so the keyboard need not go through both.
      Object.assign(mark, { title: `${entry.clock} ${entry.text}`, tabIndex: -1 });
      mark.style.left = `${((entry.tick - first) / (last - first || 1)) * 100}%`;
      byId("marks").append(mark);
    }
  }

  /** @param {TimelineEntry} entry @param {string} className */
  button(entry, className) {
    const button = make("button", className);
    button.addEventListener("click", () => {
      this.chosen = button;
      this.playFrom(entry.tick - RUN_UP);
    });
    return button;
  }

  /** @param {boolean} majorOnly */
  list(majorOnly) {
    this.listed = this.entries.filter((entry) => entry.major || !majorOnly);
    byId("timeline").replaceChildren();
    for (const entry of this.listed) {
      const button = this.button(entry, entry.major ? "major" : "");
      const mark = make("span", `mark ${entry.kind} ${entry.side}`);
      button.append(make("time", "", entry.clock), mark, make("span", "", entry.text));
      byId("timeline").appendChild(make("li", "")).append(button);
    }
  }

  /** Plays the listed event after this tick, or the one before that.
   * @param {number} tick @param {boolean} forward */
  skip(tick, forward) {
    const starts = this.listed.map((entry) => Math.max(entry.tick - RUN_UP, this.first));
    // Just after a skip, going back means the event before, and not the same one again.
    const start = forward ? starts.find((at) => at > tick) : starts.findLast((at) => at < tick - TICKS_PER_SECOND);
    if (start !== undefined) this.playFrom(start);
  }

  /** @param {number} tick */
  show(tick) {
    const recent = this.entries.slice(countUpTo(this.entries, tick - CAPTION_TICKS), countUpTo(this.entries, tick));
    const entry = recent.findLast((entry) => entry.major) ?? recent.at(-1);
    const className = `${entry?.side} ${entry?.major ? "major" : ""}`;
    Object.assign(byId("caption"), { hidden: !entry, textContent: entry?.text ?? "", className });

    const list = byId("timeline");
    const row = /** @type {HTMLElement | undefined} */ (list.children[countUpTo(this.listed, tick) - 1]);
    if (row === this.current) return;
    this.current?.firstElementChild?.removeAttribute("aria-current");
    row?.firstElementChild?.setAttribute("aria-current", "true");
    this.current = row;
    // The list must not move from under a pointer that is choosing from it.
    if (row && !list.matches(":hover")) list.scrollTop = row.offsetTop - list.clientHeight / 2;
  }
}
