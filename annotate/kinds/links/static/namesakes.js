/** Link once: the preview of a name's other mentions, in which each can be left out. */

import { gettext, interpolate, ngettext } from "/static/js/i18n.js";
import { element } from "/static/js/label/elements.js";
import { clamp } from "/static/js/map/boxes.js";
import { digits, row } from "/static/js/label/controls.js";
import { directed, reveal } from "./post.js";

/** @import {Bench, Pane} from "./bench.js" */
/** @import {Namesake} from "./contexts.js" */

// In characters, so that the name falls within the two lines that are shown.
const LEAD_IN = 60;

/**
 * How many other mentions would take the link, if it is shared.
 * @param {Bench} bench
 */
export function reach({ context, linking }) {
  const { count = 0, items = [] } = context?.namesakes ?? {};
  return count - items.filter(({ id, doubtful }) => doubtful || linking.link.share?.except.includes(id)).length;
}

/**
 * The share to send. The server's doubt may lift once it has the answer, but the preview promised to leave those out.
 * @param {Bench} bench
 */
export function promised({ context, linking: { link } }) {
  const apart = (context?.namesakes.items ?? []).filter(({ doubtful }) => doubtful).map(({ id }) => id);
  return link.share && { except: [...new Set([...link.share.except, ...apart])] };
}

/**
 * @param {Bench} bench
 * @returns {Pane}
 */
export function namesakesPane(bench) {
  const news = element("p", "news");
  const list = Object.assign(element("div", "options"), {
    role: "group",
    ariaLabel: gettext("Other mentions of this name"),
  });
  let cursor = 0;
  const items = () => bench.context?.namesakes.items ?? [];

  /** @param {number} index */
  function toggle(index) {
    const namesake = items()[index];
    if (!namesake) return;
    cursor = index;
    bench.focus();
    if (namesake.doubtful) return bench.complain(gettext("That one may mean another place, so it is asked by itself."));
    // With sharing off, ticking one shares with that one alone of those listed.
    const except = bench.linking.link.share?.except ?? items().map(({ id }) => id);
    const without = except.filter((id) => id !== namesake.id);
    bench.linking.edit({ share: { except: without.length < except.length ? without : [...except, namesake.id] } });
  }

  /** @param {number} by */
  function move(by) {
    cursor = clamp(cursor + by, 0, items().length - 1);
    bench.render();
  }

  /**
   * @param {Namesake} namesake
   * @param {number} index
   */
  function rowOf({ id, text, start, end, doubtful }, index) {
    const { share } = bench.linking.link;
    const linked = !doubtful && !!share && !share.except.includes(id);
    const cut = (/** @type {number} */ from, to = Infinity) => [...text].slice(from, to).join("");
    const before = start > LEAD_IN ? `…${cut(start - LEAD_IN, start).replace(/^\S{0,15}\s/, "")}` : cut(0, start);
    const quote = element("span", "quote", before, element("mark", "marked", cut(start, end)), cut(end));
    const fate = element(
      "span",
      "sort",
      doubtful ? gettext("Asked apart") : linked ? gettext("✓ Linked") : gettext("Left out"),
    );
    const made = row(index, linked, () => toggle(index), directed(quote, bench.options.language), fate);
    made.classList.toggle("cursor", index === cursor);
    return Object.assign(made, { title: text });
  }

  return {
    element: element("div", "pane namesakes", news, list),
    open: () => (cursor = 0),
    render() {
      const unlisted = (bench.context?.namesakes.count ?? 0) - items().length;
      const more = interpolate(ngettext("%(count)s more is not listed.", "%(count)s more are not listed.", unlisted), {
        count: unlisted,
      });
      const how = gettext("A digit, a click or Space leaves one out.") + (unlisted ? ` ${more}` : "");
      const none = bench.context
        ? gettext("No other mention of this name is waiting.")
        : gettext("They have not been fetched yet.");
      news.textContent = items().length ? how : none;
      const { scrollTop } = list;
      list.replaceChildren(...items().map(rowOf));
      list.scrollTop = scrollTop;
      reveal(list.children[cursor] ?? null);
    },
    commands: () => ({
      ...digits(items().length, toggle),
      ArrowUp: () => move(-1),
      ArrowDown: () => move(1),
      Space: () => toggle(cursor),
    }),
  };
}
