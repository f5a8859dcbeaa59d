// The page's entry point: it keeps the playback position, handles the controls and keys, and redraws.
import { TICKS_PER_SECOND, countUpTo, readReplay } from "./file.js";
import { Renderer } from "./renderer.js";
import { Scoreboard } from "./scoreboard.js";
import { SoundPlayer } from "./sound.js";
import { Playback, changeEnds } from "./playback.js";
import { Timeline, byId } from "./timeline.js";
import { clamp } from "../scene/vector.js";

const FRAME_TICKS = 4;
/** A longer wait between two drawings is a hidden tab or a stall, and is not played through. */
const MAX_STEP_SECONDS = 0.25;

const replay = readReplay(Uint8Array.from(atob(byId("file").textContent ?? ""), (byte) => byte.charCodeAt(0)));
const [firstTick, lastTick] = [0, replay.frames.length - 1].map((at) => replay.frames[at].tick);
changeEnds(replay);
const playback = new Playback(replay);
const scoreboard = new Scoreboard(replay);
const renderer = new Renderer(/** @type {HTMLCanvasElement} */ (byId("canvas")), replay.header);
const seekBar = /** @type {HTMLInputElement} */ (byId("seek"));
const timeline = new Timeline(JSON.parse(byId("lines").textContent ?? ""), firstTick, lastTick, (tick) =>
  update({ tick, playing: true }),
);

const subject = /** @type {HTMLSelectElement} */ (byId("subject"));
["home", "away"].forEach((side, club) => {
  const group = Object.assign(document.createElement("optgroup"), { label: replay.header.clubs[club].name });
  const team = [...replay.header.cast.entries()].filter((it) => it[1].side === side).sort((a, b) => a[1].number - b[1].number);
  group.append(...team.map(([player, { number, name }]) => new Option(`${number}. ${name}`, String(player))));
  subject.append(group);
});

/** `subject` is 0 for the ball, and then each player in turn. */
const state = { tick: firstTick, playing: false, speed: 1, camera: "follow", subject: 0, names: true, sound: true };
/** @type {SoundPlayer | undefined} */
let soundPlayer;
/** When the last drawing was made, while the replay is playing. @type {number | undefined} */
let drawnAt;
let isRedrawQueued = false;

/** @param {Partial<typeof state>} changes */
function update(changes) {
  Object.assign(state, changes);
  state.tick = clamp(state.tick, firstTick, lastTick);
  if (!isRedrawQueued) requestAnimationFrame(animate);
  isRedrawQueued = true;
}

/** @param {number} time */
function animate(time) {
  isRedrawQueued = false;
  const from = state.tick;
  if (state.playing) {
    const seconds = Math.min((time - (drawnAt ?? time)) / 1000, MAX_STEP_SECONDS);
    const tick = from + seconds * state.speed * TICKS_PER_SECOND;
    update({ tick, playing: tick < lastTick });
  }
  drawnAt = state.playing ? time : undefined;

  const scene = playback.at(state.tick, state.subject > 0 ? Number(subject.options[state.subject].value) : undefined);
  renderer.draw(scene, state.camera, state.names);
  const heard = replay.sounds.slice(countUpTo(replay.sounds, from), countUpTo(replay.sounds, state.tick));
  for (const { name, at } of state.sound ? heard : []) soundPlayer?.play(name, (at[0] - scene.focus[0]) / 60, state.speed);
  showControls(scene.frame);
}

/** @param {number} ticks */
function minutes(ticks) {
  const seconds = Math.floor(ticks / TICKS_PER_SECOND);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** @param {import("./file.js").Frame} frame */
function showControls(frame) {
  // The first frame shows the end of its tick.
  const elapsed = [state.tick, lastTick].map((tick) => minutes(tick - firstTick + 1)).join(" / ");
  const texts = {
    score: scoreboard.score(frame),
    clock: `${minutes(frame.clock)} ${scoreboard.period(frame)}`.trim(),
    play: state.playing ? "Pause" : "Play",
    elapsed,
  };
  // Replacing a button's text between press and release would lose the click.
  for (const [id, text] of Object.entries(texts)) if (byId(id).textContent !== text) byId(id).textContent = text;
  Object.assign(seekBar, { valueAsNumber: state.tick, ariaValueText: elapsed });
  subject.selectedIndex = state.subject;
  byId("names").ariaPressed = String(state.names);
  byId("sound").ariaPressed = String(state.sound);
  timeline.show(state.tick);
}

/** Makes a row of buttons a choice of one, and returns ways to set it and to move along it.
 * @param {string} id @param {string} initial @param {(value: string) => void} chosen */
function choice(id, initial, chosen) {
  const buttons = [...byId(id).querySelectorAll("button")];
  let at = 0;
  const choose = (/** @type {number} */ index) => {
    at = index;
    for (const button of buttons) button.ariaPressed = String(button === buttons[at]);
    chosen(buttons[at].value);
  };
  buttons.forEach((button, index) => button.addEventListener("click", () => choose(index)));
  choose(Math.max(buttons.findIndex((button) => button.value === initial), 0));
  return {
    step: (/** @type {number} */ by) => choose(clamp(at + by, 0, buttons.length - 1)),
    cycle: () => choose((at + 1) % buttons.length),
  };
}

const link = new URLSearchParams(location.hash.slice(1));
const speeds = choice("speeds", "1", (speed) => update({ speed: Number(speed) }));
const cameras = choice("cameras", link.get("camera") ?? "follow", (camera) => update({ camera }));
choice("filters", "all", (filter) => {
  timeline.list(filter === "major");
  update({});
});

const togglePlay = () => update({ playing: !state.playing, tick: state.tick < lastTick ? state.tick : firstTick });
const toggleNames = () => update({ names: !state.names });
const toggleSound = () => update({ sound: !state.sound });
/** @type {Record<string, () => void>} */
const KEYS = {
  " ": togglePlay,
  arrowleft: () => update({ tick: state.tick - 5 * TICKS_PER_SECOND }),
  arrowright: () => update({ tick: state.tick + 5 * TICKS_PER_SECOND }),
  ",": () => update({ tick: state.tick - FRAME_TICKS, playing: false }),
  ".": () => update({ tick: state.tick + FRAME_TICKS, playing: false }),
  home: () => update({ tick: firstTick }),
  end: () => update({ tick: lastTick }),
  "-": () => speeds.step(-1),
  "+": () => speeds.step(1),
  "=": () => speeds.step(1),
  "[": () => timeline.skip(state.tick, false),
  "]": () => timeline.skip(state.tick, true),
  c: cameras.cycle,
  p: () => update({ subject: (state.subject + 1) % subject.length }),
  b: () => update({ subject: 0 }),
  n: toggleNames,
  m: toggleSound,
};

addEventListener("keydown", (event) => {
  soundPlayer ??= new SoundPlayer();
  const action = KEYS[event.key.toLowerCase()];
  // The event that was just chosen keeps the focus, and Space must not choose it again.
  const pressesButton = event.key === " " && event.target instanceof HTMLButtonElement && event.target !== timeline.chosen;
  if (event.target === subject) return;
  // Some layouts need AltGr, which is Ctrl with Alt, for the brackets.
  if (!action || pressesButton || event.metaKey || event.ctrlKey !== event.altKey) return;
  event.preventDefault();
  action();
});
addEventListener("click", ({ detail, target }) => {
  soundPlayer ??= new SoundPlayer();
  // After a click with a pointer, the space bar goes back to being play and pause.
  if (detail > 0 && target instanceof Element) target.closest("button")?.blur();
});
const clicks = { play: togglePlay, canvas: togglePlay, names: toggleNames, sound: toggleSound };
for (const [id, action] of Object.entries(clicks)) byId(id).addEventListener("click", action);
Object.assign(seekBar, { min: firstTick, max: lastTick });
seekBar.addEventListener("input", () => update({ tick: seekBar.valueAsNumber }));
subject.addEventListener("change", () => update({ subject: subject.selectedIndex }));
// As after a click on a button, the keys go back to the replay.
subject.addEventListener("pointerdown", () => subject.addEventListener("change", () => subject.blur(), { once: true }));
new ResizeObserver(() => update({})).observe(byId("screen"));
["--home", "--away"].forEach((side, at) => document.body.style.setProperty(side, renderer.shirts[at]));

const linked = replay.header.cast.findIndex(({ name }) => name === link.get("player"));
state.subject = Math.max([...subject.options].findIndex(({ value }) => value === String(linked)), 0);
const keepsStill = link.has("t") || matchMedia("(prefers-reduced-motion: reduce)").matches;
update({ tick: firstTick + (Number(link.get("t")) || 0) * TICKS_PER_SECOND, playing: !keepsStill });
