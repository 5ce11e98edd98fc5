/** The categories editor: a post, and a key for each label. Where a post takes one label, that key answers. */

import { Choices, nameOf } from "/static/js/choices.js";
import { gettext, interpolate, ngettext } from "/static/js/i18n.js";
import { element } from "/static/js/label/elements.js";
import { chord } from "/static/js/label/keys.js";
import { WHY_KEY, Why } from "/static/js/why.js";

/** @import {Answer, Editor, Label, Options, Showing} from "/static/js/label/contract.js" */

const NONE = { code: "", name: gettext("No label applies"), key: "-" };
const LONG_POST = 400;

/** @type {[string[], string][]} */
export const KEYS = [
  [["1", "2", "…"], gettext("Give that label. Where a post can have several, add it or take it off")],
  [["-"], gettext("No label applies, where a post can have several")],
  [["↑", "↓"], gettext("Scroll a long post")],
  WHY_KEY,
];
export const UNAIDED = gettext("No suggestion for this post. Choose yourself.");

/** @param {Answer} suggestion */
export function describeSuggestion({ labels }) {
  if (!labels.length) return gettext("The model suggests that no label applies. Enter accepts that.");
  return ngettext(
    "The model suggests the dashed label. Enter accepts; a label’s key changes it.",
    "The model suggests the dashed labels. Enter accepts; a label’s key changes it.",
    labels.length,
  );
}

/**
 * @param {Answer | null} answer
 * @param {Answer} key
 * @param {Label[]} labels
 */
export function differences(answer, key, labels) {
  /** @type {[string[], string[]]} */
  const [given, right] = [answer?.labels ?? [], key.labels];
  const missed = labels.filter(({ code }) => right.includes(code) && !given.includes(code));
  return [
    ...missed.map(({ name, description }) =>
      [interpolate(gettext("The key has “%(name)s”."), { name }), description].join(" ").trim(),
    ),
    ...given
      .filter((code) => !right.includes(code))
      .map((code) => interpolate(gettext("The key does not have “%(name)s”."), { name: nameOf(labels, code) })),
  ];
}

/**
 * @param {HTMLElement} root
 * @param {Options} options
 * @returns {Editor}
 */
export function mount(root, options) {
  return new CategoriesEditor(root, options);
}

/** @implements {Editor} */
class CategoriesEditor {
  /** Null until there is an answer, which is not the answer that no label applies. @type {string[] | null} */
  #chosen = null;
  /** @type {string[]} */
  #suggested = [];
  /** What the last key answered, to be said beside the next post. */
  #receipt = "";
  #passage = element("div", "passage post-text");
  #stage = element("div", "stage", this.#passage);
  #hint = element("p", "hint");

  /**
   * @param {HTMLElement} root
   * @param {Options} options
   */
  constructor(root, options) {
    this.options = options;
    this.multiple = Boolean(options.settings?.multiple);
    this.choices = new Choices([...options.labels, ...(this.multiple ? [NONE] : [])], (code) => this.#choose(code));
    this.#passage.dir = options.language === "ar" ? "rtl" : "auto";
    if (options.language !== "multi") this.#passage.lang = options.language;
    this.why = new Why(options, this.#passage);
    this.#stage.append(this.why.element);
    if (!options.readOnly) Object.assign(this.#stage, { tabIndex: 0, role: "group", ariaLabel: gettext("Post") });
    this.#hint.role = "status";
    this.frame = options.readOnly
      ? element("div", "categories read-only", this.#stage)
      : element("div", "categories", this.#stage, this.#hint, this.choices.element);
    root.append(this.frame);
  }

  /** @param {Showing} showing */
  show(showing) {
    const { text, answer, suggestion, against } = showing;
    const codes = this.options.labels.map(({ code }) => code);
    const kept = answer ? codes.filter((code) => answer.labels.includes(code)) : [];
    // A suggestion may be older than the label set.
    const whole = answer && kept.length === answer.labels.length && (this.multiple || kept.length === 1);
    this.#chosen = whole ? kept : null;
    this.#suggested = !suggestion ? [] : suggestion.labels.length ? suggestion.labels : [NONE.code];
    this.#passage.textContent = text;
    this.#passage.classList.toggle("long", text.length > LONG_POST);
    this.#stage.scrollTop = 0;
    this.why.show(showing);
    if (this.options.readOnly) return this.#passage.append(this.#chips(against));
    this.#say(this.#receipt);
    this.#receipt = "";
    this.#draw();
  }

  answer() {
    return { labels: this.#chosen ?? [] };
  }

  conclude() {
    if (this.#chosen) return this.answer();
    this.#say(
      this.multiple ? gettext("Choose its labels, or press - if none applies.") : gettext("Choose a label first."),
      true,
    );
    return null;
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    const scroll = { ArrowDown: 1, ArrowUp: -1 }[chord(event)];
    if (!scroll) return this.why.key(event) || this.choices.key(event);
    event.preventDefault();
    this.#stage.scrollBy(0, (scroll * this.#stage.clientHeight) / 2);
    return true;
  }

  focus() {
    this.#stage.focus({ preventScroll: true });
  }

  destroy() {
    this.frame.remove();
  }

  /** @param {string} code */
  #choose(code) {
    const { labels, onChange, onDone } = this.options;
    const final = !this.multiple || code === NONE.code;
    const before = final ? [] : (this.#chosen ?? []);
    this.#chosen = labels.map((label) => label.code).filter((each) => before.includes(each) !== (each === code));
    this.#suggested = this.#suggested.filter((each) => each !== code && each !== NONE.code);
    this.#say("");
    this.#draw();
    onChange?.();
    if (!final || !onDone) return;
    this.#receipt = interpolate(gettext("Your last answer: %(name)s. B goes back to it."), {
      name: nameOf(this.choices.labels, code),
    });
    onDone();
  }

  #draw() {
    this.choices.show(this.#chosen?.length === 0 ? [NONE.code] : (this.#chosen ?? []), this.#suggested);
  }

  /**
   * @param {string} text
   * @param {boolean} warning
   */
  #say(text, warning = false) {
    this.#hint.textContent = text;
    this.#hint.classList.toggle("warning", warning);
  }

  /** @param {Answer | null | undefined} against */
  #chips(against) {
    const chips = (this.#chosen ?? []).map((code) =>
      element("bdi", against?.labels.includes(code) ? "chip" : "chip differs", nameOf(this.options.labels, code)),
    );
    return element("span", "chips", ...(chips.length ? chips : [this.#chosen ? NONE.name : gettext("Skipped")]));
  }
}
