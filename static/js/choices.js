/** A row of buttons, one for each label, each with its key. What is only suggested looks unlike what is chosen. */

import { gettext } from "./i18n.js";
import { element } from "./label/elements.js";
import { chord } from "./label/keys.js";

/** @import {Label} from "./label/contract.js" */

export class Choices {
  /**
   * @param {Label[]} labels
   * @param {(code: string) => void} choose
   * @param {string} title For screen readers.
   */
  constructor(labels, choose, title = gettext("Labels")) {
    this.labels = labels;
    this.choose = choose;
    this.buttons = labels.map((label) => this.#button(label));
    this.element = Object.assign(element("div", "choices", ...this.buttons), { role: "group", ariaLabel: title });
  }

  /**
   * @param {string[]} chosen
   * @param {string[]} suggested Those of them that the person has yet to confirm.
   */
  show(chosen, suggested = []) {
    for (const button of this.buttons) {
      const on = chosen.includes(button.value);
      button.ariaPressed = String(on);
      button.classList.toggle("suggested", on && suggested.includes(button.value));
    }
  }

  /**
   * Says whether the key was a label's. One that is held down must not answer a post that nobody has read.
   * @param {KeyboardEvent} event
   */
  key(event) {
    const label = this.labels.find(({ key }) => key && key === chord(event));
    if (!label) return false;
    event.preventDefault();
    if (!event.repeat) this.choose(label.code);
    return true;
  }

  /** @param {Label} label */
  #button({ code, name, key, description }) {
    const words = element("span", "words", element("bdi", "name", name));
    if (description) words.append(element("bdi", "description", description));
    const button = element("button", "", ...(key ? [element("kbd", "", key.toUpperCase())] : []), words);
    Object.assign(button, { type: "button", value: code, title: description ?? "" });
    button.dataset.offer = gettext("Suggested");
    if (key) button.ariaKeyShortcuts = key;
    button.onclick = (event) => {
      if (event.detail < 2) this.choose(code);
    };
    return button;
  }
}

/**
 * @param {Label[]} labels
 * @param {string} code
 */
export function nameOf(labels, code) {
  return labels.find((label) => label.code === code)?.name ?? code;
}
