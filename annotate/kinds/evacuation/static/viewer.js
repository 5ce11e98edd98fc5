/** Authors that are only read: a quiz's answer and key, and the timeline under a review's rival answers. */

import { element } from "/static/js/label/elements.js";
import { belongsToControl, chord } from "/static/js/label/keys.js";
import { Views } from "./views.js";
import { verdictOf } from "./wording.js";

/** @import {Answer, Editor, EditorModule, Options} from "/static/js/label/contract.js" */

/**
 * @param {HTMLElement} root
 * @param {Options} options
 * @returns {Editor}
 */
export function mountViewer(root, options) {
  const [views, verdict] = [new Views(options), element("p", "said-so")];
  const whole = element("div", "evacuation read-only", verdict, views.element);
  /** @type {Answer} */
  let shown = {};
  root.replaceChildren(whole);
  return {
    show(showing) {
      shown = showing.answer ?? {};
      verdict.textContent = verdictOf(showing.answer, options.labels);
      // The key's evidence and times are what there is to learn from.
      void views.show(showing, shown);
    },
    answer: () => shown,
    key: () => false,
    focus() {},
    destroy() {
      views.destroy();
      whole.remove();
    },
  };
}

/** Everyone's evidence stands out together. @type {NonNullable<EditorModule["overview"]>} */
export function overview(root, answers, topic, options) {
  const views = new Views(options);
  root.replaceChildren(element("div", "evacuation rivals card", views.element));
  void views.show(topic, { evidence: answers.flatMap((answer) => answer.evidence) });
  document.addEventListener("keydown", (event) => {
    const free = root.offsetParent && !event.defaultPrevented && !belongsToControl(event);
    if (free && !document.querySelector("dialog[open]") && views.press(chord(event))) event.preventDefault();
  });
}
