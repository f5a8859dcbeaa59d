// The rows of a move's pose, touches or path: adding, copying, deleting and editing one.
import { MAKERS, rangeOf } from "./controls.js";
import { button, keyedChildren, make, rounded, setText, spoken } from "./dom.js";
import { lastEdit, save } from "./gesture.js";
import { warn } from "./notices.js";
import { TICK_RATE } from "./number_control.js";
import { played, state, update } from "./store.js";

/** @typedef {import("./types.js").Control} Control */
/** @typedef {Record<string, import("./types.js").Value>} Row */

/** @type {Record<string, string>} */
const ROW_NAMES = { pose: "key", touches: "touch", path: "leg" };

/** Such as `pose key 2`. @param {string} key @param {number} at */
export const rowName = (key, at) => `${key === "touches" ? "" : `${key} `}${ROW_NAMES[key]} ${at + 1}`;

/** @param {string} key @returns {Row[]} */
export const rowsOf = (key) => played()?.values[key] ?? [];

export const durationTicks = () => Math.max(Math.round((played()?.values.duration ?? 0) * TICK_RATE + 1e-6), 1);

/** The tick that a share of the duration plays as. A half goes up. @param {number} share */
export const tickOf = (share) => Math.floor(share * durationTicks() + 0.5 + 1e-9);

/** The roundest share that plays as this tick. @param {number} tick */
export function shareOf(tick) {
  const exact = tick / durationTicks();
  const shares = [0.1, 0.05, 0.01, 0.001].map((step) => rounded(Math.round(exact / step) * step));
  return shares.find((share) => tickOf(share) === tick) ?? rounded(exact, 4);
}

/** @param {string} key @param {number} row @param {Row} values @returns {import("./types.js").Edit} */
export const rowEdit = (key, row, values) => ({ op: "set_row", name: state.name, key, row, values });

/** @param {string} key @param {number} at */
export const chooseRow = (key, at) => update({ row: { key, at } }, "row");

/** Adds a row on the first free tick from `tick` on, or else before it.
 * @param {string} key @param {number} tick @param {number | null} like The row to copy. */
export async function addRow(key, tick, like) {
  // Until an edit is answered, the page's rows may not be the file's.
  if (state.saving > 0) await lastEdit();
  const [taken, count] = [rowsOf(key).map((row) => tickOf(row.at)), durationTicks()];
  const free = Array.from({ length: count }, (_, at) => at).filter((at) => !taken.includes(at));
  const place = free.find((at) => at >= tick) ?? free.at(-1);
  if (place === undefined) return void warn("Every tick of this move has a row already.");
  const isSaved = await save({ op: "add_row", name: state.name, key, at: shareOf(place), like });
  if (isSaved) chooseRow(key, taken.filter((at) => at < place).length);
}

/** The copy goes halfway to the next row, or to the end. @param {string} key @param {number} at */
export function copyRow(key, at) {
  const rows = rowsOf(key);
  return addRow(key, tickOf((rows[at].at + (rows[at + 1]?.at ?? 1)) / 2), at);
}

let isRemoving = false;

/** @param {string} key @param {number} row */
export async function removeRow(key, row) {
  // A second press, before the first is answered, would take the row that has moved up.
  if (isRemoving) return;
  isRemoving = true;
  if (await save({ op: "remove_row", name: state.name, key, row })) update({ row: undefined }, "row");
  isRemoving = false;
}

/** A button for each row, and the cells of the one that is chosen.
 * @param {Control} first @returns {import("./dom.js").Widget<Control>} */
export function rowsControl({ key, columns }) {
  const [tabs, cells] = [make("div", { className: "chips" }), make("div", { className: "cells" })];
  const chosen = () => (state.row?.key === key ? state.row.at : -1);
  const showTabs = keyedChildren(tabs, (/** @type {number} */ at) => String(at), (at) => {
    const element = button("", () => (chosen() === at ? update({ row: undefined }, "row") : chooseRow(key, at)));
    const show = () => {
      setText(element, `${ROW_NAMES[key]} ${at + 1}`);
      Object.assign(element, { ariaPressed: String(chosen() === at), ariaLabel: `Edit ${rowName(key, at)}` });
    };
    return { element, show };
  });
  const showCells = keyedChildren(cells, (/** @type {import("./number_control.js").Shown & {key: string, about: string}} */ it) => `${chosen()} ${it.key}`, (column) => {
    const at = chosen();
    const cell = MAKERS[column.sort](`${rowName(key, at)} ${spoken(column.key)}`, (value) => rowEdit(key, at, { [column.key]: value }));
    const name = make("span", { title: `${column.about} ${rangeOf(column)}` }, spoken(column.key));
    const ways = column.key === "head" ? [make("small", { className: "ways" }, make("span", {}, "forward"), make("span", {}, "outward"))] : [];
    return { element: make("div", { className: "cell" }, ...ways, name, cell.element), show: cell.show };
  });
  const actions = make(
    "div",
    { className: "actions" },
    button(`Copy ${ROW_NAMES[key]}`, () => copyRow(key, chosen())),
    button(`Delete ${ROW_NAMES[key]}`, () => removeRow(key, chosen())),
  );
  return {
    element: make("div", {}, tabs, cells, actions),
    show({ value }) {
      /** @type {Row[]} */
      const rows = value ?? [];
      const row = rows[chosen()];
      showTabs(rows.map((_, at) => at));
      // A joint that a key leaves out keeps its last target.
      const earlier = (/** @type {string} */ cell) => rows.slice(0, chosen()).findLast((it) => cell in it)?.[cell];
      showCells(row ? columns.map((it) => ({ ...it, value: row[it.key] ?? null, otherwise: earlier(it.key) })) : []);
      actions.hidden = !row;
    },
  };
}
