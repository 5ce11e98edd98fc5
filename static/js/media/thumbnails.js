/** A post's media in a list or a grid: a row of one height, each opening large. */

import { gettext, interpolate } from "../i18n.js";
import { element } from "../label/elements.js";
import { isClip } from "./gallery.js";
import { showLarge } from "./large.js";
import { clock } from "./strip.js";
import { isHidden } from "./veil.js";

/** @param {import("./gallery.js").Medium[]} media */
export function thumbnails(media) {
  const row = element("div", "media-thumbnails");
  row.classList.toggle(
    "veiled",
    media.some((each) => each.distressing),
  );
  for (const [place, medium] of media.entries()) {
    const [{ address, caption }] = medium.frames;
    const picture = Object.assign(element("img", ""), { loading: "lazy", alt: "", src: address });
    const opener = element("button", "", picture);
    if (isClip(medium)) opener.append(element("span", "badge plain", `▶ ${clock(medium.seconds ?? 0)}`));
    opener.type = "button";
    opener.ariaLabel = isClip(medium) ? gettext("Open the clip") : gettext("Open the picture");
    if (caption) opener.title = interpolate(gettext("Model-written: %(caption)s"), { caption });
    opener.onclick = (event) => {
      // The row may lie in something that a click chooses.
      event.stopPropagation();
      showLarge(media, { place, revealed: !isHidden(row) });
    };
    row.append(opener);
  }
  return row;
}
