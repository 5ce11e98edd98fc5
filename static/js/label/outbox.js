/** Answers that the server has not yet stored: those still to send, and those that it refused. */

import { Shelf } from "./shelf.js";

/** @import {Answered} from "./server.js" */
/** @typedef {Answered & {key: string, order: number, seconds: number}} Entry */
/** @typedef {Entry & {reason: string}} Returned */

export class Outbox {
  /**
   * This tab's answers, until this tab has their receipts. Another tab may send one first, but a quiz's feedback
   * is wanted here, and sending the same key again does no harm.
   * @type {Map<string, Entry>}
   */
  #own = new Map();

  /** @param {string} owner */
  constructor(owner) {
    /** @type {Shelf<Entry>} */
    this.unsent = new Shelf(owner, "unsent");
    /** By item. @type {Shelf<Returned>} */
    this.returned = new Shelf(owner, "returned");
  }

  /** Oldest first. */
  pending() {
    const others = this.unsent.all().filter((entry) => !this.#own.has(entry.key));
    return [...others, ...this.#own.values()].sort((a, b) => a.order - b.order);
  }

  /** Whether closing the page would lose an answer. */
  get fragile() {
    return this.unsent.unstored.size + this.returned.unstored.size > 0;
  }

  /**
   * @param {Answered} answered
   * @param {number} seconds
   */
  add(answered, seconds) {
    // The clock may be set back, and order must not be.
    const order = Math.max(Date.now(), (this.pending().at(-1)?.order ?? 0) + 1);
    const entry = { ...answered, seconds, order, key: newKey() };
    this.#own.set(entry.key, entry);
    this.unsent.put(entry.key, entry);
    this.returned.remove(entry.item.id);
  }

  /** @param {Entry} entry */
  remove(entry) {
    this.#own.delete(entry.key);
    this.unsent.remove(entry.key);
  }

  /**
   * Sets an answer aside for correction, unless it has been corrected already.
   * @param {Entry} entry
   * @param {string} reason
   */
  giveBack(entry, reason) {
    const corrected = this.pending().some((other) => other.item.id === entry.item.id && other.order > entry.order);
    if (!corrected) this.returned.put(entry.item.id, { ...entry, reason });
    this.remove(entry);
  }
}

/** Not `crypto.randomUUID`, which a page on plain HTTP does not have. */
function newKey() {
  return [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}
