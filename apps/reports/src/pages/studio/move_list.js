// The searchable list of moves. Only the rows in view are elements, so thousands cost what dozens do.
import { byId, keyedChildren, make, setOptions, setText, visible } from "./dom.js";
import { choose, on, state } from "./store.js";

/** @typedef {import("./types.js").ListedMove} ListedMove */
/** A moveset's heading has no move. @typedef {{at: number, moveset: string, move?: ListedMove}} ListRow */

/** As `page.css` has it, in pixels. */
const ROW_HEIGHT = 26;
const FILTERS = /** @type {const} */ (["moveset", "category", "kind"]);

const [list, search] = [byId("list"), byId("search", HTMLInputElement)];
const filters = FILTERS.map((key) => byId(`by-${key}`, HTMLSelectElement));
/** @type {ListRow[]} */
let rows = [];

/** Whether a move has each word of a search in its name, moveset, kind or category. @param {string} query */
export function matcher(query) {
  const words = query.toLowerCase().split(/\s+/);
  return (/** @type {ListedMove} */ { name, moveset, kind, category }) => {
    const text = `${name} ${moveset} ${kind ?? "external"} ${category}`.toLowerCase();
    return words.every((word) => text.includes(word));
  };
}

const showRows = keyedChildren(byId("list-rows"), (/** @type {ListRow} */ it) => JSON.stringify([it.moveset, it.move?.name]), ({ move, moveset }) => {
  const [name, note] = [make("bdi", {}, visible(move?.name ?? moveset)), make("small")];
  const element = make("div", move ? { role: "option", onclick: () => choose(move.name) } : { role: "presentation" }, name, note);
  return {
    element,
    show({ at, move }) {
      const base = state.overview?.categories.find((it) => it.name === move?.category)?.base;
      const hasError = state.overview?.problems.some((it) => it.is_error && it.move === move?.name);
      element.className = move ? `category ${base ?? "light"}${move.is_inherited ? " inherited" : ""}${hasError ? " broken" : ""}` : "moveset";
      Object.assign(element, { id: `row-${at}`, ariaSelected: move ? String(move.name === state.name) : null });
      element.title = move ? `${move.category ?? "no category"}${move.is_inherited ? ", inherited" : ""}` : "";
      element.style.top = `${at * ROW_HEIGHT}px`;
      setText(note, hasError ? "error" : move ? (move.kind ?? "external") : "");
    },
  };
});

const chosenRow = () => rows.findIndex((row) => row.move?.name === state.name);

function showWindow() {
  const first = Math.max(Math.floor(list.scrollTop / ROW_HEIGHT) - 5, 0);
  showRows(rows.slice(first, first + Math.ceil(list.clientHeight / ROW_HEIGHT) + 10));
  list.setAttribute("aria-activedescendant", `row-${chosenRow()}`);
}

function filter() {
  const [all, matches] = [state.overview?.moves ?? [], matcher(search.value)];
  const shown = all.filter((move) => matches(move) && filters.every(({ value }, at) => !value || value === `=${move[FILTERS[at]]}`));
  rows = [];
  for (const [moveset, moves] of Map.groupBy(shown, (move) => move.moveset)) {
    rows.push({ at: rows.length, moveset });
    for (const move of moves) rows.push({ at: rows.length, moveset, move });
  }
  byId("list-rows").style.height = `${rows.length * ROW_HEIGHT}px`;
  setText(byId("count"), shown.length === all.length ? `${all.length} moves` : `${shown.length} of ${all.length}`);
  showWindow();
}

function revealChosen() {
  const top = chosenRow() * ROW_HEIGHT;
  if (top >= 0) list.scrollTop = Math.min(Math.max(list.scrollTop, top + ROW_HEIGHT - list.clientHeight), top - ROW_HEIGHT);
  showWindow();
}

on(["overview"], () => {
  const moves = state.overview?.moves ?? [];
  filters.forEach((choices, at) => {
    const [key, was] = [FILTERS[at], choices.value];
    const names = [...new Set(moves.flatMap((move) => move[key] ?? []))].sort();
    setOptions(choices, [["", key[0].toUpperCase() + key.slice(1)], ...names.map((name) => [`=${name}`, visible(name)])]);
    choices.value = names.includes(was.slice(1)) ? was : "";
  });
  filter();
});

/** @type {string | undefined} */
let revealed;
on(["move", "name"], () => {
  if (revealed !== state.name && chosenRow() >= 0) revealChosen();
  revealed = chosenRow() >= 0 ? state.name : undefined;
});
on(["screen"], revealChosen);

list.addEventListener("scroll", showWindow);
new ResizeObserver(showWindow).observe(list);
for (const control of [search, ...filters]) control.addEventListener("input", () => ((list.scrollTop = 0), filter(), search.value || revealChosen()));

/** @param {number} by */
function step(by) {
  const moves = rows.flatMap((row) => row.move ?? []);
  const at = moves.findIndex((move) => move.name === state.name);
  const next = moves[at < 0 ? 0 : Math.min(Math.max(at + by, 0), moves.length - 1)];
  if (next) choose(next.name);
}

/** @type {Record<string, number>} */
const STEPS = { ArrowDown: 1, ArrowUp: -1, PageDown: 12, PageUp: -12, End: Infinity, Home: -Infinity };
list.addEventListener("keydown", (event) => {
  if (!STEPS[event.key]) return;
  event.preventDefault();
  step(STEPS[event.key]);
});
search.addEventListener("keydown", (event) => {
  if (!["ArrowDown", "Enter"].includes(event.key)) return;
  event.preventDefault();
  const exact = rows.find((row) => row.move?.name.toLowerCase() === search.value.trim().toLowerCase())?.move;
  if (exact) choose(exact.name);
  else step(-Infinity);
  list.focus();
});
