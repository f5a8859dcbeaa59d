// A box that takes a number, a quantity or a formula, and a slider beside it.
import { make, rounded, setText } from "./dom.js";
import { Gesture, onRelease } from "./gesture.js";
import { warn } from "./notices.js";

/** @typedef {import("./types.js").Value} Value */
/** @typedef {import("./types.js").Edit} Edit */
/** `otherwise` is what holds while it has no value.
 * @typedef {import("./types.js").ControlSort & {key?: string, value: Value, text?: string | null, otherwise?: Value}} Shown */

export const TICK_RATE = 60;
/** Timing may be far longer than anyone sets it, so its sliders share these ends until a value passes them. */
/** @type {Record<string, {end: number, step: number} | undefined>} */
export const TIMING_SLIDERS = {
  cooldown: { end: 3, step: 0.05 },
  shared_cooldown: { end: 3, step: 0.05 },
  duration: { end: 1.5, step: 1 / TICK_RATE },
  frequency: { end: 12, step: 0.25 },
};

/** A box that saves what is typed into it on Enter or on leaving it, and drops it on Escape.
 * @param {string} label @param {(text: string) => Edit | undefined} editOf */
export function textBox(label, editOf) {
  const element = make("input", { type: "text", ariaLabel: label, autocomplete: "off", spellcheck: false });
  let text = "";
  const gesture = new Gesture(() => (element.value = text));
  const commit = () => {
    const edit = gesture.isHeld && element.value !== text ? editOf(element.value) : undefined;
    gesture.separate();
    if (edit) gesture.commit(edit);
    else gesture.cancel();
  };
  element.addEventListener("input", () => gesture.hold());
  element.addEventListener("focus", () => (onbeforeunload = (event) => void (gesture.isHeld && event.preventDefault())));
  element.addEventListener("change", commit);
  element.addEventListener("blur", commit);
  element.addEventListener("keydown", (event) => {
    if (!gesture.isHeld) return;
    // Until it is saved, undoing and escaping belong to the box.
    event.stopPropagation();
    if (event.key === "Escape") gesture.cancel();
  });
  const show = (/** @type {string} */ shown) => {
    text = shown;
    if (!gesture.isBusy && element.value !== shown) element.value = shown;
  };
  return { element, show };
}

/** What was typed, as the program takes it. A bare number is in the unit that is shown beside the box.
 * @param {string} typed @param {{size?: number, unit?: string}} control @returns {Value} */
export function typedNumber(typed, { size = 1, unit = "" }) {
  const text = typed.trim().replaceAll("−", "-");
  // A comma before three digits could mark thousands, which is for the compiler to ask about.
  const bare = /^[-+]?\d+,(\d{1,2}|\d{4,})$/.test(text) ? text.replace(",", ".") : text;
  if (/^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,2})?$/i.test(bare)) return Number(bare) * size;
  return text === "" ? null : /^[-+]?[\d.,]+$/.test(text) && size !== 1 ? `${text} ${unit}` : text;
}

/** A slider's step and its ends in steps, unless the number has no bounds. @param {Shown} control */
function sliderScale({ key = "", min, max, value, size, is_whole }) {
  const timing = TIMING_SLIDERS[key];
  if (min === null || max === null) return undefined;
  const end = timing ? Math.min(value > timing.end ? Math.ceil(value * 1.5) : timing.end, max) : max;
  // Round in the unit that is shown, with about a hundred to four hundred steps.
  const fine = (end - min) / size / 100;
  const power = 10 ** Math.floor(Math.log10(fine) + 1e-9);
  const step = timing?.step ?? Math.max(fine / power >= 5 ? 5 * power : power, is_whole ? 1 : 0) * size;
  return step > 0 ? { step, min: Math.ceil(min / step - 1e-9), max: Math.floor(end / step + 1e-9) } : undefined;
}

/** @param {string} label @param {(value: Value) => Edit} editOf @returns {import("./dom.js").Widget<Shown>} */
export function numberControl(label, editOf) {
  /** @type {Shown} */
  let control;
  let step = 1;
  const box = textBox(label, (text) => {
    const value = typedNumber(text, control);
    const isUnderATick = TIMING_SLIDERS[control.key ?? ""] && control.unit === "ms" && typeof value === "number" && value > 0 && value < 1 / TICK_RATE - 1e-3;
    if (!isUnderATick) return editOf(value);
    warn(`Not saved: ${text.trim()} ms is less than a tick. For seconds, type \`${text.trim()}s\`.`);
  });
  const [slider, unit] = [make("input", { type: "range", ariaLabel: `${label} slider` }), make("span", { className: "unit" })];
  const element = make("div", { className: "number" }, slider, box.element, unit);
  const inUnit = (/** @type {number} */ value) => rounded(value / control.size, control.size < 0.01 ? 3 : 5);

  const gesture = new Gesture(() => show(control));
  let isDropped = false;
  const slid = () => {
    // A tick is no whole number of milliseconds, but the nearest that is plays as the same tick.
    const value = control.key === "duration" && control.unit !== "ticks" ? rounded(slider.valueAsNumber * step, 3) : slider.valueAsNumber * step;
    box.show(String(inUnit(value)));
    return editOf(value);
  };
  slider.addEventListener("pointerdown", () => {
    isDropped = false;
    gesture.separate();
    gesture.hold();
    // A drag that ends where it began sets off no change.
    onRelease(() =>
      setTimeout(() => {
        isDropped = false;
        gesture.cancel();
        gesture.separate();
        show(control);
      }),
    );
  });
  slider.addEventListener("input", () => !isDropped && gesture.isHeld && gesture.preview(slid()));
  slider.addEventListener("change", () => !isDropped && gesture.commit(slid()));
  slider.addEventListener("blur", () => gesture.separate());
  slider.addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || !gesture.isHeld) return;
    event.stopPropagation();
    isDropped = true;
    gesture.cancel();
  });

  /** @param {Shown} shown */
  function show(shown) {
    control = shown;
    if (gesture.isBusy) return;
    const [scale, number] = [sliderScale(control), control.value === null ? "" : String(inUnit(control.value))];
    const withUnit = `${number} ${control.unit}`.trim();
    step = scale?.step ?? 1;
    Object.assign(slider, { hidden: !scale, min: scale?.min, max: scale?.max, ariaValueText: withUnit || "unset" });
    slider.valueAsNumber = Math.round((control.value ?? control.max ?? 0) / step);
    box.show(control.text ?? number);
    box.element.placeholder = "unset";
    element.classList.toggle("formula", Boolean(control.text));
    setText(unit, control.text ? (number ? `= ${withUnit}` : "") : control.unit);
  }
  return { element, show };
}
