/** Draws an event's impact sites or evacuation zones. */

import { element } from "../label/elements.js";
import { nearest } from "./boxes.js";

/**
 * @param {import("leaflet").Map} map
 * @param {import("geojson").Feature[]} features
 * @param {"site" | "zone"} sort
 * @param {number} meridian The map repeats sideways, and they are drawn on the copy that lies around this.
 */
export function drawFeatures(map, features, sort, meridian = map.getCenter().lng) {
  const style = { className: sort, weight: 2 };
  return L.geoJSON(features, {
    style,
    coordsToLatLng: ([lon, lat]) => nearest({ lat, lon }, meridian),
    pointToLayer: (_, point) => L.circleMarker(point, { ...style, radius: 6, fillOpacity: 0.5 }),
    onEachFeature: ({ properties }, layer) => {
      // An element, because Leaflet would read a string as HTML.
      if (properties?.name) layer.bindTooltip(() => element("bdi", "", properties.name), { sticky: true });
    },
  }).addTo(map);
}
