/** Swaps the answers for the kind's editor, in which a reviewer gives their own. */

import { concluded } from "../label/contract.js";
import { chord } from "../label/keys.js";
import { asker } from "../label/server.js";

/** @import {Answer, Editor, EditorModule, Options, Topic} from "../label/contract.js" */
/**
 * @typedef {object} Case
 * @property {string} editor The module's address.
 * @property {Options} options
 * @property {Topic} topic
 * @property {Answer | null} suggestion
 * @property {Answer[]} sides
 * @property {Answer | null} answer Where an edit starts.
 * @property {Answer | null} draft
 */

/** @param {string} selector */
function find(selector) {
  return /** @type {HTMLInputElement} */ (document.querySelector(selector));
}

export class Editing {
  /** @type {Editor | null} */
  #editor = null;
  #post;
  #module;
  #panel;

  /**
   * @param {HTMLElement} panel
   * @param {Case} post
   * @param {Promise<EditorModule>} module
   */
  constructor(panel, post, module) {
    this.#panel = panel;
    this.#post = post;
    this.#module = module;
    for (const button of document.querySelectorAll("[data-edit]")) {
      const start = button.getAttribute("data-edit");
      button.addEventListener("click", () => this.#begin(start ? JSON.parse(start) : this.#post.answer));
    }
    find("#cancel").addEventListener("click", () => {
      this.#show(false);
      find("[data-edit='']").focus();
    });
    find("#save").addEventListener("click", (event) => {
      const answer = this.#editor && concluded(this.#editor);
      if (answer) find("#save").value = JSON.stringify(answer);
      else event.preventDefault();
    });
    if (this.#post.draft) this.#begin(this.#post.draft, true);
  }

  get open() {
    return !this.#panel.hidden;
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    if (this.#editor?.key(event)) event.preventDefault();
    else if (chord(event) === "Escape") find("#cancel").click();
    else if (chord(event) === "Enter" && !event.repeat) find("#save").click();
  }

  /**
   * @param {Answer | null} answer
   * @param {boolean} compare Leaves the answers on show, for a draft that someone else's change has overtaken.
   */
  async #begin(answer, compare = false) {
    // At once, so that a digit typed while the editor loads does not take an answer.
    this.#show(true);
    find("#choosing").hidden = !compare;
    const { options, topic } = this.#post;
    const ask = asker(() => find("[name=csrfmiddlewaretoken]").value);
    const { mount } = await this.#module;
    this.#editor ??= mount(find("#editor"), { ...options, ask });
    this.#editor.show({ ...topic, answer });
    this.#editor.focus();
    if (!compare) this.#panel.scrollIntoView({ block: "nearest" });
  }

  /** @param {boolean} editing */
  #show(editing) {
    this.#panel.hidden = !editing;
    find("#choosing").hidden = editing;
    find("[name=edited]").value = editing ? "yes" : "";
  }
}
