/** Shows a post's media over the whole page. */

import { gettext } from "../i18n.js";
import { element } from "../label/elements.js";
import { chord } from "../label/keys.js";
import { Gallery } from "./gallery.js";
import { reveal } from "./veil.js";

/**
 * @param {import("./gallery.js").Medium[]} media
 * @param {{place: number, revealed: boolean, suggestion?: Record<string, any> | null}} from
 */
export function showLarge(media, { place, revealed, suggestion }) {
  const gallery = new Gallery(media, { suggestion });
  gallery.show(place);
  reveal(gallery.element, revealed);
  const close = element("button", "quiet small", gettext("Close"), element("kbd", "", "Esc"));
  const dialog = element("dialog", "media-large", close, gallery.element);
  dialog.ariaLabel = gettext("The post’s media");
  close.onclick = () => dialog.close();
  dialog.onclose = () => dialog.remove();
  dialog.onkeydown = (event) => {
    // The page below must not take a key for an answer.
    event.stopPropagation();
    if (chord(event) !== "Shift+l") gallery.key(event);
    else if (!event.repeat) dialog.close();
  };
  document.body.append(dialog);
  dialog.showModal();
}
