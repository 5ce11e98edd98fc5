/** Places, distances and answers in words. */

import { nameOf } from "/static/js/choices.js";
import { LOCALE, gettext, interpolate, ngettext, pgettext } from "/static/js/i18n.js";

/** @import {Answer, EditorModule, Label} from "/static/js/label/contract.js" */
/** @import {Gaze} from "./gaze.js" */

export const CONFIDENCES = [gettext("A guess"), gettext("Likely"), gettext("Sure")];
export const HOME = pgettext("dwelling", "Home");
/** @type {EditorModule["NOUN"]} */
export const NOUN = {
  decided: (items) =>
    ngettext("%(decided)s of %(items)s author decided", "%(decided)s of %(items)s authors decided", items),
  skipped: gettext("You skipped this author."),
};
export const UNAIDED = gettext("No suggestion. Read the timeline, then choose a label and say how sure you are.");
/** @type {Record<string, string>} */
const UNUSABLE = {
  none: gettext("No position"),
  box: gettext("Area only"),
  zero: gettext("At (0, 0)"),
  swapped: gettext("Swapped"),
};

/** @type {EditorModule["describeSuggestion"]} */
export function describeSuggestion({ label, reason }, labels) {
  const said = reason ? gettext("Suggested: %(label)s. %(reason)s.") : gettext("Suggested: %(label)s.");
  return interpolate(said, { label: nameOf(labels, label).toLocaleLowerCase(LOCALE), reason });
}

/** @type {EditorModule["differences"]} */
export function differences(answer, key, labels) {
  if (answer?.label === key.label) return [];
  const said = answer ? gettext("You answered %(given)s. The key is %(key)s.") : gettext("The key is %(key)s.");
  return [interpolate(said, { given: nameOf(labels, answer?.label), key: nameOf(labels, key.label) })];
}

/**
 * @param {Answer | null} answer
 * @param {Label[]} labels
 */
export function verdictOf(answer, labels) {
  return answer
    ? [nameOf(labels, answer.label), CONFIDENCES[answer.confidence - 1]].filter(Boolean).join(" · ")
    : gettext("Skipped");
}

/**
 * “Home”, or a letter.
 * @param {Gaze} gaze
 * @param {number} cluster
 */
export function clusterSign({ story, home }, cluster) {
  if (String(story.timeline.clusters[cluster].centre.map(rounded)) === String(home?.map(rounded))) return HOME;
  return String.fromCharCode(65 + (cluster % 26)) + (Math.floor(cluster / 26) || "");
}

/**
 * @param {Gaze} gaze
 * @param {number} post
 */
export function placeName(gaze, post) {
  const { fix, cluster } = gaze.story.posts;
  if (cluster[post] < 0) return UNUSABLE[fix[post]] ?? gettext("No cluster");
  const sign = clusterSign(gaze, cluster[post]);
  return sign === HOME ? sign : interpolate(gettext("Place %(letter)s"), { letter: sign });
}

/** Empty if it is unknown. @param {number} km */
export function distance(km) {
  if (Number.isNaN(km)) return "";
  if (km < 0.995) return interpolate(gettext("%(distance)s m"), { distance: Math.round(km * 100) * 10 });
  return interpolate(gettext("%(distance)s km"), { distance: Number(km.toFixed(km < 10 ? 1 : 0)) });
}

/** How many posts have each fault of position. @param {string[]} fixes */
export function faults(fixes) {
  const counts = Object.entries(UNUSABLE).map(([fix, name]) => [name, fixes.filter((each) => each === fix).length]);
  return counts.flatMap(([name, count]) => (count ? [`${name}: ${count.toLocaleString(LOCALE)}`] : [])).join(" · ");
}

/** As the server stores a home. @param {number} degrees */
export function rounded(degrees) {
  return Number(degrees.toFixed(6));
}
