/** The strip along a clip: a part for each keyframe, as wide as it lasts and filled as high as the model scores it. */

import { element } from "../label/elements.js";

/** @import {Medium} from "./gallery.js" */

const PERCENT = new Intl.NumberFormat("en", { style: "percent" });

/**
 * @param {Medium} clip
 * @param {number[] | undefined} scores One for each keyframe, unless the model has not seen this clip.
 * @param {(second: number) => void} seek
 */
export function scoreStrip(clip, scores, seek) {
  const scored = scores?.length === clip.frames.length ? scores : undefined;
  const parts = clip.scenes.map(([second, frame], place) => {
    const score = scored && PERCENT.format(scored[frame]);
    const part = element("button", "", element("span", "", score ?? clock(second)));
    part.type = "button";
    part.title = part.ariaLabel = `Keyframe at ${clock(second)}${score ? `: ${score} for the suggestion` : ""}`;
    part.style.flexGrow = String((clip.scenes[place + 1]?.[0] ?? clip.seconds) - second);
    part.style.setProperty("--score", score ?? "0%");
    part.onclick = () => seek(second);
    return part;
  });
  return element("div", "media-strip", ...parts);
}

/** @param {number} seconds */
export function clock(seconds) {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}
