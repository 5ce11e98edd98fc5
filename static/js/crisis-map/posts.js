/**
 * The posts behind a cluster or a place, each answer with a way to send it to review.
 *
 * @typedef {{item: number, project: string, about: string, says: string, tier: string, flagged: boolean}} Saying
 * @typedef {{text: string, posted_at: string | null, answers: Saying[]}} Post
 */

import { gettext, interpolate } from "../i18n.js";
import { element, part, write } from "../label/elements.js";
import { query } from "./address.js";
import { ask, attempt } from "./requests.js";
import { when } from "./wording.js";

const PAGE = 20;
/** @type {Record<string, string>} */
const TIERS = {
  gold: gettext("gold"),
  silver: gettext("model: silver"),
  suggestion: gettext("model"),
  none: gettext("unlabelled"),
};
/** @type {Element | null} */
let opener = null;
let latest = 0;

/**
 * @param {string} title
 * @param {Record<string, string>} where
 */
export function openPosts(title, where) {
  if (part("posts").hidden) opener = document.activeElement;
  part("post-list").replaceChildren();
  write("posts-title", title);
  show(true);
  part("posts-title").focus();
  return load(`posts/?${query({ ...where, limit: PAGE })}`);
}

export function closePosts() {
  const inside = part("posts").contains(document.activeElement);
  show(false);
  if (inside) (opener instanceof HTMLElement && opener.isConnected ? opener : part("map")).focus();
}

/** @param {boolean} shown */
function show(shown) {
  part("posts").hidden = !shown;
  part("places").hidden = shown;
}

/** @param {string} address */
function load(address) {
  const mine = ++latest;
  part("more").hidden = true;
  return attempt("posts", async () => {
    /** @type {{results: Post[], next: string | null}} */
    const { results, next } = await ask(address);
    if (mine !== latest) return;
    part("post-list").append(...results.map(card));
    if (!part("post-list").children.length)
      part("post-list").append(element("li", "muted", gettext("No post fits this view.")));
    Object.assign(part("more"), { hidden: !next, onclick: () => load(`posts/${new URL(next ?? "").search}`) });
  });
}

/** @param {Post} post */
function card({ text, posted_at, answers }) {
  const words = Object.assign(element("div", "post-text", text), { dir: "auto" });
  return element(
    "li",
    "",
    element("span", "help", posted_at ? when(posted_at) : gettext("No time")),
    words,
    ...answers.map(saying),
  );
}

/** @param {Saying} said */
function saying({ item, project, about, says, tier, flagged }) {
  const button = element("button", "small quiet", flagged ? gettext("In review") : gettext("Wrong?"));
  button.title = interpolate(gettext("Send it to review in %(project)s"), { project });
  button.ariaDisabled = String(flagged);
  button.onclick = () =>
    attempt("flag", async () => {
      if (button.ariaDisabled === "true") return;
      await ask("flags/", "POST", { item });
      Object.assign(button, { textContent: gettext("In review"), ariaDisabled: "true" });
    });
  const words = element("span", "", element("bdi", "muted", about), ": ", element("bdi", "", says));
  return element("div", "saying", element("span", `tier ${tier}-tier`, TIERS[tier]), words, button);
}
