/** How far from the impact a post was sent and how long after it, in words and on a small map. */

import { gettext, interpolate, ngettext } from "/static/js/i18n.js";
import { element } from "/static/js/label/elements.js";
import { chord } from "/static/js/label/keys.js";
import { createAtlas } from "/static/js/map/atlas.js";
import { boundsOf, nearest } from "/static/js/map/boxes.js";
import { drawFeatures } from "/static/js/map/features.js";

/**
 * @typedef {object} Shown
 * @property {string} event
 * @property {{lat: number, lon: number, source: string, name: string, coarse: boolean} | null} position
 * @property {boolean} dated
 * @property {number | null} km
 * @property {number | null} hours
 * @property {import("geojson").Feature | null} site The nearest.
 * @property {number[] | null} box Around all the event's sites.
 */

const KEPT = 20;
const CLOSEST = 11;
const COARSE_METRES = 800; // The farthest that rounding moves a point.
/** @type {Record<string, number>} */
const ZOOMS = { "=": 1, "Shift+=": 1, "-": -1 };

/** @param {Shown} shown */
function distance({ km, position, box }) {
  if (!position) return [gettext("No position"), gettext("The post does not say where it was sent.")];
  if (km === null) return [gettext("Distance unknown"), box ? "" : gettext("The event has no impact site yet.")];
  const far =
    km === 0
      ? gettext("At the impact")
      : km < 1
        ? gettext("Within 1 km")
        : interpolate(gettext("%(distance)s km away"), { distance: Math.round(km) });
  if (position.source === "box") return [far, gettext("Measured from the middle of its tagged place.")];
  if (position.source === "link")
    return [far, interpolate(gettext("Measured from a linked place, %(name)s."), { name: position.name })];
  return [far, position.coarse ? gettext("To the nearest kilometre or so.") : ""];
}

/** @param {Shown} shown */
function delay({ hours, dated }) {
  if (hours === null) return dated ? gettext("Onset unknown") : gettext("No time");
  const [size, before] = [Math.abs(hours), hours < 0];
  if (size < 1) return before ? gettext("Under 1 h before") : gettext("Under 1 h after");
  if (size < 48)
    return interpolate(before ? gettext("%(count)s h before") : gettext("%(count)s h after"), {
      count: Math.round(size),
    });
  const count = Math.round(size / 24);
  const said = before
    ? ngettext("%(count)s day before", "%(count)s days before", count)
    : ngettext("%(count)s day after", "%(count)s days after", count);
  return interpolate(said, { count });
}

export class Situation {
  /** @type {Map<string, Promise<Shown>>} */
  #fetched = new Map();
  /** @type {string | undefined} */
  #address;
  #distance = element("b", "distance");
  #delay = element("b", "delay");
  #note = element("p", "note");
  #frame = element("div", "");
  #ask;
  #atlas;
  #drawn;

  /**
   * @param {HTMLElement} root
   * @param {import("/static/js/label/contract.js").Ask} ask
   */
  constructor(root, ask) {
    this.#ask = ask;
    const aside = element("aside", "situation", element("p", "spread", this.#distance, this.#delay));
    aside.ariaLabel = gettext("Distance and time from the impact");
    aside.append(this.#frame, this.#note);
    root.append(aside);
    this.#atlas = createAtlas(this.#frame, { keyboard: false, zoomControl: false });
    this.#drawn = L.featureGroup().addTo(this.#atlas.map);
  }

  /** @param {string | undefined} address */
  prepare(address) {
    if (address) this.#fetch(address).catch(() => {}); // `show` asks again, and says what is wrong.
  }

  /** @param {string | undefined} address */
  async show(address) {
    this.#address = address;
    this.#draw(null, "");
    if (!address) return;
    try {
      const shown = await this.#fetch(address);
      if (address === this.#address) this.#draw(shown, "");
    } catch {
      if (address === this.#address) this.#draw(null, gettext("Where and when it was sent did not load."));
    }
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    const step = ZOOMS[chord(event)];
    if (!step) return false;
    event.preventDefault();
    this.#atlas.map.setZoom(this.#atlas.map.getZoom() + step);
    return true;
  }

  destroy() {
    this.#address = undefined;
    this.#atlas.map.remove();
  }

  /** @param {string} address */
  #fetch(address) {
    const asked = this.#fetched.get(address) ?? this.#ask(address);
    this.#fetched.set(address, asked);
    asked.catch(() => this.#fetched.delete(address));
    for (const old of [...this.#fetched.keys()].slice(0, -KEPT)) this.#fetched.delete(old);
    return asked;
  }

  /**
   * @param {Shown | null} shown
   * @param {string} trouble
   */
  #draw(shown, trouble) {
    const [far, how] = shown ? distance(shown) : ["", trouble];
    const name = shown?.site?.properties?.name;
    this.#distance.textContent = far;
    this.#delay.textContent = shown ? delay(shown) : "";
    const where =
      shown &&
      (name
        ? interpolate(gettext("%(event)s; nearest site: %(name)s."), { event: shown.event, name })
        : `${shown.event}.`);
    this.#note.textContent = [how, where].join(" ").trim();
    this.#drawn.clearLayers();
    if (!shown) return;
    const { map, closest } = this.#atlas;
    const { position, site, box } = shown;
    const meridian = box ? box[0] : (position?.lon ?? 0);
    if (site) this.#drawn.addLayer(drawFeatures(map, [site], "site", meridian));
    else if (box) this.#drawn.addLayer(L.rectangle(boundsOf(box, meridian), { className: "site", weight: 2 }));
    if (position) {
      const point = nearest(position, meridian);
      if (position.coarse)
        this.#drawn.addLayer(L.circle(point, { className: "sender", radius: COARSE_METRES, weight: 1 }));
      const marker = L.circleMarker(point, { className: "sender", radius: 4, fillOpacity: 1 });
      this.#drawn.addLayer(marker.bindTooltip(gettext("Post"), { permanent: true, direction: "top" }));
    }
    map.invalidateSize();
    const bounds = this.#drawn.getBounds();
    this.#frame.classList.toggle("blank", !bounds.isValid());
    if (bounds.isValid())
      map.fitBounds(bounds, { maxZoom: Math.min(closest, CLOSEST), padding: [36, 36], animate: false });
    else map.fitWorld({ animate: false });
  }
}
