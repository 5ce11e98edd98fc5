/** When the author usually posted from the selected post's place, which tells a home from an office. */

import { element } from "../../label/elements.js";
import { hueOf } from "./paint.js";
import { placeName } from "./wording.js";

/**
 * Nothing for a post that is in no cluster.
 * @param {import("./gaze.js").Gaze} gaze
 */
export function routineOf(gaze) {
  const index = gaze.story.posts.cluster[gaze.selected];
  if (index < 0) return [];
  const { posts, home_posts: nights, bins } = gaze.story.timeline.clusters[index];
  const [most, daily] = [Math.max(1, ...bins), bins.length / 2];
  const days = ["Weekdays", "Weekends"].map((name, day) => {
    const bars = bins.slice(day * daily, (day + 1) * daily).map((count, bin) => {
      const title = `${name} from ${Math.ceil((24 * bin) / daily)}:00, before onset: ${count}`;
      const bar = Object.assign(element("i", ""), { title, role: "img", ariaLabel: title });
      bar.style.height = `${(100 * count) / most}%`;
      return bar;
    });
    return element("div", "", element("div", `bars ${hueOf(index)}`, ...bars), name);
  });
  const heading = `${placeName(gaze, gaze.selected)}: ${posts} posts, ${nights} on week nights before onset`;
  return [element("div", "", heading), element("div", "days", ...days)];
}
