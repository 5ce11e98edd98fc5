/** A post's text as letters and words. Every offset here is in code points, end exclusive. */

/** @typedef {{start: number, end: number}} Stretch */

const GRAPHEMES = new Intl.Segmenter(undefined, { granularity: "grapheme" });
// White space by JavaScript's and Python's reckoning, and the invisible signs that steer direction.
const BLANK = /^[\s\x1c-\x1f\x85\u061c\u200b-\u200f\u202a-\u202e\u2060-\u2069]+$/u;
const UNSPACED = /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
const RIGHT_TO_LEFT = /(?=\p{L})[\p{scx=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}]/u;
// "And" or "so", then "in", "to" or "like": written joined to the name that follows.
const ARABIC_PREFIXES = [/^[وفبلك]/, /^[وف][بلك]/];
const SHORTEST_COMPOUND = 7;

export class Passage {
  /**
   * @param {string} text
   * @param {string} language
   */
  constructor(text, language) {
    this.text = text;
    this.points = [...text];
    /** Where each code point starts in the DOM's UTF-16 units. */
    this.units = [0];
    for (const point of this.points) this.units.push(this.units[this.units.length - 1] + point.length);
    this.rightToLeft = readsRightToLeft(text, language);

    /** What a reader takes for one character, blanks included. @type {(Stretch & {text: string, blank: boolean})[]} */
    this.graphemes = [];
    let start = 0;
    for (const { segment } of GRAPHEMES.segment(text)) {
      // An accent after a space is one grapheme with it, but the server would trim the space off.
      for (const part of segment.split(/(?<=\s)(?=\S)|(?<=\S)(?=\s)/u)) {
        const end = start + [...part].length;
        this.graphemes.push({ start, end, text: part, blank: BLANK.test(part) });
        start = end;
      }
    }
    this.letters = this.graphemes.filter((grapheme) => !grapheme.blank);

    /** What a selection snaps to: words, parts of hashtags, Chinese characters and signs. @type {Stretch[]} */
    this.pieces = [];
    /** Offsets inside a piece at which a name may well begin or end. @type {Set<number>} */
    this.seams = new Set();
    for (const found of wordsOf(this.letters)) this.#divide(found);
    /** The pieces that the cursor visits. */
    this.words = this.pieces.filter((piece) => /[\p{L}\p{N}]/u.test(this.quote(piece)));
  }

  /** @param {Stretch} stretch */
  quote({ start, end }) {
    return this.points.slice(start, end).join("");
  }

  /**
   * The whole letters between two offsets, without blanks at either end.
   * @param {number} from
   * @param {number} to
   */
  trim(from, to) {
    return cover(this.letters, from, to);
  }

  /**
   * The same, widened to whole pieces except at a seam.
   * @param {number} from
   * @param {number} to
   */
  snap(from, to) {
    const exact = this.trim(from, to);
    const whole = exact && cover(this.pieces, exact.start, exact.end);
    if (!exact || !whole) return null;
    return {
      start: this.seams.has(exact.start) ? exact.start : whole.start,
      end: this.seams.has(exact.end) && !RIGHT_TO_LEFT.test(this.points[exact.end]) ? exact.end : whole.end,
    };
  }

  /**
   * The stretch with one edge moved on or back by one word or letter, or null if it cannot go there.
   * A single word shrinks by letters, which is how a prefix is dropped.
   * @param {Stretch} stretch
   * @param {"start" | "end"} edge
   * @param {boolean} onward
   * @param {boolean} byLetter
   * @returns {Stretch | null}
   */
  nudge(stretch, edge, onward, byLetter) {
    const stops = (byLetter ? this.letters : this.words).map((stop) => stop[edge]);
    const to = onward ? stops.find((stop) => stop > stretch[edge]) : stops.findLast((stop) => stop < stretch[edge]);
    const moved = { start: stretch.start, end: stretch.end, [edge]: to };
    if (to !== undefined && moved.start < moved.end) return moved;
    return byLetter ? null : this.nudge(stretch, edge, onward, true);
  }

  /**
   * Which way a stretch reads: as its first letter does, or as the post does if it has none.
   * @param {Stretch} stretch
   */
  runsLeft(stretch) {
    const first = this.quote(stretch).match(/\p{L}/u);
    return first ? RIGHT_TO_LEFT.test(first[0]) : this.rightToLeft;
  }

  /** @param {Passage["letters"]} word */
  #divide(word) {
    const hashtag = this.#inHashtag(word[0].start);
    let first = 0;
    for (let index = 1; index <= word.length; index++) {
      if (index < word.length && !(hashtag && startsPart(word, index))) continue;
      const part = word.slice(first, index);
      this.pieces.push({ start: part[0].start, end: part[part.length - 1].end });
      first = index;
    }
    const bare = word.map((letter) => letter.text[0]).join("");
    if (RIGHT_TO_LEFT.test(bare)) {
      for (const prefix of ARABIC_PREFIXES) {
        const length = bare.match(prefix)?.[0].length;
        if (length && word.length > length + 1) this.seams.add(word[length].start);
      }
    } else if (hashtag && word.length >= SHORTEST_COMPOUND && this.pieces.at(-1)?.start === word[0].start) {
      // #keralafloods gives no sign of where its words meet.
      for (const letter of word.slice(2, -1)) this.seams.add(letter.start);
    }
  }

  /** @param {number} offset */
  #inHashtag(offset) {
    while (
      offset > 0 &&
      /[\p{L}\p{N}\p{M}_]/u.test(this.points[offset - 1]) &&
      !UNSPACED.test(this.points[offset - 1])
    ) {
      offset--;
    }
    return ["#", "＃"].includes(this.points[offset - 1]);
  }
}

/**
 * @param {Stretch | null} one
 * @param {Stretch | null} other
 */
export function coincide(one, other) {
  return one !== null && other !== null && one.start === other.start && one.end === other.end;
}

/**
 * @param {Stretch} outer
 * @param {Stretch} inner
 */
export function contains(outer, inner) {
  return outer.start <= inner.start && inner.end <= outer.end;
}

/**
 * From the first to the last of the parts that reach between two offsets.
 * @param {Stretch[]} parts
 * @param {number} from
 * @param {number} to
 * @returns {Stretch | null}
 */
function cover(parts, from, to) {
  const reached = parts.filter((part) => part.end > Math.min(from, to) && part.start < Math.max(from, to));
  return reached.length && from !== to ? { start: reached[0].start, end: reached[reached.length - 1].end } : null;
}

/**
 * Runs of letters and digits. A sign, an emoji or a character of an unspaced script stands alone.
 * @param {Passage["letters"]} letters
 */
function wordsOf(letters) {
  /** @type {Passage["letters"][]} */
  const words = [];
  let joinsAt = -1;
  for (const letter of letters) {
    const joins = /^[\p{L}\p{N}]/u.test(letter.text) && !UNSPACED.test(letter.text);
    if (joins && letter.start === joinsAt) words[words.length - 1].push(letter);
    else words.push([letter]);
    joinsAt = joins ? letter.end : -1;
  }
  return words;
}

/**
 * Whether a new word begins here in a hashtag: Kerala|Floods, NYC|Flood, Idai|2019.
 * @param {Passage["letters"]} word
 * @param {number} index
 */
function startsPart(word, index) {
  const shape = [-1, 0, 1].map((step) => {
    const text = word[index + step]?.text ?? "";
    return /\p{Lu}/u.test(text) ? "A" : /\p{L}/u.test(text) ? "a" : text && "0";
  });
  return /^(aA|AAa|[Aa]0|0[Aa])/.test(shape.join(""));
}

/**
 * Not by the first letter, as `dir=auto` would have it: an Arabic post often opens with "RT @name".
 * @param {string} text
 * @param {string} language
 */
function readsRightToLeft(text, language) {
  const letters = text.replace(/https?:\/\/\S+|@\w+|^RT\b/g, "").match(/\p{L}/gu) ?? [];
  const leftward = letters.filter((letter) => RIGHT_TO_LEFT.test(letter)).length;
  return language === "ar" ? leftward > 0 || !letters.length : 2 * leftward > letters.length;
}
