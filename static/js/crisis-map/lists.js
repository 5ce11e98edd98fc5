/**
 * The lists of places beside the map.
 *
 * @typedef {{key: string, name: string, type: string, lat: number | null, lon: number | null, box: number[] | null,
 *   posts: Count, before: number}} Place
 * @typedef {{areas: Place[], points: Place[], new: Place[], rising: Place[], in_areas: Count,
 *   recent_since: string | null}} Places
 */

import { element, part, write } from "../label/elements.js";
import { badges, setup, when } from "./wording.js";

/** @import { Count } from "./wording.js" */

/**
 * @param {Places} places
 * @param {(place: Place) => void} choose
 */
export function listPlaces(places, choose) {
  write("recent", places.recent_since ? `Since ${when(places.recent_since)}.` : "No post has a time.");
  for (const name of /** @type {const} */ (["new", "rising", "areas", "points"])) {
    const focused = part(name).querySelector(":focus")?.getAttribute("value");
    const rows = places[name].map((place) => {
      const notes = [setup.types[place.type], place.lat === null && "not linked", name === "rising" && `was ${place.before}`];
      const about = element("span", "", element("bdi", "", place.name), " ", element("span", "help", notes.filter(Boolean).join(", ")));
      const button = element("button", "", about, ...badges(place.posts));
      return Object.assign(button, { value: place.key, onclick: () => choose(place) });
    });
    const items = rows.map((row) => element("li", "", row));
    part(name).replaceChildren(...(items.length ? items : [element("li", "muted", "None in this view.")]));
    rows.find((row) => row.value === focused)?.focus({ preventScroll: true });
  }
}
