/** The marks on one post, what is selected, and every edit with its undo. Knows nothing of the screen. */

import { gettext, interpolate } from "/static/js/i18n.js";
import { coincide, contains } from "./passage.js";

/** @import {Passage, Stretch} from "./passage.js" */
/** @typedef {Stretch & {type: string}} Span */
/** @typedef {Readonly<Span & {suggested: boolean, differs: boolean}>} Mark */
/** @typedef {{marks: Mark[], selection: Stretch | null}} Snapshot */

export class Marking {
  /** @type {Snapshot[]} */
  past = [];
  /** @type {Snapshot[]} */
  future = [];
  /** One of the marks itself, or a stretch of bare text. @type {Stretch | null} */
  selection = null;

  /**
   * @param {Passage} passage
   * @param {Mark[]} marks
   * @param {(news: string, edited: boolean) => void} tell Hears of every change, in words for a screen reader, which may
   *   leave a place for the `selection`.
   */
  constructor(passage, marks, tell) {
    this.passage = passage;
    this.marks = inReadingOrder(marks);
    this.tell = tell;
  }

  /** The selected mark. */
  get active() {
    return this.marks.find((mark) => mark === this.selection) ?? null;
  }

  /** What Remove would take: the selected mark, or else the smallest around the selection. */
  get removable() {
    const { selection } = this;
    return this.active ?? this.marks.findLast((mark) => selection && contains(mark, selection)) ?? null;
  }

  answer() {
    return {
      spans: this.marks.map(({ start, end, type }) => ({ start, end, text: this.passage.quote({ start, end }), type })),
    };
  }

  /** @param {Stretch} stretch */
  markAt(stretch) {
    return this.marks.find((mark) => coincide(mark, stretch));
  }

  /** @param {Stretch | null} selection */
  select(selection) {
    this.selection = selection;
    this.tell("%(selection)s", false);
  }

  /**
   * Marks a stretch, or retypes and confirms the mark that is on it.
   * @param {Stretch} stretch
   * @param {string} type
   */
  label(stretch, type) {
    const old = this.markAt(stretch);
    if (old?.type === type && !old.suggested) this.select(old);
    else this.#put(old, stretch, type, gettext("Marked %(selection)s"));
  }

  /**
   * Refuses to lay one mark exactly on another.
   * @param {Mark} mark
   * @param {Stretch} stretch
   */
  resize(mark, stretch) {
    if (this.markAt(stretch)) this.select(mark);
    else this.#put(mark, stretch, mark.type, gettext("Resized to %(selection)s"));
  }

  /**
   * Selects the next mark, so that several can be removed in a row.
   * @param {Mark} mark
   */
  remove(mark) {
    const marks = this.marks.filter((other) => other !== mark);
    const next = marks[this.marks.indexOf(mark)] ?? marks.at(-1) ?? { start: mark.start, end: mark.end };
    this.#edit(
      { marks, selection: next },
      interpolate(gettext("Removed %(words)s. Now on %(selection)s"), { words: this.passage.quote(mark) }),
    );
  }

  clear() {
    if (this.marks.length) this.#edit({ marks: [], selection: null }, gettext("Removed every mark."));
  }

  undo() {
    this.#travel(this.past, this.future, gettext("Undone. %(selection)s"));
  }

  redo() {
    this.#travel(this.future, this.past, gettext("Redone. %(selection)s"));
  }

  /**
   * @param {Mark | undefined} old
   * @param {Stretch} stretch
   * @param {string} type
   * @param {string} news
   */
  #put(old, { start, end }, type, news) {
    const mark = { start, end, type, suggested: false, differs: false };
    this.#edit(
      { marks: inReadingOrder([...this.marks.filter((other) => other !== old), mark]), selection: mark },
      news,
    );
  }

  /**
   * @param {Snapshot} next
   * @param {string} news
   */
  #edit(next, news) {
    this.future = [];
    this.#travel([next], this.past, news);
  }

  /**
   * @param {Snapshot[]} from
   * @param {Snapshot[]} to
   * @param {string} news
   */
  #travel(from, to, news) {
    const next = from.pop();
    if (!next) return;
    to.push({ marks: this.marks, selection: this.selection });
    ({ marks: this.marks, selection: this.selection } = next);
    this.tell(news, true);
  }
}

/**
 * An outer mark comes before those inside it.
 * @param {Mark[]} marks
 */
function inReadingOrder(marks) {
  return marks.toSorted((a, b) => a.start - b.start || b.end - a.end);
}
