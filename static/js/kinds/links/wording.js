/** What the page says about links: the key sheet, reasons, a suggestion, and how an answer differs from its key. */

import { kilometresApart, kilometresOutside } from "../../map/boxes.js";
import { sameVerdict } from "./linking.js";

/** @import {Answer, EditorModule} from "../../label/contract.js" */
/** @import {Box} from "../../map/boxes.js" */
/** @import {Place} from "./linking.js" */

const NUMBER = new Intl.NumberFormat("en", { maximumSignificantDigits: 2 });
// Further from the event than this, a place is usually a namesake.
const FAR_KM = 300;

/** IDRISI's reasons, each with an example. @type {Record<string, [name: string, example: string]>} */
export const REASONS = {
  DESC: ["A description, not a name", "“the north coast”"],
  PER: ["A person", "“Florence said”"],
  ORG: ["An organisation", "“Kerala Police”"],
  NATION: ["A nationality", "“Indian”"],
  AMBIG: ["Ambiguous", "no one place can be told from it"],
  MISSING: ["Not on the map", "a real place that you cannot find or pin"],
  ERROR: ["Not a place", "marked by mistake"],
  MULTIPLE: ["Several places", "the branches of a shop"],
};

export const UNAIDED = "Nothing is preselected: choose this one yourself.";

/** @type {EditorModule["KEYS"]} */
export const KEYS = [
  [["1–9", "↑", "↓"], "Pick from the list"],
  [["/"], "Search; Enter picks a result, Esc goes back"],
  [["I", "Ctrl Enter"], "Search online, where that is switched on"],
  [["P"], "Drop a pin: arrows move it, typing names it"],
  [["X"], "Unlinkable; then a digit for the reason"],
  [["Q", "W", "E"], "Confidence 1, 2, 3"],
  [["L"], "Link the name's other mentions too, or not"],
  [["V"], "View them; a digit or Space leaves one out"],
  [["M", "A"], "Fix the span or type; add a missed mention"],
  [["T", "H", "U", "R", "O", "N"], "Judge what was useful, where that is asked"],
  [["-", "=", "Shift arrows"], "Zoom and move the map"],
  [["0"], "Show all candidates, the pick alone, or the event"],
  [["Z", "Shift Z"], "Undo, redo"],
];

/**
 * Isolated, so that an Arabic name does not rearrange the sentence around it.
 * @param {string} text
 */
export function isolated(text) {
  return `\u2068${text}\u2069`;
}

/** @param {number} kilometres */
export function distance(kilometres) {
  return kilometres < 1 ? `${NUMBER.format(Math.round(1000 * kilometres))} m` : `${NUMBER.format(kilometres)} km`;
}

/**
 * The address without the name that it starts with.
 * @param {Place} place
 */
export function whereabouts({ name, address, source, lat, lon }) {
  if (source === "pin") return `a pin at ${lat.toFixed(4)}, ${lon.toFixed(4)}`;
  return address === name || address.startsWith(`${name}, `) ? address.slice(name.length + 2) : address;
}

/**
 * A warning to follow a place's name, or nothing. A country's point says little of how far away it is.
 * @param {Place | null} place
 * @param {Box | null | undefined} area
 */
export function remoteness(place, area) {
  const away = place && area && !["CTRY", "CONT"].includes(place.type) ? kilometresOutside(area, place) : 0;
  return away > FAR_KM ? ` (${distance(away)} from the event)` : "";
}

/** @param {Answer} answer */
export function verdictOf({ place, reason }) {
  if (place) return [place.name, whereabouts(place)].filter(Boolean).map(isolated).join(", ");
  return reason ? `unlinkable (${REASONS[reason][0].toLowerCase()})` : "";
}

/** @type {EditorModule["describeSuggestion"]} */
export function describeSuggestion(suggestion) {
  const verdict = verdictOf(suggestion);
  return verdict ? `The model suggests ${verdict}.` : "The model is not sure, so nothing is preselected.";
}

/** @type {EditorModule["differences"]} */
export function differences(answer, key) {
  if (!answer) return [`The key is ${verdictOf(key)}.`];
  if (sameVerdict(answer, key)) return [];
  const apart = answer.place && key.place ? `, ${distance(kilometresApart(answer.place, key.place))} away` : "";
  return [`The key is ${verdictOf(key)}. You chose ${verdictOf(answer)}${apart}.`];
}
