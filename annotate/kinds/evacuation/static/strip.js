/** The timeline: distance from home above, activity below, onset, and the window, which can be dragged. */

import { gettext, interpolate, pgettext } from "/static/js/i18n.js";
import { element } from "/static/js/label/elements.js";
import { clamp } from "/static/js/map/boxes.js";
import { Scatter, freshPen } from "./paint.js";
import { DAY, HOUR } from "./story.js";
import { HOME } from "./wording.js";

/** @import {Aspect, Gaze} from "./gaze.js" */
/** @import {Inks} from "./paint.js" */

// In pixels.
const GUTTER = 52;
const MARGIN = 8;
const BANDS = { top: 14, activity: 24, dates: 16 };
const BAR = 4;
const GRIP = 7;
const TICK = 84;
const STEPS = [1 / 24, 3 / 24, 6 / 24, 12 / 24, 1, 2, 4, 7, 14, 28, 91, 364, 1820].map((days) => days * DAY);
const KM_MARKS = [0, 1, 10, 100, 1000, 10_000];

export class Strip {
  element = Object.assign(element("canvas", "strip"), {
    role: "img",
    ariaLabel: gettext("Distance from home and number of posts, over time. The list has the same posts."),
  });
  /** All that does not change as the window moves. */
  #backdrop = element("canvas", "");
  /** @type {Scatter | null} */
  #scatter = null;
  /** @type {{grip: string, x: number, from: number, to: number, moved: boolean} | null} */
  #drag = null;
  #size = [0, 0];

  constructor() {
    const canvas = this.element;
    canvas.onpointerdown = (event) => this.#press(event);
    canvas.onpointermove = (event) => this.#move(event);
    canvas.onpointerup = (event) => {
      if (this.#drag && !this.#drag.moved) this.#scatter?.gaze.select(this.#postAt(event));
      this.#drag = null;
    };
    canvas.onpointercancel = () => (this.#drag = null);
    canvas.onpointerleave = () => this.#scatter?.gaze.hover(-1);
  }

  /**
   * @param {Gaze} gaze
   * @param {Set<Aspect>} changed
   * @param {Inks} inks
   */
  draw(gaze, changed, inks) {
    if (this.#scatter?.gaze !== gaze) [this.#scatter, this.#drag] = [new Scatter(gaze), null];
    if (changed.has("look")) this.#size = [this.element.clientWidth, this.element.clientHeight];
    if (changed.has("look") || changed.has("axis") || changed.has("answer")) this.#drawBackdrop(this.#scatter, inks);
    const [width, height] = this.#size;
    const pen = freshPen(this.element, width, height);
    const [from, to, floor] = [this.#x(gaze.from), this.#x(gaze.to), height - BANDS.dates];
    Object.assign(pen, { fillStyle: inks.accent, globalAlpha: 0.1 }).fillRect(from, 0, to - from, floor);
    pen.globalAlpha = 1;
    pen.drawImage(this.#backdrop, 0, 0, width, height);
    for (const edge of [from, to]) {
      pen.fillRect(edge - 0.5, 0, 1, floor);
      pen.fillRect(edge - 2.5, floor / 2 - 10, 5, 20);
    }
    for (const post of [gaze.selected, gaze.hovered]) {
      pen.fillStyle = post === gaze.selected ? inks.text : inks.accent;
      pen.fillRect(this.#scatter.x[post] - 0.5, BANDS.top, 1, floor - BANDS.top);
    }
    this.#scatter.marks(pen, inks);
  }

  /**
   * @param {Scatter} scatter
   * @param {Inks} inks
   */
  #drawBackdrop(scatter, inks) {
    const { story, km, axis, answer, home } = scatter.gaze;
    const [width, height] = this.#size;
    const pen = Object.assign(freshPen(this.#backdrop, width, height), { font: inks.font, textBaseline: "middle" });
    const floor = height - BANDS.dates;
    const ground = floor - BANDS.activity - MARGIN;
    // Logarithmic, so that both the next street and the next state can be told from home.
    const scale = (/** @type {number} */ far) => Math.log1p(far / 0.3);
    const shown = [story.firstFrom(axis[0]), story.firstFrom(axis[1])];
    const farthest = km.subarray(shown[0], shown[1]).reduce((most, far) => (far > most ? far : most), 12);
    const y = (/** @type {number} */ far) => ground - ((ground - BANDS.top - 6) * scale(far)) / scale(farthest);

    pen.textAlign = "right";
    let room = Infinity;
    for (const far of home ? KM_MARKS.filter((mark) => mark <= farthest) : []) {
      if (room - y(far) < 11) continue;
      room = y(far);
      Object.assign(pen, { fillStyle: inks.line }).fillRect(GUTTER, room, width - GUTTER - MARGIN, 1);
      Object.assign(pen, { fillStyle: inks.muted }).fillText(
        far ? interpolate(gettext("%(distance)s km"), { distance: String(far) }) : HOME,
        GUTTER - 6,
        room,
      );
    }
    Object.assign(pen, { fillStyle: inks.muted }).fillText(gettext("Posts"), GUTTER - 6, floor - BANDS.activity / 2);
    pen.textAlign = "left";
    if (!home) pen.fillText(gettext("No home, so no distances."), GUTTER + 4, (BANDS.top + ground) / 2);

    scatter.x.fill(NaN);
    for (let post = shown[0]; post < shown[1]; post++) {
      [scatter.x[post], scatter.y[post]] = [this.#x(story.posts.time[post]), y(km[post])];
    }
    this.#drawDates(scatter.gaze, pen, inks);
    this.#drawActivity(scatter, pen, inks, shown);
    scatter.dots(pen, inks, shown, 2.5);

    const [left, returned] = [answer.left, answer.returned].map((time) => Date.parse(time) / 1000);
    /** @type {[string, number, string, CanvasTextAlign][]} */
    const moments = [
      [gettext("Onset"), story.timeline.onset ?? NaN, inks.bad, "left"],
      [pgettext("departed", "Left"), left, inks.text, "right"],
      [gettext("Returned"), returned, inks.text, "left"],
    ];
    let taken = [0, 0];
    for (const [name, time, ink, usual] of moments.filter(([, time]) => time >= axis[0] && time <= axis[1])) {
      const x = this.#x(time);
      const textAlign = x + 4 + pen.measureText(name).width > width ? "right" : usual;
      const side = textAlign === "left" ? 1 : -1;
      const [near, far] = [x + 4 * side, x + (4 + pen.measureText(name).width) * side];
      const crowded = Math.max(near, far) > taken[0] && Math.min(near, far) < taken[1];
      if (name === moments[0][0]) taken = [near, far];
      Object.assign(pen, { fillStyle: ink, textAlign }).fillRect(x - 0.75, 0, 1.5, floor);
      pen.fillText(name, near, crowded ? 18 : 7);
    }
  }

  /**
   * @param {Gaze} gaze
   * @param {CanvasRenderingContext2D} pen
   * @param {Inks} inks
   */
  #drawDates({ story, axis }, pen, inks) {
    const floor = this.#size[1] - BANDS.dates;
    const step = STEPS.find((each) => this.#x(axis[0] + each) - GUTTER >= TICK) ?? axis[1] - axis[0];
    const origin = story.midnight(story.timeline.onset ?? story.start);
    Object.assign(pen, { fillStyle: inks.muted }).fillRect(GUTTER, floor, this.#size[0] - GUTTER - MARGIN, 1);
    for (let time = origin + Math.ceil((axis[0] - origin) / step) * step; time < axis[1]; time += step) {
      // A change of the clocks moves midnight by an hour.
      const tick = step < DAY ? time : story.midnight(time + 2 * HOUR);
      pen.fillRect(this.#x(tick), floor, 1, 5);
      if (this.#x(tick) > this.#size[0] - TICK + 20) return;
      pen.fillText(story.clock(tick) === "00:00" ? story.day(tick) : story.clock(tick), this.#x(tick) + 3, floor + 9);
    }
  }

  /**
   * @param {Scatter} scatter
   * @param {CanvasRenderingContext2D} pen
   * @param {Inks} inks
   * @param {number[]} shown
   */
  #drawActivity({ x, gaze }, pen, inks, [first, end]) {
    const [all, relevant] = [0, 1].map(() => new Uint32Array(Math.ceil(this.#size[0] / BAR)));
    for (let post = first; post < end; post++) {
      all[Math.floor(x[post] / BAR)] += 1;
      relevant[Math.floor(x[post] / BAR)] += gaze.story.posts.relevant[post];
    }
    const [most, floor] = [Math.max(3, ...all), this.#size[1] - BANDS.dates];
    for (const counts of [all, relevant]) {
      pen.fillStyle = counts === all ? inks.edge : inks.warn;
      counts.forEach((count, bar) => {
        if (count) pen.fillRect(bar * BAR, floor, BAR - 1, -Math.max(2, (BANDS.activity * count) / most));
      });
    }
  }

  /** @param {number} time */
  #x(time) {
    const [left, right] = this.#scatter?.gaze.axis ?? [0, 1];
    return GUTTER + ((this.#size[0] - GUTTER - MARGIN) * (time - left)) / (right - left);
  }

  /** @param {number} x */
  #time(x) {
    const [left, right] = this.#scatter?.gaze.axis ?? [0, 1];
    return left + ((x - GUTTER) * (right - left)) / (this.#size[0] - GUTTER - MARGIN);
  }

  /** The dot under the pointer, or else the post nearest in time. @param {PointerEvent} event */
  #postAt({ offsetX, offsetY }) {
    const dot = this.#scatter?.at(offsetX, offsetY) ?? -1;
    return dot >= 0 ? dot : (this.#scatter?.gaze.story.nearest(this.#time(offsetX)) ?? -1);
  }

  /**
   * What a drag from here takes hold of.
   * @param {Gaze} gaze
   * @param {number} x
   */
  #gripAt({ from, to, story }, x) {
    const [left, right] = [this.#x(from), this.#x(to)];
    if (Math.min(Math.abs(x - left), Math.abs(x - right)) < GRIP) return x < (left + right) / 2 ? "from" : "to";
    return x > left && x < right && to - from < story.end - story.start ? "window" : "new";
  }

  /** @param {PointerEvent} event */
  #press({ offsetX: x, pointerId, button }) {
    const gaze = this.#scatter?.gaze;
    if (!gaze || button) return;
    if (gaze.playing) gaze.play(false);
    this.element.setPointerCapture(pointerId);
    this.#drag = { grip: this.#gripAt(gaze, x), x, from: gaze.from, to: gaze.to, moved: false };
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const [gaze, drag] = [this.#scatter?.gaze, this.#drag];
    if (!gaze) return;
    if (!drag) {
      this.element.dataset.grip = this.#gripAt(gaze, event.offsetX);
      return gaze.hover(this.#postAt(event));
    }
    drag.moved ||= Math.abs(event.offsetX - drag.x) > 3;
    if (!drag.moved) return;
    gaze.hover(-1);
    const time = clamp(this.#time(event.offsetX), gaze.axis[0], gaze.axis[1]);
    if (drag.grip === "window") gaze.slide(drag.from + time - this.#time(drag.x) - gaze.from);
    else gaze.setWindow({ from: drag.to, to: drag.from }[drag.grip] ?? this.#time(drag.x), time);
  }
}
