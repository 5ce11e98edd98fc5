/** The three linked views of one author, with their controls and keys. They give no answer. */

import { gettext, interpolate, pgettext } from "/static/js/i18n.js";
import { element } from "/static/js/label/elements.js";
import { Outage } from "/static/js/label/server.js";
import { composing, control } from "/static/js/label/controls.js";
import { FILTERS, Gaze } from "./gaze.js";
import { Ground } from "./ground.js";
import { Library } from "./library.js";
import { inksOf } from "./paint.js";
import { routineOf } from "./routine.js";
import { Story } from "./story.js";
import { Stream } from "./stream.js";
import { Strip } from "./strip.js";
import { faults } from "./wording.js";

/** @import {Answer, Options, Topic} from "/static/js/label/contract.js" */
/** @import {Aspect} from "./gaze.js" */

const DARK = matchMedia("(prefers-color-scheme: dark)");
const NAMES = /** @type {(keyof typeof FILTERS)[]} */ (Object.keys(FILTERS));

export class Views {
  /** Null until the author's posts have come. @type {Gaze | null} */
  gaze = null;
  /** @type {Answer} */
  #answer = {};
  /** @type {Topic | null} */
  #topic = null;
  /** @type {import("./paint.js").Inks} */
  #inks = {};
  #strip = new Strip();
  #who = element("div", "who");
  #span = Object.assign(element("span", "span"), { dir: "auto" });
  #count = element("span", "count");
  #routine = element("div", "routine");
  #trouble = Object.assign(element("div", "trouble empty"), { role: "status" });
  #search = Object.assign(element("input", ""), {
    type: "search",
    placeholder: gettext("Words") + "  /",
    ariaLabel: gettext("Find words"),
  });
  #play = control(element("span", "", gettext("Play")), "Space", () => this.press("Space"));
  #zoom = control(element("span", "", gettext("Zoom in")), "T", () => this.press("t"));
  #filter = control(element("span", "", gettext("All")), "I", () => this.press("i"), "small");
  #restyle = () => this.gaze?.touch("look");
  #resizes = new ResizeObserver(this.#restyle);
  #loaded;

  /**
   * @param {Options} options
   * @param {{loaded?: () => void, moveHome?: (point: number[]) => void}} owner
   */
  constructor({ ask, language, settings }, { loaded, moveHome } = {}) {
    this.#loaded = loaded;
    this.library = new Library(ask);
    this.stream = new Stream(language);
    this.ground = new Ground((settings?.cluster_metres ?? 100) / 1000, moveHome);
    /** @type {(name: string, keys: string, chord: string) => HTMLElement} */
    const tool = (name, keys, chord) => control(name, keys, () => this.press(chord));
    const time = [
      tool(gettext("Earlier"), "←", "ArrowLeft"),
      tool(gettext("Later"), "→", "ArrowRight"),
      tool(gettext("Narrow"), ",", ","),
    ];
    time.push(tool(gettext("Widen"), ".", "."), tool(gettext("Onset"), "O", "o"), this.#zoom, this.#play);
    const posts = [
      this.#filter,
      this.#search,
      tool(gettext("Relevant"), "N", "n"),
      tool(pgettext("change of place", "Move"), "D", "d"),
      this.#count,
    ];
    const map = [
      tool(pgettext("zoom", "In"), "=", "="),
      tool(pgettext("zoom", "Out"), "-", "-"),
      tool(pgettext("the map", "Frame"), "0", "0"),
    ];
    this.element = element(
      "div",
      "views",
      this.#who,
      this.#strip.element,
      element("div", "tools time", this.#span, ...time),
      element("div", "reading", element("div", "tools", ...posts), this.stream.element),
      element("div", "mapping", this.ground.element, this.#routine, element("div", "tools", ...map)),
      this.#trouble,
    );
    this.#search.oninput = () => this.gaze?.setFilter(this.gaze.filter, this.#search.value);
    this.#search.onkeydown = (event) => {
      if (composing(event) || !["Enter", "Escape", "ArrowDown"].includes(event.key)) return;
      event.preventDefault();
      if (event.key === "Escape") this.gaze?.setFilter(this.gaze.filter, "");
      else this.gaze?.select(this.gaze.listed[0]);
      this.focus();
    };
    this.#resizes.observe(this.element);
    DARK.addEventListener("change", this.#restyle);
  }

  /**
   * @param {Topic} topic
   * @param {Answer} answer
   */
  async show(topic, answer) {
    if (this.gaze && topic.context === this.#topic?.context) return this.setAnswer(answer);
    this.gaze?.close();
    [this.gaze, this.#topic, this.#answer] = [null, topic, answer];
    this.#wait(gettext("Fetching the posts…"));
    try {
      const [timeline, zones] = await this.library.take(topic);
      if (this.#topic !== topic) return;
      const gaze = new Gaze(new Story(timeline), this.#answer, (changed) => this.#draw(gaze, changed));
      this.gaze = gaze;
      const unusable = faults(timeline.posts.fix);
      this.#who.replaceChildren(
        element("strong", "", interpolate(gettext("Author %(pseudonym)s"), { pseudonym: timeline.pseudonym })),
        element("bdi", timeline.caution ? "badge warning" : "", timeline.caution || timeline.summary),
        element("span", "faults", unusable && interpolate(gettext("Not mapped. %(faults)s"), { faults: unusable })),
      );
      this.element.classList.remove("waiting");
      this.#trouble.replaceChildren();
      this.#draw(gaze, new Set(["look"]));
      this.ground.setZones(timeline.zones, zones);
      this.#loaded?.();
    } catch (error) {
      if (!(error instanceof Outage)) throw error;
      if (this.#topic === topic)
        this.#wait(
          `${error.message} `,
          control(gettext("Try again"), "Space", () => this.press("Space"), ""),
        );
    }
  }

  /** @param {Answer} answer */
  setAnswer(answer) {
    this.#answer = answer;
    this.gaze?.setAnswer(answer);
  }

  /** Says whether the key was one of the views'. @param {string} chord */
  press(chord) {
    const { gaze, ground, stream } = this;
    if (!gaze) {
      if (chord === "Space" && this.#topic) void this.show({ ...this.#topic }, this.#answer);
      return chord === "Space";
    }
    const { story, from, to, selected } = gaze;
    const { relevant } = story.posts;
    const elsewhere = (/** @type {number} */ post) => story.apart(post, selected);
    /** @type {Record<string, () => unknown>} */
    const keys = {
      ArrowDown: () => gaze.step(1),
      ArrowUp: () => gaze.step(-1),
      PageDown: () => gaze.step(stream.page),
      PageUp: () => gaze.step(-stream.page),
      End: () => gaze.step(story.count),
      Home: () => gaze.step(-story.count),
      n: () => gaze.seek((post) => relevant[post], 1),
      "Shift+n": () => gaze.seek((post) => relevant[post], -1),
      d: () => gaze.seek(elsewhere, 1),
      "Shift+d": () => gaze.seek(elsewhere, -1),
      i: () => gaze.setFilter(NAMES[(NAMES.indexOf(gaze.filter) + 1) % NAMES.length]),
      "/": () => this.#search.focus(),
      m: () => stream.openMedia(),
      ArrowLeft: () => gaze.slide((from - to) / 4),
      ArrowRight: () => gaze.slide((to - from) / 4),
      ",": () => gaze.widen(1 / 2),
      ".": () => gaze.widen(2),
      o: () => gaze.toOnset(),
      t: () =>
        gaze.zoomed ? gaze.setAxis(story.start, story.end) : gaze.setAxis(1.5 * from - to / 2, 1.5 * to - from / 2),
      Space: () => gaze.play(!gaze.playing),
      "=": () => ground.map.zoomIn(),
      "-": () => ground.map.zoomOut(),
      0: () => ground.reframe(),
      "Shift+ArrowLeft": () => ground.pan(-1, 0),
      "Shift+ArrowRight": () => ground.pan(1, 0),
      "Shift+ArrowUp": () => ground.pan(0, -1),
      "Shift+ArrowDown": () => ground.pan(0, 1),
    };
    if (!Object.hasOwn(keys, chord)) return false;
    if (gaze.playing && /^(Arrow(Up|Down)|Page|Home|End|(Shift\+)?[ndo]$)/.test(chord)) gaze.play(false);
    keys[chord]();
    return true;
  }

  focus() {
    this.stream.element.focus({ preventScroll: true });
  }

  destroy() {
    this.gaze?.close();
    this.#topic = null;
    this.#resizes.disconnect();
    DARK.removeEventListener("change", this.#restyle);
    this.ground.map.remove();
  }

  /** The last author's posts must not be read for this one's. @param {(Node | string)[]} message */
  #wait(...message) {
    this.element.classList.add("waiting");
    this.#trouble.replaceChildren(element("p", "", ...message));
  }

  /**
   * @param {Gaze} gaze
   * @param {Set<Aspect>} changed
   */
  #draw(gaze, changed) {
    // A page may hide the editor until just after it has shown an author. A resize follows.
    if (changed.has("look") && this.element.clientWidth) this.#inks = inksOf(this.element);
    else if (changed.has("look") || !this.#inks.font) return void (this.#inks = {});
    this.stream.draw(gaze, changed);
    if (changed.size === 1 && changed.has("scroll")) return;
    this.#strip.draw(gaze, changed, this.#inks);
    this.ground.draw(gaze, changed, this.#inks);
    if (changed.has("selection") || changed.has("answer")) this.#routine.replaceChildren(...routineOf(gaze));
    const { story, listed } = gaze;
    say(
      this.#span,
      interpolate(gettext("%(from)s to %(to)s, %(zone)s"), {
        from: story.when(gaze.from),
        to: story.when(gaze.to),
        zone: String(story.timeZone),
      }),
    );
    say(this.#count, interpolate(gettext("%(some)s of %(all)s"), { some: listed.length, all: story.count }));
    say(this.#play.children[0], gaze.playing ? gettext("Pause") : gettext("Play"));
    say(this.#zoom.children[0], gaze.zoomed ? gettext("Zoom out") : gettext("Zoom in"));
    say(this.#filter.children[0], FILTERS[gaze.filter]);
    if (this.#search.value !== gaze.words) this.#search.value = gaze.words;
  }
}

/**
 * @param {Element} part
 * @param {string} text
 */
function say(part, text) {
  if (part.textContent !== text) part.textContent = text;
}
