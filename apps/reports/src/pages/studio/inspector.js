// Every value of the chosen move, in groups.
import { controlRow } from "./controls.js";
import { byId, keyedChildren, make, setText, spoken } from "./dom.js";
import { rowsControl } from "./rows.js";
import { on, state } from "./store.js";

/** @typedef {import("./types.js").Control} Control */

/** Gives what shows controls of the chosen move in `parent`, following any drag. @param {HTMLElement} parent */
export function moveControls(parent) {
  let owner = { move: state.chosen?.name, generation: 0 };
  const show = keyedChildren(
    parent,
    (/** @type {Control} */ { key, sort }) => JSON.stringify([owner.generation, key, sort]),
    (control) => {
      const [own, body] = [owner, control.sort === "rows" ? rowsControl(control) : undefined];
      return controlRow(() => ({ move: own.move }), control, spoken(control.key), body);
    },
  );
  return (/** @type {Control[]} */ controls) => {
    // The next move takes the controls over, which is far quicker than making them, unless one may be in use.
    const isInUse = parent.contains(document.activeElement) || state.saving > 0;
    if (owner.move !== state.chosen?.name && isInUse) owner = { ...owner, generation: owner.generation + 1 };
    owner.move = state.chosen?.name;
    show(controls.map((it) => ({ ...it, value: state.preview?.played?.values[it.key] ?? it.value })));
  };
}

const showGroups = keyedChildren(byId("inspector"), (/** @type {{title: string, controls: Control[]}} */ it) => it.title.split(",")[0], () => {
  const [heading, rows] = [make("h3"), make("div")];
  const show = moveControls(rows);
  return { element: make("section", {}, heading, rows), show: ({ title, controls }) => (setText(heading, title), show(controls)) };
});

on(["move", "preview", "row", "screen"], () => state.screen === "moves" && showGroups(state.chosen?.groups ?? []));
on(["row"], () => byId("inspector").querySelector(".actions:not([hidden])")?.closest(".control")?.scrollIntoView({ block: "nearest" }));
