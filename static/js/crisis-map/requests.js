/** Asks the map's API, and shows what goes wrong. */

import { gettext, interpolate } from "../i18n.js";
import { part } from "../label/elements.js";
import { setup } from "./wording.js";

/** @type {Map<unknown, string>} */
const troubles = new Map();

/**
 * @param {string} address Within the map's API, or whole.
 * @param {string} method
 * @param {object} [content]
 */
export async function ask(address, method = "GET", content) {
  const headers = { "Content-Type": "application/json", "X-CSRFToken": setup.csrf };
  const url = new URL(address, new URL(setup.api, location.href));
  const reply = await fetch(url, { method, headers, body: content && JSON.stringify(content) }).catch(() => {
    throw new Error(gettext("The server cannot be reached, so the map may be out of date."));
  });
  if (reply.status === 401) throw new Error(gettext("You are signed out. Reload the page to sign in."));
  if (!reply.ok)
    throw new Error(
      (await reply.json().catch(() => ({}))).detail ??
        interpolate(gettext("The server has a fault (%(status)s)."), { status: reply.status }),
    );
  return reply.status === 204 ? null : reply.json();
}

/**
 * Shows the work's failure until the same `topic` next succeeds.
 * @param {unknown} topic
 * @param {() => Promise<unknown>} work
 */
export async function attempt(topic, work) {
  try {
    await work();
    troubles.delete(topic);
  } catch (error) {
    troubles.set(topic, /** @type {Error} */ (error).message);
  }
  Object.assign(part("trouble"), { hidden: !troubles.size, textContent: [...new Set(troubles.values())].join(" ") });
}

/**
 * Runs the work one at a time. Calls made meanwhile share one more run, so a dragged slider never queues requests.
 * @param {() => Promise<unknown>} work
 */
export function inTurn(work) {
  let running = Promise.resolve();
  let waiting = false;
  return () => {
    if (!waiting) running = running.then(() => ((waiting = false), attempt(work, work)));
    waiting = true;
    return running;
  };
}
