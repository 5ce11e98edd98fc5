/** Shows a quiz question's key beside the person's answer. */

import { gettext, interpolate, percent } from "../i18n.js";
import { element, part, write } from "./elements.js";

/** @import {Editor, EditorModule} from "./contract.js" */
/** @import {Desk} from "./desk.js" */
/** @import {Setup} from "./server.js" */

/** @type {Record<string, string>} */
const STANDINGS = {
  new: gettext("The quiz goes on."),
  qualified: gettext("You have passed the quiz."),
  paused: gettext("You have not passed the quiz. Ask a lead of this project to look at it with you."),
};

export class FeedbackPanel {
  /** @type {Desk["quiz"]} */
  #shown = null;
  /** @type {Editor[]} */
  #views = [];

  /** @param {EditorModule} kind */
  constructor(kind) {
    this.kind = kind;
  }

  /**
   * @param {Desk["quiz"]} quiz
   * @param {Setup} setup
   */
  render(quiz, { labels, language, settings }) {
    if (quiz === this.#shown) return;
    this.#shown = quiz;
    for (const view of this.#views.splice(0)) view.destroy();
    part("feedback").hidden = !quiz?.feedback;
    if (!quiz?.feedback) return;

    const { answer: key, score, standing } = quiz.feedback;
    const sides = { given: { answer: quiz.answer, against: key }, right: { answer: key, against: quiz.answer } };
    for (const [id, side] of Object.entries(sides)) {
      const view = this.kind.mount(part(id), { labels, language, settings, readOnly: true });
      view.show({ ...quiz.item, suggestion: null, ...side });
      this.#views.push(view);
    }
    const differences = this.kind.differences(quiz.answer, key, labels);
    part("differences").replaceChildren(...differences.map((sentence) => element("li", "", sentence)));
    const short = quiz.answer ? gettext("This scores %(score)s.") : gettext("A skip scores %(score)s.");
    const mark =
      score === 1 ? gettext("Right.") : interpolate(short, { score: percent(Math.floor(100 * score) / 100) });
    write("verdict", `${mark} ${STANDINGS[standing] ?? ""}`);
    part("verdict").className = `notice ${standing === "paused" ? "error" : score === 1 ? "success" : "warning"}`;
  }
}
