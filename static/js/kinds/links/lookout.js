/** Decides what the editor's map shows, and gives it its controls. */

import { element } from "../../label/elements.js";
import { control } from "./controls.js";
import { ARROWS } from "./pin.js";

/** @import {Bench} from "./bench.js" */
/** @import {Spot} from "../../map/boxes.js" */
/** @import {PlacesPane} from "./places.js" */

// Each is named for the view that its key leads to next.
const VIEWS = ["All", "Close up", "Event"];
// In pixels.
const PAN = 90;

export class Lookout {
  #view = 0;
  #next = element("span", "");
  /** What the map was last framed for. It moves only when that changes, so that it stays where it is put. */
  #framed = "";

  /**
   * @param {Bench} bench
   * @param {PlacesPane} places
   */
  constructor(bench, places) {
    this.bench = bench;
    this.places = places;
    const { map } = bench.chart;
    const zooms = { "-": ["Zoom out", -1], "=": ["Zoom in", 1] };
    const buttons = Object.entries(zooms).map(([key, [name, by]]) => {
      return control(String(name), key, () => map.setZoom(map.getZoom() + Number(by), { animate: false }), "small");
    });
    const turn = () => {
      this.#view = (this.#view + 1) % VIEWS.length;
      bench.render();
    };
    const tools = element("div", "map-tools", ...buttons, control(this.#next, "0", turn, "small"));
    this.element = element("div", "lookout", bench.chart.element, tools);
  }

  reset() {
    this.#view = 0;
    this.#framed = "";
  }

  /** @returns {Record<string, () => void>} */
  commands() {
    const { chart } = this.bench;
    return Object.fromEntries(
      Object.entries(ARROWS).map(([arrow, [x, y]]) => [`Shift+${arrow}`, () => chart.pan(x * PAN, y * PAN)]),
    );
  }

  /** @param {Spot | null | undefined} pin Undefined unless a pin is being placed. */
  render(pin) {
    const { chart, context, linking } = this.bench;
    const { others = [], area = null } = context ?? {};
    const { listed, pointed, flags } = this.places;
    // A click is for the pin, even on a marker.
    chart.draw({ flags: pin === undefined ? flags : flags.map((flag) => ({ ...flag, act: undefined })), others, area, pin });
    this.#next.textContent = VIEWS[this.#view];

    const pick = pointed ?? linking.link.place;
    const framed = JSON.stringify([this.#view, pick?.id ?? listed.map(({ id }) => id), area]);
    // A pin that has just been dropped is already where the person is looking.
    const stay = pin !== undefined || (this.#framed && pick?.source === "pin" && chart.sees(pick));
    const turned = !this.#framed.startsWith(`[${this.#view},`);
    if (framed === this.#framed) return;
    this.#framed = framed;
    if (stay && !turned) return;
    const near = others.flatMap(({ place }) => (place && !area ? [{ ...place, bbox: null }] : []));
    if (!pick || this.#view === 1) chart.frame([...listed, ...(pick ? [pick] : [])], area);
    else if (this.#view === 2) chart.frame([pick]);
    else chart.frame([pick, ...near], area);
  }
}
