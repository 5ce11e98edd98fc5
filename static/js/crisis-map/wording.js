/**
 * The page's setup, and its words for counts and times.
 *
 * @typedef {{gold: number, model: number, unlabelled: number}} Count
 */

import { LOCALE, brief, gettext, interpolate, ngettext } from "../i18n.js";
import { element, part } from "../label/elements.js";

/** @type {{api: string, csrf: string, zone: string, types: Record<string, string>}} */
export const setup = JSON.parse(part("setup").textContent ?? "");
const clock = new Intl.DateTimeFormat(LOCALE, { dateStyle: "medium", timeStyle: "short", timeZone: setup.zone });

/** @param {string | number} time */
export function when(time) {
  return clock.format(new Date(time));
}

/** @param {Count} count */
export function total({ gold, model, unlabelled }) {
  return gold + model + unlabelled;
}

/** @param {Count} count */
export function told(count) {
  const all = total(count);
  const said = count.unlabelled
    ? ngettext(
        "%(all)s post (%(gold)s gold, %(model)s model, %(unlabelled)s unlabelled)",
        "%(all)s posts (%(gold)s gold, %(model)s model, %(unlabelled)s unlabelled)",
        all,
      )
    : ngettext("%(all)s post (%(gold)s gold, %(model)s model)", "%(all)s posts (%(gold)s gold, %(model)s model)", all);
  return interpolate(said, { ...count, all });
}

/** @param {Count} count */
export function badges({ gold, model, unlabelled }) {
  return [
    gold && element("span", "tier gold-tier", interpolate(gettext("%(count)s gold"), { count: brief(gold) })),
    model && element("span", "tier", interpolate(gettext("%(count)s model"), { count: brief(model) })),
    unlabelled && element("span", "tier none-tier", brief(unlabelled)),
  ].filter((badge) => badge !== 0);
}

/** @param {number} minutes */
export function lasting(minutes) {
  const [size, unit] =
    minutes % 1440 ? (minutes % 60 ? [minutes, "minute"] : [minutes / 60, "hour"]) : [minutes / 1440, "day"];
  return size.toLocaleString(LOCALE, { style: "unit", unit, unitDisplay: "long" });
}
