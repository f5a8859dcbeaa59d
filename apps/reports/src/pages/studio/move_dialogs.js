// The forms that add, copy, rename and remove a move.
import { reasonOf } from "./connection.js";
import { chordRecorder } from "./controls.js";
import { byId, make, setOptions, visible } from "./dom.js";
import { saveOrThrow } from "./gesture.js";
import { dialog } from "./notices.js";
import { choose, on, state } from "./store.js";

/** @param {string} label @param {HTMLElement} control @param {Node[]} beside */
function field(label, control, ...beside) {
  control.ariaLabel = label;
  return make("div", { className: "field" }, make("span", {}, label), control, ...beside);
}

/** @param {string} value @param {Partial<HTMLInputElement>} [more] */
const textInput = (value, more) => make("input", { type: "text", value, required: true, autocomplete: "off", spellcheck: false, ...more });

/** @param {string[]} names */
const choices = (names) => make("select", {}, ...names.map((name) => new Option(name, name)));

function inputField() {
  const input = textInput("", { required: false, placeholder: "None, so only bots can use it" });
  return { input, row: field("Input", input, chordRecorder("the input", (chord) => (input.value = chord))) };
}

/** @param {string} title @param {Node[]} content @param {string} verb @param {() => import("./types.js").Edit} edit */
function editDialog(title, content, verb, edit) {
  let { basis } = state;
  const submit = async () => {
    const isSaved = await saveOrThrow(edit(), { basis });
    basis = state.basis;
    return isSaved ? undefined : `its lines were changed while this was open; press ${verb} again to go ahead`;
  };
  const answered = dialog(title, content, verb, () => submit().catch(reasonOf));
  content.map((it) => (it instanceof Element ? it.querySelector("input") : null)).find(Boolean)?.select();
  return answered;
}

byId("add-move").addEventListener("click", () => {
  const { moves = [], kinds = [], categories = [] } = state.overview ?? {};
  const like = moves.find((move) => move.name === state.name);
  const [name, moveset, { input, row }] = [textInput(""), textInput(like?.moveset ?? ""), inputField()];
  const [kind, category, about] = [choices(kinds.map((it) => it.name)), choices(categories.map((it) => it.name)), make("p", { className: "quiet" })];
  moveset.setAttribute("list", "moveset-names");
  const followKind = () => {
    about.textContent = kinds[kind.selectedIndex].about;
    category.value = kinds[kind.selectedIndex].usual_category;
  };
  kind.value = like?.kind ?? kinds[0].name;
  kind.addEventListener("change", followKind);
  followKind();
  const fields = [field("Name", name), field("Kind", kind), about, field("Moveset", moveset), field("Category", category), row];
  editDialog("Add a move", fields, "Add", () => ({
    op: "add_move",
    name: name.value.trim(),
    moveset: moveset.value.trim() === like?.moveset.trim() ? like.moveset : moveset.value.trim(),
    kind: kind.value,
    category: category.value,
    input: input.value,
  }));
});

byId("copy-move").addEventListener("click", () => {
  const [old, name, { input, row }] = [state.name, textInput(`${state.name}2`), inputField()];
  editDialog(`Copy \`${old}\``, [field("Name", name), row], "Copy", () => ({ op: "copy_move", name: old, new: name.value.trim(), input: input.value }));
});

byId("rename-move").addEventListener("click", () => {
  const [old, name] = [state.name, textInput(state.name ?? "")];
  const about = make("p", { className: "quiet" }, "Every mention changes, and the move remembers its old name so that players keep their binds.");
  editDialog(`Rename \`${old}\``, [field("Name", name), about], "Rename", () => ({ op: "rename_move", name: old, new: name.value.trim() }));
});

byId("remove-move").addEventListener("click", async () => {
  const [name, moves] = [state.name, state.overview?.moves ?? []];
  const at = moves.findIndex((move) => move.name === name);
  const about = make("p", {}, "Its table goes, with its comments, its timing and its ranges. Undo brings it all back.");
  const neighbour = moves[at + 1]?.moveset === moves[at].moveset ? moves[at + 1] : (moves[at - 1] ?? moves[at + 1]);
  const isGone = await editDialog(`Remove \`${name}\`?`, [about], "Remove", () => ({ op: "remove_move", name }));
  if (isGone && neighbour) choose(neighbour.name);
});

on(["overview"], () => {
  const moves = state.overview?.moves ?? [];
  setOptions(byId("move-names"), moves.map(({ name }) => [name, ""]));
  setOptions(byId("moveset-names"), [...new Set(moves.map((move) => move.moveset))].map((name) => [name, ""]));
});
on(["move"], () => {
  byId("move-name").textContent = state.name === undefined ? "" : visible(state.name);
  for (const id of ["copy-move", "rename-move", "remove-move"]) byId(id, HTMLButtonElement).disabled = !state.chosen;
});
