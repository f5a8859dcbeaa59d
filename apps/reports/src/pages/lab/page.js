// Shows the chosen play in the frame. The first starts when the reader gets to it.
const frame = document.querySelector("iframe");
const buttons = [...document.querySelectorAll("button")];

/** @param {HTMLButtonElement} chosen */
function show(chosen) {
  for (const button of buttons) button.ariaPressed = String(button === chosen);
  if (frame) frame.srcdoc = chosen.dataset.page ?? "";
}

if (frame) {
  frame.hidden = false;
  for (const button of buttons) button.addEventListener("click", () => show(button));
  new IntersectionObserver((entries) => {
    if (entries.some((entry) => entry.isIntersecting) && !frame.srcdoc) show(buttons[0]);
  }).observe(frame);
}
