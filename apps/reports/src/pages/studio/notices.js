// Says what happened, and asks before what cannot be guessed.
import { button, byId, make, worded } from "./dom.js";

const NEWS_MILLISECONDS = 5000;
const MAX_NOTICES = 3;

/** @param {string} text */
export const sentence = (text) => `${text.charAt(0).toUpperCase()}${text.slice(1)}${/[.?]$/.test(text) ? "" : "."}`;

/** @param {string} text @param {string} className @param {Record<string, () => void>} actions */
function post(text, className, actions) {
  const notices = byId("notices");
  const notice = make("div", { className: `notice ${className}` }, make("p", {}, ...worded(text)));
  for (const [label, action] of Object.entries(actions)) notice.append(button(label, () => (notice.remove(), action())));
  [...notices.children].filter((it) => it.textContent === notice.textContent).forEach((it) => it.remove());
  notices.append(notice);
  if (notices.children.length > MAX_NOTICES) (notices.querySelector(".news") ?? notices.querySelector(":not(.lasting).notice"))?.remove();
  return notice;
}

/** It goes by itself. @param {string} text */
export function tell(text) {
  const notice = post(sentence(text), "news", {});
  setTimeout(() => notice.remove(), NEWS_MILLISECONDS);
}

export const clearWarnings = () => document.querySelectorAll(".notice.warning:not(.lasting)").forEach((it) => it.remove());

/** It stays until it is answered, or until an edit is saved. @param {string} text @param {Record<string, () => void>} [actions] */
export function warn(text, actions) {
  return post(text, "warning", { ...actions, Dismiss: () => {} });
}

/**
 * Shows a form until it is cancelled or `submit` succeeds, and says which. A reason that `submit`
 * gives is shown in the form, which keeps what was typed.
 * @param {string} title @param {Node[]} content @param {string} verb @param {() => Promise<string | undefined>} [submit]
 * @returns {Promise<boolean>}
 */
export function dialog(title, content, verb, submit) {
  const refusal = make("p", { className: "refusal", role: "alert" });
  const footer = make("footer", {}, button("Cancel", () => box.close()), make("button", { className: "primary" }, verb));
  const form = make("form", {}, make("h2", {}, ...worded(title)), ...content, refusal, footer);
  const box = make("dialog", { ariaLabel: title.replaceAll("`", "") }, form);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const reason = await submit?.();
    if (reason) refusal.replaceChildren(...worded(sentence(reason)));
    else box.close("done");
  });
  document.body.append(box);
  box.showModal();
  return new Promise((answer) => box.addEventListener("close", () => (box.remove(), answer(box.returnValue === "done"))));
}
