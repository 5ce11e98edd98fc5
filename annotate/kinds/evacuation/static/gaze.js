/** What the three views share: the window of time, the posts pointed at, the filter, and the answer so far. */

import { gettext } from "/static/js/i18n.js";
import { clamp } from "/static/js/map/boxes.js";
import { DAY, HOUR, firstAtLeast } from "./story.js";

/** @import {Answer} from "/static/js/label/contract.js" */
/** @import {Point, Story} from "./story.js" */
/** @typedef {"hover" | "selection" | "window" | "axis" | "filter" | "answer" | "map" | "scroll" | "look"} Aspect */

export const FILTERS = {
  all: gettext("All"),
  relevant: gettext("Relevant"),
  window: gettext("In the window"),
  evidence: gettext("Evidence"),
};
const FIRST_WINDOW = { before: 3 * DAY, after: 4 * DAY };
const FIRST_AXIS = { before: 14 * DAY, after: 10 * DAY };
const SECONDS_TO_PLAY_A_WINDOW = 3;

export class Gaze {
  from = 0;
  to = 0;
  hovered = -1;
  /** @type {keyof typeof FILTERS} */
  filter = "all";
  words = "";
  playing = false;
  /** The posts that pass the filter. @type {number[]} */
  listed = [];
  /** @type {Answer} */
  answer = {};
  /** @type {Set<number>} */
  evidence = new Set();
  /** @type {Point | null} */
  home = null;
  /** @type {Set<Aspect>} */
  #changed = new Set();
  /** @type {string[] | undefined} */
  #folded;
  #frame = 0;
  #playedAt = 0;
  #draw;

  /**
   * @param {Story} story
   * @param {Answer} answer
   * @param {(changed: Set<Aspect>) => void} draw Called at most once a frame.
   */
  constructor(story, answer, draw) {
    this.story = story;
    this.#draw = draw;
    /** The stretch of time that the timeline shows. */
    this.axis = this.#around(FIRST_AXIS);
    [this.from, this.to] = this.#around(FIRST_WINDOW);
    this.km = story.distances(null);
    this.setAnswer(answer);
    this.#list();
    const cited = this.evidence.size ? Math.min(...this.evidence) : undefined;
    this.selected = cited ?? story.nearest(story.timeline.onset ?? story.start);
  }

  /** The first post in the window, and the one after its last. */
  get within() {
    return [this.story.firstFrom(this.from), this.story.firstFrom(Math.floor(this.to) + 1)];
  }

  get zoomed() {
    return this.axis[0] > this.story.start || this.axis[1] < this.story.end;
  }

  /** @param {Answer} answer */
  setAnswer(answer) {
    const { places, timeline } = this.story;
    const home = answer.home ?? timeline.home;
    if (String(home) !== String(this.home)) this.km = this.story.distances(home);
    [this.answer, this.home] = [answer, home];
    this.evidence = new Set(answer.evidence?.flatMap((/** @type {number} */ key) => places.get(key) ?? []));
    if (this.filter === "evidence") this.#list();
    this.touch("answer");
  }

  /** @param {number} post Or -1. */
  hover(post) {
    if (post === this.hovered) return;
    this.hovered = post;
    this.touch("hover");
  }

  /** The window slides to hold it, and a filter that hides it is lifted. @param {number | undefined} post */
  select(post) {
    if (post === undefined || post < 0) return;
    const time = this.story.posts.time[post];
    if (time < this.from || time > this.to) this.slide(time - (time < this.from ? this.from : this.to));
    if (this.listed[firstAtLeast(this.listed, post)] !== post) this.setFilter("all", "");
    [this.selected, this.hovered] = [post, -1];
    this.touch("selection");
  }

  /** @param {number} rows Of the list, from the selected post. */
  step(rows) {
    const at = firstAtLeast(this.listed, this.selected);
    const hidden = this.listed[at] !== this.selected && rows > 0;
    this.select(this.listed[clamp(at + rows - Number(hidden), 0, this.listed.length - 1)]);
  }

  /**
   * @param {(post: number) => unknown} wanted
   * @param {number} direction 1 or -1.
   */
  seek(wanted, direction) {
    const ahead = this.listed.filter((post) => (post - this.selected) * direction > 0);
    this.select(direction > 0 ? ahead.find(wanted) : ahead.reverse().find(wanted));
  }

  /**
   * @param {number} from
   * @param {number} to
   */
  setWindow(from, to) {
    const { start, end } = this.story;
    this.from = clamp(Math.min(from, to), start, end - HOUR);
    this.to = clamp(Math.max(from, to), this.from + HOUR, end);
    const [left, right] = this.axis;
    if (this.to - this.from > right - left) this.setAxis(this.from, this.to);
    else if (this.from < left) this.setAxis(this.from, this.from + right - left);
    else if (this.to > right) this.setAxis(this.to - (right - left), this.to);
    if (this.filter === "window") this.#list();
    this.touch("window");
  }

  /** @param {number} seconds */
  slide(seconds) {
    const by = clamp(seconds, this.story.start - this.from, this.story.end - this.to);
    this.setWindow(this.from + by, this.to + by);
  }

  /** @param {number} factor */
  widen(factor) {
    const [middle, half] = [(this.from + this.to) / 2, ((this.to - this.from) * factor) / 2];
    this.setWindow(middle - half, middle + half);
  }

  toOnset() {
    const [from, to] = this.#around(FIRST_WINDOW);
    this.setWindow(from, to);
    this.select(this.story.nearest(this.story.timeline.onset ?? from));
  }

  /**
   * @param {number} left
   * @param {number} right
   */
  setAxis(left, right) {
    this.axis = [Math.max(this.story.start, left), Math.min(this.story.end, right)];
    this.touch("axis");
  }

  /**
   * @param {keyof typeof FILTERS} filter
   * @param {string} words
   */
  setFilter(filter, words = this.words) {
    [this.filter, this.words] = [filter, words];
    this.#list();
  }

  /** @param {boolean} playing */
  play(playing) {
    if (playing && this.to >= this.story.end) {
      const width = Math.min(this.to - this.from, (this.story.end - this.story.start) / 8);
      this.setWindow(this.story.start, this.story.start + width);
    }
    [this.playing, this.#playedAt] = [playing, performance.now()];
    this.touch("window");
  }

  /** @param {Aspect} aspect */
  touch(aspect) {
    this.#changed.add(aspect);
    this.#frame ||= requestAnimationFrame(() => this.#paint());
  }

  /** Nothing is drawn after this. */
  close() {
    cancelAnimationFrame(this.#frame);
    this.#frame = -1;
  }

  #paint() {
    if (this.playing) this.#advance();
    const changed = this.#changed;
    [this.#changed, this.#frame] = [new Set(), 0];
    this.#draw(changed);
    if (this.playing) this.touch("window");
  }

  /** The newest post in the window is the selected one. */
  #advance() {
    // No frames come while the tab is hidden, and that time is not played.
    const seconds = Math.min(0.25, (performance.now() - this.#playedAt) / 1000);
    this.#playedAt = performance.now();
    this.slide(((this.to - this.from) * seconds) / SECONDS_TO_PLAY_A_WINDOW);
    const [first, end] = this.within;
    const newest = this.listed[firstAtLeast(this.listed, end) - 1];
    if (newest >= first && newest !== this.selected) this.select(newest);
    this.playing = this.to < this.story.end;
  }

  /** @param {{before: number, after: number}} onset */
  #around({ before, after }) {
    const { start, end, timeline } = this.story;
    if (timeline.onset === null) return [start, end];
    return [Math.max(start, timeline.onset - before), Math.min(end, timeline.onset + after)];
  }

  #list() {
    const { text, relevant } = this.story.posts;
    const [first, end] = this.within;
    const terms = fold(this.words).split(/\s+/).filter(Boolean);
    const folded = terms.length ? (this.#folded ??= text.map(fold)) : [];
    /** @type {Record<string, (post: number) => unknown>} */
    const tests = {
      all: () => true,
      relevant: (post) => relevant[post],
      window: (post) => post >= first && post < end,
      evidence: (post) => this.evidence.has(post),
    };
    const passes = tests[this.filter];
    this.listed = [...text.keys()].filter((post) => passes(post) && terms.every((term) => folded[post].includes(term)));
    this.touch("filter");
  }
}

/** @param {string} text */
function fold(text) {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}
