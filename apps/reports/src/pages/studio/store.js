// What the page knows of the playbook, and keeps in step with the program.
import { Stopped, TAB, ask } from "./connection.js";
import { tell } from "./notices.js";

/** @typedef {import("./types.js").MoveTiming} MoveTiming */
/** @typedef {"overview" | "name" | "move" | "preview" | "row" | "effect" | "run" | "status" | "screen"} Topic */

const PULSE_MILLISECONDS = 250;

export const state = {
  screen: "moves",
  /** @type {number | null} */
  stamp: null,
  /** The revision that an edit begun now starts from. Another's change puts a new object here, so that an
   * edit under way keeps the old one; this tab's own changes advance the same object. */
  basis: { revision: 0 },
  /** @type {import("./types.js").Overview | undefined} */
  overview: undefined,
  /** @type {Map<string, MoveTiming>} */
  timings: new Map(),
  /** @type {Map<string, MoveTiming>} */
  timingsBefore: new Map(),
  /** @type {string | undefined} */
  name: undefined,
  isLeftFoot: false,
  /** @type {import("./types.js").ChosenMove | undefined} */
  chosen: undefined,
  /** The row of the pose, the touches or the path that is being edited. @type {{key: string, at: number} | undefined} */
  row: undefined,
  /** What the drag under way would give. @type {import("./types.js").Preview | undefined} */
  preview: undefined,
  /** Why that drag would be refused. */
  refusal: "",
  /** @type {import("./types.js").Effect | undefined} */
  effect: undefined,
  /** @type {import("./types.js").Run | null} */
  run: null,
  /** Edits that have not been answered. */
  saving: 0,
  saved: "",
  isStopped: false,
  /** Why the folder cannot be read. @type {string | null} */
  trouble: null,
};

/** @type {[Topic[], () => void][]} */
const listeners = [];

/** @param {Topic[]} topics @param {() => void} listener */
export const on = (topics, listener) => listeners.push([topics, listener]);

/** @param {Partial<typeof state>} changes @param {Topic[]} changed */
export function update(changes, ...changed) {
  Object.assign(state, changes);
  for (const [topics, listener] of listeners) if (topics.some((it) => changed.includes(it))) listener();
}

/** The chosen move as it is played, with any drag. */
export const played = () => state.preview?.played ?? state.chosen?.played ?? undefined;

export const wanted = () => (state.name === undefined ? null : { name: state.name, is_left_foot: state.isLeftFoot });

/** @param {unknown} error */
export function noteStop(error) {
  if (!(error instanceof Stopped)) throw error;
  if (!state.isStopped) update({ isStopped: true }, "status");
}

let lastRefresh = Promise.resolve();

/** Fetches the chosen move, and the overview if that has changed. Calls take turns.
 * @param {Partial<typeof state>} [alongside] Changes to show at the same moment. */
export function refresh(alongside = {}) {
  const turn = lastRefresh.then(() => fetchView(alongside)).catch(noteStop);
  lastRefresh = turn.catch(() => {});
  return turn;
}

/** @param {Partial<typeof state>} alongside */
async function fetchView(alongside) {
  const asked = wanted();
  const { stamp, revision, overview, timings_before, chosen } = await ask("view", { stamp: state.stamp, wanted: asked });
  const changes = { ...alongside, stamp };
  if (overview) {
    const change = overview.last_change;
    if (state.stamp === null || revision > state.basis.revision) {
      Object.assign(changes, { basis: { revision }, preview: undefined });
      if (state.stamp !== null) tell(change.tab === TAB ? "The files were changed outside this tab too" : change.text);
    }
    Object.assign(changes, { overview, timings: new Map(overview.timings.moves), timingsBefore: new Map(timings_before?.moves) });
  }
  const isCurrent = JSON.stringify(asked) === JSON.stringify(wanted());
  if (isCurrent) Object.assign(changes, { chosen: chosen?.groups.length ? chosen : undefined, name: chosen?.name });
  update(changes, "move", "status", ...(overview ? /** @type {Topic[]} */ (["overview"]) : []));
  // A move that errors hide may come back. One that has gone gives way to the first.
  const first = state.overview?.moves[0];
  if (isCurrent && !state.chosen && first && (state.name === undefined || state.overview?.is_valid)) {
    Object.assign(state, { name: first.name, row: undefined });
    await fetchView({});
  }
}

/** @param {string} name */
export function choose(name) {
  if (name !== state.name) update({ name, row: undefined }, "name", ...(state.row ? /** @type {const} */ (["row"]) : []));
  return refresh();
}

/** Asks several times a second what has changed, which is also when the program reads the folder. */
export async function followProgram() {
  for (;;) {
    try {
      const { stamp, effect, run, trouble } = await ask("pulse");
      if (state.isStopped || trouble !== state.trouble) update({ isStopped: false, trouble }, "status");
      if (stamp !== state.stamp && state.saving === 0) await refresh();
      if (effect !== state.effect?.stamp) update({ effect: await ask("effect") }, "effect");
      if (JSON.stringify(run) !== JSON.stringify(state.run)) update({ run }, "run");
    } catch (error) {
      if (error instanceof Stopped) noteStop(error);
      else reportError(error);
    }
    await new Promise((wake) => setTimeout(wake, PULSE_MILLISECONDS));
  }
}
