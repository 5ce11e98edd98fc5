/** The place beside any kind's editor where the media of the post in hand are shown. */

import { gettext } from "../i18n.js";
import { element } from "../label/elements.js";
import { Gallery } from "./gallery.js";
import { showLarge } from "./large.js";
import { isHidden } from "./veil.js";

/** @import {Topic} from "../label/contract.js" */

export class MediaPane {
  #root;
  /** @type {Gallery | null} */
  #shown = null;
  #showing = "";
  /** Made ahead, so that the next post's picture has loaded by the time that it comes up. @type {Map<string, Gallery>} */
  #ready = new Map();

  /** @param {HTMLElement} root Once it has had media it stays, so that the editor keeps its width. */
  constructor(root) {
    this.#root = root;
  }

  /**
   * It may be called at every change: what is up stays as it is, revealed or playing.
   * @param {Topic | undefined} topic
   * @param {Topic[]} coming
   * @param {boolean} distressing The lead may have said so since the posts were handed out.
   */
  show(topic, coming = [], distressing = false) {
    const name = (/** @type {Topic} */ one) =>
      JSON.stringify([one.id, one.media, one.suggestion?.frames, !one.suggestion, distressing]);
    const showing = topic ? name(topic) : "";
    if (showing !== this.#showing) {
      this.#showing = showing;
      this.#shown = topic?.media?.length ? (this.#ready.get(showing) ?? galleryOf(topic, distressing)) : null;
      const none = element("p", "muted", topic ? gettext("No picture or video") : "");
      this.#root.replaceChildren(this.#shown?.element ?? none);
      if (this.#shown) this.#root.hidden = false;
    }
    const ahead = coming.filter((one) => one.media?.length && one.id !== topic?.id);
    this.#ready = new Map(ahead.map((one) => [name(one), this.#ready.get(name(one)) ?? galleryOf(one, distressing)]));
  }

  /**
   * Says whether it used the key.
   * @param {KeyboardEvent} event
   */
  key(event) {
    return this.#shown?.key(event) ?? false;
  }
}

/**
 * @param {Topic} topic
 * @param {boolean} distressing
 */
function galleryOf({ media = [], suggestion }, distressing) {
  const all = media.map((each) => ({ ...each, distressing: each.distressing || distressing }));
  /** @type {Gallery} */
  const gallery = new Gallery(all, {
    suggestion,
    enlarge() {
      gallery.pause();
      showLarge(all, { place: gallery.place, revealed: !isHidden(gallery.element), suggestion });
    },
  });
  return gallery;
}
