/** Places on the map: numbered markers, the event's area, the post's other places and a pin. */

import { gettext } from "/static/js/i18n.js";
import { element } from "/static/js/label/elements.js";
import { createAtlas } from "/static/js/map/atlas.js";
import { boundsOf, clamp, nearest } from "/static/js/map/boxes.js";

/** @import * as Leaflet from "leaflet" */
/** @import {Box, Spot} from "/static/js/map/boxes.js" */
/** @import {Other} from "./contexts.js" */
/** @typedef {Spot & {name: string, bbox?: Box | null}} Site */
/** @typedef {{place: Site, sign: string, look?: string, act?: () => void}} Flag `look` is a class. */
/** @typedef {{flags: Flag[], others?: Other[], area?: Box | null, pin?: Spot | null}} Scene */

// In pixels.
const FLAG = 26;
const LETTER = 7;
const EDGE = { side: 18, top: 54, bottom: 40 };
// Where a marker may stand, if its place is taken: how many markers' widths away, and at what angle.
const ASIDE = [0, 1, 2, 3, 4].flatMap((far) => [0, 1, 2, 3, 4, 5, 6, 7].map((turn) => [far, (turn * Math.PI) / 4]));
// A box wider than this is a country with its overseas parts, and says nothing of where to look.
const WIDEST_BOX = 170;

export class Chart {
  /** @type {Scene} */
  #scene = { flags: [] };
  /** What to keep in view, until the person moves the map. @type {{sites: Site[], area?: Box | null} | null} */
  #framed = null;
  #layer = L.layerGroup();
  #sizes = new ResizeObserver(() => this.#fit());

  /** @param {Leaflet.MapOptions} options */
  constructor(options) {
    this.element = Object.assign(element("div", "chart"), { role: "group", ariaLabel: gettext("Map") });
    const { map, closest } = createAtlas(this.element, options);
    this.map = map;
    this.closest = closest;
    this.map.addLayer(this.#layer).on({ moveend: () => this.#paint(), dragstart: () => (this.#framed = null) });
    this.#sizes.observe(this.element);
  }

  /** @param {Scene} scene */
  draw(scene) {
    this.#scene = scene;
    this.#paint();
  }

  /**
   * @param {Site[]} sites
   * @param {Box | null} [area]
   */
  frame(sites, area) {
    this.#framed = { sites, area };
    this.#fit();
  }

  /**
   * @param {number} right
   * @param {number} down
   */
  pan(right, down) {
    this.map.panBy([right, down], { animate: false });
  }

  /** @param {Spot} spot */
  sees(spot) {
    return this.map.getBounds().contains(nearest(spot, this.map.getCenter().lng));
  }

  destroy() {
    this.#sizes.disconnect();
    this.map.remove();
  }

  #fit() {
    this.map.invalidateSize({ animate: false });
    if (!this.#framed || !this.element.clientHeight) return;
    const { sites, area } = this.#framed;
    const bounds = area ? boundsOf(area, 0) : L.latLngBounds([]);
    const meridian = area ? bounds.getCenter().lng : sites[0]?.lon;
    for (const site of sites) bounds.extend(nearest(site, meridian)).extend(extentOf(site, meridian) ?? bounds);
    if (!bounds.isValid()) return void this.map.setView([20, 0], 1, { animate: false });
    this.map.fitBounds(bounds, {
      maxZoom: this.closest,
      animate: false,
      paddingTopLeft: [2 * EDGE.side, EDGE.top + 2],
      paddingBottomRight: [2 * EDGE.side, EDGE.bottom + 2],
    });
  }

  #paint() {
    const { flags, others = [], area, pin } = this.#scene;
    const meridian = this.map.getCenter().lng;
    this.#layer.clearLayers();
    if (area) L.rectangle(boundsOf(area, meridian), { className: "event-area", interactive: false }).addTo(this.#layer);
    for (const { text, place } of others) {
      if (place) this.#mark(nearest(place, meridian), "other", element("bdi", "", text), -1000);
    }
    /** @type {Leaflet.Point[]} */
    const taken = [];
    // The pick first, so that it stands on its own place.
    for (const flag of flags.toSorted((a, b) => Number(!!b.look) - Number(!!a.look))) this.#plant(flag, taken);
    if (pin) this.#mark(nearest(pin, meridian), "pin", element("span", ""), 2000);
  }

  /**
   * A place that is out of view waits at the edge, on its side, so that every number can be seen.
   * @param {Flag} flag
   * @param {Leaflet.Point[]} taken
   */
  #plant({ place, sign, look = "", act }, taken) {
    const { map } = this;
    const [meridian, size] = [map.getCenter().lng, map.getSize()];
    const point = nearest(place, meridian);
    const exact = map.latLngToContainerPoint(point);
    const far = !this.sees(place);
    const spots = ASIDE.map(([away, angle]) => {
      const [right, down] = [away * Math.cos(angle), away * Math.sin(angle)];
      const x = clamp(clamp(exact.x, 0, size.x) + FLAG * right, EDGE.side, size.x - EDGE.side);
      return L.point(x, clamp(clamp(exact.y, 0, size.y) + FLAG * down, EDGE.top, size.y - EDGE.bottom));
    });
    const spot = spots.find((one) => taken.every((other) => one.distanceTo(other) >= FLAG - 2)) ?? spots[0];
    const stand = map.containerPointToLatLng(spot);
    taken.push(spot);

    const extent = look && extentOf(place, meridian);
    if (extent) L.rectangle(extent, { className: "extent", interactive: false }).addTo(this.#layer);
    if (!far && !spot.equals(exact)) {
      L.polyline([point, stand], { className: "leader", interactive: false }).addTo(this.#layer);
      L.circleMarker(point, { radius: 2, className: "leader", interactive: false }).addTo(this.#layer);
    }
    const badge = Object.assign(element("span", "", sign), { title: place.name });
    const toward = exact.subtract(spot);
    badge.style.setProperty("--bearing", `${Math.atan2(toward.y, toward.x)}rad`);
    if (look && !far) {
      const side = spot.x > size.x / 2 ? -1 : 1;
      badge.append(element("bdi", side < 0 ? "before" : "", place.name));
      // The name must hide no other number.
      for (let along = 0; along < place.name.length * LETTER; along += FLAG)
        taken.push(spot.add([side * along, -FLAG]));
    }
    this.#mark(stand, `flagged ${look} ${far ? "far" : ""}`, badge, look ? 1000 : 0, act);
  }

  /**
   * Takes an element, because Leaflet would read a string as HTML.
   * @param {Leaflet.LatLng} point
   * @param {string} className
   * @param {HTMLElement} html
   * @param {number} zIndexOffset
   * @param {() => void} [act]
   */
  #mark(point, className, html, zIndexOffset, act) {
    const icon = L.divIcon({ className: `spot ${className}`, html, iconSize: [0, 0] });
    const marker = L.marker(point, { icon, zIndexOffset, keyboard: false, interactive: !!act }).addTo(this.#layer);
    if (act) marker.on("click", act);
  }
}

/**
 * @param {Site} site
 * @param {number} meridian
 */
function extentOf({ bbox }, meridian) {
  const bounds = bbox && boundsOf(bbox, meridian);
  return bounds && bounds.getEast() - bounds.getWest() < WIDEST_BOX ? bounds : null;
}
