// Plays the chosen move, beside its frame data and the version that it is compared with.
import { USUAL_ORBIT, drawDrill, makeOrbitable, tellingFrame } from "../scene/drill.js";
import { clamp } from "../scene/vector.js";
import { button, byId, make, rounded, setText, spoken } from "./dom.js";
import { TICK_RATE } from "./number_control.js";
import { placeLimbHandles } from "./posing.js";
import { on, played, refresh, state, update } from "./store.js";

/** @typedef {import("../scene/drill.js").DrillScene} DrillScene */

const VIEWS = {
  Angle: USUAL_ORBIT,
  Side: { ...USUAL_ORBIT, yaw: 0, pitch: 0.08 },
  Front: { ...USUAL_ORBIT, yaw: Math.PI / 2, pitch: 0.12 },
  Flight: { ...USUAL_ORBIT, yaw: -0.25, pitch: 0.35, fitsFlight: true },
};
/** Seconds of a hidden tab or a stall that are played through. */
const MAX_STEP_SECONDS = 0.1;

const [canvas, speed, ghostBox] = [byId("canvas", HTMLCanvasElement), byId("speed", HTMLSelectElement), byId("ghost", HTMLInputElement)];
const orbit = { ...USUAL_ORBIT };
/** `time` is in frames of the take, which has one for each tick of a charge too. */
export const playback = { time: 0, isPlaying: !matchMedia("(prefers-reduced-motion: reduce)").matches };
/** @type {(() => void)[]} */
export const afterDrawing = [];
/** Whether a move that misses a still ball is shown with the served one that it does reach. */
let showsServed = false;
let [isQueued, drawnAt] = [false, 0];
/** The version that edits are compared with, if it plays differently. @type {DrillScene | undefined} */
let ghost;

/** @param {DrillScene | null | undefined} scene */
const takeOf = (scene) => (showsServed ? scene?.take : (scene?.missed_take ?? scene?.take));
export const shownTake = () => takeOf(played()?.scene);

/** @param {Partial<typeof playback>} changes */
export function setPlayback(changes) {
  Object.assign(playback, changes);
  if (state.row?.key === "pose") update({ row: undefined }, "row");
  redraw();
}

export const togglePlay = () => setPlayback({ isPlaying: !playback.isPlaying });

function redraw() {
  if (!isQueued) requestAnimationFrame(draw);
  isQueued = true;
}

/** @param {number} now */
function draw(now) {
  isQueued = false;
  if (state.screen !== "moves") return;
  const [scene, take] = [played()?.scene, shownTake()];
  const seconds = Math.min((now - drawnAt) / 1000, MAX_STEP_SECONDS);
  drawnAt = now;
  canvas.hidden = !take?.frames.length;
  if (scene && take?.frames.length) {
    if (playback.isPlaying) playback.time = (playback.time + seconds * TICK_RATE * Number(speed.value)) % take.frames.length;
    playback.time = clamp(playback.time, 0, take.frames.length - (playback.isPlaying ? 0 : 1));
    const pose = state.row?.key === "pose" ? scene.poses[state.row.at] : undefined;
    const before = ghostBox.checked && ghost?.take.frames.length ? takeOf(ghost) : undefined;
    const viewport = drawDrill(canvas, orbit, { take, time: playback.time, ballRadius: scene.ball_radius, ghost: before, pose });
    placeLimbHandles(pose && { viewport, pose });
    if (playback.isPlaying) redraw();
  } else placeLimbHandles(undefined);
  setText(byId("play"), playback.isPlaying ? "Pause" : "Play");
  afterDrawing.forEach((follower) => follower());
}

function showFrameData() {
  const [drill, ...figures] = played()?.frame_data ?? [];
  const before = new Map((state.chosen?.before ?? state.chosen?.played)?.frame_data);
  setText(byId("drill"), drill ? `With ${drill[1]}` : "");
  byId("frame-data").hidden = figures.length === 0;
  byId("figures").replaceChildren(
    ...figures.flatMap(([key, text]) => {
      const was = before.get(key);
      const old = was === undefined || was === text ? [] : [make("del", {}, was.replace(/[^\d.]+/g, "") || was), " "];
      return [make("dt", {}, spoken(key)), make("dd", { className: old.length ? "changed" : "" }, ...old, text)];
    }),
  );
}

function showVerdict() {
  const [scene, verdict] = [played()?.scene, byId("verdict")];
  const miss = (scene?.missed_take ?? scene?.take)?.miss;
  verdict.hidden = !miss;
  if (!miss) return;
  const ball = scene?.missed_take ? "a still ball at the feet" : "the ball";
  const gap = rounded(miss[1], miss[1] < 0.1 ? 2 : 1);
  const why = gap > 0 ? `Misses ${ball} by ${gap} studs.` : `Does not play ${ball}, though its hitbox gets there.`;
  const advice = gap > 0 ? "Try a longer active window, a bigger hitbox or another pose." : "The ball is beyond the rules’ reach, or this kind cannot take it.";
  const toggle = () => ((showsServed = !showsServed), showPlayed());
  const served = scene?.missed_take ? [" ", button(showsServed ? "Show the miss" : "Show the served ball that it hits", toggle)] : [];
  verdict.replaceChildren(make("b", {}, why), ` ${advice}`, ...served);
}

function stageNote() {
  const [now, hasErrors] = [played(), state.overview?.is_valid === false];
  if (!state.chosen) return hasErrors ? "Errors hide this move. They are listed below." : "Add a move to begin.";
  if (!now) return "It can be played once the errors below are mended.";
  if (!now.scene) return "Only your own game plays this move, so there is nothing to show.";
  if (now.scene.take.frames.length === 0) return "It never starts: its conditions cannot all be met.";
  if (hasErrors) return "Shown as it was before the errors below.";
  return state.row?.key === "pose" ? `Pose key ${state.row.at + 1}: drag a limb, and hold Shift for its other angle. Esc goes back.` : "";
}

/** @type {string | undefined} */
let shownName;
function showPlayed() {
  if (shownName !== state.chosen?.name) {
    [shownName, showsServed] = [state.chosen?.name, false];
    const take = shownTake();
    playback.time = playback.isPlaying || !take ? 0 : tellingFrame(take);
  }
  if (state.row?.key === "pose") playback.isPlaying = false;
  // The program sends none while the move plays as it did, and a drag then starts from that.
  ghost = (state.chosen?.before ?? (state.preview?.played && state.chosen?.played))?.scene ?? undefined;
  showFrameData();
  showVerdict();
  Object.assign(byId("stage-note"), { textContent: stageNote(), hidden: !stageNote() });
  redraw();
}

on(["move", "preview", "row", "screen"], () => state.screen === "moves" && showPlayed());
new ResizeObserver(redraw).observe(byId("stage"));
makeOrbitable(canvas, orbit, redraw);

/** @param {number} times */
function zoom(times) {
  orbit.zoom = clamp(orbit.zoom * times, 0.2, 6);
  redraw();
}
canvas.addEventListener("wheel", (event) => (event.preventDefault(), zoom(1.0015 ** -event.deltaY)), { passive: false });
canvas.addEventListener("keydown", ({ key }) => zoom({ "+": 1.2, "=": 1.2, "-": 1 / 1.2 }[key] ?? 1));
byId("views").append(...Object.entries(VIEWS).map(([name, view]) => button(name, () => (Object.assign(orbit, view), redraw()))));
byId("play").addEventListener("click", togglePlay);
ghostBox.addEventListener("change", redraw);
byId("left-foot").addEventListener("change", () => {
  state.isLeftFoot = byId("left-foot", HTMLInputElement).checked;
  refresh();
});
