/**
 * Shades each evacuation zone by its rate. The page holds no position but the zones' own.
 *
 * @typedef {{value: number, low: number, high: number, n: number}} Rate
 */

import { gettext, number, percent } from "../i18n.js";
import { element, part } from "../label/elements.js";
import { belongsToControl, chord } from "../label/keys.js";
import { createAtlas } from "../map/atlas.js";
import { boundsOf } from "../map/boxes.js";
import { drawFeatures } from "../map/features.js";

/** @type {{box: number[], rates: Record<string, Rate>[], unnamed: string}} */
const { box, rates, unnamed } = JSON.parse(part("zone-rates").textContent ?? "");
const sources = rates.map((byName) => new Map(Object.entries(byName)));

/** @param {HTMLElement} frame */
async function draw(frame) {
  const { map } = createAtlas(frame);
  map.fitBounds(boundsOf(box, 0), { padding: [16, 16] });
  const { features } = await (await fetch(frame.dataset.zones ?? "")).json();
  const zones = /** @type {import("leaflet").Polygon[]} */ (drawFeatures(map, features, "zone").getLayers());
  const labels = L.layerGroup().addTo(map);
  const buttons = /** @type {HTMLButtonElement[]} */ ([...document.querySelectorAll("[data-source]")]);

  /** @param {number} source */
  function show(source) {
    frame.parentElement?.classList.toggle("suggested", source === 1);
    buttons.forEach((button, place) => (button.ariaPressed = String(place === source)));
    labels.clearLayers();
    const labelled = new Set();
    for (const zone of zones) {
      const name = zone.feature?.properties.name || unnamed;
      const rate = sources[source].get(name);
      const figure = rate
        ? `${percent(rate.value)} (${percent(rate.low)}–${percent(rate.high)}, n = ${number(rate.n)})`
        : gettext("hidden");
      zone.setStyle({ fillOpacity: rate ? 0.08 + 0.82 * rate.value : 0.3 });
      zone.getElement?.()?.classList.toggle("withheld", !rate);
      zone.unbindTooltip().bindTooltip(() => element("bdi", "", `${name}: ${figure}`), { sticky: true });
      if (rate && !labelled.has(name)) {
        labelled.add(name);
        const icon = L.divIcon({
          className: "rate-label",
          html: element("span", "", percent(rate.value)),
          iconSize: [0, 0],
        });
        labels.addLayer(L.marker(zone.getBounds().getCenter(), { icon, interactive: false, keyboard: false }));
      }
    }
  }

  buttons.forEach((button, source) => button.addEventListener("click", () => show(source)));
  document.addEventListener("keydown", (event) => {
    if (!belongsToControl(event)) buttons.find((button) => button.dataset.key === chord(event))?.click();
  });
  show(sources[0].size || !sources[1].size ? 0 : 1);
}

await draw(part("map"));
