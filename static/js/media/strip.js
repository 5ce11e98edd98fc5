/** The strip along a clip: a part for each keyframe, as wide as it lasts and filled as high as the model scores it. */

import { gettext, interpolate, percent } from "../i18n.js";
import { element } from "../label/elements.js";

/** @import {Medium} from "./gallery.js" */

/**
 * @param {Medium} clip
 * @param {number[] | undefined} scores One for each keyframe, unless the model has not seen this clip.
 * @param {(second: number) => void} seek
 */
export function scoreStrip(clip, scores, seek) {
  const scored = scores?.length === clip.frames.length ? scores : undefined;
  const parts = clip.scenes.map(([second, frame], place) => {
    const score = scored && percent(scored[frame]);
    const part = element("button", "", element("span", "", score ?? clock(second)));
    part.type = "button";
    const said = score
      ? gettext("Keyframe at %(time)s: %(score)s for the suggestion")
      : gettext("Keyframe at %(time)s");
    part.title = part.ariaLabel = interpolate(said, { time: clock(second), score: score ?? "" });
    part.style.flexGrow = String((clip.scenes[place + 1]?.[0] ?? clip.seconds) - second);
    part.style.setProperty("--score", `${Math.round(100 * (scored?.[frame] ?? 0))}%`);
    part.onclick = () => seek(second);
    return part;
  });
  return element("div", "media-strip", ...parts);
}

/** @param {number} seconds */
export function clock(seconds) {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}
