/** Fetches what is shown around a mention, ahead of need, and tries again until it arrives. */

import { Outage } from "/static/js/label/server.js";

/** @import {Ask, Subject, Topic} from "/static/js/label/contract.js" */
/** @import {Box} from "/static/js/map/boxes.js" */
/** @import {Place} from "./linking.js" */

/** @typedef {{id: number, text: string, start: number, end: number, doubtful: boolean}} Namesake */
/** @typedef {Subject & {place: Place | null}} Other */
/**
 * @typedef {object} Context
 * @property {Place[]} candidates
 * @property {{text: string, this: boolean}[]} thread
 * @property {Other[]} others
 * @property {Box | null} area
 * @property {Record<string, string>} features Those that the post lacks.
 * @property {boolean} judge
 * @property {{count: number, items: Namesake[]}} namesakes
 * @property {boolean} complete False while the built-in places are being indexed.
 */
/** @typedef {{address: string, context: Context | null, trouble: string, asking: boolean, pause: number}} Entry */

const KEPT = 4;
// In milliseconds.
const FIRST_PAUSE = 1_000;
const LONGEST_PAUSE = 10_000;

export class Contexts {
  /** @type {Map<string, Entry>} */
  #entries = new Map();
  /** The one on screen. @type {Entry | null} */
  current = null;
  #timer = 0;

  /**
   * @param {Ask} ask
   * @param {() => void} tell Hears when the current one arrives or fails.
   */
  constructor(ask, tell) {
    this.ask = ask;
    this.tell = tell;
  }

  /** @param {Topic} topic */
  prepare({ context: address = "", suggestion }) {
    // The candidates go with the suggestion, and an item that is handed out anew may have another.
    const key = JSON.stringify([address, suggestion]);
    const entry = this.#entries.get(key) ?? { address, context: null, trouble: "", asking: false, pause: FIRST_PAUSE };
    this.#entries.set(key, entry);
    for (const old of [...this.#entries.keys()].slice(0, -KEPT)) this.#entries.delete(old);
    void this.#fetch(entry);
    return entry;
  }

  /** @param {Topic} topic */
  open(topic) {
    const left = this.current;
    this.current = this.prepare(topic);
    // An answer changes who shares its link, so going back asks again.
    for (const [key, entry] of this.#entries) if (entry === left && left !== this.current) this.#entries.delete(key);
  }

  close() {
    this.current = null;
    clearTimeout(this.#timer);
  }

  /** @param {Entry} entry */
  async #fetch(entry) {
    if (entry.asking || whole(entry)) return;
    entry.asking = true;
    try {
      Object.assign(entry, { context: await this.ask(entry.address), trouble: "" });
    } catch (error) {
      if (!(error instanceof Outage)) throw error;
      entry.trouble = error.message;
    } finally {
      entry.asking = false;
    }
    if (entry !== this.current) return;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => entry === this.current && this.#fetch(entry), entry.pause);
    entry.pause = Math.min(2 * entry.pause, LONGEST_PAUSE);
    this.tell();
  }
}

/**
 * A list that has anything in it is never replaced, since a digit may be on its way to it.
 * @param {Entry} entry
 */
function whole({ context }) {
  return context !== null && (context.complete || context.candidates.length > 0);
}
