// The categories side by side, each with its sliders, its spring and a bar for each of its moves.
import { controlRow } from "./controls.js";
import { button, byId, keyedChildren, make, rounded, setText, spoken, visible } from "./dom.js";
import { save } from "./gesture.js";
import { moveControls } from "./inspector.js";
import { matcher } from "./move_list.js";
import { TICK_RATE, TIMING_SLIDERS } from "./number_control.js";
import { choose, on, state, update } from "./store.js";

/** @typedef {import("./types.js").ListedMove} ListedMove */
/** @typedef {import("./types.js").ListedCategory} ListedCategory */

/** The moves of one category that get a bar. A search finds the rest. */
const MAX_BARS = 40;
/** The seconds that a full bar stands for, which is the reach of a cooldown's slider. */
const BAR_SECONDS = TIMING_SLIDERS.cooldown?.end ?? 0;

const search = byId("balance-search", HTMLInputElement);
/** The timings that the drag under way would change. @type {Map<string, import("./types.js").MoveTiming>} */
let dragged = new Map();
/** @type {Map<string | null, ListedMove[]>} */
let members = new Map();
/** The move that is being carried to another category, and what the page showed when it was picked up.
 * @type {{name: string, basis: {revision: number}} | undefined} */
let carried;

/** @param {number} seconds */
const barWidth = (seconds) => `${100 * Math.min(seconds / BAR_SECONDS, 1)}%`;

/** @param {ListedMove} move @returns {import("./dom.js").Widget<ListedMove>} */
function moveBar({ name }) {
  const [waiting, windup, active, recovery, was] = ["waiting", "windup", "active", "recovery", "was"].map((className) => make("i", { className }));
  const [wait, bar] = [make("small"), make("span", { className: "bar" }, waiting, windup, active, recovery, was)];
  const element = button("", () => choose(name), { className: "move-bar", draggable: true });
  element.append(make("bdi", {}, visible(name)), wait, bar);
  element.addEventListener("dragstart", () => (carried = { name, basis: state.basis }));
  element.addEventListener("dragend", () => (carried = undefined));
  element.addEventListener("dblclick", () => update({ screen: "moves" }, "screen"));
  const show = () => {
    const [timing, before] = [dragged.get(name) ?? state.timings.get(name), state.timingsBefore.get(name)];
    element.ariaPressed = String(name === state.name);
    if (!timing) return;
    const ticks = [timing.windup, timing.active, timing.duration - timing.windup - timing.active];
    [windup, active, recovery].forEach((phase, at) => (phase.style.width = barWidth(ticks[at] / TICK_RATE)));
    waiting.style.width = barWidth(timing.wait);
    was.hidden = !before || before.wait === timing.wait;
    was.style.left = barWidth(before?.wait ?? 0);
    element.classList.toggle("following", dragged.has(name));
    wait.className = timing.own.length > 0 ? "has-own" : "";
    setText(wait, `${rounded(timing.wait, 2)} s`);
    const own = timing.own.length > 0 ? ` It has its own ${timing.own.join(" and ")}.` : "";
    element.title = `${ticks.join(" + ")} ticks, and it can start again after ${rounded(timing.wait, 3)} s.${own}`;
  };
  return { element, show };
}

/** How far a joint has come to a new pose, over a category's duration. */
function springChart() {
  const [chart, area] = ["svg", "polygon"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  Object.entries({ viewBox: "0 0 32 1", preserveAspectRatio: "none" }).forEach(([name, value]) => chart.setAttribute(name, value));
  chart.append(area);
  const caption = make("figcaption");
  return {
    element: make("figure", { title: "How far a limb has come to a new pose, over the duration" }, chart, caption),
    show(/** @type {import("./types.js").CategoryTiming["spring"] | undefined} */ spring) {
      area.setAttribute("points", `${spring?.reached.map((share, at) => `${at},${1 - share}`).join(" ") ?? ""} 32,1`);
      setText(caption, spring ? `90% in ${Math.round(spring.arrival)} ms` : "");
    },
  };
}

/** @param {ListedCategory} category @returns {import("./dom.js").Widget<ListedCategory>} */
function categoryColumn({ name }) {
  const [heading, sliders, bars, more, spring] = [make("h2", {}, name), make("div"), make("div"), make("p", { className: "quiet" }), springChart()];
  const element = make("section", { ariaLabel: name }, heading, sliders, spring.element, make("div", { className: "members" }, bars, more));
  const showControls = keyedChildren(sliders, (/** @type {import("./types.js").Control} */ it) => it.key, (control) =>
    controlRow(() => ({ category: name }), control, `${name} ${spoken(control.key)}`),
  );
  const showBars = keyedChildren(bars, (/** @type {ListedMove} */ move) => move.name, moveBar);
  const takesDrop = () => carried && !members.get(name)?.some((move) => move.name === carried?.name);
  element.addEventListener("dragover", (event) => {
    if (takesDrop()) event.preventDefault();
    element.classList.toggle("target", event.defaultPrevented);
  });
  element.addEventListener("dragleave", () => element.classList.remove("target"));
  element.addEventListener("drop", (event) => {
    event.preventDefault();
    element.classList.remove("target");
    if (!carried) return;
    choose(carried.name);
    save({ op: "set", of: { move: carried.name }, values: { category: name } }, { basis: carried.basis });
  });
  return {
    element,
    show({ base, about, controls }) {
      const previewed = state.preview?.timings?.categories.find((it) => it[0] === name)?.[1];
      const timing = previewed ?? state.overview?.timings.categories.find((it) => it[0] === name)?.[1];
      Object.assign(heading, { className: `category ${base ?? "light"}`, title: about });
      showControls(controls.map((control, at) => ({ ...control, value: previewed?.values[at] ?? control.value })));
      spring.show(timing?.spring);
      const moves = members.get(name) ?? [];
      showBars(moves.slice(0, MAX_BARS));
      setText(more, moves.length > MAX_BARS ? `And ${moves.length - MAX_BARS} more. Search to find one.` : moves.length ? "" : "No moves");
    },
  };
}

const showColumns = keyedChildren(byId("categories"), (/** @type {ListedCategory} */ it) => it.name, categoryColumn);
const showOwnTiming = moveControls(byId("own-controls"));

function show() {
  dragged = new Map(state.preview?.timings?.moves);
  showColumns(state.overview?.categories ?? []);
  byId("own-timing").hidden = !state.chosen;
  setText(byId("own-name"), visible(state.chosen?.name ?? ""));
  showOwnTiming(state.chosen?.groups.find((group) => group.title === "Timing")?.controls ?? []);
}

function regroup() {
  members = Map.groupBy(state.overview?.moves.filter(matcher(search.value)) ?? [], (move) => move.category);
}

on(["overview"], regroup);
on(["move", "preview", "screen"], () => state.screen === "balance" && show());
search.addEventListener("input", () => (regroup(), show()));
byId("open-move").addEventListener("click", () => update({ screen: "moves" }, "screen"));
