/** One post in the grid, with the labels that it will be given. */

import { nameOf } from "../choices.js";
import { gettext } from "../i18n.js";
import { element } from "../label/elements.js";
import { thumbnails } from "../media/thumbnails.js";

/** @import {Item, Setup} from "../label/server.js" */

export class Card {
  #chips = element("div", "chips");

  /**
   * @param {Item} item
   * @param {Setup} setup
   */
  constructor(item, { labels, language, settings }) {
    this.item = item;
    this.labels = labels;
    this.multiple = Boolean(settings.multiple);
    /** @type {string[]} */
    this.suggested = item.suggestion?.labels ?? [];
    this.chosen = labels.map(({ code }) => code).filter((code) => this.suggested.includes(code));
    // A suggestion may be older than the label set.
    this.rejected = this.chosen.length !== this.suggested.length || !this.#answerable;
    this.changed = false;
    // The same on every retry, so that the server stores the answer once.
    this.key = crypto.getRandomValues(new Uint32Array(4)).join("-");

    const text = element("div", "post-text", item.text);
    text.dir = language === "ar" ? "rtl" : "auto";
    if (language !== "multi") text.lang = language;
    this.element = element("article", "card", this.#chips, text);
    if (item.media?.length) this.element.append(thumbnails(item.media));
    Object.assign(this.element, { id: `card-${item.id}`, role: "option" });
    this.#draw();
  }

  /** Cards with one suggestion stand together, where the odd one out is easy to see. */
  get group() {
    return this.labels.findIndex(({ code }) => this.suggested.includes(code));
  }

  get #answerable() {
    return this.multiple || this.chosen.length === 1;
  }

  /** @param {string} code */
  choose(code) {
    const before = this.multiple ? this.chosen : [];
    this.chosen = this.labels.map((label) => label.code).filter((each) => before.includes(each) !== (each === code));
    this.rejected = false;
    this.#draw();
  }

  toggleRejection() {
    this.rejected = !this.rejected || !this.#answerable;
    this.#draw();
  }

  #draw() {
    this.changed = this.chosen.toSorted().join() !== this.suggested.toSorted().join();
    const names = this.chosen.length
      ? this.chosen.map((code) => nameOf(this.labels, code))
      : [gettext("No label applies")];
    const chips = names.map((name) => element("bdi", this.changed ? "chip" : "chip suggested", name));
    const aside = element("span", "chip differs", gettext("Set aside for the Label page"));
    this.#chips.replaceChildren(...(this.rejected ? [aside] : chips));
    this.element.classList.toggle("rejected", this.rejected);
  }
}
