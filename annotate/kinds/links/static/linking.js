/** One mention's answer, and every edit with its undo. Knows nothing of the screen. */

/** @import {Answer, Showing, Subject} from "/static/js/label/contract.js" */
/** @import {Box} from "/static/js/map/boxes.js" */

/**
 * The fields of learning/links/place.py that the screen reads. The others pass through.
 * @typedef {{id: string, name: string, address: string, type: string, source: string, lat: number, lon: number,
 *   bbox: Box | null}} Place
 */

/**
 * @typedef {object} Link
 * @property {Subject} mention
 * @property {Place | null} place
 * @property {string | null} reason
 * @property {number} confidence
 * @property {Record<string, string>} features Only those that the person judged.
 * @property {string} keyword
 * @property {Subject[]} added
 * @property {{except: number[]} | null} share
 */

/** @typedef {{link: Link, suggested: boolean}} Snapshot */

export class Linking {
  /** @type {Snapshot[]} */
  past = [];
  /** @type {Snapshot[]} */
  future = [];

  /**
   * @param {Showing} showing
   * @param {() => void} tell Hears of every change.
   */
  constructor({ subject, answer, suggestion }, tell) {
    // A model's confidence, and its silence on sharing, are not the person's.
    const given = answer === suggestion ? { place: answer?.place ?? null, reason: answer?.reason ?? null } : answer;
    const blank = { mention: subject, place: null, reason: null, confidence: 3, features: {}, keyword: "", added: [] };
    this.link = /** @type {Link} */ ({ ...blank, share: { except: [] }, ...given });
    /** Whether the place or the reason is still the model's. */
    this.suggested = !!suggestion && this.settled && sameVerdict(this.link, suggestion);
    this.tell = tell;
  }

  get settled() {
    return this.link.place !== null || this.link.reason !== null;
  }

  /**
   * @param {Partial<Link>} change
   * @param {boolean} continued Makes it one step with the last edit.
   */
  edit(change, continued = false) {
    const next = { link: { ...this.link, ...change }, suggested: this.suggested && !("place" in change) };
    this.future = [];
    this.#travel([next], continued ? [] : this.past);
  }

  undo() {
    this.#travel(this.past, this.future);
  }

  redo() {
    this.#travel(this.future, this.past);
  }

  /**
   * @param {Snapshot[]} from
   * @param {Snapshot[]} to
   */
  #travel(from, to) {
    const next = from.pop();
    if (!next) return;
    to.push({ link: this.link, suggested: this.suggested });
    ({ link: this.link, suggested: this.suggested } = next);
    this.tell();
  }
}

/**
 * @param {Answer} one
 * @param {Answer} other
 */
export function sameVerdict(one, other) {
  return one.place?.id === other.place?.id && one.reason === other.reason;
}
