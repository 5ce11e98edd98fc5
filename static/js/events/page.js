/** An event's page: its map, and drawing on it by pointer or keyboard. Each finished shape is sent as a form. */

import { gettext, interpolate, plainFigures } from "../i18n.js";
import { part, write } from "../label/elements.js";
import { belongsToControl, chord } from "../label/keys.js";
import { createAtlas } from "../map/atlas.js";
import { boundsOf, position } from "../map/boxes.js";
import { drawFeatures } from "../map/features.js";
import { Sketch } from "./sketch.js";

const STEP = { plain: 60, fine: 5 }; // Pixels.
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const VIEW = `view:${location.pathname}`;

const frame = part("map");
const form = /** @type {HTMLFormElement} */ (part("drawing"));
const tools = [...form.querySelectorAll("button")].filter((button) => button.dataset.shape);
const { map, closest } = createAtlas(frame, { keyboard: false, doubleClickZoom: false });
/** @type {Sketch | null} */
let sketch = null;

/** @param {string} selector */
function control(selector) {
  return /** @type {HTMLInputElement} */ (form.querySelector(selector));
}

/** After a shape is added, the map stays where it was, ready for the next. */
function open() {
  const kept = JSON.parse(sessionStorage.getItem(VIEW) ?? "null");
  sessionStorage.removeItem(VIEW);
  if (kept) map.setView(kept.centre, kept.zoom);
  else if (frame.dataset.box) {
    const box = JSON.parse(frame.dataset.box);
    map.fitBounds(boundsOf(box, box[0]), { maxZoom: Math.min(closest, 11), padding: [30, 30] });
  }
  frame.tabIndex = 0;
}

/** @param {"site" | "zone"} sort */
async function load(sort) {
  const { features } = await (await fetch(frame.dataset[`${sort}s`] ?? "")).json();
  const drawn = drawFeatures(map, features, sort);
  if (sort === "zone") drawn.bringToBack();
  drawn.eachLayer((/** @type {any} */ layer) => {
    const row = document.querySelector(`#${sort}s [data-shape-id="${CSS.escape(layer.feature.id ?? "")}"]`);
    // Rows with no name are told apart by their shapes.
    for (const [type, on] of Object.entries({ mouseenter: true, focusin: true, mouseleave: false, focusout: false })) {
      row?.addEventListener(type, () => layer.getElement?.()?.classList.toggle("pointed-at", on));
    }
  });
}

/** @param {HTMLButtonElement | null} tool */
function take(tool) {
  sketch?.remove();
  sketch = tool && new Sketch(map, /** @type {import("./sketch.js").Shape} */ (tool.dataset.shape));
  for (const each of tools) each.ariaPressed = String(each === tool);
  control("[name=layer]").value = tool?.dataset.layer ?? "";
  control("[name=time]").disabled = tool?.dataset.layer === "zones";
  frame.classList.toggle("drawing", tool !== null);
  frame.focus({ preventScroll: true });
  refresh();
}

function refresh() {
  control("#corner").disabled = control("#cancel").disabled = !sketch;
  control("#undo").disabled = !sketch?.corners.length;
  control("#finish").disabled = !sketch || sketch.lacking > 0;
  const { lat, lng } = map.getCenter().wrap();
  const next = sketch?.lacking
    ? interpolate(gettext("Marks still needed: %(count)s."), { count: sketch.lacking })
    : gettext("Press Enter to add it.");
  const how = gettext(
    "Click the map, or move it with the arrows (Shift for small steps; + and − zoom) and press Space.",
  );
  const where = interpolate(gettext("The cross is at %(position)s."), { position: position({ lat, lon: lng }) });
  write(
    "hint",
    sketch
      ? `${how} ${where} ${next}`
      : gettext("Choose what to draw. The arrows move the map, and + and − zoom. A site with no time takes the onset."),
  );
}

/** @param {import("leaflet").LatLng} corner */
function mark(corner) {
  sketch?.add(corner);
  refresh();
}

function goToTyped() {
  const field = control("#centre");
  const [lat, lon, ...rest] = plainFigures(field.value)
    .trim()
    .split(/\s*[,;]\s*|\s+/)
    .map(Number);
  const good = !rest.length && Math.abs(lat) <= 90 && Math.abs(lon) <= 180;
  field.setCustomValidity(good ? "" : gettext("Give a latitude and a longitude, such as 40.58, -73.98."));
  if (!field.reportValidity()) return;
  map.setView([lat, lon], Math.max(map.getZoom(), Math.min(closest, 11)), { animate: false });
  frame.focus({ preventScroll: true });
}

/**
 * Says whether it was a key for moving the map.
 * @param {KeyboardEvent} event
 */
function steer(event) {
  const key = event.key === "+" && !event.ctrlKey && !event.metaKey ? "=" : chord(event).replace(/^Shift\+/, "");
  const step = event.shiftKey ? STEP.fine : STEP.plain;
  if (key in ARROWS) map.panBy(L.point(ARROWS[key]).multiplyBy(step), { animate: false });
  else if (["=", "-"].includes(key)) map.setZoom(map.getZoom() + (key === "-" ? -1 : 1));
  else return false;
  return true;
}

document.addEventListener("keydown", (event) => {
  if (belongsToControl(event)) {
    if (event.target === control("#centre") && event.key === "Enter") {
      event.preventDefault();
      goToTyped();
    } else if (event.key === "Escape" && form.contains(/** @type {Node} */ (event.target))) frame.focus();
    return;
  }
  if ((sketch || event.target === frame) && steer(event)) return event.preventDefault();
  const pressed = form.querySelector(`[data-key="${CSS.escape(chord(event))}"]:enabled`);
  if (!(pressed instanceof HTMLElement)) return;
  event.preventDefault();
  if (pressed instanceof HTMLInputElement) pressed.focus();
  else if (!event.repeat) pressed.click();
});

for (const tool of tools) tool.addEventListener("click", () => take(tool));
control("#corner").addEventListener("click", () => mark(map.getCenter()));
control("#undo").addEventListener("click", () => (sketch?.undo(), refresh()));
control("#cancel").addEventListener("click", () => take(null));
control("#centre").addEventListener("input", () => control("#centre").setCustomValidity(""));
form.addEventListener("submit", () => {
  control("[name=geometry]").value = JSON.stringify(sketch?.geometry);
  sessionStorage.setItem(VIEW, JSON.stringify({ centre: map.getCenter().wrap(), zoom: map.getZoom() }));
});
map.on("click", ({ latlng }) => mark(latlng));
map.on("moveend", refresh);

open();
refresh();
Promise.all([load("zone"), load("site")]).catch(() =>
  write("hint", gettext("The shapes did not load. Reload the page.")),
);
