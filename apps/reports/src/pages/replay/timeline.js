// The list of events, their marks over the seek bar, and the caption of the latest one.
import { TICKS_PER_SECOND, countUpTo } from "./file.js";

/** @typedef {{tick: number, clock: string, text: string, kind: string, side: string, major: boolean}} Line */

/** An event is played from this long before it, to show how it came about. */
const RUN_UP = 3 * TICKS_PER_SECOND;
const CAPTION_TICKS = 2.5 * TICKS_PER_SECOND;

export const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} tag @param {string} className */
const make = (tag, className, textContent = "") =>
  Object.assign(document.createElement(tag), { className, textContent });

export class Timeline {
  /** @param {Line[]} lines @param {number} first @param {number} last @param {(tick: number) => void} watch */
  constructor(lines, first, last, watch) {
    this.lines = lines;
    this.listed = lines;
    this.first = first;
    this.watch = watch;
    /** @type {Element | undefined} */
    this.current = undefined;
    for (const line of lines.filter((line) => line.major)) {
      const mark = this.button(line, `mark ${line.kind} ${line.side}`);
      // The list has the same events, so the keyboard need not go through both.
      Object.assign(mark, { title: `${line.clock} ${line.text}`, tabIndex: -1 });
      mark.style.left = `${((line.tick - first) / (last - first || 1)) * 100}%`;
      byId("marks").append(mark);
    }
  }

  /** @param {Line} line @param {string} className */
  button(line, className) {
    const button = make("button", className);
    button.addEventListener("click", () => this.watch(line.tick - RUN_UP));
    return button;
  }

  /** @param {boolean} majorOnly */
  list(majorOnly) {
    this.listed = this.lines.filter((line) => line.major || !majorOnly);
    byId("timeline").replaceChildren();
    for (const line of this.listed) {
      const button = this.button(line, line.major ? "major" : "");
      const mark = make("span", `mark ${line.kind} ${line.side}`);
      button.append(make("time", "", line.clock), mark, make("span", "", line.text));
      byId("timeline").appendChild(make("li", "")).append(button);
    }
  }

  /** Plays the listed event after this tick, or the one before that.
   * @param {number} tick @param {boolean} forward */
  skip(tick, forward) {
    const starts = this.listed.map((line) => Math.max(line.tick - RUN_UP, this.first));
    // Just after a skip, going back means the event before, and not the same one again.
    const start = forward ? starts.find((at) => at > tick) : starts.findLast((at) => at < tick - TICKS_PER_SECOND);
    if (start !== undefined) this.watch(start);
  }

  /** @param {number} tick */
  show(tick) {
    const recent = this.lines.slice(countUpTo(this.lines, tick - CAPTION_TICKS), countUpTo(this.lines, tick));
    const line = recent.findLast((line) => line.major) ?? recent.at(-1);
    const className = `${line?.side} ${line?.major ? "major" : ""}`;
    Object.assign(byId("caption"), { hidden: !line, textContent: line?.text ?? "", className });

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
