/** The posts in order. Only the rows in view exist, and all are of one height but the selected one, which is whole. */

import { gettext } from "/static/js/i18n.js";
import { element } from "/static/js/label/elements.js";
import { clamp } from "/static/js/map/boxes.js";
import { thumbnails } from "/static/js/media/thumbnails.js";
import { hueOf } from "./paint.js";
import { firstAtLeast } from "./story.js";
import { distance, placeName } from "./wording.js";

/** @import {Aspect, Gaze} from "./gaze.js" */

const SPARE_ROWS = 3;
const SIGNS = { evidence: gettext("Evidence"), relevant: gettext("Relevant"), media: gettext("Media") };
let lists = 0;

export class Stream {
  #rows = element("div", "rows");
  #nothing = element("p", "empty", gettext("No post passes this filter."));
  element = Object.assign(element("div", "stream", this.#rows, this.#nothing), {
    role: "listbox",
    ariaLabel: gettext("The author’s posts"),
    ariaBusy: "true",
    tabIndex: 0,
  });
  /** By post. @type {Map<number, HTMLElement>} */
  #made = new Map();
  /** @type {Gaze | null} */
  #gaze = null;
  #id = `stream-${lists++}`;
  // In pixels.
  #row = 48;
  #extra = 0;
  #height = 0;

  /** @param {string} language */
  constructor(language) {
    this.direction = language === "ar" ? "rtl" : "auto";
    this.element.onscroll = () => this.#gaze?.touch("scroll");
    this.element.onpointermove = (event) => this.#gaze?.hover(postOf(event));
    this.element.onpointerleave = () => this.#gaze?.hover(-1);
    this.element.onclick = (event) => this.#gaze?.select(postOf(event));
  }

  /** How many rows fit. */
  get page() {
    return Math.max(1, Math.floor(this.#height / this.#row) - 1);
  }

  openMedia() {
    this.element.querySelector("button")?.click();
  }

  /**
   * @param {Gaze} gaze
   * @param {Set<Aspect>} changed
   */
  draw(gaze, changed) {
    const fresh = this.#gaze !== gaze;
    this.#gaze = gaze;
    if (changed.has("look")) {
      this.#height = this.element.clientHeight;
      this.#row = 3 * parseFloat(getComputedStyle(document.documentElement).fontSize);
    }
    if (changed.has("look") || changed.has("answer")) this.#made.clear();
    const { listed, selected, hovered } = gaze;
    const chosen = firstAtLeast(listed, selected);
    const open = listed[chosen] === selected;
    if (changed.has("selection") || changed.has("filter") || !this.#made.size) this.#open(gaze, open);
    const top = (/** @type {number} */ at) => at * this.#row + (at > chosen ? this.#extra : 0);
    this.#rows.style.height = `${top(listed.length)}px`;
    this.#nothing.hidden = listed.length > 0;

    let scroll = this.element.scrollTop;
    /** Scrolls no more than brings a row into view, with a neighbour on each side. */
    const reveal = (/** @type {number} */ at, spare = this.#row) =>
      Math.min(top(at) - spare, Math.max(scroll, top(at + 1) + spare - this.#height));
    if (fresh) scroll = top(chosen) - this.#row;
    else if (changed.has("selection")) scroll = reveal(chosen, this.element.matches(":hover") ? 0 : this.#row);
    else if (changed.has("window") && !gaze.playing) scroll = top(firstAtLeast(listed, gaze.within[0]));
    else if (changed.has("filter")) scroll = reveal(chosen);
    else if (
      changed.has("hover") &&
      !this.element.matches(":hover") &&
      listed[firstAtLeast(listed, hovered)] === hovered
    )
      scroll = reveal(firstAtLeast(listed, hovered), 0);
    scroll = clamp(scroll, 0, Math.max(0, top(listed.length) - this.#height));
    if (scroll !== this.element.scrollTop) this.element.scrollTop = scroll;

    const first = Math.max(0, Math.floor((scroll - this.#extra) / this.#row) - SPARE_ROWS);
    const inView = listed.slice(first, Math.ceil((scroll + this.#height) / this.#row) + SPARE_ROWS);
    const [from, end] = gaze.within;
    const made = new Map(inView.map((post) => [post, this.#made.get(post) ?? this.#make(gaze, post)]));
    for (const [index, [post, row]] of [...made].entries()) {
      row.style.top = `${top(first + index)}px`;
      Object.assign(row, { ariaPosInSet: String(first + index + 1), ariaSetSize: String(listed.length) });
      row.classList.toggle("hovered", post === hovered);
      row.classList.toggle("outside", post < from || post >= end);
    }
    // Rows that stay are left in place, or a click that began on one would be lost.
    const rows = [...made.values()];
    for (const row of [...this.#rows.children]) if (!rows.some((each) => each === row)) row.remove();
    rows.forEach((row, at) => this.#rows.children[at] !== row && this.#rows.insertBefore(row, this.#rows.children[at]));
    this.#made = made;
    this.element.removeAttribute("aria-busy");
  }

  /**
   * Makes the selected row anew, and finds how much taller it is than the others.
   * @param {Gaze} gaze
   * @param {boolean} listed
   */
  #open(gaze, listed) {
    for (const [post, row] of this.#made) if (row.ariaSelected === "true") this.#made.delete(post);
    this.#extra = 0;
    if (!listed) return this.element.removeAttribute("aria-activedescendant");
    const row = this.#rows.appendChild(this.#make(gaze, gaze.selected));
    this.#made.set(gaze.selected, row);
    this.#extra = Math.max(0, row.offsetHeight - this.#row);
    this.element.setAttribute("aria-activedescendant", row.id);
  }

  /**
   * @param {Gaze} gaze
   * @param {number} post
   */
  #make(gaze, post) {
    const { story, selected, evidence, km } = gaze;
    const { key, time, text, relevant, cluster } = story.posts;
    const media = story.timeline.media[key[post]] ?? [];
    /** @type {Record<string, unknown>} */
    const signs = { evidence: evidence.has(post), relevant: relevant[post], media: media.length };
    const tags = Object.entries(SIGNS).flatMap(([sign, name]) =>
      signs[sign] ? [element("span", `sign ${sign}`, name)] : [],
    );
    const words = Object.assign(element("p", "said", ...tags, text[post]), { dir: this.direction });
    const where = element("span", story.located(post) ? hueOf(cluster[post]) : "unusable", placeName(gaze, post));
    const row = element(
      "div",
      relevant[post] ? "post relevant" : "post",
      element("div", "when", element("span", "", story.day(time[post])), element("span", "", story.clock(time[post]))),
      element("div", "", words, ...(media.length && post === selected ? [thumbnails(media)] : [])),
      element("div", "where", where, element("span", "", distance(km[post]))),
    );
    row.dataset.post = String(post);
    return Object.assign(row, { id: `${this.#id}-${post}`, role: "option", ariaSelected: String(post === selected) });
  }
}

/** @param {Event} event */
function postOf({ target }) {
  return Number((target instanceof Element && target.closest(".post")?.getAttribute("data-post")) || -1);
}
