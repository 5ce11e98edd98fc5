/** Fetches timelines ahead of their turn, and each event's zones once. They are kept in memory alone. */

import { asker } from "/static/js/label/server.js";

/** @import {Ask, Topic} from "/static/js/label/contract.js" */
/** @import {Timeline} from "./story.js" */

const KEPT = 8;

export class Library {
  /** By address, the least recently used first. @type {Map<string, Promise<any>>} */
  #replies = new Map();

  /** @param {Ask} ask */
  constructor(ask = asker(() => "")) {
    this.ask = ask;
  }

  /**
   * @param {Topic} topic
   * @returns {Promise<[Timeline, import("geojson").Feature[]]>}
   */
  async take({ context = "" }) {
    const timeline = await this.#fetch(context);
    return [timeline, (await this.#fetch(timeline.zones)).features];
  }

  /** @param {string} address */
  #fetch(address) {
    const reply = this.#replies.get(address) ?? this.ask(address);
    this.#replies.delete(address);
    this.#replies.set(address, reply);
    reply.catch(() => this.#replies.delete(address));
    for (const old of [...this.#replies.keys()].slice(0, -KEPT)) this.#replies.delete(old);
    return reply;
  }
}
