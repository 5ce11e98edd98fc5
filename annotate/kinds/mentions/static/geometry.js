/** Where a passage's letters are on the screen, in pixels from the corner of its frame. */

/** @import {Passage, Stretch} from "./passage.js" */
/** @typedef {{left: number, right: number, top: number, bottom: number, line: number}} Box */
/** @typedef {{x: number, y: number}} Point */

export class Geometry {
  /** @type {(Passage["graphemes"][number] & {box: Box})[] | undefined} */
  #placed;

  /**
   * Holds until the text is laid out again.
   * @param {Passage} passage
   * @param {HTMLElement} frame Holds the passage as its one text node.
   */
  constructor(passage, frame) {
    this.passage = passage;
    this.frame = frame;
    this.width = frame.clientWidth;
    const style = getComputedStyle(frame);
    this.lineHeight = parseFloat(style.lineHeight);
    this.size = parseFloat(style.fontSize);
  }

  /** @param {{clientX: number, clientY: number}} event */
  pointOf({ clientX, clientY }) {
    const corner = this.frame.getBoundingClientRect();
    return { x: clientX - corner.left, y: clientY - corner.top };
  }

  /**
   * One box for each unbroken run. Text that changes direction can have several on a line.
   * @param {Stretch} stretch
   */
  boxes(stretch) {
    /** @type {Box[]} */
    const runs = [];
    const fragments = this.#fragments(stretch).filter((box) => box.right > box.left);
    for (const box of fragments.sort((a, b) => a.line - b.line || a.left - b.left)) {
      const last = runs.at(-1);
      if (last?.line === box.line && box.left - last.right < 1) last.right = Math.max(last.right, box.right);
      else runs.push(box);
    }
    return runs;
  }

  /**
   * Where an edge of a stretch is.
   * @param {Stretch} stretch
   * @param {"start" | "end"} edge
   */
  edge(stretch, edge) {
    const index = this.#all().findIndex((letter) => letter.end > (edge === "start" ? stretch.start : stretch.end - 1));
    if (index < 0) return null;
    const { box } = this.#all()[index];
    return { ...box, x: this.#runsLeft(index) === (edge === "start") ? box.right : box.left };
  }

  /**
   * The letter nearest to a point, and the offset of its nearer side. The browser's own caret will not do: where the
   * direction changes, one spot has two offsets, and it often gives the one from the word that was not meant.
   * @param {Point} point
   */
  locate({ x, y }) {
    const all = this.#all();
    if (!all.length) return null;
    const line = Math.max(0, Math.min(all[all.length - 1].box.line, Math.floor(y / this.lineHeight)));
    /** @param {typeof all[number]} letter */
    const gap = ({ box }) => Math.max(box.left - x, x - box.right, 0);
    /** @param {typeof all[number]} letter */
    const cost = (letter) => Math.abs(letter.box.line - line) * 1e6 + (letter.blank ? 1e5 : 0) + gap(letter);
    const letter = all.reduce((best, other) => (cost(other) < cost(best) ? other : best));
    const onLeft = x < (letter.box.left + letter.box.right) / 2;
    return {
      letter,
      offset: onLeft === this.#runsLeft(all.indexOf(letter)) ? letter.end : letter.start,
      near: !letter.blank && letter.box.top <= y && y <= letter.box.bottom && gap(letter) < this.size / 2,
    };
  }

  /**
   * The stretches as the eye meets them, line by line. Of two that begin together the longer is first.
   * @template {Stretch} S
   * @param {S[]} stretches
   */
  inScreenOrder(stretches) {
    const placed = stretches.flatMap((stretch) => {
      const boxes = this.boxes(stretch);
      const line = boxes[0]?.line;
      const leads = boxes
        .filter((box) => box.line === line)
        .map((box) => (this.passage.rightToLeft ? -box.right : box.left));
      return boxes.length ? [{ stretch, line, lead: Math.min(...leads), length: stretch.end - stretch.start }] : [];
    });
    placed.sort((a, b) => a.line - b.line || Math.trunc((a.lead - b.lead) / 1.5) || b.length - a.length);
    return placed.map(({ stretch }) => stretch);
  }

  /** @param {Stretch} stretch */
  #fragments({ start, end }) {
    const node = this.frame.firstChild;
    const { units } = this.passage;
    if (!node || end >= units.length) return [];
    const range = new Range();
    range.setStart(node, units[start]);
    range.setEnd(node, units[end]);
    const corner = this.frame.getBoundingClientRect();
    return [...range.getClientRects()].map((rect) => {
      // Heights come from the line, not the glyphs, so that an emoji or another script makes no taller box.
      const line = Math.floor(((rect.top + rect.bottom) / 2 - corner.top) / this.lineHeight);
      const middle = (line + 0.5) * this.lineHeight;
      const half = 0.68 * this.size;
      return {
        left: rect.left - corner.left,
        right: rect.right - corner.left,
        top: middle - half,
        bottom: middle + half,
        line,
      };
    });
  }

  #all() {
    return (this.#placed ??= this.passage.graphemes.flatMap((grapheme) => {
      const fragments = this.#fragments(grapheme);
      const box = fragments.find((fragment) => fragment.right > fragment.left) ?? fragments[0];
      return box ? [{ ...grapheme, box }] : [];
    }));
  }

  /**
   * A sign or an emoji has no direction of its own, but its neighbours show which it was given.
   * @param {number} index
   */
  #runsLeft(index) {
    const [before, letter, after] = [-1, 0, 1].map((step) => this.#all()[index + step]);
    if (/\p{N}/u.test(letter.text)) return false;
    if (!/\p{L}/u.test(letter.text)) {
      /** @type {(left?: {box: Box}, right?: {box: Box}) => boolean} */
      const abut = (left, right) =>
        !!left && !!right && left.box.line === right.box.line && Math.abs(left.box.right - right.box.left) < 1.5;
      if (abut(before, letter) || abut(letter, after)) return false;
      if (abut(letter, before) || abut(after, letter)) return true;
    }
    return this.passage.runsLeft(letter);
  }
}
