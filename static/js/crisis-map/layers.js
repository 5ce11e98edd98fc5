/**
 * Draws the server's cells as clusters or heat, and areas as outlines.
 *
 * @typedef {{grid: number[], colours: string[], posts: Count, by_colour: number[], cells: number[][]}} Cells
 */

import { LOCALE, brief, gettext, interpolate } from "../i18n.js";
import { element } from "../label/elements.js";
import { boundsOf, nearest } from "../map/boxes.js";
import { setup, told, total } from "./wording.js";

/** @import * as Leaflet from "leaflet" */
/** @import { Count } from "./wording.js" */
/** @import { Place } from "./lists.js" */

const MOST_OUTLINES = 10;
const LEAST_SHARE = 0.02; // Of the posts of the first that is outlined.
const STRIPE = 5;

export class Layers {
  /**
   * @param {Leaflet.Map} map
   * @param {(title: string, where: Record<string, string>) => void} open Shows posts.
   */
  constructor(map, open) {
    this.map = map;
    this.open = open;
    this.outlines = L.layerGroup().addTo(map);
    this.points = L.layerGroup().addTo(map);
    /** @type {Cells | null} The cells that a click on the heat is looked up in. */
    this.heat = null;
    map.on("click", ({ latlng }) => this.openHeat(latlng));
  }

  /**
   * @param {Cells} found
   * @param {boolean} heat
   */
  drawCells(found, heat) {
    const focused = /** @type {HTMLElement | null} */ (document.activeElement)?.dataset.cell;
    this.points.clearLayers();
    this.heat = heat ? found : null;
    if (heat) return this.drawHeat(found);
    const most = Math.max(...found.cells.map((cell) => total(countOf(cell))));
    for (const cell of found.cells) {
      const [count, name] = [countOf(cell), nameOf(found, cell[0])];
      const size = 24 + 22 * Math.sqrt(total(count) / Math.max(most, 20));
      const icon = L.divIcon({
        className: `cluster ${count.model === total(count) ? "model" : ""}`,
        iconSize: [size, size],
      });
      const marker = this.button(this.at(cell), icon, told(count), () => this.open(told(count), { cells: name }));
      const drawn = /** @type {HTMLElement} */ (marker.addTo(this.points).getElement());
      drawn.append(ring(cell.slice(6)), element("span", "total", brief(total(count))));
      if (count.model && count.model < total(count))
        drawn.append(
          " ",
          element("span", "tier", interpolate(gettext("%(count)s model"), { count: brief(count.model) })),
        );
      // Someone who steers by voice says the words that they see.
      drawn.ariaLabel = `${drawn.textContent}: ${told(count)}`;
      drawn.dataset.cell = name;
      if (name === focused) drawn.focus({ preventScroll: true });
    }
  }

  /**
   * Those with a corner in view. One that holds the whole view would only tint it.
   * @param {Place[]} areas
   */
  drawAreas(areas) {
    const view = this.map.getBounds();
    /** @type {Leaflet.Point[]} */
    const named = [];
    let least = 0;
    this.outlines.clearLayers();
    for (const area of areas) {
      const bounds = area.box && boundsOf(area.box, view.getCenter().lng);
      if (!bounds || !view.contains(bounds.getSouthWest()) || named.length >= MOST_OUTLINES) continue;
      const [corner, far] = [bounds.getSouthWest(), bounds.getNorthEast()].map((each) =>
        this.map.latLngToLayerPoint(each),
      );
      // A speck would pass for a point.
      if (
        corner.distanceTo(far) < 60 ||
        named.some(({ x, y }) => Math.abs(y - corner.y) < 22 && Math.abs(x - corner.x) < 170)
      )
        continue;
      if (total(area.posts) < (least ||= LEAST_SHARE * total(area.posts))) break;
      named.push(corner);
      L.rectangle(bounds, { className: `area ${area.posts.gold ? "" : "model"}`, interactive: false }).addTo(
        this.outlines,
      );
      const html = element(
        "span",
        "",
        element("bdi", "", area.name),
        ` · ${setup.types[area.type].toLocaleLowerCase(LOCALE)} · ${brief(total(area.posts))}`,
      );
      const icon = L.divIcon({ className: "area-name", html, iconSize: [0, 0] });
      const press = () => this.open(area.name, { place: area.key });
      this.button(bounds.getSouthWest(), icon, `${area.name}: ${told(area.posts)}`, press)
        .setZIndexOffset(-1e4)
        .addTo(this.outlines);
    }
  }

  /**
   * @param {Leaflet.LatLng} at
   * @param {Leaflet.DivIcon} icon
   * @param {string} title
   * @param {() => void} press
   */
  button(at, icon, title, press) {
    return L.marker(at, { icon, title, autoPanOnFocus: false })
      .on("add", ({ target }) => (target.getElement().ariaLabel = title))
      .on("click", press)
      .on(
        "keydown",
        ({ originalEvent }) => ["Enter", " "].includes(originalEvent.key) && (originalEvent.preventDefault(), press()),
      );
  }

  /** @param {number[]} cell */
  at([, lat, lon]) {
    return nearest({ lat, lon }, this.map.getCenter().lng);
  }

  /**
   * The model's share is drawn first and cut into stripes. The rest goes over it, whole.
   * @param {Cells} found
   */
  drawHeat({ grid: [level], cells }) {
    const { x: width, y: height } = this.map.getSize();
    const canvas = Object.assign(element("canvas", "heat"), { width, height });
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    const radius = 1.5 * 2 ** (this.map.getZoom() + 8 - level);
    const most = Math.log1p(Math.max(...cells.map((cell) => total(countOf(cell)))));
    const glows = [...Array(12).keys()].map((hue) => glow(this.map.getContainer(), hue));
    const paint = (/** @type {(count: Count) => number} */ share) => {
      for (const cell of cells) {
        const [count, { x, y }] = [countOf(cell), this.map.latLngToContainerPoint(this.at(cell))];
        pen.globalAlpha = ((0.35 + (0.65 * Math.log1p(total(count))) / most) * share(count)) / total(count);
        pen.drawImage(glows[cell[6]], x - radius, y - radius, 2 * radius, 2 * radius);
      }
    };
    paint((count) => count.model);
    for (let y = 0; y < height; y += STRIPE) pen.clearRect(0, y, width, 2);
    paint((count) => count.gold + count.unlabelled);
    // Leaflet's overlay for SVG takes any element.
    L.svgOverlay(/** @type {any} */ (canvas), this.map.getBounds(), { className: "heat" }).addTo(this.points);
  }

  /** @param {Leaflet.LatLng} at */
  openHeat(at) {
    const { heat } = this;
    const apart = (/** @type {number[]} */ cell) => this.map.project(this.at(cell)).distanceTo(this.map.project(at));
    const cell = heat?.cells.filter((each) => apart(each) < 24).sort((one, other) => apart(one) - apart(other))[0];
    if (heat && cell) this.open(told(countOf(cell)), { cells: nameOf(heat, cell[0]) });
  }
}

/** @param {number[]} cell */
function countOf([, , , gold, model, unlabelled]) {
  return { gold, model, unlabelled };
}

/**
 * @param {Cells} found
 * @param {number} place
 */
function nameOf({ grid: [level, column, row, columns] }, place) {
  return [level, (column + (place % columns)) % 2 ** level, row + Math.floor(place / columns)].join("/");
}

/** @param {number[]} counts By colour. */
function ring(counts) {
  const whole = counts.reduce((sum, count) => sum + count);
  let reached = 0;
  const stops = counts.flatMap((count, hue) => (count ? `var(--hue-${hue}) 0 ${(reached += count / whole)}turn` : []));
  const drawn = element("span", "ring");
  drawn.style.background = `conic-gradient(${stops})`;
  return drawn;
}

/**
 * A soft spot of one colour.
 * @param {HTMLElement} frame
 * @param {number} hue
 */
function glow(frame, hue) {
  const spot = frame.appendChild(Object.assign(element("canvas", ""), { width: 64, height: 64 }));
  spot.style.color = `var(--hue-${hue})`;
  const colour = getComputedStyle(spot).color;
  spot.remove();
  const pen = /** @type {CanvasRenderingContext2D} */ (spot.getContext("2d"));
  const fade = pen.createRadialGradient(32, 32, 4, 32, 32, 32);
  fade.addColorStop(0, colour);
  fade.addColorStop(1, colour.replace(")", ", 0)"));
  pen.fillStyle = fade;
  pen.fillRect(0, 0, 64, 64);
  return spot;
}
