// What the program sends, as `apps/studio/src/view/` makes it. Only the type checker reads this file.

/** @typedef {any} Value What the JSON export would have for a key. */
/** @typedef {{name: string, about: string}} Choice */
/**
 * A sort of control, with whichever of the rest it needs.
 * @typedef {{sort: string, min: number | null, max: number | null, unit: string, size: number, is_whole: boolean,
 *   choices: Choice[], columns: Column[], item: ControlSort}} ControlSort
 */
/** @typedef {ControlSort & {key: string, about: string}} Column */
/** @typedef {Column & {value: Value, text: string | null, source: string, origin: string, can_clear: boolean}} Control */

/** @typedef {{name: string, moveset: string, kind: string | null, category: string | null, is_inherited: boolean}} ListedMove */
/** @typedef {{name: string, base: string | null, about: string, controls: Control[]}} ListedCategory */
/** @typedef {{windup: number, active: number, duration: number, wait: number, own: string[]}} MoveTiming */
/** @typedef {{values: number[], spring: {reached: number[], arrival: number}}} CategoryTiming */
/** @typedef {{categories: [string, CategoryTiming][], moves: [string, MoveTiming][]}} Timings */
/**
 * @typedef {{is_error: boolean, code: string, message: string, help: string | null, file: string, line: number,
 *   text: string, move: string | null, fixes: string[]}} Problem
 */
/**
 * @typedef {{title: string, parents: string[], is_valid: boolean, moves: ListedMove[], categories: ListedCategory[],
 *   kinds: (Choice & {usual_category: string})[], timings: Timings, problems: Problem[], problem_count: number,
 *   undo: string | null, redo: string | null, last_change: {tab: string | null, text: string} | null}} Overview
 */

/**
 * @typedef {{values: Record<string, Value>, scene: import("../scene/drill.js").DrillScene | null,
 *   frame_data: [string, string][]}} PlayedMove
 */
/** @typedef {{name: string, groups: {title: string, controls: Control[]}[], played: PlayedMove | null, before: PlayedMove | null}} ChosenMove */
/** @typedef {{played?: PlayedMove | null, timings?: Timings | null}} Preview */
/**
 * @typedef {{stamp: number, since: "committed" | "opened" | "mended", changes: {text: string, notes: string} | null, warnings: Problem[],
 *   scenarios: [string, string[]] | null, is_playing: boolean}} Effect
 */
/**
 * @typedef {{number: number, kind: string, state: string, stage: string, played: number, size: number, so_far: string,
 *   headline: string, failure: string | null, can_apply: boolean, is_stale: boolean}} Run
 */
/** As `apps/studio/src/edit/` reads it. @typedef {{op: string} & Record<string, Value>} Edit */

export {};
