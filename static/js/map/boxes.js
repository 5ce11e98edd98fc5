/** Boxes and points on a map that repeats sideways. */

import { isolated } from "../i18n.js";

/** @typedef {number[]} Box West, south, east, north. West is above east across the antimeridian. */
/** @typedef {{lat: number, lon: number}} Spot */

/**
 * The copy of a point that lies nearest to a meridian.
 * @param {Spot} spot
 * @param {number} meridian
 */
export function nearest({ lat, lon }, meridian) {
  return L.latLng(lat, lon - 360 * Math.round((lon - meridian) / 360));
}

/**
 * @param {Box} box
 * @param {number} meridian
 */
export function boundsOf([west, south, east, north], meridian) {
  const half = (east - west + (west > east ? 360 : 0)) / 2;
  const { lng } = nearest({ lat: 0, lon: west + half }, meridian);
  return L.latLngBounds([south, lng - half], [north, lng + half]);
}

/**
 * @param {Spot} one
 * @param {Spot} other
 */
export function kilometresApart(one, other) {
  return L.latLng(one.lat, one.lon).distanceTo([other.lat, other.lon]) / 1000;
}

/**
 * 0 inside the box.
 * @param {Box} box
 * @param {Spot} spot
 */
export function kilometresOutside(box, spot) {
  const bounds = boundsOf(box, spot.lon);
  return kilometresApart(spot, {
    lat: clamp(spot.lat, bounds.getSouth(), bounds.getNorth()),
    lon: clamp(spot.lon, bounds.getWest(), bounds.getEast()),
  });
}

/**
 * Latitude, then longitude, in a sentence of either direction.
 * @param {Spot} spot
 */
export function position({ lat, lon }) {
  return isolated(`${lat.toFixed(4)}, ${lon.toFixed(4)}`);
}

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export function clamp(value, low, high) {
  return Math.min(high, Math.max(low, value));
}
