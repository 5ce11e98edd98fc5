/** Editors’ two kinds of button, each with its key on it. */

import { element } from "./elements.js";

/**
 * @param {Node | string} name
 * @param {string} keys
 * @param {() => void} act
 * @param {string} className
 */
export function control(name, keys, act, className = "quiet small") {
  const button = element("button", className, name, element("kbd", "", keys));
  return Object.assign(button, { type: "button", onclick: act, ariaKeyShortcuts: keys.replace(" ", "+") });
}

/**
 * A row of a list, with a digit if it is among the first nine.
 * @param {number} index
 * @param {boolean} pressed
 * @param {() => void} act
 * @param {Node[]} content
 */
export function row(index, pressed, act, ...content) {
  const digit = index >= 0 && index < 9 ? String(index + 1) : "";
  const button = element("button", "option", element("kbd", "", digit), ...content);
  return Object.assign(button, { type: "button", onclick: act, ariaPressed: String(pressed), ariaKeyShortcuts: digit });
}

/**
 * @param {number} count
 * @param {(index: number) => void} act
 * @returns {Record<string, () => void>}
 */
export function digits(count, act) {
  return Object.fromEntries(Array.from({ length: Math.min(count, 9) }, (_, index) => [index + 1, () => act(index)]));
}

/**
 * An input method uses Enter and the arrows to choose its characters. Safari says so only by the code 229.
 * @param {KeyboardEvent} event
 */
export function composing(event) {
  return event.isComposing || event.keyCode === 229;
}
