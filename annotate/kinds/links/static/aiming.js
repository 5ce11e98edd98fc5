/** Points at a spot more finely than the map shows: the right button closes in when pressed, and chooses when let go. */

/** @import * as Leaflet from "leaflet" */

// Sixteen times closer, so that a press that missed by some pixels leaves the place in view.
const LEVELS = 4;
const RIGHT = 2;

/**
 * @param {Leaflet.Map} map
 * @param {(point: Leaflet.LatLng) => void} choose
 */
export function aimOn(map, choose) {
  const frame = map.getContainer();
  const closeIn = (/** @type {Leaflet.LatLng} */ at) =>
    map.setZoomAround(at, map.getZoom() + LEVELS, { animate: false });
  let byButton = false;

  frame.addEventListener("pointerdown", (event) => {
    byButton = event.button === RIGHT && event.pointerType === "mouse";
    if (!byButton || /** @type {Element} */ (event.target).closest(".leaflet-control")) return;
    frame.setPointerCapture(event.pointerId);
    frame.classList.add("aiming");
    closeIn(map.mouseEventToLatLng(event));
  });
  frame.addEventListener("pointerup", (event) => {
    const point = map.mouseEventToLatLng(event);
    // Letting go off the map chooses nothing.
    if (frame.classList.contains("aiming") && map.getBounds().contains(point)) choose(point);
  });
  frame.addEventListener("lostpointercapture", () => frame.classList.remove("aiming"));
  // A finger held down has no second moment, so it chooses at once, and can do so again.
  map.on("contextmenu", ({ latlng }) => {
    if (byButton) return;
    choose(latlng);
    closeIn(latlng);
  });
}
