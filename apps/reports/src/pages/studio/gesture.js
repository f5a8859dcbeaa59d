// Edits on their way to the files: previewed while they are dragged, and saved in order when they end.
import { Invalid, Stopped, ask, reasonOf } from "./connection.js";
import { make, rounded, worded } from "./dom.js";
import { clearWarnings, dialog, sentence, warn } from "./notices.js";
import { noteStop, on, refresh, state, update, wanted } from "./store.js";

/** @typedef {import("./types.js").Edit} Edit */
/** @typedef {{basis?: {revision: number}, gesture?: string, confirmed?: boolean}} Terms */

let lastWrite = Promise.resolve();
/** The edit to preview as soon as the last has been answered. @type {Edit | undefined} */
let nextPreview;
/** The last that was previewed, until its drag ends. @type {Edit | undefined} */
let dragged;
/** Rises when a drag ends, so that its late previews are dropped. */
let drags = 0;
let isPreviewing = false;

export const lastEdit = () => lastWrite;

/** @param {Edit} edit */
async function preview(edit) {
  dragged = nextPreview = edit;
  if (isPreviewing) return;
  isPreviewing = true;
  while (nextPreview) {
    const [drag, isBalance] = [drags, state.screen === "balance"];
    const answer = ask("preview", { edit: nextPreview, wanted: isBalance ? null : wanted(), with_timings: isBalance });
    nextPreview = undefined;
    const changes = await answer.then((preview) => ({ preview, refusal: "" }), (error) => ({ refusal: reasonOf(error) }));
    if (drag === drags) update(changes, "preview", "status");
  }
  isPreviewing = false;
}

// Another program may save in the middle of a drag.
on(["overview"], () => dragged && preview(dragged));

function endDrag() {
  dragged = nextPreview = undefined;
  return ++drags;
}

/**
 * Has the program write to the files, after any earlier request to. Gives its answer, or throws its refusal.
 * @param {string} what @param {() => object} [details] @param {{revision: number}} [basis]
 */
export function write(what, details = () => ({}), basis = state.basis) {
  const drag = endDrag();
  update({ saving: state.saving + 1 }, "status");
  const turn = lastWrite.then(async () => {
    try {
      const answer = await ask(what, details());
      if (answer.outcome !== "saved") return answer;
      clearWarnings();
      // If another's change came first, the next view must still be taken for news.
      for (const known of new Set([basis, state.basis])) if (known.revision === answer.revision - 1) known.revision++;
      const isElsewhere = answer.show !== null && answer.show !== state.name;
      Object.assign(state, { saved: answer.summary }, isElsewhere ? { name: answer.show, row: undefined } : {});
      return answer;
    } finally {
      await refresh(drag === drags ? { preview: undefined, refusal: "" } : {});
      update({ saving: state.saving - 1 }, "status", ...(state.isStopped ? /** @type {const} */ (["preview"]) : []));
    }
  });
  lastWrite = turn.catch(() => {});
  return turn;
}

/**
 * Saves an edit, asking first if it would replace a formula. Says whether it was saved, or throws a refusal.
 * @param {Edit} edit @param {Terms} [terms] @returns {Promise<boolean>}
 */
export async function saveOrThrow(edit, { basis = state.basis, ...terms } = {}) {
  const answer = await write("edit", () => ({ edit, revision: basis.revision, ...terms }), basis);
  if (answer.outcome === "conflict") {
    const now = answer.lines.length === 1 ? `, and now has \`${answer.lines[0]}\`` : "";
    const text = `\`${answer.file}\` was changed while you were editing it${now}. Yours was not saved: ${answer.summary}.`;
    warn(text, { "Use mine": () => save(edit) });
    return false;
  }
  if (answer.outcome !== "ask") return true;
  const quoted = (/** @type {string[]} */ texts) => texts.map((it) => `\`${it}\``).join(", ");
  const [title, text, verb] = answer.dropped.length
    ? ["Drop its values?", `The new kind has no use for ${quoted(answer.dropped)}.`, "Drop them"]
    : ["Replace a formula?", `${quoted(answer.formulas)} keeps this value in step with others, and would be lost.`, "Replace it"];
  const agrees = await dialog(title, [text, `Your edit: ${answer.summary}`].map((it) => make("p", {}, ...worded(it))), verb);
  return agrees && saveOrThrow(edit, { ...terms, basis, confirmed: true });
}

/** The values that an edit sets, in a few words. @param {Edit} edit */
function describe({ op, of, name, key, value, values = op === "set_item" ? { [key]: value } : {} }) {
  const settings = Object.entries(values).map(([key, value]) => `\`${key} = ${typeof value === "number" ? rounded(value) : JSON.stringify(value)}\``);
  return `${settings.join(", ") || op.replace("_", " ")} for \`${of?.move ?? of?.category ?? name ?? "the playbook"}\``;
}

/** As `saveOrThrow`, but a refusal is shown, with a way to try again. @param {Edit} edit @param {Terms} [terms] */
export async function save(edit, terms) {
  try {
    return await saveOrThrow(edit, terms);
  } catch (error) {
    if (error instanceof Stopped) noteStop(error);
    const text = `Not saved: ${describe(edit)}. ${sentence(reasonOf(error))}`;
    const notice = warn(text, error instanceof Invalid ? {} : { "Try again": () => save(edit) });
    // What could not be sent is recorded nowhere else.
    notice.classList.toggle("lasting", error instanceof Stopped);
    return false;
  }
}

/** One control's edits. While it is busy, the control keeps what the designer gave it and not what the files have. */
export class Gesture {
  isHeld = false;
  #unanswered = 0;
  #basis = state.basis;
  #id = crypto.randomUUID();
  /** The edit to save once the one before it has been answered. @type {Edit | undefined} */
  #waiting;

  /** @param {() => void} [settled] Called when it is no longer busy. */
  constructor(settled) {
    this.settled = settled;
  }

  get isBusy() {
    return this.isHeld || this.#unanswered > 0;
  }

  /** Starts a drag, or some typing. The edit that ends it replaces only what is on the page now. */
  hold() {
    if (!this.isBusy) this.#basis = state.basis;
    this.isHeld = true;
  }

  /** @param {Edit} edit */
  preview(edit) {
    this.hold();
    preview(edit);
  }

  cancel() {
    if (!this.isHeld) return;
    this.isHeld = false;
    endDrag();
    update({ preview: undefined, refusal: "" }, "preview", "status");
    this.settled?.();
  }

  /** The next edit is undone apart from those before it. */
  separate() {
    this.#id = crypto.randomUUID();
  }

  /** Saves an edit that states its values in full, so that of several which wait only the last is needed.
   * @param {Edit} edit */
  async commit(edit) {
    this.hold();
    [this.isHeld, this.#waiting] = [false, edit];
    if (this.#unanswered++ > 0) return;
    for (let isSaved = true; isSaved && this.#waiting; ) {
      const next = this.#waiting;
      this.#waiting = undefined;
      isSaved = await save(next, { basis: this.#basis, gesture: this.#id });
    }
    [this.#unanswered, this.#waiting] = [0, undefined];
    if (!this.isHeld) this.settled?.();
  }
}

/** Calls `released` once, when the pointer that is down comes up or is taken away. @param {() => void} released */
export function onRelease(released) {
  const listening = new AbortController();
  for (const end of ["pointerup", "pointercancel"]) {
    addEventListener(end, () => (listening.abort(), released()), { signal: listening.signal });
  }
}

/**
 * Lets a handle be dragged, or nudged with the arrow keys. `start` takes note of where it is, and gives
 * what turns each event into an edit. Escape drops a drag.
 * @param {HTMLElement} handle
 * @param {() => {drag: (event: PointerEvent) => Edit | undefined, nudge: (across: number, up: number) => Edit | undefined}} start
 */
export function makeDraggable(handle, start) {
  const gesture = new Gesture();
  /** @type {ReturnType<typeof start> | undefined} */
  let motion;
  /** @type {Edit | undefined} */
  let edit;
  let [pressedAt, heldMove] = [[0, 0], state.name];
  handle.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    [motion, edit, pressedAt, heldMove] = [start(), undefined, [event.clientX, event.clientY], state.name];
    gesture.separate();
    gesture.hold();
    handle.setPointerCapture(event.pointerId);
  });
  handle.addEventListener("pointermove", (event) => {
    const isClick = !edit && Math.hypot(event.clientX - pressedAt[0], event.clientY - pressedAt[1]) < 3;
    // Another program may have removed the move.
    if (state.name !== heldMove) gesture.cancel();
    const next = gesture.isHeld && !isClick ? motion?.drag(event) : undefined;
    if (next && JSON.stringify(next) !== JSON.stringify(edit)) gesture.preview((edit = next));
  });
  handle.addEventListener("pointerup", () => {
    if (gesture.isHeld && edit) gesture.commit(edit);
    gesture.separate();
  });
  // The handle may have been taken off the page, and then hears nothing.
  handle.addEventListener("pointerdown", () => onRelease(() => gesture.cancel()));
  handle.addEventListener("blur", () => gesture.separate());
  /** @type {Record<string, [number, number]>} */
  const arrows = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
  handle.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && gesture.isHeld) {
      event.stopPropagation();
      gesture.cancel();
    }
    if (!arrows[event.key] || gesture.isHeld) return;
    event.preventDefault();
    if (!gesture.isBusy) motion = start();
    const next = motion?.nudge(...arrows[event.key]);
    if (next) gesture.commit(next);
  });
}
