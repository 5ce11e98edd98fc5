/** A point, line or area while it is being drawn. */

/** @typedef {"Point" | "LineString" | "Polygon"} Shape */

const FEWEST_CORNERS = { Point: 1, LineString: 2, Polygon: 3 };
const STYLE = { className: "sketch", weight: 2, interactive: false };

export class Sketch {
  /** @type {import("leaflet").LatLng[]} */
  corners = [];
  #layer;

  /**
   * @param {import("leaflet").Map} map
   * @param {Shape} shape
   */
  constructor(map, shape) {
    this.shape = shape;
    this.#layer = L.layerGroup().addTo(map);
  }

  get lacking() {
    return Math.max(0, FEWEST_CORNERS[this.shape] - this.corners.length);
  }

  /** As GeoJSON. Every corner moves by the same turns, so that a shape across the 180th meridian stays whole. */
  get geometry() {
    const turns = 360 * Math.round(this.corners[0].lng / 360);
    const line = this.corners.map(({ lat, lng }) => [lng - turns, lat]);
    const coordinates = { Point: line[0], LineString: line, Polygon: [[...line, line[0]]] }[this.shape];
    return { type: this.shape, coordinates };
  }

  /** @param {import("leaflet").LatLng} corner */
  add(corner) {
    if (this.shape === "Point") this.corners = [];
    if (!this.corners.at(-1)?.equals(corner)) this.corners.push(corner);
    this.#draw();
  }

  undo() {
    this.corners.pop();
    this.#draw();
  }

  remove() {
    this.#layer.remove();
  }

  #draw() {
    this.#layer.clearLayers();
    if (this.shape === "Polygon") L.polygon(this.corners, STYLE).addTo(this.#layer);
    else L.polyline(this.corners, STYLE).addTo(this.#layer);
    for (const corner of this.corners) L.circleMarker(corner, { ...STYLE, radius: 4, fillOpacity: 1 }).addTo(this.#layer);
  }
}
