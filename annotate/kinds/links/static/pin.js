/** Drops a named pin, by mouse or by keys alone. */

import { gettext, plainFigures } from "/static/js/i18n.js";
import { element } from "/static/js/label/elements.js";
import { chord } from "/static/js/label/keys.js";
import { nearest } from "/static/js/map/boxes.js";
import { composing, control } from "/static/js/label/controls.js";

/** @import {Bench} from "./bench.js" */
/** @import {Spot} from "/static/js/map/boxes.js" */

// In pixels.
const STEP = { "": 8, "Shift+": 60 };
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const POSITION = /^\s*([+-]?\d+(?:\.\d+)?)°?\s*([NS])?\s*[,;\s]\s*([+-]?\d+(?:\.\d+)?)°?\s*([EW])?\s*$/i;

export class PinPane {
  name = Object.assign(element("input", ""), { type: "text", dir: "auto", maxLength: 200, autocomplete: "off" });
  position = Object.assign(element("input", ""), { type: "text", dir: "ltr", autocomplete: "off" });

  /** @param {Bench} bench */
  constructor(bench) {
    this.bench = bench;
    const cancel = () => {
      bench.focus();
      bench.leave();
    };
    const drop = () => this.finish() && cancel();
    this.ends = { Enter: drop, Escape: cancel };
    this.element = element(
      "div",
      "pane pinning",
      element(
        "p",
        "news",
        gettext("Click the map, or move the pin with the arrows (Shift for long steps). Type to name it."),
      ),
      element("label", "", gettext("Name"), this.name),
      element("label", "", gettext("Latitude, longitude"), this.position),
      element(
        "div",
        "row",
        control(gettext("Drop the pin"), "Enter", drop, "primary"),
        control(gettext("Cancel"), "Esc", cancel, ""),
      ),
    );
    this.position.oninput = () => this.#follow();
    for (const field of [this.name, this.position]) {
      field.onkeydown = (event) => {
        const pressed = chord(event);
        if (composing(event) || (pressed !== "Enter" && pressed !== "Escape")) return;
        event.preventDefault();
        this.ends[pressed]();
      };
    }
  }

  /** Null while the field holds no position. @returns {Spot | null} */
  get spot() {
    const [, north, southern = "", east, western = ""] = plainFigures(this.position.value).match(POSITION) ?? [];
    const lat = Number(north) * (/s/i.test(southern) ? -1 : 1);
    const lon = Number(east) * (/w/i.test(western) ? -1 : 1);
    return Math.abs(lat) <= 90 && Math.abs(lon) <= 180 ? { lat, lon } : null;
  }

  /** With no place to start from the position stays empty, so that nobody pins the middle of the map unawares. */
  open() {
    const { place } = this.bench.linking.link;
    this.name.value = this.#usualName;
    this.position.value = place ? `${place.lat}, ${place.lon}` : "";
    if (place) this.bench.chart.frame([place]);
  }

  /** @param {import("leaflet").LatLng} point */
  put(point) {
    const { lat, lng } = point.wrap();
    this.position.value = `${lat.toFixed(5)}, ${lng.toFixed(5)}`;
    this.#follow();
  }

  render() {
    this.position.ariaInvalid = String(!!this.position.value && !this.spot);
  }

  commands() {
    const { map } = this.bench.chart;
    const { spot } = this;
    const from = spot ? L.latLng(spot.lat, spot.lon) : map.getCenter();
    const zoom = (/** @type {number} */ by) => () => void map.setView(from, map.getZoom() + by, { animate: false });
    const moves = Object.entries(ARROWS).flatMap(([arrow, way]) =>
      Object.entries(STEP).map(([held, step]) => {
        return [held + arrow, () => this.put(map.unproject(map.project(from).add([way[0] * step, way[1] * step])))];
      }),
    );
    return { ...Object.fromEntries(moves), ...this.ends, "-": zoom(-1), "=": zoom(1), "Shift+=": zoom(1) };
  }

  /** @param {KeyboardEvent} event */
  capture(event) {
    // One Arabic key types two letters.
    const typing = !/^[A-Z]\w+$/.test(event.key) || ["Backspace", "Process", "Dead"].includes(event.key);
    if (typing && !event.ctrlKey && !event.metaKey) {
      this.name.focus();
      this.name.select();
    }
    return false;
  }

  finish() {
    const [name, spot] = [this.name.value.trim(), this.spot];
    if (!name || !spot) {
      this.bench.complain(
        name ? gettext("Put the pin on the map, or give its position as in 10.108, 76.352.") : gettext("Name the pin."),
      );
      return false;
    }
    this.#link(name, spot);
    return true;
  }

  /**
   * Links the mention to a pin of its own name, with no pane opened.
   * @param {import("leaflet").LatLng} point
   */
  dropAt(point) {
    const { lat, lng } = point.wrap();
    this.#link(this.#usualName, { lat: Number(lat.toFixed(5)), lon: Number(lng.toFixed(5)) });
  }

  get #usualName() {
    const { place, mention } = this.bench.linking.link;
    return place?.source === "pin" ? place.name : mention.text;
  }

  /**
   * @param {string} name
   * @param {Spot} spot
   */
  #link(name, spot) {
    const { type } = this.bench.linking.link.mention;
    // The server gives a pin its own id. This one only tells two pins apart here.
    const place = { id: `pin:${spot.lat},${spot.lon}`, name, address: name, type, ...spot, bbox: null, source: "pin" };
    this.bench.linking.edit({ place, reason: null });
  }

  #follow() {
    const { map } = this.bench.chart;
    const { spot } = this;
    this.bench.render();
    if (spot) map.panInside(nearest(spot, map.getCenter().lng), { padding: [40, 60], animate: false });
  }
}
