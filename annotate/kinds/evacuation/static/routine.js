/** When the author usually posted from the selected post's place, which tells a home from an office. */

import { gettext, interpolate, ngettext } from "/static/js/i18n.js";
import { element } from "/static/js/label/elements.js";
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
  const days = [gettext("Weekdays"), gettext("Weekends")].map((name, day) => {
    const bars = bins.slice(day * daily, (day + 1) * daily).map((count, bin) => {
      const title = interpolate(gettext("%(days)s from %(hour)s:00, before onset: %(count)s"), {
        days: name,
        hour: Math.ceil((24 * bin) / daily),
        count,
      });
      const bar = Object.assign(element("i", ""), { title, role: "img", ariaLabel: title });
      bar.style.height = `${(100 * count) / most}%`;
      return bar;
    });
    return element("div", "", element("div", `bars ${hueOf(index)}`, ...bars), name);
  });
  const heading = interpolate(
    ngettext(
      "%(place)s: %(posts)s post, %(nights)s on week nights before onset",
      "%(place)s: %(posts)s posts, %(nights)s on week nights before onset",
      posts,
    ),
    { place: placeName(gaze, gaze.selected), posts, nights },
  );
  return [element("div", "", heading), element("div", "days", ...days)];
}
