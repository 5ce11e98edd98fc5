/** Carries answers to the server and items back: one request at a time, in order, until each gets through. */

import { Outage, Refusal } from "./server.js";

/** @import {Entry, Outbox} from "./outbox.js" */
/** @import {Hand, Receipt, Server} from "./server.js" */

/**
 * @typedef {object} Listener
 * @property {(entry: Entry, receipt: Receipt) => void} stored
 * @property {(entry: Entry) => void} refused
 * @property {(hand: Hand) => void} dealt
 * @property {() => void} changed Called after every attempt.
 */

// The one on screen and one ahead. More would show suggestions from an older model.
const IN_HAND = 2;
const FIRST_PAUSE = 500;
const LONGEST_PAUSE = 10_000;

export class Courier {
  /** Why the last attempt failed. @type {Error | null} */
  trouble = null;
  /** When the holds were last renewed. */
  dealtAt = 0;
  #wantsItems = false;
  #busy = false;
  #pause = FIRST_PAUSE;
  #timer = 0;
  /** Items answered since the current request left, which its reply may still list. @type {Set<number>} */
  #overtaken = new Set();

  /**
   * @param {Server} server
   * @param {Outbox} outbox
   * @param {Listener} listener
   */
  constructor(server, outbox, listener) {
    this.server = server;
    this.outbox = outbox;
    this.listener = listener;
  }

  /** Sends what is unsent, renews the holds and fills the hand. */
  fetchItems() {
    this.#wantsItems = true;
    void this.#run();
  }

  /** @param {number} item Has just been answered, here or in another tab. */
  answered(item) {
    this.#overtaken.add(item);
    this.fetchItems();
  }

  async #run() {
    if (this.#busy) return;
    this.#busy = true;
    clearTimeout(this.#timer);
    try {
      while (this.#wantsItems || this.outbox.pending().length) {
        await this.#trip();
        this.trouble = null;
        this.#pause = FIRST_PAUSE;
        this.listener.changed();
      }
    } catch (error) {
      this.#timer = setTimeout(() => this.fetchItems(), this.#pause);
      this.#pause = Math.min(2 * this.#pause, LONGEST_PAUSE);
      if (!(error instanceof Outage || error instanceof Refusal)) throw error;
      this.trouble = error;
      this.listener.changed();
    } finally {
      this.#busy = false;
    }
  }

  async #trip() {
    const pending = this.outbox.pending();
    const exclude = [...pending, ...this.outbox.returned.all()].map((entry) => entry.item.id);
    const next = { count: IN_HAND, exclude };
    this.#wantsItems = false;
    this.#overtaken.clear();
    /** @type {Hand | null} */
    const hand = await (pending.length ? this.#deliver(pending[0], next) : this.server.post("next", next));
    if (!hand) return;
    this.dealtAt = Date.now();
    const items = hand.items.filter((item) => !this.#overtaken.has(item.id));
    this.listener.dealt({ ...hand, items });
  }

  /**
   * @param {Entry} entry
   * @param {object} next
   */
  async #deliver(entry, next) {
    const { key, item, answer, flag, seconds, revision } = entry;
    try {
      /** @type {Receipt} */
      const receipt = await this.server.post("answers", { key, item: item.id, answer, flag, seconds, revision, next });
      this.outbox.remove(entry);
      this.listener.stored(entry, receipt);
      return receipt;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.outbox.giveBack(entry, error.message);
      this.listener.refused(entry);
      this.#wantsItems = true;
      return null;
    }
  }
}
