/** Swaps the answers for the kind's editor, in which a reviewer gives their own. */

import { chord } from "../label/keys.js";

/** @import {Answer, Editor, EditorModule, Label} from "../label/contract.js" */
/** @typedef {{labels: Label[], language: string, text: string, answer: Answer | null, draft: Answer | null}} Post */

/** @param {string} selector */
function find(selector) {
  return /** @type {HTMLInputElement} */ (document.querySelector(selector));
}

export class Editing {
  /** @type {Editor | null} */
  #editor = null;
  /** @type {Post} */
  #post = JSON.parse(find("#editing-data").textContent ?? "");
  /** @type {Promise<EditorModule>} */
  #module;
  #panel;

  /** @param {HTMLElement} panel */
  constructor(panel) {
    this.#panel = panel;
    this.#module = import(panel.dataset.editor ?? "");
    for (const button of document.querySelectorAll("[data-edit]")) {
      const start = button.getAttribute("data-edit");
      button.addEventListener("click", () => this.#begin(start ? JSON.parse(start) : this.#post.answer));
    }
    find("#cancel").addEventListener("click", () => this.#show(false));
    find("#save").addEventListener("click", (event) => {
      if (this.#editor) find("#save").value = JSON.stringify(this.#editor.answer());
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
    const { labels, language, text } = this.#post;
    const { mount } = await this.#module;
    this.#editor ??= mount(find("#editor"), { labels, language });
    this.#editor.show({ text, answer });
    this.#editor.focus();
  }

  /** @param {boolean} editing */
  #show(editing) {
    this.#panel.hidden = !editing;
    find("#choosing").hidden = editing;
    find("[name=edited]").value = editing ? "yes" : "";
  }
}
