// Shows the chosen play in its frame. A frame's first replay starts when the reader gets to it.
const buttons = [...document.querySelectorAll("button")];

for (const frame of document.querySelectorAll("iframe")) {
  const choices = buttons.filter((button) => button.closest("section") === frame.closest("section"));
  /** @param {HTMLElement} chosen */
  const show = (chosen) => {
    for (const button of choices) button.ariaPressed = String(button === chosen);
    frame.srcdoc = chosen.dataset.page ?? "";
  };
  frame.hidden = false;
  for (const button of choices) {
    button.addEventListener("click", () => {
      // The replay's keys work only while its frame has the focus.
      frame.addEventListener("load", () => frame.contentWindow?.focus(), { once: true });
      show(button);
    });
  }
  new IntersectionObserver((entries) => {
    if (entries.some((entry) => entry.isIntersecting) && !frame.srcdoc) show(choices[0] ?? frame);
  }).observe(frame);
}
