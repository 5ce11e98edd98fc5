/**
 * The lists of places beside the map.
 *
 * @typedef {{key: string, name: string, type: string, lat: number | null, lon: number | null, box: number[] | null,
 *   posts: Count, before: number}} Place
 * @typedef {{areas: Place[], points: Place[], new: Place[], rising: Place[], in_areas: Count,
 *   recent_since: string | null}} Places
 */

import { gettext, interpolate, listed } from "../i18n.js";
import { element, part, write } from "../label/elements.js";
import { badges, setup, when } from "./wording.js";

/** @import { Count } from "./wording.js" */

/**
 * @param {Places} places
 * @param {(place: Place) => void} choose
 */
export function listPlaces(places, choose) {
  write(
    "recent",
    places.recent_since
      ? interpolate(gettext("Since %(time)s."), { time: when(places.recent_since) })
      : gettext("No post has a time."),
  );
  for (const name of /** @type {const} */ (["new", "rising", "areas", "points"])) {
    const focused = part(name).querySelector(":focus")?.getAttribute("value");
    const rows = places[name].map((place) => {
      const notes = [
        setup.types[place.type],
        place.lat === null && gettext("not linked"),
        name === "rising" && interpolate(gettext("was %(count)s"), { count: place.before }),
      ];
      const about = element(
        "span",
        "",
        element("bdi", "", place.name),
        " ",
        element("span", "help", listed(notes.filter((note) => note !== false))),
      );
      const button = element("button", "", about, ...badges(place.posts));
      return Object.assign(button, { value: place.key, onclick: () => choose(place) });
    });
    const items = rows.map((row) => element("li", "", row));
    part(name).replaceChildren(...(items.length ? items : [element("li", "muted", gettext("None in this view."))]));
    rows.find((row) => row.value === focused)?.focus({ preventScroll: true });
  }
}
