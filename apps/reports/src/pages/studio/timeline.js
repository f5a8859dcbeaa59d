// The move along its ticks: the playhead, the ends of its phases, its touches, and its rows.
import { clamp } from "../scene/vector.js";
import { button, byId, keyedChildren, make, rounded, setText } from "./dom.js";
import { makeDraggable } from "./gesture.js";
import { addRow, chooseRow, copyRow, durationTicks, removeRow, rowEdit, rowName, rowsOf, shareOf, tickOf } from "./rows.js";
import { afterDrawing, playback, setPlayback, shownTake } from "./stage.js";
import { on, played, state } from "./store.js";

/** The share of a lane that the move has. The second after it has the rest. */
const MOVE_SHARE = 0.86;
const TICKS_AFTER = 60;
const PHASES = ["windup", "active", "recovery"];
/** @type {Record<string, string>} */
const PHASE_NAMES = { windup: "wind-up", charge: "charging", active: "active", recovery: "recovery" };

const [ruler, playhead, phases] = ["ruler", "playhead", "phases"].map((id) => byId(id));

/** How far along a lane a tick starts. @param {number} tick */
function percent(tick) {
  const [duration, after] = [durationTicks(), Math.max(tick - durationTicks(), 0)];
  return `${100 * ((MOVE_SHARE * (tick - after)) / duration + ((1 - MOVE_SHARE) * Math.min(after, TICKS_AFTER)) / TICKS_AFTER)}%`;
}

/** The tick whose start is nearest to a pointer or, with `round` as `Math.floor`, that it is over.
 * @param {MouseEvent} event */
function tickAt({ clientX }, round = Math.round) {
  const { left, width } = ruler.getBoundingClientRect();
  const share = clamp((clientX - left) / width, 0, 1);
  const after = Math.max(share - MOVE_SHARE, 0);
  return round(((share - after) / MOVE_SHARE) * durationTicks() + (after / (1 - MOVE_SHARE)) * TICKS_AFTER);
}

/** A charge holds the move on one tick for many frames. These give where it starts, and how many. */
function charge() {
  const frames = shownTake()?.frames ?? [];
  return [frames.findIndex((it) => it.phase === "charge"), frames.filter((it) => it.phase === "charge").length];
}
const tickOfFrame = (/** @type {number} */ frame, [start, length] = charge()) => frame - clamp(frame - start, 0, length);
const frameOfTick = (/** @type {number} */ tick, [start, length] = charge()) => (tick >= start ? tick + length : tick);
const currentTick = () => Math.floor(tickOfFrame(playback.time));

/** @param {number} tick */
const seek = (tick) => setPlayback({ time: frameOfTick(Math.max(tick, 0)), isPlaying: false });
export const stepTicks = (/** @type {number} */ by) => seek(currentTick() + by);

let laneWidth = 0;
new ResizeObserver(([{ contentRect }]) => (laneWidth = contentRect.width)).observe(ruler);

afterDrawing.push(() => {
  const posed = state.row?.key === "pose" ? rowsOf("pose")[state.row.at] : undefined;
  const [tick, phase] = [currentTick(), shownTake()?.frames[Math.floor(playback.time)]?.phase];
  const text = phase ? `tick ${tick} of ${durationTicks()}, ${PHASE_NAMES[phase]}` : "after the move";
  // Moved as a layer, so that playing lays nothing out.
  const along = parseFloat(percent(posed ? tickOf(posed.at) : tickOfFrame(playback.time) + 0.5));
  playhead.style.transform = `translateX(${(along * laneWidth) / 100}px)`;
  Object.assign(playhead, { ariaValueNow: String(tick), ariaValueMax: String(durationTicks() + TICKS_AFTER), ariaValueText: text });
  setText(byId("moment"), shownTake()?.frames.length && !posed ? text : "");
});
ruler.addEventListener("pointerdown", (event) => {
  ruler.setPointerCapture(event.pointerId);
  seek(tickAt(event, Math.floor));
});
ruler.addEventListener("pointermove", (event) => ruler.hasPointerCapture(event.pointerId) && seek(tickAt(event, Math.floor)));
playhead.addEventListener("keydown", (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1, Home: -currentTick(), End: durationTicks() - currentTick() }[event.key];
  if (by === undefined) return;
  event.preventDefault();
  stepTicks(by);
});
byId("step-back").addEventListener("click", () => stepTicks(-1));
byId("step-on").addEventListener("click", () => stepTicks(1));

/**
 * A handle that moves by whole ticks. `start` gives its tick, the first and last that it may have, and the edit for one.
 * @param {string} className @param {() => {tick: number, range: number[], edit: (tick: number) => import("./types.js").Edit}} start
 */
function tickHandle(className, start) {
  const handle = make("div", { className, role: "slider", tabIndex: 0, ariaValueMin: "0" });
  makeDraggable(handle, () => {
    const { tick: first, range: [low, high], edit } = start();
    let [tick, hasMoved] = [first, false];
    const moveTo = (/** @type {number} */ wanted) => {
      tick = clamp(wanted, Math.min(low, first), Math.max(high, first));
      hasMoved ||= tick !== first;
      return hasMoved ? edit(tick) : undefined;
    };
    return { drag: (event) => moveTo(tickAt(event)), nudge: (across, up) => moveTo(tick + across + up) };
  });
  return handle;
}

/** @param {HTMLElement} handle @param {string} label @param {number} tick */
function placeHandle(handle, label, tick) {
  Object.assign(handle, { ariaLabel: label, title: `${label}: tick ${tick}`, ariaValueNow: String(tick), ariaValueMax: String(durationTicks()) });
  handle.style.left = percent(tick);
}

/** The ticks on which the wind-up and the active window end. */
function phaseEnds() {
  const { windup = 0, active = 0 } = played()?.values ?? {};
  return [tickOf(windup), Math.min(tickOf(windup + active), durationTicks())];
}

const ends = ["End of wind-up", "End of active"].map((label, end) => {
  const handle = tickHandle("phase-end", () => {
    const [{ windup, active }, ticks, of] = [played()?.values ?? {}, phaseEnds(), { move: state.name }];
    // Moving one end leaves the other where it is, and a tick that is its own keeps the share that it has.
    const shares = (/** @type {number} */ tick) => (tick === ticks[end] ? [windup, windup + active][end] : shareOf(tick));
    const values = (/** @type {number} */ share) =>
      end === 0 ? { windup: share, active: rounded(windup + active - share) } : { active: rounded(share - windup) };
    const range = end === 0 ? [0, ticks[1] - 1] : [ticks[0] + 1, durationTicks()];
    return { tick: ticks[end], range, edit: (tick) => ({ op: "set", of, values: values(shares(tick)) }) };
  });
  return { label, handle };
});
const bars = PHASES.map((className) => make("div", { className: `phase ${className}` }));
const [marks, numbers] = [make("div"), make("div", { ariaHidden: "true" })];
phases.append(...bars, marks, ...ends.map((it) => it.handle));
ruler.prepend(numbers);

/** @param {string} className @param {number} tick */
function mark(className, tick, text = "") {
  const element = make("span", { className }, text);
  element.style.left = percent(tick);
  return element;
}

function showPhases() {
  const [duration, take, [, held]] = [durationTicks(), shownTake(), charge()];
  const edges = [0, ...phaseEnds(), duration];
  bars.forEach((bar, at) => {
    const ticks = edges[at + 1] - edges[at];
    const name = `${PHASE_NAMES[PHASES[at]]} ${ticks}`;
    const fitted = [...(at === 0 && held ? [`${name} + charge ${held}`] : []), name, String(ticks)];
    Object.assign(bar, { hidden: ticks === 0, title: fitted[0], textContent: fitted.find((it) => it.length * 7.5 < (ticks / duration) * MOVE_SHARE * (laneWidth || ruler.clientWidth)) ?? "" });
    Object.assign(bar.style, { left: percent(edges[at]), width: percent(ticks) });
  });
  ends.forEach(({ label, handle }, end) => placeHandle(handle, label, edges[end + 1]));
  const touches = (take?.frames ?? []).flatMap((frame, at) => (frame.touched && frame.phase ? [mark("touch", tickOfFrame(at) + 0.5)] : []));
  marks.replaceChildren(...touches, ...(take?.miss ? [mark("miss", tickOfFrame(take.miss[0]) + 0.5, "×")] : []));
  const every = [1, 2, 5, 10, 20, 50, 100].find((step) => duration / step <= 16) ?? 100;
  const ticks = Array.from({ length: Math.floor(duration / every) + 1 }, (_, at) => mark("tick", at * every, String(at * every)));
  numbers.replaceChildren(...ticks, mark("tick after", duration + TICKS_AFTER / 2, "after"));
}

/** @param {string} key @param {number} at @returns {import("./dom.js").Widget<number>} */
function rowHandle(key, at) {
  const element = tickHandle("row-mark", () => {
    const rows = rowsOf(key);
    const [before, tick, after] = [at - 1, at, at + 1].map((row) => rows[row] && tickOf(rows[row].at));
    const range = [before === undefined ? 0 : before + 1, (after ?? durationTicks()) - 1];
    return { tick, range, edit: (to) => rowEdit(key, at, { at: to === tick ? rows[at].at : shareOf(to) }) };
  });
  element.addEventListener("focus", () => chooseRow(key, at));
  element.addEventListener("pointerdown", () => chooseRow(key, at));
  element.addEventListener("keydown", ({ key: pressed, ctrlKey, metaKey, repeat }) => {
    if (repeat) return;
    if (["Delete", "Backspace"].includes(pressed)) removeRow(key, at).then(() => playhead.focus());
    else if (pressed.toLowerCase() === "d" && !ctrlKey && !metaKey) copyRow(key, at).then(focusChosenRow);
  });
  const show = () => {
    placeHandle(element, rowName(key, at), tickOf(rowsOf(key)[at].at));
    element.classList.toggle("chosen", state.row?.key === key && state.row.at === at);
  };
  return { element, show };
}

const focusChosenRow = () => /** @type {HTMLElement | null} */ (document.querySelector(".row-mark.chosen"))?.focus();

const showLanes = keyedChildren(byId("row-lanes"), (/** @type {string} */ key) => key, (key) => {
  const lane = make("div", { className: "lane rows", title: "Double-click to add one here" });
  const showRows = keyedChildren(lane, (/** @type {number} */ at) => String(at), (at) => rowHandle(key, at));
  lane.addEventListener("dblclick", (event) => event.target === lane && addRow(key, tickAt(event), null).then(focusChosenRow));
  const label = `Add a ${rowName(key, 0).slice(0, -2)} at the playhead`;
  const add = button("+", () => addRow(key, currentTick(), null).then(focusChosenRow), { ariaLabel: label, title: label });
  const element = make("div", {}, make("span", {}, key[0].toUpperCase() + key.slice(1), add), lane);
  return { element, show: () => showRows(rowsOf(key).map((_, at) => at)) };
});

on(["move", "preview", "row", "screen"], () => {
  if (state.screen !== "moves") return;
  // With errors, what is played is older than the files, and a drag would start from stale values.
  Object.assign(byId("timeline"), { inert: !played() || !state.overview?.is_valid });
  showPhases();
  showLanes(["pose", "touches", "path"].filter((key) => played()?.values[key]));
});
