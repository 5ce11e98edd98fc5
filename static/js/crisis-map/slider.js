/**
 * The time slider, under its bars. It sets `since` and `until` in the address; at its end with no window, neither.
 *
 * @typedef {{start: string | null, minutes: number, steps: Count[], untimed: Count, located: Count}} Timeline
 */

import { gettext, interpolate, ngettext } from "../i18n.js";
import { part, write } from "../label/elements.js";
import { clamp } from "../map/boxes.js";
import { change, view } from "./address.js";
import { lasting, setup, total, when } from "./wording.js";

/** @import { Count } from "./wording.js" */

const WINDOWS = [1, 2, 4, 8, 24]; // In steps.
const FRAME = 350; // Milliseconds.
const slider = /** @type {HTMLInputElement} */ (part("slider"));
const windows = /** @type {HTMLSelectElement} */ (part("window"));

export class Slider {
  /** @param {() => Promise<unknown>} moved */
  constructor(moved) {
    this.moved = moved;
    this.start = this.step = this.untimed = 0;
    /** @type {object | null} */
    this.playing = null;
    slider.oninput = windows.onchange = () => this.goTo(slider.valueAsNumber);
    part("earlier").onclick = () => this.goTo(slider.valueAsNumber - 1);
    part("later").onclick = () => this.goTo(slider.valueAsNumber + 1);
    part("play").onclick = () => this.play();
    part("bars").onclick = ({ clientX }) => {
      const { left, width } = part("bars").getBoundingClientRect();
      this.goTo(Math.ceil(((clientX - left) / width) * Number(slider.max)));
    };
  }

  /** @param {Timeline} timeline */
  draw({ start, minutes, steps, untimed }) {
    part("time").hidden = !start;
    if (!start) return;
    Object.assign(this, { start: Date.parse(start), step: minutes * 60_000, untimed: total(untimed) });
    const [since, until] = ["since", "until"].map((name) => Date.parse(view.get(name) ?? ""));
    const end = until || this.start + steps.length * this.step;
    slider.max = String(steps.length);
    slider.value = String(Math.round((end - this.start) / this.step));
    const chosen = Math.max(0, Math.round((end - since) / 60_000)) || 0;
    const sizes = [...new Set([0, ...WINDOWS.map((size) => size * minutes), chosen])].sort((one, other) => one - other);
    if (String(sizes) !== String([...windows.options].map((option) => option.value))) {
      windows.replaceChildren(
        ...sizes.map((size) => new Option(size ? lasting(size) : gettext("All so far"), String(size))),
      );
    }
    windows.value = String(chosen);

    const most = Math.max(1, ...steps.map(total));
    part("bars").setAttribute("viewBox", `0 0 ${steps.length} ${most}`);
    part("bars").replaceChildren(...steps.map((count, step) => bar(count, step, most)));
    this.describe();
  }

  /** @param {number} step */
  goTo(step) {
    slider.value = String(clamp(step, 1, Number(slider.max)));
    const [end, length] = [this.start + slider.valueAsNumber * this.step, Number(windows.value) * 60_000];
    const written = (/** @type {number} */ time) => new Date(time).toISOString().replace(":00.000", "");
    change({
      since: length ? written(end - length) : "",
      until: length || slider.value !== slider.max ? written(end) : "",
    });
    this.describe();
    return this.moved();
  }

  describe() {
    const [since, until] = ["since", "until"].map((name) => Date.parse(view.get(name) ?? ""));
    const [to, from] = [
      since ? gettext("%(since)s to %(until)s") : gettext("Up to %(until)s"),
      since ? gettext("From %(since)s") : gettext("All, from %(since)s"),
    ];
    const period = interpolate(until ? to : from, {
      since: when(since || this.start),
      until: until ? when(until) : "",
    });
    const count = since || until ? this.untimed : 0;
    const left = interpolate(
      ngettext("Without %(count)s that has no time.", "Without %(count)s that have no time.", count),
      { count },
    );
    write("period", `${period} (${setup.zone}).${count ? ` ${left}` : ""}`);
    slider.ariaValueText = period;
    [...part("bars").children].forEach((each, step) => {
      const time = this.start + step * this.step;
      each.classList.toggle("outside", time + this.step <= since || time >= until);
    });
  }

  /** Or stops. A frame waits for its map, so that none is skipped on a slow line. */
  async play() {
    const run = (this.playing = this.playing ? null : {});
    part("play").ariaPressed = String(Boolean(run));
    let step = slider.value === slider.max ? 1 : slider.valueAsNumber + 1;
    while (run && run === this.playing) {
      await Promise.all([this.goTo(step), new Promise((wake) => setTimeout(wake, FRAME))]);
      step = slider.valueAsNumber + 1;
      if (step > Number(slider.max) && run === this.playing) this.play();
    }
  }
}

/**
 * @param {Count} count
 * @param {number} step
 * @param {number} top
 */
function bar(count, step, top) {
  const drawn = (/** @type {string} */ tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);
  const group = drawn("g");
  for (const [source, height] of Object.entries(count).filter(([, height]) => height)) {
    const shape = { class: source, x: step + 0.1, y: (top -= height), width: 0.8, height };
    const piece = group.appendChild(drawn("rect"));
    for (const [name, value] of Object.entries(shape)) piece.setAttribute(name, String(value));
  }
  return group;
}
