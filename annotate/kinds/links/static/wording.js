/** What the page says about links: the key sheet, reasons, a suggestion, and how an answer differs from its key. */

import { LOCALE, gettext, interpolate, isolated, listed, ngettext, quoted } from "/static/js/i18n.js";
import { kilometresApart, kilometresOutside, position } from "/static/js/map/boxes.js";
import { sameVerdict } from "./linking.js";

/** @import {Answer, EditorModule} from "/static/js/label/contract.js" */
/** @import {Box} from "/static/js/map/boxes.js" */
/** @import {Link, Place} from "./linking.js" */

// Further from the event than this, a place is usually a namesake.
const FAR_KM = 300;

/** IDRISI's reasons, each with an example. @type {Record<string, [name: string, example: string]>} */
export const REASONS = {
  DESC: [gettext("A description, not a name"), gettext("“the north coast”")],
  PER: [gettext("A person"), gettext("“Florence said”")],
  ORG: [gettext("An organisation"), gettext("“Kerala Police”")],
  NATION: [gettext("A nationality"), gettext("“Indian”")],
  AMBIG: [gettext("Ambiguous"), gettext("no one place can be told from it")],
  MISSING: [gettext("Not on the map"), gettext("a real place that you cannot find or pin")],
  ERROR: [gettext("Not a place"), gettext("marked by mistake")],
  MULTIPLE: [gettext("Several places"), gettext("the branches of a shop")],
};

export const UNAIDED = gettext("Nothing is preselected: choose this one yourself.");

/** @type {EditorModule["KEYS"]} */
export const KEYS = [
  [["1–9", "↑", "↓"], gettext("Pick from the list")],
  [["/"], gettext("Search; Enter picks a result, Esc goes back")],
  [["I", "Ctrl Enter"], gettext("Search online, where that is switched on")],
  [["P"], gettext("Drop a pin: arrows move it, typing names it")],
  [[gettext("Right-click")], gettext("Drop a pin there, under the mention’s own name; again to move it")],
  [[gettext("Shift-drag")], gettext("Zoom the map to a box")],
  [["X"], gettext("Unlinkable; then a digit for the reason")],
  [["Q", "W", "E"], gettext("Confidence 1, 2, 3")],
  [["L"], gettext("Link the name's other mentions too, or not")],
  [["V"], gettext("View them; a digit or Space leaves one out")],
  [["M", "A"], gettext("Fix the span or type; add a missed mention")],
  [["T", "H", "U", "R", "O", "N"], gettext("Judge what was useful, where that is asked")],
  [["-", "=", gettext("Shift arrows")], gettext("Zoom and move the map")],
  [["0"], gettext("Show all candidates, the pick alone, or the event")],
  [["Z", "Shift Z"], gettext("Undo, redo")],
];

/** @type {EditorModule["NOUN"]} */
export const NOUN = {
  decided: (items) =>
    ngettext("%(decided)s of %(items)s mention decided", "%(decided)s of %(items)s mentions decided", items),
  skipped: gettext("You skipped this mention."),
};

/** @param {number} kilometres */
export function distance(kilometres) {
  const [said, size] =
    kilometres < 1
      ? [gettext("%(distance)s m"), Math.round(1000 * kilometres)]
      : [gettext("%(distance)s km"), kilometres];
  return interpolate(said, { distance: Number(size.toPrecision(2)) });
}

/**
 * The address without the name that it starts with.
 * @param {Place} place
 */
export function whereabouts({ name, address, source, lat, lon }) {
  if (source === "pin") return interpolate(gettext("a pin at %(position)s"), { position: position({ lat, lon }) });
  return address === name || address.startsWith(`${name}, `) ? address.slice(name.length + 2) : address;
}

/**
 * What Enter would send, with a warning if it is far off. A country's point says little of how far away it is.
 * @param {Link} link
 * @param {Box | null | undefined} area
 */
export function statementOf(link, area) {
  const { mention, place } = link;
  const away = place && area && !["CTRY", "CONT"].includes(place.type) ? kilometresOutside(area, place) : 0;
  const said =
    away > FAR_KM ? gettext("%(name)s → %(verdict)s (%(distance)s from the event)") : gettext("%(name)s → %(verdict)s");
  const verdict = verdictOf(link) || gettext("not chosen yet");
  return interpolate(said, { name: quoted(mention.text), verdict, distance: distance(away) });
}

/**
 * @param {Link} link
 * @param {number | null} count Of the other mentions that would take it, once that is known.
 */
export function sharingOf({ reason }, count) {
  if (count === null)
    return reason
      ? gettext("Also settles the other mentions of this name")
      : gettext("Also links the other mentions of this name");
  if (!count)
    return reason
      ? gettext("Also settles later mentions of this name")
      : gettext("Also links later mentions of this name");
  const said = reason
    ? ngettext(
        "Also settles %(count)s other mention of this name",
        "Also settles %(count)s other mentions of this name",
        count,
      )
    : ngettext(
        "Also links %(count)s other mention of this name",
        "Also links %(count)s other mentions of this name",
        count,
      );
  return interpolate(said, { count });
}

/** @param {Answer} answer */
export function verdictOf({ place, reason }) {
  if (place) return listed([place.name, whereabouts(place)].filter(Boolean).map(isolated));
  return reason
    ? interpolate(gettext("unlinkable (%(reason)s)"), { reason: REASONS[reason][0].toLocaleLowerCase(LOCALE) })
    : "";
}

/** @type {EditorModule["describeSuggestion"]} */
export function describeSuggestion(suggestion) {
  const verdict = verdictOf(suggestion);
  return verdict
    ? interpolate(gettext("The model suggests %(verdict)s."), { verdict })
    : gettext("The model is not sure, so nothing is preselected.");
}

/** @type {EditorModule["differences"]} */
export function differences(answer, key) {
  if (!answer) return [interpolate(gettext("The key is %(key)s."), { key: verdictOf(key) })];
  if (sameVerdict(answer, key)) return [];
  const apart = answer.place && key.place ? distance(kilometresApart(answer.place, key.place)) : "";
  const said = apart
    ? gettext("The key is %(key)s. You chose %(given)s, %(apart)s away.")
    : gettext("The key is %(key)s. You chose %(given)s.");
  return [interpolate(said, { key: verdictOf(key), given: verdictOf(answer), apart })];
}
