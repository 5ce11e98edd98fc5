/** Edits that have not been submitted. They stay in this browser, so they can never overwrite an answer. */

import { Shelf } from "./shelf.js";

/** @import {Answer} from "./contract.js" */
/** @import {Answered} from "./server.js" */
/** @typedef {{answer: Answer | null, seconds: number}} Draft The answer is null until something is edited. */

const KEPT_FOR = 14 * 24 * 3600 * 1000;

export class Drafts {
  /** @param {string} owner */
  constructor(owner) {
    /** @type {Shelf<Draft & {item: number, revision: number, at: number}>} */
    this.shelf = new Shelf(owner, "draft");
    for (const draft of this.shelf.all()) if (draft.at < Date.now() - KEPT_FOR) this.shelf.remove(draft.item);
  }

  /**
   * Nothing, if the draft was begun on another revision than this.
   * @param {Answered} base
   * @returns {Draft | undefined}
   */
  find({ item, revision }) {
    const draft = this.shelf.get(item.id);
    return draft?.revision === revision ? draft : undefined;
  }

  /**
   * @param {Answered} base
   * @param {Draft} draft
   */
  keep({ item, revision }, draft) {
    this.shelf.put(item.id, { ...draft, item: item.id, revision, at: Date.now() });
  }

  /** @param {number} item */
  drop(item) {
    this.shelf.remove(item);
  }
}
