/** An event's situation page: joins the filters, the map, the slider and the lists, and keeps them live. */

import { gettext, interpolate, number } from "../i18n.js";
import { element, part, write } from "../label/elements.js";
import { chord } from "../label/keys.js";
import { createAtlas } from "../map/atlas.js";
import { boundsOf, clamp } from "../map/boxes.js";
import { change, fillForm, form, query, readForm, view } from "./address.js";
import { Layers } from "./layers.js";
import { listPlaces } from "./lists.js";
import { closePosts, openPosts } from "./posts.js";
import { ask, attempt, inTurn } from "./requests.js";
import { Slider } from "./slider.js";
import { setup, told, total } from "./wording.js";

/** @import { Cells } from "./layers.js" */
/** @import { Place, Places } from "./lists.js" */

// In milliseconds. New suggestions are not announced, so the page also asks now and then.
const PAUSE = { typing: 300, least: 1000, most: 10_000 };
const { map, closest } = createAtlas(part("map"), { worldCopyJump: true });
const layers = new Layers(map, openPosts);
const slider = new Slider(() => Promise.all([drawCells(), drawPlaces()]));
const ready = /** @type {HTMLButtonElement[]} */ ([...form.querySelectorAll("[data-labels]")]);
const downloads = /** @type {HTMLAnchorElement[]} */ ([...document.querySelectorAll("[data-download]")]);
/** @type {{cells?: Cells, places?: Places, bounds?: number[] | null, revision?: string}} */
const shown = {};
let placed = goToAddress();

function box() {
  const bounds = map.getBounds();
  const [south, north] = [bounds.getSouth(), bounds.getNorth()].map((lat) => clamp(lat, -90, 90));
  const west = bounds.getNorthWest().wrap().lng;
  return { west, south, east: west + Math.min(360, bounds.getEast() - bounds.getWest()), north };
}

const drawCells = inTurn(async () => {
  const heat = view.get("layer") === "heat";
  for (const link of downloads)
    link.href = `${setup.api}download/?${query({ ...box(), form: link.dataset.download ?? "" })}`;
  /** @type {Cells} */
  const cells = (shown.cells = await ask(`cells/?${query({ ...box(), zoom: map.getZoom(), heat })}`));
  layers.drawCells(cells, heat);
  const key = [...cells.by_colour.entries()]
    .filter(([, posts]) => posts)
    .sort(([, one], [, other]) => other - one)
    .map(([hue, posts]) =>
      element("li", `hue-${hue}`, element("bdi", "", cells.colours[hue]), " ", element("b", "", number(posts))),
    );
  const model = cells.posts.model
    ? [element("span", "tier", heat ? gettext("Striped: the model’s") : gettext("Dashed: the model’s"))]
    : [];
  part("legend").replaceChildren(...model.map((note) => element("li", "", note)), ...key);
  count();
});

const drawPlaces = inTurn(async () => {
  /** @type {Places} */
  const places = (shown.places = await ask(`places/?${query()}`));
  listPlaces(places, visit);
  layers.drawAreas(places.areas);
  count();
});

const drawTimeline = inTurn(async () => slider.draw(await ask(`timeline/?${query()}`)));

function drawAll() {
  const chosen = String(view.getAll("labels").sort());
  for (const button of ready)
    button.ariaPressed = String(!button.disabled && String(labelsOf(button).sort()) === chosen);
  write("least", view.get("relevance") ?? "");
  return Promise.all([drawCells(), drawPlaces(), drawTimeline()]);
}

function count() {
  if (!shown.cells || !shown.places) return;
  const wide = total(shown.places.in_areas);
  const said = wide ? gettext("Here: %(posts)s. %(wide)s in areas.") : gettext("Here: %(posts)s.");
  write("counts", interpolate(said, { posts: told(shown.cells.posts), wide }));
}

/** @param {HTMLElement} button */
function labelsOf(button) {
  return (button.dataset.labels ?? "").split(" ").filter(Boolean);
}

/** @param {Place} place */
function visit({ name, key, lat, lon, box }) {
  if (box) map.fitBounds(boundsOf(box, 0), { padding: [20, 20] });
  else if (lat !== null && lon !== null && !map.getBounds().contains([lat, lon]))
    map.panTo([lat, lon], { animate: false });
  openPosts(name, { place: key });
}

function goToAddress() {
  const [zoom, lat, lon] = (view.get("at") ?? "").split("/").map(Number);
  const given = [zoom, lat, lon].every(Number.isFinite);
  if (given) map.setView([lat, lon], Math.round(zoom));
  return given;
}

function fit() {
  // A city's streets need room to come apart, even where the outline shows nothing of them.
  if (shown.bounds) map.fitBounds(boundsOf(shown.bounds, 0), { padding: [30, 30], maxZoom: Math.max(closest, 11) });
  placed ||= Boolean(shown.bounds);
}

let nextWatch = 0;
const watch = inTurn(async () => {
  clearTimeout(nextWatch);
  nextWatch = setTimeout(watchIfSeen, PAUSE.most);
  const { state, exact_points, bounds } = await ask("");
  write(
    "state",
    state.trouble
      ? interpolate(gettext("Out of date. %(cause)s"), { cause: state.trouble })
      : state.drawing
        ? gettext("Drawing the map: counts are short so far…")
        : state.behind
          ? gettext("Updating…")
          : gettext("Up to date"),
  );
  write(
    "exactness",
    exact_points
      ? gettext("Authors’ own points are exact.")
      : gettext("Authors’ own points are rounded to about a kilometre."),
  );
  part("nothing").hidden = Boolean(bounds) || state.drawing;
  shown.bounds = bounds;
  if (!placed) fit();
  if (shown.revision !== state.revision) await drawAll();
  shown.revision = part("trouble").hidden ? state.revision : undefined;
  await new Promise((wake) => setTimeout(wake, PAUSE.least));
});

function watchIfSeen() {
  if (!document.hidden) watch();
}

/**
 * A key presses its button, turns its list to the next choice, or else takes the focus to its control.
 * @param {KeyboardEvent} event
 */
function press(event) {
  const typing = event.target instanceof HTMLInputElement && event.target.type === "search";
  if (typing && event.key === "Escape") part("map").focus();
  const keyed = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[data-key]")]);
  const control = keyed.find((each) => each.dataset.key === chord(event) && each.checkVisibility());
  if (!control || typing) return;
  event.preventDefault();
  if (control instanceof HTMLSelectElement) {
    control.selectedIndex = (control.selectedIndex + 1) % control.length;
    control.dispatchEvent(new Event("change", { bubbles: true }));
  } else if (control.matches("button, a")) {
    control.click();
  } else {
    control.closest("details")?.setAttribute("open", "");
    control.focus();
  }
}

function filter() {
  const before = String(view);
  readForm();
  if (String(view) === before) return;
  closePosts();
  drawAll();
}

let typed = 0;
form.oninput = () => (clearTimeout(typed), (typed = setTimeout(filter, PAUSE.typing)));
form.onchange = filter;
form.onsubmit = (event) => (event.preventDefault(), filter());
for (const button of ready) {
  button.onclick = () => (change({ labels: labelsOf(button) }), fillForm(), closePosts(), drawAll());
}
map.on("moveend", () => {
  const { lat, lng } = map.getCenter().wrap();
  change({ at: `${map.getZoom()}/${lat.toFixed(5)}/${lng.toFixed(5)}` });
  layers.drawAreas(shown.places?.areas ?? []);
  drawCells();
});
new ResizeObserver(() => map.invalidateSize()).observe(part("map"));
part("fit").onclick = fit;
part("close").onclick = closePosts;
part("list").onclick = () => shown.cells && openPosts(told(shown.cells.posts), { cells: shown.cells.grid.join("/") });
part("exact")?.addEventListener("click", () => {
  const exact_points = Boolean(part("exact").getAttribute("value"));
  const warning = gettext(
    "Everyone who opens this map, or downloads it, will see where authors were to the metre. This is logged.",
  );
  if (!exact_points || confirm(warning))
    attempt("exact", () => ask("", "PATCH", { exact_points }).then(() => location.reload()));
});
document.addEventListener("keydown", press, true);
document.addEventListener("visibilitychange", watchIfSeen);
for (const topic of ["progress", "model", "job", "settings"])
  document.body.addEventListener(`live-${topic}`, watchIfSeen);
fillForm();
watch();
