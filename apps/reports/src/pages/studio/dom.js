// Makes and updates elements. Text from a playbook only ever becomes text nodes.

/** @template {HTMLElement} [T=HTMLElement] @param {string} id @param {new () => T} [type] @returns {T} */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!found || (type && !(found instanceof type))) throw new Error(`the page has no #${id}`);
  return /** @type {T} */ (found);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Partial<HTMLElementTagNameMap[Tag]>} [properties] @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** @param {string} label @param {() => void} onclick @param {Partial<HTMLButtonElement>} [more] */
export const button = (label, onclick, more) => make("button", { type: "button", onclick, ...more }, label);

/** Replacing text between a press and its release would lose the click. @param {Element} element @param {string} text */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Text with each control character and mark of direction spelt out. @param {string} text */
export const printable = (text) =>
  text.replace(/[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu, (it) => `\\u{${it.charCodeAt(0).toString(16)}}`);

/** A name that can be seen and clicked, even if it is blank. @param {string} name */
export const visible = (name) => (name.trim() ? printable(name) : JSON.stringify(name));

/** A message, with what it has in backticks as code. @param {string} message */
export const worded = (message) =>
  message.split(/`([^`]*)`/).map((part, at) => (at % 2 ? make("code", {}, printable(part)) : part));

/** A key as people say it. @param {string} key */
export const spoken = (key) => key.replace(/^fields\./, "").replaceAll("_", " ");

/** @param {number} number @param {number} [places] */
export const rounded = (number, places = 6) => Number(number.toFixed(places));

/** @template T @typedef {{element: HTMLElement, show: (item: T) => void}} Widget */

/**
 * Gives what keeps a parent's children in step with a list. A child whose key stays is updated and not
 * replaced, so it keeps the focus and any drag.
 * @template T @param {Element} parent @param {(item: T, at: number) => string} keyOf @param {(item: T) => Widget<T>} create
 * @returns {(items: T[]) => void}
 */
export function keyedChildren(parent, keyOf, create) {
  /** @type {Map<string, Widget<T>>} */
  let widgets = new Map();
  return (items) => {
    const old = widgets;
    const entries = items.map((item, at) => /** @type {const} */ ([keyOf(item, at), item]));
    widgets = new Map(entries.map(([key, item]) => [key, old.get(key) ?? create(item)]));
    for (const [key, { element }] of old) if (!widgets.has(key)) element.remove();
    let next = parent.firstElementChild;
    for (const [key, item] of entries) {
      const { element, show } = /** @type {Widget<T>} */ (widgets.get(key));
      if (element === next) next = next.nextElementSibling;
      else parent.insertBefore(element, next);
      show(item);
    }
  };
}

/** Gives a list of choices these values and labels, unless it has them. @param {HTMLElement} list @param {string[][]} options */
export function setOptions(list, options) {
  const has = [...list.querySelectorAll("option")].map((it) => [it.value, it.textContent]);
  if (JSON.stringify(has) !== JSON.stringify(options)) list.replaceChildren(...options.map(([value, label]) => new Option(label, value)));
}
