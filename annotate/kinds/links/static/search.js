/** Searches for places: the gazetteer as one types, and Nominatim only when asked. */

import { gettext, interpolate } from "/static/js/i18n.js";
import { Outage } from "/static/js/label/server.js";

/** @import {Ask, Options} from "/static/js/label/contract.js" */
/** @import {Place} from "./linking.js" */

// In milliseconds.
const TYPING_PAUSE = 120;
const MOST_RESULTS = 9;
const OFFLINE = {
  found: "",
  none: gettext("Nothing was found. Try another spelling, drop a pin, or say that it is unlinkable."),
  failed: gettext("The search failed. %(cause)s"),
};
const ONLINE = {
  found: gettext("Found online, in OpenStreetMap."),
  none: gettext("Nothing was found online. Try another spelling, drop a pin, or say that it is unlinkable."),
  failed: gettext("The search online failed. %(cause)s"),
};

export class Search {
  /** Null while there is no search. @type {Place[] | null} */
  results = null;
  /** What the results are for. */
  words = "";
  news = "";
  failed = false;
  pending = false;
  /** Says whether the latest search came back with results, once it has. */
  arrival = Promise.resolve(false);
  /** @type {number | undefined} */
  item;
  #turn = 0;

  /**
   * @param {Ask} ask
   * @param {NonNullable<Options["searches"]>} addresses
   * @param {() => void} tell
   */
  constructor(ask, addresses, tell) {
    this.ask = ask;
    this.addresses = addresses;
    this.tell = tell;
  }

  clear() {
    this.#turn++;
    this.pending = false;
    Object.assign(this, { results: null, words: "", news: "", failed: false, arrival: Promise.resolve(false) });
  }

  /** @param {string} words */
  offline(words) {
    const query = new URLSearchParams({ q: words, item: String(this.item) });
    this.arrival = this.#run(words, OFFLINE, TYPING_PAUSE, () => this.ask(`${this.addresses.offline}?${query}`));
  }

  /** @param {string} words */
  online(words) {
    const { online } = this.addresses;
    if (!online) return;
    this.arrival = this.#run(words, ONLINE, 0, () => this.ask(online, { q: words, item: this.item }));
    Object.assign(this, { news: gettext("Asking Nominatim…"), failed: false });
    this.tell();
  }

  /**
   * @param {string} words
   * @param {typeof OFFLINE} said
   * @param {number} pause
   * @param {() => Promise<{places: Place[], complete?: boolean}>} request
   */
  async #run(words, said, pause, request) {
    const turn = ++this.#turn;
    this.pending = true;
    await new Promise((resume) => setTimeout(resume, pause));
    if (turn !== this.#turn) return false;
    try {
      const { places, complete } = await request();
      if (turn !== this.#turn) return false;
      const news = complete === false ? INDEXING : places.length ? said.found : said.none;
      Object.assign(this, { results: places.slice(0, MOST_RESULTS), words, news, failed: false });
    } catch (error) {
      if (!(error instanceof Outage)) throw error;
      if (turn !== this.#turn) return false;
      Object.assign(this, { news: interpolate(said.failed, { cause: error.message }), failed: true });
    }
    this.pending = false;
    this.tell();
    return !this.failed;
  }
}

export const INDEXING = gettext(
  "The built-in places are being indexed, which happens once. Some may be missing until then.",
);
