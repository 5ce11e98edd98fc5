/** The map: points by cluster, the path within the window, the home and the zones. Posts are drawn on canvases. */

import { element } from "/static/js/label/elements.js";
import { createAtlas } from "/static/js/map/atlas.js";
import { boundsOf, clamp, nearest } from "/static/js/map/boxes.js";
import { drawFeatures } from "/static/js/map/features.js";
import { Scatter, freshPen, hueOf } from "./paint.js";
import { HOME, clusterSign } from "./wording.js";

/** @import * as Leaflet from "leaflet" */
/** @import {Aspect, Gaze} from "./gaze.js" */
/** @import {Inks} from "./paint.js" */
/** @import {Point} from "./story.js" */

const CLOSEST = 13;
const CROWD = 1000;
const EQUATOR_KM = 40_075;
// In pixels.
const SMALLEST_HOME = 12;
const PAN = 80;
const SIGN = 16;
/** Keeps points from under what lies on the map. @type {Leaflet.FitBoundsOptions} */
const CLEAR = { paddingTopLeft: [24, 68], paddingBottomRight: [36, 28], animate: false };

export class Ground {
  element = element("div", "ground");
  /** Each is drawn again only when what it shows has changed. */
  #layers = { always: element("canvas", ""), within: element("canvas", ""), marks: element("canvas", "points") };
  #view = "";
  #within = "";
  /** @type {Scatter | null} */
  #scatter = null;
  /** Each post's place on a world one unit wide, in x and y. */
  #world = [new Float64Array(), new Float64Array()];
  #meridian = 0;
  /** @type {Leaflet.Layer | null} */
  #zones = null;
  #zoning = "";
  #framing = 0;
  #homeKm;

  /**
   * @param {number} homeKm The radius of the home's circle.
   * @param {(point: Point) => void} [moveHome]
   */
  constructor(homeKm, moveHome) {
    this.#homeKm = homeKm;
    // With no answer to give, the map is part of a page that the wheel scrolls.
    const options = { keyboard: false, boxZoom: false, zoomControl: false, scrollWheelZoom: Boolean(moveHome) };
    this.map = createAtlas(this.element, options).map;
    this.element.append(...Object.values(this.#layers));
    this.map.on({
      move: () => this.#scatter?.gaze.touch("map"),
      mousemove: ({ containerPoint }) => this.#scatter?.gaze.hover(this.#postAt(containerPoint)),
      mouseout: () => this.#scatter?.gaze.hover(-1),
      click: ({ containerPoint, latlng, originalEvent }) => {
        if (originalEvent.shiftKey) moveHome?.([latlng.lat, latlng.wrap().lng]);
        else this.#scatter?.gaze.select(this.#postAt(containerPoint));
      },
    });
  }

  /** @returns {Point} */
  get centre() {
    const { lat, lng } = this.map.getCenter().wrap();
    return [lat, lng];
  }

  /**
   * @param {string} address Names them, so that the same are not drawn again.
   * @param {import("geojson").Feature[]} features
   */
  setZones(address, features) {
    const zoning = `${address} ${Math.round(this.#meridian / 90)}`;
    if (zoning === this.#zoning) return;
    this.#zones?.remove();
    [this.#zones, this.#zoning] = [drawFeatures(this.map, features, "zone", this.#meridian), zoning];
  }

  /**
   * @param {number} across
   * @param {number} down
   */
  pan(across, down) {
    this.map.panBy([PAN * across, PAN * down], { animate: false });
  }

  /** Goes round the window's posts, all posts, and the home alone. */
  reframe(framing = this.#framing + 1) {
    if (!this.#scatter) return;
    const { story, home, within } = this.#scatter.gaze;
    this.#framing = framing % (home ? 3 : 2);
    if (home && this.#framing === 2) return void this.map.setView(this.#copy(home), CLOSEST + 2, { animate: false });
    const [first, end] = this.#framing ? [0, story.count] : within;
    const bounds = L.latLngBounds(home ? [this.#copy(home)] : []);
    for (let post = first; post < end; post++) {
      if (story.located(post)) bounds.extend(this.#copy([story.posts.lat[post], story.posts.lon[post]]));
    }
    if (bounds.isValid()) this.map.fitBounds(bounds, { ...CLEAR, maxZoom: CLOSEST });
    else if (!this.#framing) this.reframe(1);
  }

  /**
   * @param {Gaze} gaze
   * @param {Set<Aspect>} changed
   * @param {Inks} inks
   */
  draw(gaze, changed, inks) {
    if (changed.has("look")) this.map.invalidateSize({ animate: false });
    const fresh = this.#scatter?.gaze !== gaze;
    const scatter = this.#scatter && !fresh ? this.#scatter : this.#take(gaze);
    const { story, within, selected } = gaze;
    if (changed.has("selection") && story.located(selected)) {
      const point = this.#copy([story.posts.lat[selected], story.posts.lon[selected]]);
      const view = this.map.getBounds();
      // Zooming out keeps the place that they came from in view.
      if (!view.contains(point)) this.map.fitBounds(view.pad(-0.3).extend(point), CLEAR);
    }
    const [size, corner] = [this.map.getSize(), this.map.getPixelBounds().getTopLeft()];
    const width = 256 * 2 ** this.map.getZoom();
    const view = `${size} ${corner} ${width}`;
    const moved = fresh || view !== this.#view || changed.has("look") || changed.has("answer");
    this.#view = view;
    if (moved) {
      for (let post = 0; post < story.count; post++) {
        scatter.x[post] = this.#world[0][post] * width - corner.x;
        scatter.y[post] = this.#world[1][post] * width - corner.y;
      }
      const pen = freshPen(this.#layers.always, size.x, size.y);
      this.#drawHome(gaze, pen, inks, width);
      scatter.dots(Object.assign(pen, { globalAlpha: 0.35 }), inks, [0, story.count], 2.5);
    }
    if (moved || String(within) !== this.#within) {
      this.#within = String(within);
      const pen = Object.assign(freshPen(this.#layers.within, size.x, size.y), { font: `600 ${inks.font}` });
      this.#drawPath(scatter, Object.assign(pen, { globalAlpha: 0.55, strokeStyle: inks.muted, lineWidth: 1 }));
      scatter.dots(Object.assign(pen, { globalAlpha: 1 }), inks, within, 4);
      this.#drawSigns(gaze, pen, inks);
    }
    const pen = freshPen(this.#layers.marks, size.x, size.y);
    scatter.marks(pen, inks);
    this.#drawBox(story.posts.box[gaze.hovered >= 0 ? gaze.hovered : selected], pen, inks);
  }

  /** @param {Gaze} gaze */
  #take(gaze) {
    const { story, home } = gaze;
    const { lat, lon } = story.posts;
    this.#meridian = home?.[1] ?? lon.find((each) => each !== null) ?? 0;
    this.#world = [0, 1].map(() => new Float64Array(story.count).fill(NaN));
    for (let post = 0; post < story.count; post++) {
      if (!story.located(post)) continue;
      const { x, y } = this.map.project(this.#copy([lat[post], lon[post]]), 0);
      [this.#world[0][post], this.#world[1][post]] = [x / 256, y / 256];
    }
    this.#scatter = new Scatter(gaze);
    this.reframe(0);
    return this.#scatter;
  }

  /**
   * @param {Gaze} gaze
   * @param {CanvasRenderingContext2D} pen
   * @param {Inks} inks
   * @param {number} width Of the world, in pixels.
   */
  #drawHome({ home }, pen, inks, width) {
    if (!home) return;
    const { x, y } = this.map.latLngToContainerPoint(this.#copy(home));
    const radius = (width * this.#homeKm) / (EQUATOR_KM * Math.cos((home[0] * Math.PI) / 180));
    pen.beginPath();
    pen.arc(x, y, Math.max(SMALLEST_HOME, radius), 0, 2 * Math.PI);
    Object.assign(pen, { fillStyle: inks[hueOf(0)], globalAlpha: 0.15 }).fill();
    Object.assign(pen, { strokeStyle: inks[hueOf(0)], globalAlpha: 1, lineWidth: 1.5 }).stroke();
  }

  /**
   * Each leg is drawn once, however often it was travelled, and alone: one path that crosses itself is slow to fill.
   * @param {Scatter} scatter
   * @param {CanvasRenderingContext2D} pen
   */
  #drawPath({ x, y, gaze }, pen) {
    const [first, end] = gaze.within;
    const drawn = new Set();
    // Among thousands of legs, those whose ends are near each other cannot be told apart.
    const near = end - first > CROWD ? 24 : 4;
    const cellOf = (/** @type {number} */ at) => clamp(Math.round(at / near), -64, 447) + 64;
    for (let post = first, last = -1, was = NaN; post < end; post++) {
      const cell = cellOf(x[post]) * 512 + cellOf(y[post]);
      if (Number.isNaN(cell) || cell === was) continue;
      const leg = Math.min(cell, was) * 512 ** 2 + Math.max(cell, was);
      if (last >= 0 && !drawn.has(leg)) {
        drawn.add(leg);
        pen.beginPath();
        pen.moveTo(x[last], y[last]);
        pen.lineTo(x[post], y[post]);
        pen.stroke();
      }
      [last, was] = [post, cell];
    }
  }

  /**
   * @param {Gaze} gaze
   * @param {CanvasRenderingContext2D} pen
   * @param {Inks} inks
   */
  #drawSigns(gaze, pen, inks) {
    const signs = gaze.story.timeline.clusters.map(({ centre }, index) => ({ centre, name: clusterSign(gaze, index) }));
    if (gaze.answer.home) signs.unshift({ centre: gaze.answer.home, name: HOME });
    /** @type {Leaflet.Point[]} */
    const taken = [];
    Object.assign(pen, { fillStyle: inks.text, strokeStyle: inks.surface, lineWidth: 3, lineJoin: "round" });
    for (const { centre, name } of signs) {
      const at = this.map.latLngToContainerPoint(this.#copy(centre)).add([9, -8]);
      if (taken.some((other) => Math.abs(other.x - at.x) < 2 * SIGN && Math.abs(other.y - at.y) < SIGN)) continue;
      taken.push(at);
      pen.strokeText(name, at.x, at.y);
      pen.fillText(name, at.x, at.y);
    }
  }

  /**
   * @param {number[] | null} box All that is known of where a post was sent.
   * @param {CanvasRenderingContext2D} pen
   * @param {Inks} inks
   */
  #drawBox(box, pen, inks) {
    if (!box) return;
    const bounds = boundsOf(box, this.#meridian);
    const [one, other] = [bounds.getNorthWest(), bounds.getSouthEast()].map((at) =>
      this.map.latLngToContainerPoint(at),
    );
    pen.setLineDash([2, 4]);
    Object.assign(pen, { strokeStyle: inks.text, lineWidth: 2 }).strokeRect(
      one.x,
      one.y,
      other.x - one.x,
      other.y - one.y,
    );
    pen.setLineDash([]);
  }

  /** Posts in the window come first. @param {Leaflet.Point} point */
  #postAt({ x, y }) {
    const near = this.#scatter?.at(x, y, this.#scatter.gaze.within) ?? -1;
    return near >= 0 ? near : (this.#scatter?.at(x, y) ?? -1);
  }

  /** The copy of a point that lies by this author's others, also across the 180th meridian. @param {Point} point */
  #copy([lat, lon]) {
    return nearest({ lat, lon }, this.#meridian);
  }
}
