/** "Why?": on request, lists the words that drove the suggestion, and tints them in the post without moving it. */

import { gettext, percent } from "./i18n.js";
import { element } from "./label/elements.js";
import { chord } from "./label/keys.js";

/** @import {Options, Topic} from "./label/contract.js" */

/** @typedef {"post" | "caption"} Source */
/** @typedef {{word: string, source: Source, share: number, spans: [number, number][]}} Driver */
/** @typedef {{state: string, words: Driver[], shares: Partial<Record<Source, number>>, rough: boolean}} Explanation */

/** For the key sheet. @type {[string[], string]} */
export const WHY_KEY = [["X"], gettext("Why? Show or hide the words that drove the suggestion")];

const TITLES = { post: gettext("Post"), caption: gettext("Captions (model-written)") };
// In milliseconds.
const PAUSE = 250;
const PATIENCE = 60_000;

export class Why {
  #button = element("button", "quiet small", gettext("Why?"), " ", element("kbd", "", "X"));
  #reasons = element("div", "reasons");
  /** Put it below the post. */
  element = element("div", "drivers", this.#button, this.#reasons);
  #address = "";
  #turn = 0;

  /**
   * @param {Options} options
   * @param {HTMLElement} passage Its first child is the post's text.
   */
  constructor(options, passage) {
    this.options = options;
    this.passage = passage;
    this.element.hidden = true;
    this.#reasons.role = "status";
    Object.assign(this.#button, { type: "button", ariaKeyShortcuts: "X", onclick: () => this.#toggle() });
  }

  /** @param {Topic} topic */
  show({ why, suggestion }) {
    this.#address = (suggestion && this.options.ask && !this.options.readOnly && why) || "";
    this.element.hidden = !this.#address;
    if (!this.options.readOnly) this.#close();
  }

  /**
   * Says whether it used the key.
   * @param {KeyboardEvent} event
   */
  key(event) {
    if (chord(event) !== "x" || !this.#address) return false;
    event.preventDefault();
    if (!event.repeat) this.#toggle();
    return true;
  }

  #close() {
    this.#turn++;
    this.#button.ariaExpanded = "false";
    this.#reasons.replaceChildren();
    for (const name of ["why-strong", "why-weak"]) CSS.highlights?.delete(name);
  }

  async #toggle() {
    const { ask } = this.options;
    if (this.#button.ariaExpanded === "true" || !ask) return this.#close();
    const [turn, address, deadline] = [++this.#turn, this.#address, Date.now() + PATIENCE];
    this.#button.ariaExpanded = "true";
    this.#say(gettext("Trying the post with words left out…"));
    try {
      /** @type {Explanation} */
      let reply = await ask(address, {});
      while (reply.state === "waiting" && turn === this.#turn && Date.now() < deadline) {
        await new Promise((resume) => setTimeout(resume, PAUSE));
        reply = await ask(address);
      }
      if (turn !== this.#turn) return;
      if (reply.state === "ready") this.#draw(reply);
      else
        this.#say(
          reply.state === "failed"
            ? gettext("That failed. A lead can see the cause.")
            : gettext("The worker is busy. Ask again later."),
        );
    } catch (error) {
      if (turn === this.#turn) this.#say(/** @type {Error} */ (error).message);
    }
  }

  /** @param {string} text */
  #say(text) {
    this.#reasons.replaceChildren(element("p", "", text));
  }

  /** @param {Explanation} explanation */
  #draw({ words, shares, rough }) {
    if (!words.length) return this.#say(gettext("No word stands out."));
    const isStrong = (/** @type {Driver} */ { share }) => share >= words[0].share / 2;
    const sources = /** @type {[Source, number][]} */ (Object.entries(shares));
    // A database may store an object's keys in any order.
    sources.sort(([one]) => (one === "post" ? -1 : 1));
    const rows = sources.map(([source, share]) => {
      const title = sources.length > 1 ? `${TITLES[source]}: ${percent(share)}` : gettext("Words in favour");
      const chips = words
        .filter((driver) => driver.source === source)
        .map((driver) =>
          element(
            "span",
            isStrong(driver) ? "driver strong" : "driver",
            element("bdi", "", driver.word),
            ` ${percent(driver.share)}`,
          ),
        );
      return element("p", source, element("span", "source", title), ...chips);
    });
    if (rough) rows.push(element("p", "", gettext("This is a rough guide: the post is too long to try every word.")));
    this.#reasons.replaceChildren(...rows);
    this.#reasons.scrollIntoView({ block: "nearest" });
    this.#tint("why-strong", words.filter(isStrong));
    this.#tint(
      "why-weak",
      words.filter((driver) => !isStrong(driver)),
    );
  }

  /**
   * @param {string} name
   * @param {Driver[]} drivers
   */
  #tint(name, drivers) {
    const text = this.passage.firstChild;
    if (!(text instanceof Text)) return;
    const points = [...text.data];
    const units = (/** @type {number} */ offset) => points.slice(0, offset).join("").length;
    const ranges = drivers
      .flatMap(({ spans }) => spans)
      .map(
        ([start, end]) =>
          new StaticRange({
            startContainer: text,
            startOffset: units(start),
            endContainer: text,
            endOffset: units(end),
          }),
      );
    CSS.highlights?.set(name, new Highlight(...ranges));
  }
}
