/** The post with its mention marked, drawn as the span editor draws it, and its thread. */

import { gettext } from "/static/js/i18n.js";
import { element } from "/static/js/label/elements.js";
import { mount } from "/static/kinds/mentions/editor.js";
import { Passage } from "/static/kinds/mentions/passage.js";

/** @import {Options, Subject} from "/static/js/label/contract.js" */
/** @import {Context} from "./contexts.js" */

// In rem.
const SIZES = [1.75, 1.5, 1.3, 1.15, 1.05];

export class Post {
  #body = element("div", "post");
  #thread = Object.assign(element("ol", "thread"), { ariaLabel: gettext("Thread"), tabIndex: 0, hidden: true });
  element = element("div", "reading", this.#body, this.#thread);
  #drawn = "";

  /** @param {Options} options */
  constructor({ labels, language, readOnly }) {
    this.language = language;
    this.view = mount(this.#body, { labels, language, readOnly: true }, readOnly ? [] : SIZES);
  }

  /**
   * @param {string} text
   * @param {Subject} mention
   * @param {Subject[]} added
   * @param {Context["thread"]} thread
   */
  show(text, mention, added, thread = []) {
    const drawn = JSON.stringify([text, mention, added, thread]);
    if (drawn === this.#drawn) return;
    this.#drawn = drawn;
    this.#thread.hidden = !thread.length;
    this.#thread.replaceChildren(
      ...thread.map((post) =>
        post.this ? element("li", "this", gettext("This post")) : directed(element("li", "", post.text), this.language),
      ),
    );
    // Missed mentions are drawn dashed, so that the one being linked stands out.
    this.view.show({ text, answer: { spans: [mention, ...added] }, suggestion: { spans: added } });
    const mark = this.#body.querySelector(".mark:not(.suggested) .mark-box");
    for (const shown of [mark, this.#thread.querySelector(".this")]) reveal(shown);
  }

  /** @param {Subject[]} others The post's other mentions. */
  underline(others) {
    const node = this.#body.querySelector(".passage")?.firstChild;
    if (!(node instanceof Text) || !CSS.highlights) return;
    const points = [...node.data];
    const unit = (/** @type {number} */ offset) => points.slice(0, offset).join("").length;
    const ranges = others.map(({ start, end }) => {
      return new StaticRange({
        startContainer: node,
        startOffset: unit(start),
        endContainer: node,
        endOffset: unit(end),
      });
    });
    CSS.highlights.set("other-places", new Highlight(...ranges));
  }
}

/**
 * @template {HTMLElement} Block
 * @param {Block} block
 * @param {string} language
 */
export function directed(block, language) {
  const dir = new Passage(block.textContent ?? "", language).rightToLeft ? "rtl" : "ltr";
  return Object.assign(block, { dir, translate: false });
}

/**
 * Scrolls its own pane, and never the page.
 * @param {Element | null} shown
 */
export function reveal(shown) {
  const pane = shown?.closest(".stage, .thread, .options");
  if (!shown || !pane) return;
  const [inner, outer] = [shown, pane].map((each) => each.getBoundingClientRect());
  pane.scrollTop += Math.max(0, inner.bottom - outer.bottom + 4) - Math.max(0, outer.top - inner.top + 4);
}
