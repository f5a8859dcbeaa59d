// The page's entry point: its screens, its header, undo and redo, and the keys that work anywhere.
import { showScreen, tabs } from "./screens.js";
import "./balance.js";
import "./effect.js";
import "./inspector.js";
import "./lab.js";
import "./move_dialogs.js";
import "./move_list.js";
import { reasonOf } from "./connection.js";
import { byId, make, setText, visible, worded } from "./dom.js";
import { write } from "./gesture.js";
import { sentence, warn } from "./notices.js";
import { togglePlay } from "./stage.js";
import { followProgram, on, refresh, state, update } from "./store.js";
import { stepTicks } from "./timeline.js";

/** @param {"undo" | "redo"} way */
const travel = (way) => write(way).catch((error) => warn(`Nothing was ${way}ne. ${sentence(reasonOf(error))}`));

on(["screen", "move"], () => {
  // So that reloading comes back to the same place.
  history.replaceState(null, "", `#${new URLSearchParams({ screen: state.screen, ...(state.chosen && { move: state.chosen.name }) })}`);
});

on(["overview"], () => {
  const { title = "", parents = [], undo, redo } = state.overview ?? {};
  document.title = `${title} · Setpiece studio`;
  setText(byId("title"), visible(title));
  setText(byId("parents"), parents.length > 0 ? `extends ${visible(parents[0].replace(/\/$/, ""))}` : "");
  for (const [id, step] of Object.entries({ undo, redo })) {
    Object.assign(byId(id), { disabled: !step, title: step?.replaceAll("`", "") ?? "" });
  }
});

on(["status"], () => {
  const { refusal, saving, saved, isStopped, trouble } = state;
  const text = refusal ? `Cannot be saved: ${refusal}` : saving > 0 ? "Saving…" : saved && `Saved. ${saved}`;
  byId("status").replaceChildren(make("span", { className: refusal ? "error" : "" }, ...worded(text)));
  byId("status").ariaBusy = String(saving > 0);
  const stopped = "The studio has stopped. Every edit that it saved is in the files. Run `setpiece studio` again, and open its new link.";
  const banner = isStopped ? stopped : trouble && sentence(trouble);
  byId("banner").hidden = !banner;
  byId("banner").replaceChildren(...worded(banner || ""));
  document.body.classList.toggle("stopped", isStopped);
});

byId("undo").addEventListener("click", () => travel("undo"));
byId("redo").addEventListener("click", () => travel("redo"));
byId("show-keys").addEventListener("click", () => byId("keys", HTMLDialogElement).showModal());

/** @type {Record<string, () => void>} */
const ANYWHERE = {
  ...Object.fromEntries(tabs.map((tab, at) => [at + 1, () => showScreen(tab.value)])),
  "/": () => (state.screen === "balance" ? byId("balance-search") : (showScreen("moves"), byId("search"))).focus(),
  "?": () => byId("keys", HTMLDialogElement).showModal(),
};
/** @type {Record<string, () => void>} */
const ON_THE_STAGE = { " ": togglePlay, ",": () => stepTicks(-1), ".": () => stepTicks(1) };

addEventListener("keydown", (event) => {
  const { key, target, ctrlKey, metaKey, shiftKey, altKey } = event;
  if (!(target instanceof Element) || target.closest("dialog")) return;
  const way = { z: shiftKey ? "redo" : "undo", y: "redo" }[key.toLowerCase()];
  /** @type {(() => void) | undefined} */
  let action;
  if (ctrlKey || metaKey) {
    if (way && !altKey && !target.matches("textarea, [type=search], [type=number]")) action = () => travel(way === "undo" ? "undo" : "redo");
  } else if (key === "Escape" && state.row) action = () => update({ row: undefined }, "row");
  else if (!target.matches("select, textarea, input:not([type=range], [type=checkbox], [type=radio])")) {
    const pressesIt = key === " " && target.matches("button, [type=checkbox], [type=radio]");
    action = ANYWHERE[key] ?? (state.screen === "moves" && !pressesIt ? ON_THE_STAGE[key] : undefined);
  }
  if (!action) return;
  event.preventDefault();
  action();
});
// After a click with a pointer, the space bar goes back to being play and pause.
addEventListener("click", ({ detail, target }) => {
  if (detail > 0 && target instanceof HTMLButtonElement && target.matches("#transport *, #views *, header *")) target.blur();
});
addEventListener("beforeunload", (event) => state.saving > 0 && event.preventDefault());

const link = new URLSearchParams(location.hash.slice(1));
state.name = link.get("move") ?? undefined;
showScreen(tabs.find((tab) => tab.value === link.get("screen"))?.value ?? "moves");
await refresh();
followProgram();
