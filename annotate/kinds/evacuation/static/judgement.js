/** One author's answer, and every edit with its undo. Knows nothing of the screen. */

import { gettext } from "/static/js/i18n.js";
import { rounded } from "./wording.js";

/** @import {Answer} from "/static/js/label/contract.js" */

const EVACUATED = "evacuated";
const MAX_EVIDENCE = 200;

export class Judgement {
  /** @type {Answer[]} */
  #past = [];
  /** @type {Answer[]} */
  #undone = [];

  /**
   * @param {Answer | null} answer
   * @param {Answer | null} suggestion
   */
  constructor(answer, suggestion) {
    const { label = null, confidence = null, left = null, returned = null, evidence = [], home = null } = answer ?? {};
    /** @type {Answer} */
    this.answer = { label, confidence, left, returned, evidence, home };
    /** The fields that are still the model's word. */
    this.suggested = new Set(
      Object.keys(this.answer).filter((name) => suggestion && String(suggestion[name]) === String(this.answer[name])),
    );
  }

  /** What stops it from being sent, or nothing. */
  get lack() {
    const { label, confidence, left, returned } = this.answer;
    if (!label) return gettext("Choose a label first.");
    if (!confidence) return gettext("Say how sure you are: Q, W or E.");
    return Date.parse(returned) < Date.parse(left) ? gettext("They cannot have returned before they left.") : "";
  }

  /** The model's confidence and evidence were for its own label, and go with it. @param {string} label */
  choose(label) {
    this.#edit(this.#labelled(label));
  }

  /** @param {number} confidence */
  rate(confidence) {
    this.#edit({ confidence });
  }

  /**
   * Giving the same again takes it back. Only an evacuee leaves, so a time also chooses that label.
   * @param {{left?: number, returned?: number}} times In seconds since 1970.
   */
  date(times) {
    const given = Object.entries(times).map(([name, time]) => /** @type {const} */ ([name, Math.round(time) * 1000]));
    const again = given.every(([name, time]) => Date.parse(this.answer[name]) === time && !this.suggested.has(name));
    const written = given.map(([name, time]) => [name, again ? null : new Date(time).toISOString()]);
    this.#edit({ ...this.#labelled(EVACUATED), ...Object.fromEntries(written) });
  }

  /** Adds a post to the evidence, or takes it out. @param {number} key */
  cite(key) {
    /** @type {number[]} */
    const cited = this.answer.evidence;
    const evidence = cited.includes(key) ? cited.filter((each) => each !== key) : [...cited, key];
    if (evidence.length <= MAX_EVIDENCE) this.#edit({ evidence });
  }

  /**
   * The same point again, like the inferred home, takes the correction back.
   * @param {number[]} point
   * @param {number[] | null} inferred
   */
  moveHome(point, inferred) {
    const home = point.map(rounded);
    const back = [this.answer.home, inferred?.map(rounded)].some((other) => String(other) === String(home));
    this.#edit({ home: back ? null : home });
  }

  clearDetails() {
    this.#edit({ left: null, returned: null, evidence: [], home: null });
  }

  undo() {
    this.#swap(this.#past, this.#undone);
  }

  redo() {
    this.#swap(this.#undone, this.#past);
  }

  /** @param {string} label */
  #labelled(label) {
    if (label === this.answer.label) return { label };
    return {
      label,
      ...(label !== EVACUATED && { left: null, returned: null }),
      ...(this.suggested.has("confidence") && { confidence: null }),
      ...(this.suggested.has("evidence") && { evidence: [] }),
    };
  }

  /** @param {Answer} changes */
  #edit(changes) {
    this.#past.push({ answer: this.answer, suggested: this.suggested });
    this.#undone = [];
    this.answer = { ...this.answer, ...changes };
    this.suggested = new Set([...this.suggested].filter((name) => !(name in changes)));
  }

  /**
   * @param {Answer[]} from
   * @param {Answer[]} to
   */
  #swap(from, to) {
    const state = from.pop();
    if (!state) return;
    to.push({ answer: this.answer, suggested: this.suggested });
    Object.assign(this, state);
  }
}
