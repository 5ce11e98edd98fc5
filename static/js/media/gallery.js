/** One post's pictures and clips, one at a time. Every part has a fixed size, so nothing moves when a picture loads. */

import { gettext, interpolate } from "../i18n.js";
import { element } from "../label/elements.js";
import { chord } from "../label/keys.js";
import { scoreStrip } from "./strip.js";
import { isHidden, reveal, toggleVeil } from "./veil.js";

/** @typedef {{address: string, caption?: string, explanation?: string}} Frame */
/**
 * @typedef {object} Medium
 * @property {string} address
 * @property {number | null} seconds Null for a picture.
 * @property {[second: number, frame: number][]} scenes
 * @property {Frame[]} frames
 * @property {boolean} distressing
 */
/**
 * @typedef {object} Extras
 * @property {Record<string, any> | null} [suggestion] With none the item is blind, and the model's opinions are kept back.
 * @property {() => void} [enlarge]
 */

export class Gallery {
  /** Which medium is up. */
  place = 0;
  #media;
  #extras;
  #stage = element("div", "media-stage");
  #along = element("div", "media-along");
  #caption = element("p", "media-caption");
  #count = element("span", "muted");
  /** @type {Record<string, HTMLButtonElement>} By chord. */
  #buttons;
  #cover = element(
    "button",
    "media-cover",
    element("span", "", gettext("May be distressing. Reveal"), " ", element("kbd", "", "Shift V")),
  );

  /**
   * @param {Medium[]} media
   * @param {Extras} extras
   */
  constructor(media, extras) {
    this.#media = media;
    this.#extras = extras;
    const veiled = media.some((each) => each.distressing);
    this.#buttons = {
      "Shift+v": button(gettext("Blur"), "V", veiled, toggleVeil),
      "Shift+p": button(gettext("Play"), "P", media.some(isClip), () => this.#play()),
      "Shift+m": button(gettext("Next"), "M", media.length > 1, () => this.show((this.place + 1) % media.length)),
      "Shift+l": button(gettext("Large"), "L", Boolean(extras.enlarge), () => extras.enlarge?.()),
    };
    this.#buttons["Shift+v"].classList.add("media-blur");
    this.#cover.type = "button";
    this.#cover.onclick = toggleVeil;
    const tools = element("div", "media-tools", this.#count, ...Object.values(this.#buttons));
    this.element = element("div", "media-gallery", this.#stage, this.#along, this.#caption, tools);
    this.element.classList.toggle("veiled", veiled);
    this.show(0);
  }

  /** @param {number} place */
  show(place) {
    this.place = place;
    const medium = this.#media[place];
    const shown = isClip(medium) ? this.#clip(medium) : this.#picture(medium);
    shown.onerror = () => shown.replaceWith(element("p", "muted", gettext("It could not be loaded.")));
    this.#stage.replaceChildren(shown, this.#cover);
    this.#count.textContent =
      this.#media.length > 1
        ? interpolate(gettext("%(some)s of %(all)s"), { some: place + 1, all: this.#media.length })
        : "";
    this.#buttons["Shift+p"].disabled = !isClip(medium);
    this.#describe(medium.frames[0]);
    reveal(this.element, !isHidden(this.element));
  }

  /**
   * Says whether it used the key.
   * @param {KeyboardEvent} event
   */
  key(event) {
    const pressed = this.#buttons[chord(event)];
    if (!pressed || pressed.hidden) return false;
    event.preventDefault();
    if (!event.repeat) pressed.click();
    return true;
  }

  pause() {
    this.#stage.querySelector("video")?.pause();
  }

  /** @param {Medium} medium */
  #picture({ address }) {
    this.#along.replaceChildren();
    return Object.assign(element("img", ""), { src: address, alt: gettext("The post’s picture") });
  }

  /** @param {Medium} clip */
  #clip(clip) {
    const video = element("video", "");
    Object.assign(video, { preload: "none", controls: true, poster: clip.frames[0].address, src: clip.address });
    const follow = () => {
      const scene = clip.scenes.filter(([second]) => second <= video.currentTime + 0.01).length - 1;
      for (const [place, part] of [...strip.children].entries()) part.ariaCurrent = String(place === scene);
      this.#describe(clip.frames[clip.scenes[scene][1]]);
    };
    const scores = this.#extras.suggestion?.frames?.[this.#media.filter(isClip).indexOf(clip)];
    const strip = scoreStrip(clip, scores, (second) => {
      video.preload = "auto";
      video.currentTime = second;
      follow();
    });
    // A clip that has been taken down still says that it paused.
    video.ontimeupdate = () => video.isConnected && follow();
    this.#along.replaceChildren(strip);
    return video;
  }

  #play() {
    const video = this.#stage.querySelector("video");
    if (!video || isHidden(this.element)) return;
    // It is rejected when the next post comes before the clip has started.
    if (video.paused) video.play().catch(() => {});
    else video.pause();
  }

  /** @param {Frame} frame */
  #describe({ caption, explanation }) {
    const said = [caption, this.#extras.suggestion && explanation].filter(Boolean).join(" — ");
    const mark = element("span", "badge plain", gettext("Model-written"));
    this.#caption.replaceChildren(...(said ? [mark, " ", element("bdi", "", said)] : []));
  }
}

/** @param {Medium} medium */
export function isClip(medium) {
  return medium.seconds !== null;
}

/**
 * @param {string} name
 * @param {string} letter
 * @param {boolean} wanted
 * @param {() => void} act
 */
function button(name, letter, wanted, act) {
  const made = element("button", "quiet small", name, element("kbd", "", `⇧${letter}`));
  return Object.assign(made, { type: "button", hidden: !wanted, onclick: act, ariaKeyShortcuts: `Shift+${letter}` });
}
