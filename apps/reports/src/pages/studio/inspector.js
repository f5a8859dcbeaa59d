// Every value of the chosen move, in groups.
import { controlRow } from "./controls.js";
import { byId, keyedChildren, make, spoken } from "./dom.js";
import { rowsControl } from "./rows.js";
import { on, state } from "./store.js";

/** @typedef {import("./types.js").Control} Control */

/** Gives what shows controls of the chosen move in `parent`, following any drag. @param {HTMLElement} parent */
export function moveControls(parent) {
  const show = keyedChildren(
    parent,
    (/** @type {Control} */ { key, sort }) => JSON.stringify([state.chosen?.name, key, sort]),
    (control) => controlRow({ move: state.chosen?.name }, control, spoken(control.key), control.sort === "rows" ? rowsControl(control) : undefined),
  );
  return (/** @type {Control[]} */ controls) =>
    show(controls.map((it) => ({ ...it, value: state.preview?.played?.values[it.key] ?? it.value })));
}

const showGroups = keyedChildren(byId("inspector"), (/** @type {{title: string, controls: Control[]}} */ it) => it.title, ({ title }) => {
  const rows = make("div");
  const show = moveControls(rows);
  return { element: make("section", {}, make("h3", {}, title), rows), show: ({ controls }) => show(controls) };
});

on(["move", "preview", "row", "screen"], () => state.screen === "moves" && showGroups(state.chosen?.groups ?? []));
on(["row"], () => byId("inspector").querySelector(".actions:not([hidden])")?.closest(".control")?.scrollIntoView({ block: "nearest" }));
