/** Times the attention given to a post. A hidden tab does not count, nor does a long silence. */

// In milliseconds. Long enough to read a post and think, with no hand on key or mouse.
const LONGEST_SILENCE = 30_000;

export class Stopwatch {
  #counted = 0;
  #lastSign = performance.now();
  #watching = !document.hidden;

  /** @param {() => void} onSign Called at every sign that someone is there. */
  constructor(onSign) {
    for (const sign of ["keydown", "pointerdown", "pointermove", "wheel", "visibilitychange"]) {
      const hear = () => {
        this.#count();
        if (this.#watching) onSign();
      };
      document.addEventListener(sign, hear, { capture: true, passive: true });
    }
  }

  /** @param {number} seconds Already spent on this post. */
  restart(seconds) {
    this.#counted = 1000 * seconds;
    this.#lastSign = performance.now();
  }

  get seconds() {
    this.#count();
    return Math.min(Math.round(this.#counted / 10) / 100, 86_400);
  }

  #count() {
    const now = performance.now();
    if (this.#watching) this.#counted += Math.min(now - this.#lastSign, LONGEST_SILENCE);
    this.#lastSign = now;
    this.#watching = !document.hidden;
  }
}
