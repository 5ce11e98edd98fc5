/** IDRISI's reasons for which a mention has no place. */

import { gettext } from "/static/js/i18n.js";
import { element } from "/static/js/label/elements.js";
import { clamp } from "/static/js/map/boxes.js";
import { digits, row } from "/static/js/label/controls.js";
import { reveal } from "./post.js";
import { REASONS } from "./wording.js";

/** @import {Bench, Pane} from "./bench.js" */

const CODES = Object.keys(REASONS);

/**
 * @param {Bench} bench
 * @returns {Pane}
 */
export function reasonsPane(bench) {
  const list = Object.assign(element("div", "options"), { role: "group", ariaLabel: gettext("Why it is unlinkable") });

  /** @param {number} index */
  function choose(index) {
    bench.focus();
    bench.linking.edit({ place: null, reason: CODES[clamp(index, 0, CODES.length - 1)] });
  }

  const chosen = () => CODES.indexOf(bench.linking.link.reason ?? "");

  return {
    element: element("div", "pane reasons", list),
    render() {
      const rows = Object.entries(REASONS).map(([code, [name, example]], index) => {
        const names = element("span", "names", element("span", "name", name), " ", element("span", "muted", example));
        return row(index, index === chosen(), () => choose(index), names, element("span", "sort", code));
      });
      list.replaceChildren(...rows);
      reveal(rows[chosen()] ?? null);
    },
    commands: () => ({
      ...digits(CODES.length, choose),
      ArrowUp: () => choose(chosen() - 1),
      ArrowDown: () => choose(chosen() + 1),
    }),
    // Or Enter would send the place that the person has just turned away from.
    finish() {
      if (chosen() < 0) bench.complain(gettext("Give the reason with a digit, or go back to the places with Esc."));
      return chosen() >= 0;
    },
  };
}
