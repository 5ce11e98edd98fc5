/** Makes a Leaflet map with the outline, any street tiles, a scale and the credits. The page needs `map_assets`. */

import { gettext } from "../i18n.js";
import { element, part } from "../label/elements.js";
import { addOutline } from "./outline.js";

const CREDITS = {
  [gettext("© OpenStreetMap contributors")]: "https://www.openstreetmap.org/copyright",
  GeoNames: "https://www.geonames.org/",
  "Natural Earth": "https://www.naturalearthdata.com/",
};
// The closest that a map goes by itself. The outline shows nothing of a street.
const CLOSEST = { outline: 9, tiles: 15 };

/**
 * @param {HTMLElement} frame
 * @param {import("leaflet").MapOptions} options
 */
export function createAtlas(frame, options = {}) {
  /** @type {{outline: string, tiles: string, credit: string}} */
  const { outline, tiles, credit } = JSON.parse(part("map-setup").textContent ?? "");
  frame.classList.add("atlas");
  // Nothing is animated: a map that is still moving cannot be read, and drops the next move.
  const still = { zoomAnimation: false, fadeAnimation: false, markerZoomAnimation: false, inertia: false };
  const map = L.map(frame, {
    center: [20, 0],
    zoom: 1,
    minZoom: 1,
    maxZoom: 19,
    ...still,
    ...options,
    zoomControl: false,
  });
  if (options.zoomControl ?? true)
    L.control.zoom({ zoomInTitle: gettext("Zoom in"), zoomOutTitle: gettext("Zoom out") }).addTo(map);
  map.attributionControl.setPrefix(false);
  L.control.scale({ imperial: false }).addTo(map);
  for (const [name, href] of Object.entries(CREDITS)) {
    const link = Object.assign(element("a", "", name), { href, target: "_blank", rel: "noreferrer" });
    map.attributionControl.addAttribution(link.outerHTML);
  }

  const trouble = Object.assign(element("p", "map-trouble"), { role: "status" });
  frame.append(trouble);
  addOutline(map, outline).catch(
    () => (trouble.textContent = gettext("The outline map did not load. Reload the page.")),
  );
  if (tiles) {
    // OpenStreetMap refuses a request with no Referer, which the page's own policy would leave out.
    L.tileLayer(tiles, { referrerPolicy: "origin", maxZoom: 19, attribution: element("span", "", credit).innerHTML })
      .on("tileerror", () => (trouble.textContent = gettext("Street tiles are not loading.")))
      .on("tileload", () => (trouble.textContent = ""))
      .addTo(map);
  }
  return { map, closest: tiles ? CLOSEST.tiles : CLOSEST.outline };
}
