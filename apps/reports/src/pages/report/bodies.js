// Plays each card's move while it is in view.
import { USUAL_ORBIT, drawDrill, makeOrbitable, tellingFrame } from "../scene/drill.js";

/** Frames a second. It is half of life, since most moves are over in a third of a second. */
const PLAYBACK_RATE = 30;
/** The frames of the second after a move that are left out of its loop. */
const SKIPPED_END = 30;

/** @param {string} packed @returns {Promise<import("../scene/drill.js").DrillScene>} */
function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (byte) => byte.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate-raw"))).json();
}

/** Starts a canvas, and gives what draws it a number of seconds on. @param {HTMLCanvasElement} canvas */
async function startBody(canvas) {
  const { take, ball_radius: ballRadius } = await unpack(canvas.dataset.scene ?? "");
  const orbit = { ...USUAL_ORBIT };
  let [time, isPlaying, hasTurned] = [tellingFrame(take), !matchMedia("(prefers-reduced-motion: reduce)").matches, false];
  const draw = () => drawDrill(canvas, orbit, { take, time, ballRadius });
  makeOrbitable(canvas, orbit, () => {
    hasTurned = true;
    draw();
  });
  canvas.addEventListener("pointerdown", () => (hasTurned = false));
  canvas.addEventListener("click", () => (isPlaying = hasTurned ? isPlaying : !isPlaying));
  canvas.addEventListener("keydown", (event) => {
    if (event.key !== " ") return;
    event.preventDefault();
    isPlaying = !isPlaying;
  });
  new ResizeObserver(draw).observe(canvas);
  return (/** @type {number} */ seconds) => {
    if (!isPlaying) return;
    time = (time + seconds * PLAYBACK_RATE) % (take.frames.length - SKIPPED_END);
    draw();
  };
}

/** @param {HTMLCanvasElement[]} canvases */
export function playBodies(canvases) {
  /** @type {Map<Element, ((seconds: number) => void) | undefined>} */
  const started = new Map();
  /** @type {Set<Element>} */
  const inView = new Set();
  let drawnAt = 0;
  const animate = (/** @type {number} */ now) => {
    for (const canvas of inView) started.get(canvas)?.(Math.min(now - drawnAt, 100) / 1000);
    drawnAt = now;
    requestAnimationFrame(animate);
  };
  const observer = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) {
      inView[isIntersecting ? "add" : "delete"](target);
      if (!isIntersecting || started.has(target)) continue;
      started.set(target, undefined);
      startBody(/** @type {HTMLCanvasElement} */ (target)).then((advance) => started.set(target, advance));
    }
  });
  for (const canvas of canvases) {
    canvas.hidden = false;
    observer.observe(canvas);
  }
  requestAnimationFrame(animate);
}
