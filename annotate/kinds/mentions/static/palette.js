/** The project's labels: their buttons, names and colours, and the best guess at a new mark's type. */

import { gettext } from "/static/js/i18n.js";
import { element } from "/static/js/label/elements.js";

/** @import {Label} from "/static/js/label/contract.js" */

// Steps of the golden angle keep neighbours in the list far apart in colour.
const FIRST_HUE = 255;
const HUE_STEP = 137.5;

export class Palette {
  /** The type last given to each name. @type {Map<string, string>} */
  #given = new Map();
  /** @type {string | undefined} */
  #latest;

  /**
   * @param {Label[]} labels
   * @param {(code: string) => void} choose
   */
  constructor(labels, choose) {
    this.labels = labels;
    this.buttons = labels.map(({ code, name, key }) => {
      const button = element(
        "button",
        "",
        ...(key ? [element("kbd", "", key.toUpperCase())] : []),
        element("bdi", "", name),
      );
      button.type = "button";
      button.dataset.type = code;
      if (key) button.ariaKeyShortcuts = key;
      button.onclick = () => choose(code);
      this.tint(button, code);
      return button;
    });
    this.element = Object.assign(element("div", "palette", ...this.buttons), {
      role: "group",
      ariaLabel: gettext("Types"),
    });
  }

  /** @param {string} code */
  nameOf(code) {
    return this.labels.find((label) => label.code === code)?.name ?? code;
  }

  /**
   * @param {HTMLElement} shape
   * @param {string} code
   */
  tint(shape, code) {
    shape.style.setProperty("--hue", String((FIRST_HUE + HUE_STEP * this.#indexOf(code)) % 360));
  }

  /** @param {string | undefined} code The selected mark's type. */
  press(code) {
    for (const button of this.buttons) button.ariaPressed = String(button.dataset.type === code);
  }

  /**
   * @param {string} code
   * @param {number} step
   */
  neighbour(code, step) {
    return this.labels.at((this.#indexOf(code) + step) % this.labels.length)?.code ?? code;
  }

  /**
   * @param {string} name
   * @param {string} code
   */
  remember(name, code) {
    this.know(name, code);
    this.#latest = code;
  }

  /**
   * A type that was accepted, not chosen: it says nothing of the next new name.
   * @param {string} name
   * @param {string} code
   */
  know(name, code) {
    this.#given.set(name.toLowerCase(), code);
  }

  /** @param {string} name */
  guess(name) {
    return this.#given.get(name.toLowerCase()) ?? this.#latest ?? this.labels[0].code;
  }

  /** @param {string} code */
  #indexOf(code) {
    return this.labels.findIndex((label) => label.code === code);
  }
}
