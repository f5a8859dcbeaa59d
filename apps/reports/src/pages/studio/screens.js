// Shows the chosen screen. It is imported first, so that a screen has its size before it is drawn.
import { byId } from "./dom.js";
import { on, state, update } from "./store.js";

export const tabs = [...byId("screens").querySelectorAll("button")];
export const showScreen = (/** @type {string} */ screen) => update({ screen }, "screen");

for (const tab of tabs) tab.addEventListener("click", () => showScreen(tab.value));

on(["screen"], () => {
  for (const tab of tabs) {
    tab.ariaPressed = String(tab.value === state.screen);
    byId(tab.value).hidden = tab.value !== state.screen;
  }
});
