// What the edits so far do: the diff, the problems with their fixes, and the lab's scenarios.
import { reasonOf } from "./connection.js";
import { button, byId, keyedChildren, make, printable, setText, worded } from "./dom.js";
import { save } from "./gesture.js";
import { sentence, tell, warn } from "./notices.js";
import { choose, on, state, update } from "./store.js";

/** @typedef {import("./types.js").Problem} Problem */

/** Lines of the diff that are shown. */
const MAX_LINES = 400;
/** A problem with more fixes than this offers them in a list. */
const MAX_FIX_BUTTONS = 3;

const quiet = (/** @type {string} */ text) => make("p", { className: "quiet" }, text);

/** @param {Problem} problem */
function problemItem({ is_error, code, message, help, file, line, text, move, fixes }) {
  const fix = (/** @type {string} */ title) => save({ op: "fix", file, line, message, title });
  const label = (/** @type {string} */ title) => title.replaceAll("`", "");
  const list = make("select", { ariaLabel: "Fixes" }, ...fixes.map((title) => new Option(label(title), title)));
  const offers = fixes.length > MAX_FIX_BUTTONS ? [list, button("Fix", () => fix(list.value))] : fixes.map((title) => button(label(title), () => fix(title)));
  const place = printable(`${file}:${line}`);
  const goTo = () => move !== null && (update({ screen: "moves" }, "screen"), choose(move));
  const where = move === null ? make("span", {}, place) : button(place, goTo, { className: "link", title: "Show the move" });
  const element = make(
    "div",
    { className: `problem ${is_error ? "error" : "caution"}` },
    make("p", {}, make("b", { title: code }, is_error ? "Error: " : "Warning: "), ...worded(message)),
    make("p", { className: "quiet" }, where, " ", make("code", {}, printable(text))),
    ...(help ? [make("p", { className: "quiet help" }, ...worded(sentence(help)))] : []),
    make("div", { className: "fixes" }, ...offers),
  );
  return { element, show() {} };
}

const [problemList, problemNote] = [make("div"), quiet("")];
byId("problems").append(problemList, problemNote);
const showProblemList = keyedChildren(problemList, (/** @type {Problem} */ it, at) => JSON.stringify([it, at]), problemItem);

on(["overview", "effect"], () => {
  const { problems = [], problem_count = 0, is_valid } = state.overview ?? {};
  const measured = (is_valid && state.effect?.warnings) || [];
  const [count, unlisted] = [problem_count + measured.length, problem_count - problems.length];
  showProblemList([...problems, ...measured]);
  setText(problemNote, count === 0 ? "None." : unlisted > 0 ? `And ${unlisted} more, which setpiece check lists.` : "");
  Object.assign(byId("problem-count"), { textContent: count || "", className: is_valid ? "caution" : "error" });
});

let shownChanges = "";
on(["effect"], () => {
  const { changes, scenarios, since = "opened", is_playing } = state.effect ?? {};
  const waiting = "This waits until the playbook has no errors.";
  setText(byId("changes-title"), `Changes since ${{ committed: "the last commit", opened: "the studio opened", mended: "its errors were mended" }[since]}`);
  byId("copy-notes", HTMLButtonElement).disabled = !changes?.text;
  const lines = changes?.text.split("\n").filter(Boolean) ?? [];
  const shown = lines.slice(0, MAX_LINES).map((line) => make("p", { className: line.startsWith(" ") ? "detail" : "cause" }, line.trim()));
  if (lines.length > MAX_LINES) shown.push(quiet(`And ${lines.length - MAX_LINES} more lines, which setpiece diff prints.`));
  if (shownChanges !== JSON.stringify(changes)) byId("changes").replaceChildren(...(shown.length ? shown : [quiet(changes ? "None." : waiting)]));
  shownChanges = JSON.stringify(changes);

  byId("playing").hidden = !is_playing;
  byId("scenarios").ariaBusy = String(is_playing);
  const findings = (scenarios ? [scenarios[0], ...scenarios[1]] : []).map((line, at) =>
    make("p", { className: at ? "detail" : "cause" }, line),
  );
  const idle = quiet(changes ? "Each edit is played through short duels for the ball, and what moved shows here." : waiting);
  byId("scenarios").replaceChildren(...(findings.length ? findings : [idle]));
});

byId("copy-notes").addEventListener("click", () =>
  navigator.clipboard.writeText(state.effect?.changes?.notes ?? "").then(
    () => tell("The patch notes are on the clipboard, in Markdown"),
    (error) => warn(`The browser would not copy them: ${reasonOf(error)}`),
  ),
);
