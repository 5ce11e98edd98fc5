/** The numbered list of candidates, or of search results, and the search box. */

import { gettext, interpolate, listed } from "/static/js/i18n.js";
import { element } from "/static/js/label/elements.js";
import { chord } from "/static/js/label/keys.js";
import { clamp, kilometresOutside } from "/static/js/map/boxes.js";
import { composing, digits, row } from "/static/js/label/controls.js";
import { reveal } from "./post.js";
import { INDEXING } from "./search.js";
import { distance, whereabouts } from "./wording.js";

/** @import {Bench} from "./bench.js" */
/** @import {Flag} from "./chart.js" */
/** @import {Place} from "./linking.js" */
/** @import {Search} from "./search.js" */

/** @type {Record<string, string>} */
const SHORT_TYPES = { HPOI: gettext("Human-made POI"), NPOI: gettext("Natural POI"), OTHR: gettext("Other") };

export class PlacesPane {
  #news = Object.assign(element("p", "news"), { role: "status" });
  #list = Object.assign(element("div", "options"), { role: "group", ariaLabel: gettext("Places") });
  element = element("div", "pane places", this.#news, this.#list);
  field = Object.assign(element("input", ""), {
    type: "text",
    role: "searchbox",
    dir: "auto",
    maxLength: 200,
    placeholder: gettext("Search"),
    ariaLabel: gettext("Search for a place"),
    ariaKeyShortcuts: "/",
    autocomplete: "off",
    spellcheck: false,
  });
  /** The result that Enter in the search box would pick. */
  #cursor = 0;

  /**
   * @param {Bench} bench
   * @param {Search} search
   */
  constructor(bench, search) {
    this.bench = bench;
    this.search = search;
    this.field.oninput = () => this.find(this.field.value);
    this.field.onfocus = () => bench.leave();
    // Not by rendering, which would replace a row under a click before the click lands.
    this.field.onblur = () => this.#list.querySelector(".cursor")?.classList.remove("cursor");
    this.field.onkeydown = (event) => this.#typed(event);
  }

  /** @returns {Place[]} */
  get listed() {
    const { context, topic } = this.bench;
    return this.search.results ?? context?.candidates ?? (topic.suggestion?.place ? [topic.suggestion.place] : []);
  }

  /** The result under the cursor, while the search box has the keys. */
  get pointed() {
    return document.activeElement === this.field ? this.search.results?.[this.#cursor] : undefined;
  }

  /** The pick goes with the list, even when it is not one of it. @returns {Flag[]} */
  get flags() {
    const { link, suggested } = this.bench.linking;
    const look = suggested ? "picked suggested" : "picked";
    const flags = this.listed.map((place, index) => ({
      place,
      sign: String(index + 1),
      look: place.id === link.place?.id ? look : place === this.pointed ? "pointed" : "",
      act: () => this.#pick(place),
    }));
    return link.place && !this.#holds(link.place) ? [...flags, { place: link.place, sign: "✓", look }] : flags;
  }

  /** @param {string} words */
  find(words) {
    this.field.value = words;
    this.#cursor = 0;
    if (words.trim()) this.search.offline(words.trim());
    else this.search.clear();
    this.bench.render();
  }

  /** Starts from the mention's own words, selected, so that they can be corrected or typed over. */
  startSearch() {
    this.field.focus();
    if (!this.field.value) this.find(this.bench.linking.link.mention.text);
    this.field.select();
  }

  searchOnline() {
    this.bench.leave();
    this.#cursor = 0;
    this.field.value = this.field.value.trim() || this.bench.linking.link.mention.text;
    this.search.online(this.field.value);
  }

  commands() {
    const { listed } = this;
    const at = listed.findIndex((place) => place.id === this.bench.linking.link.place?.id);
    const step = (/** @type {number} */ by) => () => this.#pick(listed[clamp(at + by, 0, listed.length - 1)]);
    return {
      ...digits(listed.length, (index) => this.#pick(listed[index])),
      ArrowUp: step(-1),
      ArrowDown: step(1),
      ...(this.field.value && { Escape: () => this.find("") }),
    };
  }

  render() {
    const { place } = this.bench.linking.link;
    const rows = this.listed.map((each, index) => this.#row(each, index));
    if (place && !this.#holds(place) && !this.search.results) rows.unshift(this.#row(place, -1));
    this.#list.replaceChildren(...rows);
    this.#list.ariaBusy = String(this.search.pending || !(this.bench.context || this.bench.trouble));
    reveal(this.#list.querySelector(".cursor") ?? this.#list.querySelector("[aria-pressed=true]"));
    const news = this.search.news || this.#whyShort();
    if (this.#news.textContent !== news) this.#news.textContent = news;
    this.#news.classList.toggle("failed", this.search.news ? this.search.failed : !!this.bench.trouble);
  }

  #whyShort() {
    const { context, trouble } = this.bench;
    if (this.search.results) return "";
    if (trouble)
      return interpolate(gettext("The candidates could not be fetched. %(cause)s Trying again."), { cause: trouble });
    if (!context) return this.listed.length ? "" : gettext("Fetching the candidates…");
    if (!context.complete) return INDEXING;
    return this.listed.length
      ? ""
      : gettext("No place has this name. Search, right-click the map to drop a pin, or say that it is unlinkable.");
  }

  /** @param {Place} place */
  #holds({ id }) {
    return this.listed.some((place) => place.id === id);
  }

  /**
   * @param {Place} place
   * @param {number} index
   */
  #row(place, index) {
    const { linking, context, options } = this.bench;
    const type = SHORT_TYPES[place.type] ?? options.labels.find(({ code }) => code === place.type)?.name ?? place.type;
    const away = context?.area ? kilometresOutside(context.area, place) : null;
    const names = element(
      "span",
      "names",
      element("bdi", "name", place.name),
      " ",
      element("bdi", "muted", whereabouts(place)),
    );
    const far = element(
      "span",
      away ? "away" : "away within",
      away === null ? "" : away ? distance(away) : gettext("in area"),
    );
    if (away) far.title = gettext("From the event's area");
    const picked = place.id === linking.link.place?.id;
    const made = row(index, picked, () => this.#pick(place), names, element("span", "sort", type), far);
    made.classList.toggle("suggested", picked && linking.suggested);
    made.classList.toggle("cursor", place === this.pointed);
    return Object.assign(made, { title: place.address, value: place.id });
  }

  /** @param {Place | undefined} place */
  #pick(place) {
    if (!place) return;
    this.bench.focus();
    this.bench.leave();
    const { linking } = this.bench;
    if (place.id === linking.link.place?.id && !linking.suggested) return;
    linking.edit({ place, reason: null, keyword: this.search.words });
  }

  /** @param {KeyboardEvent} event */
  #typed(event) {
    const move = (/** @type {number} */ by) => () => {
      this.#cursor = clamp(this.#cursor + by, 0, Math.max(0, this.listed.length - 1));
      this.bench.render();
    };
    /** @type {Record<string, () => unknown>} */
    const commands = {
      ArrowUp: move(-1),
      ArrowDown: move(1),
      // A quick typist's Enter comes before the results do.
      Enter: async () => (await this.search.arrival) && this.#pick(this.pointed),
      "Ctrl+Enter": () => event.repeat || this.searchOnline(),
      Escape: () => {
        this.bench.focus();
        this.find("");
      },
    };
    const command = composing(event) ? undefined : commands[chord(event)];
    if (!command) return;
    event.preventDefault();
    command();
  }
}
