/** Decides what the editor's map shows, and gives it its controls. */

import { gettext } from "/static/js/i18n.js";
import { element } from "/static/js/label/elements.js";
import { control } from "/static/js/label/controls.js";
import { ARROWS } from "./pin.js";

/** @import {Bench} from "./bench.js" */
/** @import {Spot} from "/static/js/map/boxes.js" */
/** @import {PlacesPane} from "./places.js" */

const VIEWS = [gettext("Event"), gettext("All"), gettext("Close up")];
const [ALL, CLOSE] = [1, 2];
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
    const zooms = { "-": [gettext("Zoom out"), -1], "=": [gettext("Zoom in"), 1] };
    const buttons = Object.entries(zooms).map(([key, [name, by]]) => {
      return control(String(name), key, () => map.setZoom(map.getZoom() + Number(by), { animate: false }), "small");
    });
    const turn = () => {
      this.#view = (this.#view + 1) % VIEWS.length;
      this.#framed = "";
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
    const { listed, pointed } = this.places;
    // A click is for the pin, even on a marker.
    const flags = this.places.flags.map((flag) => (pin === undefined ? flag : { ...flag, act: undefined }));
    chart.draw({ flags, others, area, pin });
    this.#next.textContent = VIEWS[(this.#view + 1) % VIEWS.length];

    const pick = pointed ?? linking.link.place;
    const framed = JSON.stringify([pick?.id ?? listed.map(({ id }) => id), area]);
    const stale = framed !== this.#framed;
    // A pin that has just been dropped is already where the person is looking.
    const stay = pin !== undefined || (this.#framed && pick?.source === "pin" && chart.sees(pick));
    this.#framed = framed;
    if (!stale || stay) return;
    const near = others.flatMap(({ place }) => (place ? [{ ...place, bbox: null }] : []));
    if (this.#view === ALL || !(pick || area)) chart.frame([...listed, ...(pick ? [pick] : [])], area);
    else if (this.#view === CLOSE && pick) chart.frame([pick]);
    else chart.frame([...(pick ? [pick] : []), ...(area ? [] : near)], area);
  }
}
