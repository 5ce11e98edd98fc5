/** Links that are only read: a quiz's answer and key, and rival answers on one map. */

import { gettext, interpolate } from "/static/js/i18n.js";
import { element } from "/static/js/label/elements.js";
import { Chart } from "./chart.js";
import { Post } from "./post.js";
import { verdictOf } from "./wording.js";

/** @import {Answer, Editor, EditorModule, Options} from "/static/js/label/contract.js" */

// The wheel is left to the page, which scrolls.
const STILL = { scrollWheelZoom: false };

/**
 * @param {HTMLElement} root
 * @param {Options} options
 * @returns {Editor}
 */
export function mountViewer(root, options) {
  const [post, chart, verdict] = [new Post(options), new Chart(STILL), element("p", "verdict")];
  const whole = element("div", "links read-only", post.element, verdict, chart.element);
  /** @type {Answer} */
  let shown = {};
  root.replaceChildren(whole);
  return {
    show({ text, subject, answer, against }) {
      shown = answer ?? {};
      post.show(text, shown.mention ?? subject, shown.added ?? []);
      verdict.textContent = interpolate(gettext("→ %(verdict)s"), { verdict: verdictOf(shown) || gettext("skipped") });
      chart.element.hidden = !shown.place;
      chart.draw({ flags: shown.place ? [{ place: shown.place, sign: "•", look: "picked" }] : [] });
      chart.frame([shown.place, against?.place].filter(Boolean));
    },
    answer: () => shown,
    key: () => false,
    focus() {},
    destroy() {
      post.view.destroy();
      chart.destroy();
      whole.remove();
    },
  };
}

/** @type {NonNullable<EditorModule["overview"]>} */
export function overview(root, answers) {
  const flags = answers.flatMap(({ place }, index) => (place ? [{ place, sign: `${index + 1}`, look: "picked" }] : []));
  if (!flags.length) return;
  const chart = new Chart(STILL);
  root.replaceChildren(element("div", "links read-only rivals", chart.element));
  chart.draw({ flags });
  chart.frame(flags.map((flag) => flag.place));
}
