/** The bundled map: coasts, borders and the names of countries and large towns. It needs no other host. */

import { element } from "../label/elements.js";
import { nearest } from "./boxes.js";

/** @import * as Leaflet from "leaflet" */
/** @typedef {[name: string, lat: number, lon: number]} Name */
/** @typedef {{points: number[], bounds: Leaflet.Bounds}} Ring Alternate x and y, with the world 1 wide. */
/** @typedef {{rings: Ring[], countries: Name[], towns: Name[]}} World */

const TILE = 256;
const MOST_NAMES = 22;
// In pixels.
const NAME = { height: 34, letter: 7, gap: 24 };
const ZOOM = { firstTowns: 5, lastCountries: 6 };
const DARK = matchMedia("(prefers-color-scheme: dark)");

/** @type {Promise<World> | undefined} */
let loaded;

/**
 * @param {Leaflet.Map} map
 * @param {string} address
 */
export async function addOutline(map, address) {
  let removed = false;
  map.on("unload", () => (removed = true));
  const world = await (loaded ??= load(address));
  if (removed) return;
  // Under the street tiles, so that it shows wherever they fail.
  const pane = map.createPane("outline");
  // Drawn as tiles, which Leaflet repeats round the world. Its polygons would be projected anew at every zoom.
  const Land = L.GridLayer.extend({
    options: { pane: "outline" },
    createTile: (/** @type {Leaflet.Coords} */ at) => drawTile(world.rings, at, getComputedStyle(pane)),
  });
  /** @type {Leaflet.GridLayer} */
  const land = new Land();
  const names = L.layerGroup();
  const rename = () => nameView(map, names, world);
  const recolour = () => land.redraw();
  DARK.addEventListener("change", recolour);
  map
    .addLayer(land)
    .addLayer(names)
    .on({ moveend: rename, unload: () => DARK.removeEventListener("change", recolour) });
  rename();
}

/** @param {string} address */
async function load(address) {
  const { steps, rings, countries, towns } = await (await fetch(address)).json();
  return { rings: rings.map((/** @type {string} */ ring) => decode(ring, steps)), countries, towns };
}

/**
 * Reads an encoded polyline, longitude first.
 * @param {string} text
 * @param {number} steps To a degree.
 * @returns {Ring}
 */
function decode(text, steps) {
  const [points, at] = [/** @type {number[]} */ ([]), [0, 0]];
  const bounds = L.bounds([]);
  for (let index = 0, axis = 0, value = 0, shift = 0; index < text.length; index++) {
    const chunk = text.charCodeAt(index) - 63;
    value |= (chunk & 31) << shift;
    shift += 5;
    if (chunk >= 32) continue;
    at[axis] += value & 1 ? ~(value >> 1) : value >> 1;
    value = shift = 0;
    axis = 1 - axis;
    if (axis) continue;
    const point = L.CRS.EPSG3857.latLngToPoint(L.latLng(at[1] / steps, at[0] / steps), -Math.log2(TILE));
    points.push(point.x, point.y);
    bounds.extend(point);
  }
  return { points, bounds };
}

/**
 * @param {Ring[]} rings
 * @param {Leaflet.Coords} at
 * @param {CSSStyleDeclaration} style Its `fill` and `stroke` are the land's.
 */
function drawTile(rings, { x, y, z }, style) {
  const tile = Object.assign(element("canvas", ""), {
    width: TILE * devicePixelRatio,
    height: TILE * devicePixelRatio,
  });
  const pen = /** @type {CanvasRenderingContext2D} */ (tile.getContext("2d"));
  const across = 2 ** z;
  pen.scale(devicePixelRatio, devicePixelRatio);
  // A ring that crosses the antimeridian runs on into the next copy of the world.
  for (const column of [x - across, x, x + across]) {
    const view = L.bounds([column / across, y / across], [(column + 1) / across, (y + 1) / across]);
    for (const { points } of rings.filter((ring) => ring.bounds.intersects(view))) {
      for (let index = 0, lastX = Infinity, lastY = Infinity; index < points.length; index += 2) {
        const toX = (points[index] * across - column) * TILE;
        const toY = (points[index + 1] * across - y) * TILE;
        if (Math.abs(toX - lastX) + Math.abs(toY - lastY) < 1) continue;
        if (index) pen.lineTo(toX, toY);
        else pen.moveTo(toX, toY);
        lastX = toX;
        lastY = toY;
      }
      pen.lineTo((points[0] * across - column) * TILE, (points[1] * across - y) * TILE);
    }
  }
  Object.assign(pen, { fillStyle: style.fill, strokeStyle: style.stroke, lineWidth: 0.8, lineJoin: "round" });
  pen.fill();
  pen.stroke();
  return tile;
}

/**
 * Names the largest places in view, as many as have room.
 * @param {Leaflet.Map} map
 * @param {Leaflet.LayerGroup} layer
 * @param {World} world
 */
function nameView(map, layer, { countries, towns }) {
  const [view, zoom] = [map.getBounds(), map.getZoom()];
  const lists = { country: zoom <= ZOOM.lastCountries ? countries : [], town: zoom >= ZOOM.firstTowns ? towns : [] };
  /** @type {Leaflet.Bounds[]} */
  const taken = [];
  layer.clearLayers();
  for (const [sort, list] of Object.entries(lists)) {
    for (const [name, lat, lon] of list) {
      const point = nearest({ lat, lon }, view.getCenter().lng);
      if (taken.length >= MOST_NAMES || !view.contains(point)) continue;
      const width = name.length * NAME.letter + NAME.gap;
      const corner = map.latLngToContainerPoint(point).subtract([sort === "town" ? 0 : width / 2, NAME.height / 2]);
      const room = L.bounds(corner, corner.add([width, NAME.height]));
      if (taken.some((other) => other.overlaps(room))) continue;
      taken.push(room);
      const icon = L.divIcon({ className: `map-name ${sort}`, html: element("span", "", name), iconSize: [0, 0] });
      L.marker(point, { icon, pane: "outline", interactive: false, keyboard: false, zIndexOffset: 1e4 }).addTo(layer);
    }
  }
}
