/** The relevance editor: that of categories, whose labels are the grades, beside where and when the post was sent. */

import { decimal, gettext, interpolate } from "/static/js/i18n.js";
import { element } from "/static/js/label/elements.js";
import { asker } from "/static/js/label/server.js";
import { WHY_KEY } from "/static/js/why.js";
import * as categories from "/static/kinds/categories/editor.js";
import { Situation } from "./situation.js";

/** @import {Answer, Editor, EditorModule, Label, Options} from "/static/js/label/contract.js" */

/** @type {[string[], string][]} */
export const KEYS = [
  [["1", "2", "3"], gettext("Give that grade, and go on")],
  [["↑", "↓"], gettext("Scroll a long post")],
  [["=", "-"], gettext("Zoom the map")],
  WHY_KEY,
];
export const UNAIDED = gettext("No suggestion for this post. Grade it yourself.");

/** @param {Answer} suggestion */
export function describeSuggestion({ score, grade }) {
  // A script's prediction may have a grade alone.
  if (typeof score !== "number") return categories.describeSuggestion({ labels: [grade] });
  return interpolate(
    gettext("The model scores it %(score)s and suggests the dashed grade. Enter accepts; a grade’s key changes it."),
    { score: decimal(score) },
  );
}

/**
 * @param {Answer | null} answer
 * @param {Answer} key
 * @param {Label[]} labels
 */
export function differences(answer, key, labels) {
  return categories.differences(asLabels(answer), { labels: [key.grade] }, labels);
}

/** A reviewer sees what the annotators went by. @type {NonNullable<EditorModule["overview"]>} */
export function overview(root, answers, topic) {
  const card = element("div", "card situated");
  root.replaceChildren(card);
  void new Situation(
    card,
    asker(() => ""),
  ).show(topic.context);
}

/** @param {Answer | null | undefined} answer */
function asLabels(answer) {
  return answer?.grade ? { labels: [answer.grade] } : null;
}

/**
 * @param {HTMLElement} root
 * @param {Options} options
 * @returns {Editor}
 */
export function mount(root, options) {
  const frame = element("div", options.readOnly ? "relevance read-only" : "relevance");
  root.append(frame);
  const grades = categories.mount(frame, options);
  const situation = options.readOnly || !options.ask ? null : new Situation(frame, options.ask);
  const answer = () => ({ grade: grades.answer().labels[0] ?? null });
  return {
    show(showing) {
      const [given, suggestion, against] = [showing.answer, showing.suggestion, showing.against].map(asLabels);
      grades.show({ ...showing, answer: given, suggestion, against });
      void situation?.show(showing.context);
    },
    answer,
    conclude: () => (grades.conclude?.() ? answer() : null),
    prepare: ({ context }) => situation?.prepare(context),
    key: (event) => grades.key(event) || Boolean(situation?.key(event)),
    focus: () => grades.focus(),
    destroy() {
      situation?.destroy();
      frame.remove();
    },
  };
}
