// The player: it keeps the position, answers the controls and the keys, and redraws.
import { TICKS_PER_SECOND, countUpTo, readReplay } from "./file.js";
import { Picture } from "./picture.js";
import { Speaker } from "./sound.js";
import { Stage, changeEnds } from "./stage.js";
import { Timeline, byId } from "./timeline.js";
import { clamp } from "./vector.js";

const FRAME_TICKS = 4;
/** A longer wait between two drawings is a hidden tab or a stall, and is not played through. */
const MAX_STEP_SECONDS = 0.25;
const STATUS_LABELS = ["", "", "", "Decision", "Review", "Full time"];
const HALF_LABELS = ["", "1st", "2nd"];

const replay = readReplay(Uint8Array.from(atob(byId("file").textContent ?? ""), (byte) => byte.charCodeAt(0)));
const [firstTick, lastTick] = [0, replay.frames.length - 1].map((at) => replay.frames[at].tick);
changeEnds(replay);
const stage = new Stage(replay);
const picture = new Picture(/** @type {HTMLCanvasElement} */ (byId("canvas")), replay.header);
const seekBar = /** @type {HTMLInputElement} */ (byId("seek"));
const timeline = new Timeline(JSON.parse(byId("lines").textContent ?? ""), firstTick, lastTick, (tick) =>
  change({ tick, playing: true }),
);

const now = { tick: firstTick, playing: false, speed: 1, camera: "follow", names: true, sound: true };
/** @type {Speaker | undefined} */
let speaker;
/** When the last drawing was made, while the replay is playing. @type {number | undefined} */
let drawnAt;
let drawingIsDue = false;

/** @param {Partial<typeof now>} changes */
function change(changes) {
  Object.assign(now, changes);
  now.tick = clamp(now.tick, firstTick, lastTick);
  if (!drawingIsDue) requestAnimationFrame(animate);
  drawingIsDue = true;
}

/** @param {number} time */
function animate(time) {
  drawingIsDue = false;
  const from = now.tick;
  if (now.playing) {
    const seconds = Math.min((time - (drawnAt ?? time)) / 1000, MAX_STEP_SECONDS);
    const tick = from + seconds * now.speed * TICKS_PER_SECOND;
    change({ tick, playing: tick < lastTick });
  }
  drawnAt = now.playing ? time : undefined;

  const scene = stage.at(now.tick);
  picture.draw(scene, now.camera, now.names);
  const heard = replay.sounds.slice(countUpTo(replay.sounds, from), countUpTo(replay.sounds, now.tick));
  for (const { name, at } of now.sound ? heard : []) speaker?.play(name, (at[0] - scene.focus[0]) / 60, now.speed);
  showControls(scene.frame);
}

/** @param {number} ticks */
function minutes(ticks) {
  const seconds = Math.floor(ticks / TICKS_PER_SECOND);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** @param {import("./file.js").Frame} frame */
function showControls({ score, clock, status, half }) {
  // The first frame shows the end of its tick.
  const elapsed = [now.tick, lastTick].map((tick) => minutes(tick - firstTick + 1)).join(" / ");
  const texts = {
    score: score.join(" – "),
    clock: `${minutes(clock)} ${STATUS_LABELS[status] || (HALF_LABELS[half] ?? "")}`.trim(),
    play: now.playing ? "Pause" : "Play",
    elapsed,
  };
  // Replacing a button's text between press and release would lose the click.
  for (const [id, text] of Object.entries(texts)) if (byId(id).textContent !== text) byId(id).textContent = text;
  Object.assign(seekBar, { valueAsNumber: now.tick, ariaValueText: elapsed });
  byId("names").ariaPressed = String(now.names);
  byId("sound").ariaPressed = String(now.sound);
  timeline.show(now.tick);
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
const speeds = choice("speeds", "1", (speed) => change({ speed: Number(speed) }));
const cameras = choice("cameras", link.get("camera") ?? "follow", (camera) => change({ camera }));
choice("filters", "all", (filter) => {
  timeline.list(filter === "major");
  change({});
});

const togglePlay = () => change({ playing: !now.playing, tick: now.tick < lastTick ? now.tick : firstTick });
const toggleNames = () => change({ names: !now.names });
const toggleSound = () => change({ sound: !now.sound });
/** @type {Record<string, () => void>} */
const KEYS = {
  " ": togglePlay,
  arrowleft: () => change({ tick: now.tick - 5 * TICKS_PER_SECOND }),
  arrowright: () => change({ tick: now.tick + 5 * TICKS_PER_SECOND }),
  ",": () => change({ tick: now.tick - FRAME_TICKS, playing: false }),
  ".": () => change({ tick: now.tick + FRAME_TICKS, playing: false }),
  home: () => change({ tick: firstTick }),
  end: () => change({ tick: lastTick }),
  "-": () => speeds.step(-1),
  "+": () => speeds.step(1),
  "=": () => speeds.step(1),
  "[": () => timeline.skip(now.tick, false),
  "]": () => timeline.skip(now.tick, true),
  c: cameras.cycle,
  n: toggleNames,
  m: toggleSound,
};

addEventListener("keydown", (event) => {
  speaker ??= new Speaker();
  const action = KEYS[event.key.toLowerCase()];
  const pressesButton = event.key === " " && event.target instanceof HTMLButtonElement;
  // Some layouts need AltGr, which is Ctrl with Alt, for the brackets.
  if (!action || pressesButton || event.metaKey || event.ctrlKey !== event.altKey) return;
  event.preventDefault();
  action();
});
addEventListener("click", ({ detail, target }) => {
  speaker ??= new Speaker();
  // After a click with a pointer, the space bar goes back to being play and pause.
  if (detail > 0 && target instanceof Element) target.closest("button")?.blur();
});
const clicks = { play: togglePlay, canvas: togglePlay, names: toggleNames, sound: toggleSound };
for (const [id, action] of Object.entries(clicks)) byId(id).addEventListener("click", action);
Object.assign(seekBar, { min: firstTick, max: lastTick });
seekBar.addEventListener("input", () => change({ tick: seekBar.valueAsNumber }));
new ResizeObserver(() => change({})).observe(byId("screen"));
["--home", "--away"].forEach((side, at) => document.body.style.setProperty(side, picture.shirts[at]));

const keepsStill = link.has("t") || matchMedia("(prefers-reduced-motion: reduce)").matches;
change({ tick: firstTick + (Number(link.get("t")) || 0) * TICKS_PER_SECOND, playing: !keepsStill });
