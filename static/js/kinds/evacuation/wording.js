/** Places, distances and answers in words. */

import { nameOf } from "../../choices.js";

/** @import {Answer, EditorModule, Label} from "../../label/contract.js" */
/** @import {Gaze} from "./gaze.js" */

export const CONFIDENCES = ["A guess", "Likely", "Sure"];
export const UNAIDED = "No suggestion. Read the timeline, then choose a label and say how sure you are.";
/** @type {Record<string, string>} */
const UNUSABLE = { none: "No position", box: "Area only", zero: "At (0, 0)", swapped: "Swapped" };

/** @type {EditorModule["describeSuggestion"]} */
export function describeSuggestion({ label, reason }) {
  return `Suggested: ${label}.${reason ? ` ${reason}.` : ""}`;
}

/** @type {EditorModule["differences"]} */
export function differences(answer, key, labels) {
  if (answer?.label === key.label) return [];
  const given = answer ? `You answered ${nameOf(labels, answer.label)}. ` : "";
  return [`${given}The key is ${nameOf(labels, key.label)}.`];
}

/**
 * @param {Answer | null} answer
 * @param {Label[]} labels
 */
export function verdictOf(answer, labels) {
  return answer ? [nameOf(labels, answer.label), CONFIDENCES[answer.confidence - 1]].filter(Boolean).join(" · ") : "Skipped";
}

/**
 * “Home”, or a letter.
 * @param {Gaze} gaze
 * @param {number} cluster
 */
export function clusterSign({ story, home }, cluster) {
  if (String(story.timeline.clusters[cluster].centre.map(rounded)) === String(home?.map(rounded))) return "Home";
  return String.fromCharCode(65 + (cluster % 26)) + (Math.floor(cluster / 26) || "");
}

/**
 * @param {Gaze} gaze
 * @param {number} post
 */
export function placeName(gaze, post) {
  const { fix, cluster } = gaze.story.posts;
  if (cluster[post] < 0) return UNUSABLE[fix[post]] ?? "No cluster";
  const sign = clusterSign(gaze, cluster[post]);
  return sign === "Home" ? sign : `Place ${sign}`;
}

/** Empty if it is unknown. @param {number} km */
export function distance(km) {
  if (Number.isNaN(km)) return "";
  if (km < 0.995) return `${Math.round(km * 100) * 10} m`;
  return `${km.toLocaleString("en", { maximumFractionDigits: km < 10 ? 1 : 0 })} km`;
}

/** How many posts have each fault of position. @param {string[]} fixes */
export function faults(fixes) {
  const counts = Object.entries(UNUSABLE).map(([fix, name]) => [name, fixes.filter((each) => each === fix).length]);
  return counts.flatMap(([name, count]) => (count ? [`${name}: ${count.toLocaleString("en")}`] : [])).join(" · ");
}

/** As the server stores a home. @param {number} degrees */
export function rounded(degrees) {
  return Number(degrees.toFixed(6));
}
