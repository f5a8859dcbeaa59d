// Sorts and filters the report's moves. The page reads in full without it.
import { playBodies } from "./bodies.js";

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
function find(selector, type) {
  const found = document.querySelector(selector);
  if (found instanceof type) return found;
  throw new Error(`the page has no ${selector}`);
}

const body = find("#moves tbody", HTMLTableSectionElement);
const cards = find("#cards", HTMLElement);
const filter = find("#filter", HTMLInputElement);
const headings = [...find("#moves thead tr", HTMLTableRowElement).cells];
const choices = [...document.querySelectorAll("select")];
const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });

const moves = [...body.rows].map((row, at) => {
  // A number, or a name. A value that was not measured is NaN.
  const keys = [...row.cells].map((cell) =>
    cell.dataset.value === undefined ? (cell.textContent ?? "") : parseFloat(cell.dataset.value),
  );
  const words = keys.filter((key) => typeof key === "string");
  return { row, keys, card: cards.children[at], text: words.join(" ").toLowerCase() };
});

/**
 * Orders two values of a column. One that was not measured comes last either way.
 * @param {string | number} a
 * @param {string | number} b
 * @param {number} direction 1 for rising, -1 for falling
 */
function compare(a, b, direction) {
  if (typeof a === "string" || typeof b === "string") {
    return direction * collator.compare(String(a), String(b));
  }
  return Number(isNaN(a)) - Number(isNaN(b)) || direction * (a - b) || 0;
}

/** @param {number} column */
function sortBy(column) {
  const rising = headings[column].ariaSort !== "ascending";
  for (const heading of headings) heading.ariaSort = null;
  headings[column].ariaSort = rising ? "ascending" : "descending";
  moves.sort((a, b) => compare(a.keys[column], b.keys[column], rising ? 1 : -1));
  body.replaceChildren(...moves.map((move) => move.row));
  cards.replaceChildren(...moves.map((move) => move.card));
}

function applyFilter() {
  const words = filter.value.toLowerCase().split(/\s+/);
  let shown = 0;
  for (const { row, card, keys, text } of moves) {
    // Their columns come straight after the move's name.
    const isChosen = choices.every(({ value }, at) => value === "" || value === keys[at + 1]);
    row.hidden = !isChosen || !words.every((word) => text.includes(word));
    card.toggleAttribute("hidden", row.hidden);
    if (!row.hidden) shown += 1;
  }
  find("#count", HTMLOutputElement).value = `${shown} of ${moves.length} shown`;
}

headings.forEach((heading, column) => heading.addEventListener("click", () => sortBy(column)));
for (const control of [filter, ...choices]) control.addEventListener("input", applyFilter);
find("#tools", HTMLElement).hidden = false;
applyFilter();
playBodies([...document.querySelectorAll("canvas")]);
