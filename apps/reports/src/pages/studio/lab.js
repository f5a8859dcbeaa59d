// Starts and stops the lab, the exploit search and the tuner, and shows their progress and reports.
import { ask, reasonOf } from "./connection.js";
import { byId, make, setText, worded } from "./dom.js";
import { write } from "./gesture.js";
import { sentence, tell, warn } from "./notices.js";
import { on, state, update } from "./store.js";

/** @type {Record<string, string>} */
const RUN_NAMES = { change: "The comparison", exploit: "The search", tune: "The tuning" };

const [form, report, progress] = [byId("run-form", HTMLFormElement), byId("report", HTMLIFrameElement), byId("progress", HTMLProgressElement)];
const kind = () => String(new FormData(form).get("kind"));

/** @param {string} what @param {object} [details] */
const control = (what, details) => ask(what, details).then(({ run }) => update({ run }, "run"), (error) => warn(sentence(reasonOf(error))));

const inputs = /** @type {HTMLInputElement[]} */ ([...form.querySelectorAll("input, textarea")]);
function showFields() {
  byId("vary-field").hidden = kind() !== "tune";
  byId("searches-field").hidden = kind() === "exploit";
  sessionStorage.form = JSON.stringify(inputs.map(({ value, checked }) => ({ value, checked })));
}
// A reload keeps the form beside its result.
JSON.parse(sessionStorage.form ?? "[]").forEach((/** @type {object} */ kept, /** @type {number} */ at) => Object.assign(inputs[at], kept));
form.addEventListener("input", showFields);
showFields();
form.addEventListener("submit", (event) => {
  event.preventDefault();
  const lines = byId("vary", HTMLTextAreaElement).value.split("\n");
  control("start_run", {
    kind: kind(),
    matches: byId("matches", HTMLInputElement).valueAsNumber || null,
    searches: byId("searches", HTMLInputElement).checked,
    vary: lines.map((line) => line.trim()).filter(Boolean),
  });
});
byId("stop-run").addEventListener("click", () => control("stop_run"));
byId("apply-tuning").addEventListener("click", () =>
  write("apply_tuning").then(() => tell("The tuner’s values are in the files"), (error) => warn(sentence(reasonOf(error)))),
);

/** @param {import("./types.js").Run | null} run @returns {(Node | string)[]} */
function stateOf(run) {
  if (!run) return ["Bots play whole matches here. Choose a question and start; you can go on editing meanwhile."];
  const failure = run.failure ? [make("b", { className: "error" }, ...worded(`CI would fail: ${sentence(run.failure)}`)), " "] : [];
  const stale = run.is_stale ? "The playbook has changed since." : "";
  /** @type {Record<string, (Node | string)[]>} */
  const states = {
    running: [`${run.stage}…`],
    stopping: ["Stopping…"],
    stopped: ["Stopped. The matches that were played are kept, so starting again carries on from them."],
    failed: [make("b", { className: "error" }, ...worded(sentence(run.headline)))],
    done: [...failure, `${RUN_NAMES[run.kind]} is done. ${stale}`],
  };
  return states[run.state];
}

let [shownState, shownReport, wasRunning] = ["", 0, false];
function show() {
  const { run } = state;
  const isRunning = run?.state === "running" || run?.state === "stopping";
  const words = make("span", {}, ...stateOf(run));
  if (shownState !== words.textContent) byId("run-state").replaceChildren(words);
  shownState = words.textContent ?? "";
  const [start, stop] = [byId("start-run"), byId("stop-run")];
  const hadFocus = [start, stop].includes(/** @type {HTMLElement} */ (document.activeElement));
  [start.hidden, stop.hidden] = [isRunning, !isRunning];
  if (hadFocus) (isRunning ? stop : start).focus();
  byId("apply-tuning").hidden = !run?.can_apply;
  Object.assign(progress, { hidden: !isRunning, max: run?.size || 1, value: run?.played ?? 0 });
  Object.assign(byId("so-far"), { hidden: !run?.so_far || run.state === "done", textContent: run?.so_far ?? "" });
  report.hidden = run?.state !== "done";
  if (run?.state === "done" && shownReport !== run.number) report.src = `lab?run=${(shownReport = run.number)}`;
  const share = isRunning ? ` ${Math.min(Math.floor((100 * run.played) / (run.size || 1)), 99)}%` : "";
  setText(/** @type {Element} */ (document.querySelector("#screens [value=lab]")), `Lab${share}`);
  if (wasRunning && run?.state === "done" && state.screen !== "lab") tell(`${RUN_NAMES[run.kind]} is done: ${run.headline}`);
  wasRunning = isRunning;
}

on(["run"], show);
show();
