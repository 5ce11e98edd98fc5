/** The span editor. `label/contract.js` says what it offers a page. */

import { gettext, interpolate } from "/static/js/i18n.js";
import { control } from "/static/js/label/controls.js";
import { element, keepFocusOffButtons } from "/static/js/label/elements.js";
import { belongsToControl, chord } from "/static/js/label/keys.js";
import { draw } from "./drawing.js";
import { Geometry } from "./geometry.js";
import { movements } from "./keyboard.js";
import { Marking } from "./marking.js";
import { Palette } from "./palette.js";
import { Passage, coincide } from "./passage.js";
import { followPointer } from "./pointer.js";
import { spansOf } from "./wording.js";

export { KEYS, UNAIDED, describeSuggestion, differences } from "./wording.js";

/** @import {Answer, Editor, Options, Showing} from "/static/js/label/contract.js" */
/** @import {Mark, Span} from "./marking.js" */
/** @import {Stretch} from "./passage.js" */

// In rem. A post gets the largest at which all of it shows, since what is out of sight gets accepted unread.
const SIZES = [1.75, 1.5, 1.3, 1.1];
// What is in backticks is a key.
const HINTS = {
  nothing: gettext("Drag over a place, or go to it with `←` `→`"),
  text: gettext("Choose a type, or extend: `Shift ←` `Shift →`"),
  mark: gettext("Next `Space` · Start `[` `]` · End `,` `.`"),
};

/**
 * @param {HTMLElement} root
 * @param {Options} options
 * @param {number[]} fontSizes To fit the post with, in rem and largest first. With none, the stylesheet decides.
 * @returns {Editor}
 */
export function mount(root, { labels, language, onChange, readOnly = false }, fontSizes = readOnly ? [] : SIZES) {
  const palette = new Palette(labels, choose);
  const frame = Object.assign(element("div", "passage"), { translate: false });
  const layer = Object.assign(element("div", "marks"), { ariaHidden: "true" });
  const stage = element("div", "stage", element("div", "sheet", layer, frame));
  const listing = element("p", "visually-hidden");
  const voice = Object.assign(element("p", "visually-hidden"), { role: "status" });
  const hint = element("p", "hint");
  const tools = {
    remove: control(gettext("Remove"), "X", remove),
    clear: control(gettext("Remove all"), "Shift X", () => marking.clear()),
    undo: control(gettext("Undo"), "Z", () => marking.undo()),
    redo: control(gettext("Redo"), "Shift Z", () => marking.redo()),
  };
  const whole = element("div", "mentions", stage, listing);

  let marking = new Marking(new Passage("", language), [], changed);
  let geometry = new Geometry(marking.passage, frame);
  const sizes = new ResizeObserver(layOut);

  if (readOnly) whole.classList.add("read-only");
  else {
    whole.prepend(palette.element);
    whole.append(element("div", "tools", hint, ...Object.values(tools)), voice);
    // As an application, so that a screen reader passes the arrows and letters on.
    Object.assign(stage, { tabIndex: 0, role: "application", ariaLabel: gettext("Post") });
    keepFocusOffButtons(whole);
    document.addEventListener("copy", copy);
    followPointer(stage, { marking: () => marking, geometry: () => geometry, preview, mark: markByGuess });
  }
  root.replaceChildren(whole);
  sizes.observe(stage);

  /** @param {Showing} showing */
  function show({ text, answer, suggestion, against }) {
    const passage = new Passage(text, language);
    /** @type {(other: Answer | null | undefined, span: Span) => boolean} */
    const has = (other, span) => spansOf(other).some((one) => coincide(one, span) && one.type === span.type);
    const marks = spansOf(answer).map((span) => ({
      ...span,
      suggested: has(suggestion, span),
      differs: !!against && !has(against, span),
    }));
    marking = new Marking(passage, marks, changed);
    // With the first mark selected, one key retypes or removes it.
    if (!readOnly) marking.selection = marking.marks[0] ?? null;
    frame.textContent = text;
    frame.dir = passage.rightToLeft ? "rtl" : "ltr";
    frame.lang = language === "multi" ? "" : language;
    stage.scrollTop = 0;
    layOut();
    voice.textContent = `${text} ${listing.textContent}`;
  }

  function layOut() {
    layer.replaceChildren();
    for (const size of fontSizes) {
      frame.style.fontSize = `${size}rem`;
      if (stage.scrollHeight <= stage.clientHeight) break;
    }
    geometry = new Geometry(marking.passage, frame);
    render();
  }

  function render() {
    const { marks, selection, active } = marking;
    draw(layer, geometry, palette, { marks, selection, readOnly });
    listing.textContent = marks.length
      ? interpolate(gettext("Marked: %(marks)s."), { marks: marks.map(describe).join("; ") })
      : gettext("Nothing is marked.");
    palette.press(active?.type);
    advise(active ? HINTS.mark : selection ? HINTS.text : HINTS.nothing);
    tools.remove.disabled = !marking.removable;
    tools.clear.disabled = !marks.length;
    tools.undo.disabled = !marking.past.length;
    tools.redo.disabled = !marking.future.length;
  }

  /** @param {string} advice */
  function advise(advice) {
    hint.replaceChildren(...advice.split("`").map((words, index) => (index % 2 ? element("kbd", "", words) : words)));
  }

  /**
   * For looking a name up. The browser has no selection of its own here.
   * @param {ClipboardEvent} event
   */
  function copy(event) {
    if (document.activeElement !== stage || getSelection()?.toString()) return;
    const { passage, selection } = marking;
    event.clipboardData?.setData("text/plain", selection ? passage.quote(selection) : passage.text);
    event.preventDefault();
  }

  /**
   * @param {Stretch | null} stretch
   * @param {Mark | null} resized
   */
  function preview(stretch, resized) {
    const selection = resized ? { ...resized, ...stretch } : stretch;
    const marks = marking.marks.map((mark) => (mark === resized ? /** @type {Mark} */ (selection) : mark));
    draw(layer, geometry, palette, { marks, selection, readOnly });
  }

  /**
   * @param {string} news
   * @param {boolean} edited
   */
  function changed(news, edited) {
    render();
    voice.textContent = interpolate(news, { selection: marking.selection ? describe(marking.selection) : "" });
    if (edited) onChange?.();
  }

  /** @param {Stretch | Mark} stretch */
  function describe(stretch) {
    const words = marking.passage.quote(stretch);
    if (!("type" in stretch)) return words;
    const said = stretch.suggested ? gettext("%(words)s, suggested %(type)s") : gettext("%(words)s, %(type)s");
    return interpolate(said, { words, type: palette.nameOf(stretch.type) });
  }

  /** @param {string} code */
  function choose(code) {
    if (!marking.selection) {
      advise([gettext("Select some words first."), HINTS.nothing].join(" "));
      voice.textContent = hint.textContent;
      return;
    }
    palette.remember(marking.passage.quote(marking.selection), code);
    marking.label(marking.selection, code);
    // A type that was reached by Tab hands the keys back to the post.
    if (palette.element.contains(document.activeElement)) focus();
  }

  /** @param {number} step */
  function cycleType(step) {
    const { active, selection, passage } = marking;
    choose(active ? palette.neighbour(active.type, step) : palette.guess(selection ? passage.quote(selection) : ""));
  }

  /** @param {Stretch} stretch */
  function markByGuess(stretch) {
    const existing = marking.markAt(stretch);
    if (existing) marking.select(existing);
    else marking.label(stretch, palette.guess(marking.passage.quote(stretch)));
  }

  function remove() {
    if (marking.removable) marking.remove(marking.removable);
  }

  function letGo() {
    const { active } = marking;
    marking.select(active && { start: active.start, end: active.end });
  }

  function focus() {
    stage.focus({ preventScroll: true });
  }

  /** @param {KeyboardEvent} event */
  function key(event) {
    if (readOnly || belongsToControl(event)) return false;
    /** @type {Record<string, () => void>} */
    const commands = {
      ...Object.fromEntries(
        labels.filter((label) => label.key).map((label) => [label.key.toLowerCase(), () => choose(label.code)]),
      ),
      ...movements(marking, geometry),
      "-": () => cycleType(-1),
      "=": () => cycleType(1),
      x: remove,
      Delete: remove,
      Backspace: remove,
      "Shift+x": () => marking.clear(),
      z: () => marking.undo(),
      u: () => marking.undo(),
      "Ctrl+z": () => marking.undo(),
      "Shift+z": () => marking.redo(),
      "Ctrl+Shift+z": () => marking.redo(),
      "Ctrl+y": () => marking.redo(),
      ...(marking.selection && { Escape: letGo }),
    };
    const command = commands[chord(event)];
    if (!command) return false;
    event.preventDefault();
    command();
    layer.querySelector(".cursor, .selected .mark-box")?.scrollIntoView({ block: "nearest" });
    return true;
  }

  return {
    show,
    key,
    focus,
    answer: () => marking.answer(),
    conclude() {
      const answer = marking.answer();
      for (const { text, type } of answer.spans) palette.know(text, type);
      return answer;
    },
    destroy() {
      sizes.disconnect();
      document.removeEventListener("copy", copy);
      whole.remove();
    },
  };
}
