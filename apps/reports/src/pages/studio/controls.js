// A control for each sort of value, and the row that gives one its name, meaning and origin.
import { button, keyedChildren, make, rounded, setOptions, setText, spoken, visible, worded } from "./dom.js";
import { Gesture, lastEdit, save } from "./gesture.js";
import { numberControl, textBox, typedNumber } from "./number_control.js";
import { state } from "./store.js";

/** @typedef {import("./types.js").Control} Control */
/** @typedef {import("./types.js").Value} Value */
/** @typedef {import("./number_control.js").Shown} Shown */
/** @typedef {(value: Value) => import("./types.js").Edit} EditOf */
/** @typedef {(label: string, editOf: EditOf) => import("./dom.js").Widget<Shown>} ControlMaker */

const MOUSE_BUTTONS = ["MouseLeft", "MouseMiddle", "MouseRight", "MouseBack", "MouseForward"];

/** A control that saves its whole value at each change, and is left alone until that has been answered.
 * @param {HTMLElement} element @param {() => import("./types.js").Edit} edit @param {(shown: Shown) => void} display */
function savedOnChange(element, edit, display) {
  /** @type {Shown} */
  let last;
  const gesture = new Gesture(() => display(last));
  element.addEventListener("change", () => {
    gesture.separate();
    gesture.commit(edit());
  });
  return { element, show: (/** @type {Shown} */ shown) => ((last = shown), gesture.isBusy || display(shown)) };
}

/** @type {ControlMaker} */
function flagControl(label, editOf) {
  const box = make("input", { type: "checkbox", ariaLabel: label });
  return savedOnChange(box, () => editOf(box.checked), ({ value }) => (box.checked = value === true));
}

/** @type {ControlMaker} */
function choiceControl(label, editOf) {
  const list = make("select", { ariaLabel: label });
  return savedOnChange(list, () => editOf(list.value), ({ choices, value, text }) => {
    setOptions(list, [...(value === null ? [["", text ?? "unset"]] : []), ...choices.map(({ name }) => [name, visible(name)])]);
    list.value = value ?? "";
    list.title = choices.find(({ name }) => name === value)?.about ?? "";
  });
}

/** @type {ControlMaker} */
function setControl(label, editOf) {
  const group = make("div", { className: "chips", role: "group", ariaLabel: label });
  const boxes = () => [...group.querySelectorAll("input")];
  const edit = () => editOf(boxes().filter((box) => box.checked).map((box) => box.value));
  return savedOnChange(group, edit, ({ choices, value }) => {
    const chip = (/** @type {import("./types.js").Choice} */ { name, about }) =>
      make("label", { title: about }, make("input", { type: "checkbox", value: name }), spoken(name));
    if (boxes().length === 0) group.append(...choices.map(chip));
    for (const box of boxes()) box.checked = value?.includes(box.value) ?? false;
  });
}

/** @param {string} [suggestions] The id of a list of them. @returns {ControlMaker} */
const textControl = (suggestions) => (label, editOf) => {
  const box = textBox(label, (text) => editOf(text === "" && suggestions ? null : text));
  if (suggestions) box.element.setAttribute("list", suggestions);
  return { element: box.element, show: ({ value, text }) => box.show(value ?? text ?? "") };
};

/** A button that takes the next key or mouse button that is pressed on it, with any modifiers.
 * @param {string} label @param {(chord: string) => void} chosen */
export function chordRecorder(label, chosen) {
  const listen = (/** @type {boolean} */ isListening) => {
    Object.assign(recorder, { ariaPressed: String(isListening), textContent: isListening ? "Press…" : "Record" });
  };
  let hasJustRecorded = false;
  const recorder = button("Record", () => listen(!hasJustRecorded), { ariaLabel: `Record ${label}`, title: "Then press a key, or a mouse button here" });
  const record = (/** @type {KeyboardEvent | MouseEvent} */ event, /** @type {string} */ key) => {
    hasJustRecorded = recorder.ariaPressed === "true";
    if (!hasJustRecorded) return;
    event.preventDefault();
    event.stopPropagation();
    if (/^(Control|Shift|Alt|Meta)/.test(key)) return;
    listen(false);
    if (key !== "Escape") chosen([event.ctrlKey && "Ctrl", event.shiftKey && "Shift", event.altKey && "Alt", key].filter(Boolean).join("+"));
  };
  recorder.addEventListener("keydown", (event) => record(event, event.code.replace(/^(Key|Digit|Arrow)/, "")));
  recorder.addEventListener("mousedown", (event) => record(event, MOUSE_BUTTONS[event.button]));
  recorder.addEventListener("contextmenu", (event) => event.preventDefault());
  recorder.addEventListener("blur", () => listen(false));
  return recorder;
}

/** @type {ControlMaker} */
function inputControl(label, editOf) {
  const box = textBox(label, (text) => editOf(text.trim() || null));
  box.element.placeholder = "none";
  const element = make("div", { className: "chord" }, box.element, chordRecorder(label, (chord) => save(editOf(chord))));
  return { element, show: ({ value, text }) => box.show(value ?? text ?? "") };
}

/** Emptying a box takes the joint out of the row. @type {ControlMaker} */
function anglesControl(label, editOf) {
  /** @type {Value[]} */
  let angles = [0, 0];
  const boxes = ["forward", "outward"].map((way, at) =>
    textBox(`${label} ${way}`, (text) => editOf(text.trim() ? (angles = angles.with(at, typedNumber(text, {}))) : null)),
  );
  const element = make("div", { className: "angles" }, ...boxes.map((box) => box.element), make("span", { className: "unit" }, "deg"));
  return {
    element,
    show({ value, otherwise = [0, 0] }) {
      angles = value ?? otherwise;
      boxes.forEach((box, at) => {
        box.show(value ? String(rounded(value[at], 3)) : "");
        box.element.placeholder = String(otherwise[at]);
      });
    },
  };
}

/** Each item is edited alone, so that the others stay as they are written. @type {ControlMaker} */
function listControl(label, editOf) {
  const itemEdit = (/** @type {number} */ item, /** @type {Value} */ value) => {
    const { of, values: keys } = editOf(null);
    return { op: "set_item", name: of.move, key: Object.keys(keys)[0], item, value };
  };
  // Until the last edit is answered, the page's positions may not be the file's.
  const change = (/** @type {number} */ item, /** @type {Value} */ value) => state.saving === 0 && save(itemEdit(item, value));
  /** @type {Value[]} */
  let values = [];
  /** @type {Value} */
  let blank;
  const items = make("div");
  const showItems = keyedChildren(items, (/** @type {Shown & {at: number}} */ { at }) => String(at), ({ sort, at }) => {
    const item = MAKERS[sort](`${label} ${at + 1}`, (value) => itemEdit(at, value));
    const remove = button("×", () => change(at, null), { ariaLabel: `Remove ${label} ${at + 1}` });
    return { element: make("div", { className: "item" }, item.element, remove), show: item.show };
  });
  const add = button("Add", () => lastEdit().then(() => change(values.length, values.at(-1) ?? blank)), { ariaLabel: `Add to ${label}` });
  return {
    element: make("div", { className: "list" }, items, add),
    show({ item, value }) {
      values = value ?? [];
      blank = { number: item.min ?? Math.min(item.max ?? 0, 0), flag: false, choice: item.choices?.[0].name, move: state.name }[item.sort] ?? "";
      showItems(values.map((value, at) => ({ ...item, value, at })));
    },
  };
}

/** @type {Record<string, ControlMaker>} */
export const MAKERS = {
  number: numberControl,
  flag: flagControl,
  choice: choiceControl,
  set: setControl,
  text: textControl(),
  move: textControl("move-names"),
  input: inputControl,
  angles: anglesControl,
  list: listControl,
};

/** The values that a number may have, in its unit. @param {import("./types.js").ControlSort} control */
export function rangeOf({ sort, min, max, size = 1, unit = "deg" }) {
  if (!["number", "angles"].includes(sort) || (min === null && max === null)) return "";
  if (unit === "ms" && max !== null && max >= 10) return `In ms, up to ${max} s.`;
  const [low, high] = [min, max].map((end) => (end === null ? null : rounded(end / size, 3)));
  return `${low === null ? `At most ${high}` : high === null ? `At least ${low}` : `From ${low} to ${high}`} ${unit}`.trim() + ".";
}

/** @param {Control} control */
const originOf = ({ source, origin }, place = origin.split("/").at(-1)) =>
  ({ own: place, parent: `parent’s ${place}`, follows: `follows ${origin}` })[source] ?? "default";

/**
 * A control with its name, origin and meaning. `body` takes the place of the usual one for its sort.
 * @param {() => object} owner @param {Control} first @param {string} label @param {import("./dom.js").Widget<Control>} [body]
 * @returns {import("./dom.js").Widget<Control>}
 */
export function controlRow(owner, { key, sort }, label, body) {
  /** @type {EditOf} */
  const editOf = (value) => ({ op: "set", of: owner(), values: { [key]: value } });
  const control = body ?? MAKERS[sort](label, editOf);
  const [origin, about] = [make("span", { className: "origin" }), make("p", { className: "about" })];
  const clear = button("Reset", () => save(editOf(null)), { className: "reset", ariaLabel: `Reset ${label}`, title: "Take its line out of the file" });
  const head = make("div", { className: "head" }, make("b", {}, spoken(key)), origin, clear);
  const element = make("div", {}, head, control.element, about);
  let [said, last] = ["", ""];
  return {
    element,
    show(shown) {
      // A drag changes one or two of them, many times a second. A `body` may follow more than its value.
      if (last === (last = JSON.stringify(shown)) && !body) return;
      const text = `${shown.about} ${rangeOf(shown)}`.trim();
      if (said !== text) about.replaceChildren(...worded((said = text)));
      element.className = `control ${sort}-control ${shown.source}${shown.value === null && shown.text ? " broken" : ""}`;
      head.title = `${text.replaceAll("`", "")}\n${originOf(shown, shown.origin)}`;
      setText(origin, originOf(shown));
      clear.hidden = !shown.can_clear;
      control.show(shown);
    },
  };
}
