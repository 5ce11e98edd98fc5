/** What the page says about mentions: the key sheet, a suggestion, and how an answer differs from its key. */

import { gettext, interpolate, ngettext, quoted } from "/static/js/i18n.js";
import { coincide } from "./passage.js";

/** @import {Answer, EditorModule} from "/static/js/label/contract.js" */
/** @typedef {import("./marking.js").Span & {text: string}} Quoted */

/** @type {EditorModule["KEYS"]} */
export const KEYS = [
  [["←", "→", "↑", "↓"], gettext("Go to a word or a mark")],
  [["Space"], gettext("Next mark; with Shift, the one before")],
  [["Shift ←", "Shift →"], gettext("Select more words, or resize the mark")],
  [[gettext("A type's key")], gettext("Mark the selection, or retype the mark")],
  [["-", "="], gettext("Previous or next type, with a key or not")],
  [["[", "]"], gettext("Move the start by a word; with Shift, by a letter")],
  [[",", "."], gettext("Move the end by a word; with Shift, by a letter")],
  [["Esc"], gettext("Let go of a mark, to select around it")],
  [["X", "Delete"], gettext("Remove the mark; Shift X removes all")],
  [["Z", "Shift Z"], gettext("Undo, redo")],
  [["Ctrl C"], gettext("Copy the selection, or else the post")],
  [[gettext("Drag"), gettext("Double-click")], gettext("Mark words; with Alt, a drag takes exact letters")],
  [[gettext("Shift-click")], gettext("Stretch the mark to a word, as its handles do")],
];

export const UNAIDED = gettext("Nothing was pre-marked: label this one yourself.");

/**
 * @param {Answer | null | undefined} answer
 * @returns {Quoted[]}
 */
export function spansOf(answer) {
  return answer?.spans ?? [];
}

/** @type {EditorModule["describeSuggestion"]} */
export function describeSuggestion(suggestion) {
  const count = spansOf(suggestion).length;
  return count
    ? interpolate(ngettext("The model suggests %(count)s place.", "The model suggests %(count)s places.", count), {
        count,
      })
    : gettext("The model found no place.");
}

/** @type {EditorModule["differences"]} */
export function differences(answer, key, labels) {
  /** @param {Quoted} span */
  const typeOf = (span) => labels.find((label) => label.code === span.type)?.name ?? span.type;
  const spare = new Set(spansOf(answer).filter((span) => !spansOf(key).some((right) => coincide(right, span))));
  const faults = spansOf(key).flatMap((right) => {
    const same = spansOf(answer).find((span) => coincide(right, span));
    const meant = { words: quoted(right.text), type: typeOf(right) };
    if (same)
      return same.type === right.type
        ? []
        : [interpolate(gettext("%(words)s is %(type)s, not %(given)s."), { ...meant, given: typeOf(same) })];
    const near = [...spare].find((span) => span.start < right.end && right.start < span.end);
    if (!near) return [interpolate(gettext("You missed %(words)s (%(type)s)."), meant)];
    spare.delete(near);
    return [
      interpolate(gettext("The key marks %(words)s (%(type)s), where you marked %(given)s."), {
        ...meant,
        given: quoted(near.text),
      }),
    ];
  });
  const extras = [...spare].map(({ text }) =>
    interpolate(gettext("The key does not mark %(words)s."), { words: quoted(text) }),
  );
  return [...faults, ...extras];
}
