/** Fixes the mention's span or type, and adds missed mentions, in the span editor itself. */

import { gettext, interpolate, listed, quoted } from "/static/js/i18n.js";
import { element } from "/static/js/label/elements.js";
import { chord } from "/static/js/label/keys.js";
import { mount } from "/static/kinds/mentions/editor.js";
import { coincide } from "/static/kinds/mentions/passage.js";
import { control } from "/static/js/label/controls.js";

/** @import {Subject} from "/static/js/label/contract.js" */
/** @import {Bench} from "./bench.js" */

export class FixingPane {
  #root = element("div", "spans");
  #marked = element("p", "news");
  /** Whether this visit has made an edit, so that all its edits undo as one. */
  #edited = false;
  #wording = "";

  /**
   * @param {Bench} bench
   * @param {(words: string) => void} reworded Hears that the mention has other words now.
   */
  constructor(bench, reworded) {
    this.bench = bench;
    this.reworded = reworded;
    this.editor = mount(this.#root, { ...bench.options, onChange: () => this.#take() });
    const foot = element(
      "div",
      "row",
      this.#marked,
      control(gettext("Done"), "Enter", () => this.#done(), "small"),
    );
    this.element = element("div", "pane fixing", this.#root, foot);
  }

  open() {
    const { mention, added } = this.bench.linking.link;
    this.#edited = false;
    this.#wording = mention.text;
    this.editor.show({ text: this.bench.topic.text, answer: { spans: [mention, ...added] } });
    this.editor.focus();
  }

  render() {
    const names = (this.bench.context?.others ?? []).map(({ text }) => quoted(text));
    const known = names.length ? interpolate(gettext("Already marked: %(names)s."), { names: listed(names) }) : "";
    this.#marked.textContent = [gettext("Resize or retype the mention, or mark one that was missed."), known]
      .join(" ")
      .trim();
  }

  commands() {
    return { Enter: () => this.#done() };
  }

  /** @param {KeyboardEvent} event */
  capture(event) {
    if (this.editor.key(event)) return true;
    if (chord(event) === "Escape") this.#done();
    return chord(event) === "Escape";
  }

  finish() {
    const { mention } = this.#sorted();
    if (!mention)
      this.bench.complain(gettext("The mention needs a mark: Z brings it back. If it is no place, it is unlinkable."));
    return !!mention;
  }

  #done() {
    if (!this.finish()) return;
    const { text } = this.bench.linking.link.mention;
    this.bench.focus();
    this.bench.leave();
    if (text !== this.#wording) this.reworded(text);
  }

  #take() {
    const { mention, added } = this.#sorted();
    if (!mention) return;
    this.bench.linking.edit({ mention, added }, this.#edited);
    this.#edited = true;
  }

  /** The mention is the mark that is most like the item's own. Any other is new, unless the post has it already. */
  #sorted() {
    const { topic, context } = this.bench;
    const { start, end } = /** @type {Subject} */ (topic.subject);
    const likeness = (/** @type {Subject} */ span) =>
      (Math.min(end, span.end) - Math.max(start, span.start)) / (Math.max(end, span.end) - Math.min(start, span.start));
    /** @type {Subject[]} */
    const spans = this.editor.answer().spans;
    const mention = spans.filter((span) => likeness(span) > 0).sort((a, b) => likeness(b) - likeness(a))[0];
    const added = spans.filter((span) => span !== mention && !context?.others.some((other) => coincide(other, span)));
    return { mention, added };
  }
}
