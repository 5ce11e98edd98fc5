/** The evacuation editor: an author's three views, with the answer under them. */

import { Choices } from "/static/js/choices.js";
import { gettext, interpolate } from "/static/js/i18n.js";
import { element } from "/static/js/label/elements.js";
import { chord } from "/static/js/label/keys.js";
import { control } from "/static/js/label/controls.js";
import { Judgement } from "./judgement.js";
import { mountViewer } from "./viewer.js";
import { Views } from "./views.js";
import { CONFIDENCES } from "./wording.js";

export { overview } from "./viewer.js";
export { NOUN, UNAIDED, describeSuggestion, differences } from "./wording.js";

/** @import {Editor, EditorModule, Options, Showing, Topic} from "/static/js/label/contract.js" */

/** @type {EditorModule["KEYS"]} */
export const KEYS = [
  [["1", "2", "3"], gettext("Evacuated, sheltered in place, unclear")],
  [["Q", "W", "E"], gettext("Confidence: a guess, likely, sure")],
  [["L", "R"], gettext("They left, or returned, at the selected post")],
  [["A"], gettext("They were away for the window")],
  [["V"], gettext("The selected post is evidence, or is not")],
  [["H", "Shift H"], gettext("Home is at the selected post; at the map's centre (or Shift-click)")],
  [["X", "Z", "Shift Z"], gettext("Clear times, evidence and home; undo; redo")],
  [["↑", "↓", "PgUp", "PgDn"], gettext("Select a post")],
  [["N", "D"], gettext("The next relevant post; the next from another place. Shift goes back")],
  [["I", "/", "M"], gettext("Filter the posts; find words; open the post's media")],
  [["←", "→", ",", "."], gettext("Move, narrow and widen the window")],
  [["Space", "O", "T"], gettext("Play; back to onset; zoom the timeline to the window")],
  [["-", "=", gettext("Shift arrows")], gettext("Zoom and move the map")],
  [["0"], gettext("Frame the window's posts, all posts, or the home")],
];
const RATINGS = CONFIDENCES.map((name, index) => ({ code: String(index + 1), name, key: "qwe"[index] }));

/** @type {EditorModule["mount"]} */
export function mount(root, options) {
  return options.readOnly ? mountViewer(root, options) : new EvacuationEditor(root, options);
}

/** @implements {Editor} */
class EvacuationEditor {
  #judgement = new Judgement(null, null);
  #lack = Object.assign(element("span", "lack"), { role: "alert" });
  #options;
  #views;
  #labels;
  #ratings;
  #details;
  #whole;

  /**
   * @param {HTMLElement} root
   * @param {Options} options
   */
  constructor(root, options) {
    this.#options = options;
    this.#views = new Views(options, { loaded: () => this.#render(), moveHome: (point) => this.#moveHome(point) });
    this.#labels = new Choices(options.labels, (code) => this.#edit(() => this.#judgement.choose(code)));
    this.#ratings = new Choices(
      RATINGS,
      (code) => this.#edit(() => this.#judgement.rate(Number(code))),
      gettext("Confidence"),
    );
    /** @type {(name: string, key: string) => HTMLElement} */
    const detail = (name, key) => control(element("span", "", name), key, () => this.#act(key.toLowerCase()), "small");
    this.#details = {
      left: detail("", "L"),
      returned: detail("", "R"),
      evidence: detail("", "V"),
      home: detail("", "H"),
    };
    const others = [
      detail(gettext("Away for the window"), "A"),
      detail(gettext("Clear"), "X"),
      detail(gettext("Undo"), "Z"),
    ];
    for (const button of others) button.classList.add("quiet");
    this.#whole = element(
      "div",
      "evacuation",
      this.#views.element,
      element("div", "verdict", this.#labels.element, this.#ratings.element),
      element("div", "particulars", ...Object.values(this.#details), ...others, this.#lack),
    );
    root.replaceChildren(this.#whole);
  }

  /** @param {Showing} showing */
  show(showing) {
    this.#judgement = new Judgement(showing.answer, showing.suggestion ?? null);
    void this.#views.show(showing, this.#judgement.answer);
    this.#render();
  }

  /** A failure shows when the author's turn comes. @param {Topic} topic */
  prepare(topic) {
    this.#views.library.take(topic).catch(() => {});
  }

  answer() {
    return this.#judgement.answer;
  }

  conclude() {
    this.#lack.textContent = this.#views.gaze ? this.#judgement.lack : gettext("The posts have not come yet.");
    return this.#lack.textContent ? null : this.answer();
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    if (this.#labels.key(event) || this.#ratings.key(event)) return true;
    const used = this.#act(chord(event)) || this.#views.press(chord(event));
    if (used) event.preventDefault();
    return used;
  }

  focus() {
    this.#views.focus();
  }

  destroy() {
    this.#views.destroy();
    this.#whole.remove();
  }

  /** Says whether the key was one that edits the answer. @param {string} pressed */
  #act(pressed) {
    const [gaze, judgement] = [this.#views.gaze, this.#judgement];
    if (!gaze) return false;
    const { selected, story } = gaze;
    /** @type {Record<string, () => void>} */
    const edits = {
      l: () => judgement.date({ left: story.posts.time[selected] }),
      r: () => judgement.date({ returned: story.posts.time[selected] }),
      a: () => judgement.date({ left: gaze.from, returned: gaze.to }),
      v: () => judgement.cite(story.posts.key[selected]),
      x: () => judgement.clearDetails(),
      z: () => judgement.undo(),
      "Shift+z": () => judgement.redo(),
    };
    if (pressed === "h" || pressed === "Shift+h") {
      this.#moveHome(pressed === "h" ? story.placeOf(selected) : this.#views.ground.centre);
      return true;
    }
    const edit = edits[pressed.replace(/^Ctrl\+(?=(Shift\+)?z)/, "")];
    if (edit) this.#edit(edit);
    return Boolean(edit);
  }

  /** @param {number[] | null} point */
  #moveHome(point) {
    if (point) this.#edit(() => this.#judgement.moveHome(point, this.#views.gaze?.story.timeline.home ?? null));
    else this.#lack.textContent = gettext("This post has no usable position. Shift H takes the map’s centre.");
  }

  /** @param {() => void} change */
  #edit(change) {
    change();
    this.#views.setAnswer(this.answer());
    this.#render();
    this.#options.onChange?.();
  }

  #render() {
    const { answer, suggested } = this.#judgement;
    const [label, rating] = [answer.label, String(answer.confidence)];
    this.#labels.show([label], suggested.has("label") ? [label] : []);
    this.#ratings.show([rating], suggested.has("confidence") ? [rating] : []);
    const when = (/** @type {string | null} */ time) => time && this.#views.gaze?.story.when(Date.parse(time) / 1000);
    /** What it says once given, and before. @type {Record<string, [value: string | number | null | undefined, string, string]>} */
    const values = {
      left: [when(answer.left), gettext("Left: %(value)s"), gettext("Left here")],
      returned: [when(answer.returned), gettext("Returned: %(value)s"), gettext("Returned here")],
      evidence: [answer.evidence.length, gettext("Evidence: %(value)s"), gettext("Evidence")],
      home: [answer.home?.join(), gettext("Home: corrected"), gettext("Home here")],
    };
    for (const [field, button] of Object.entries(this.#details)) {
      const [value, given, open] = values[field];
      button.children[0].textContent = value ? interpolate(given, { value }) : open;
      button.classList.add(field);
      button.classList.toggle("given", Boolean(value));
      button.classList.toggle("suggested", Boolean(value) && suggested.has(field));
    }
    this.#lack.textContent = "";
  }
}
