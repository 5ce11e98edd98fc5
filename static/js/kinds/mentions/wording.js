/** What the page says about mentions: the key sheet, a suggestion, and how an answer differs from its key. */

import { coincide } from "./passage.js";

/** @import {Answer, EditorModule} from "../../label/contract.js" */
/** @typedef {import("./marking.js").Span & {text: string}} Quoted */

/** @type {EditorModule["KEYS"]} */
export const KEYS = [
  [["←", "→", "↑", "↓"], "Go to a word or a mark"],
  [["Space"], "Next mark; with Shift, the one before"],
  [["Shift ←", "Shift →"], "Select more words, or resize the mark"],
  [["A type's key"], "Mark the selection, or retype the mark"],
  [["-", "="], "Previous or next type, with a key or not"],
  [["[", "]"], "Move the start by a word; with Shift, by a letter"],
  [[",", "."], "Move the end by a word; with Shift, by a letter"],
  [["Esc"], "Let go of a mark, to select around it"],
  [["X", "Delete"], "Remove the mark; Shift X removes all"],
  [["Z", "Shift Z"], "Undo, redo"],
  [["Ctrl C"], "Copy the selection, or else the post"],
  [["Drag", "Double-click"], "Mark words; with Alt, a drag takes exact letters"],
  [["Shift-click"], "Stretch the mark to a word, as its handles do"],
];

export const UNAIDED = "Nothing was pre-marked: label this one yourself.";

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
  return count ? `The model suggests ${count} ${count === 1 ? "place" : "places"}.` : "The model found no place.";
}

/** @type {EditorModule["differences"]} */
export function differences(answer, key, labels) {
  /** @param {Quoted} span */
  const typeOf = (span) => labels.find((label) => label.code === span.type)?.name ?? span.type;
  // Isolated, so that an Arabic name does not rearrange the sentence around it.
  /** @param {Quoted} span */
  const quoted = (span) => `“\u2068${span.text}\u2069”`;
  const spare = new Set(spansOf(answer).filter((span) => !spansOf(key).some((right) => coincide(right, span))));
  const faults = spansOf(key).flatMap((right) => {
    const same = spansOf(answer).find((span) => coincide(right, span));
    if (same) return same.type === right.type ? [] : [`${quoted(right)} is ${typeOf(right)}, not ${typeOf(same)}.`];
    const near = [...spare].find((span) => span.start < right.end && right.start < span.end);
    if (!near) return [`You missed ${quoted(right)} (${typeOf(right)}).`];
    spare.delete(near);
    return [`The key marks ${quoted(right)} (${typeOf(right)}), where you marked ${quoted(near)}.`];
  });
  return [...faults, ...[...spare].map((span) => `The key does not mark ${quoted(span)}.`)];
}
