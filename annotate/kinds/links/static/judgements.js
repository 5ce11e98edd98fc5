/** The person's confidence, and IDRISI's six judgements of what was useful. */

import { gettext, pgettext } from "/static/js/i18n.js";
import { element } from "/static/js/label/elements.js";
import { control } from "/static/js/label/controls.js";

/** @import {Bench} from "./bench.js" */

const CONFIDENCE = { Q: gettext("1 Guess"), W: gettext("2 Likely"), E: gettext("3 Sure") };
const FEATURES = {
  event: [gettext("Event"), "T"],
  hashtags: [gettext("Hashtags"), "H"],
  urls: [gettext("URLs"), "U"],
  replies: [gettext("Replies"), "R"],
  other_lms: [gettext("Other places"), "O"],
  entities: [gettext("Entities"), "N"],
};
// Empty is "not judged", which is left out of the answer.
/** @type {Record<string, string>} */
const SAID = { "": "?", Yes: gettext("Yes"), No: gettext("No"), None: pgettext("the post has none", "None") };
const ROUND = Object.keys(SAID);

export class Judgements {
  /** @param {Bench} bench */
  constructor(bench) {
    this.bench = bench;
    this.levels = Object.entries(CONFIDENCE).map(([key, name], index) => {
      return control(name, key, () => bench.linking.edit({ confidence: index + 1 }), "small choice");
    });
    this.features = Object.entries(FEATURES).map(([feature, [name, key]]) => {
      const said = element("b", "");
      const button = control(element("span", "", `${name} `, said), key, () => this.#turn(feature), "small choice");
      return { feature, said, button };
    });
    this.confidence = group("confidence", gettext("Confidence"), this.levels);
    this.usefulness = group(
      "usefulness",
      gettext("Useful?"),
      this.features.map(({ button }) => button),
    );
    this.usefulness.hidden = true;
  }

  /** What the person judged, over "None" for what the post lacks. */
  get given() {
    const { context, linking } = this.bench;
    return { ...(context?.judge && context.features), ...linking.link.features };
  }

  render() {
    const { context, linking } = this.bench;
    this.levels.forEach((button, index) => (button.ariaPressed = String(linking.link.confidence === index + 1)));
    // It keeps its room while a context is on its way, so that nothing moves.
    if (context) this.usefulness.hidden = !context.judge;
    for (const { feature, said, button } of this.features) {
      said.textContent = SAID[this.given[feature] ?? ""];
      button.dataset.said = this.given[feature] ?? "";
      button.disabled = !context?.judge;
    }
  }

  /** @param {string} feature */
  #turn(feature) {
    const { context, linking } = this.bench;
    const { [feature]: said = "", ...rest } = linking.link.features;
    const following = ROUND[(ROUND.indexOf(said) + 1) % ROUND.length] || (context?.features[feature] && "Yes");
    const own = following && following !== context?.features[feature];
    linking.edit({ features: own ? { ...rest, [feature]: following } : rest });
  }
}

/**
 * @param {string} className
 * @param {string} name
 * @param {HTMLElement[]} buttons
 */
function group(className, name, buttons) {
  const made = element("div", className, element("span", "muted small", name), ...buttons);
  return Object.assign(made, { role: "group", ariaLabel: name });
}
