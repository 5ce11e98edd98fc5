/** Keeps the page abreast of the project: progress, the model, the settings, and posts for an empty queue. */

import { part, write } from "./elements.js";
import { Outage } from "./server.js";

/** @import {Desk} from "./desk.js" */

// In milliseconds. A busy team sends several hints a second; a dead worker sends none.
const SHORTEST_GAP = 2_000;
const LONGEST_GAP = 15_000;

/**
 * @param {Desk} desk
 * @param {() => void} onSettings Called when `desk.server.setup` has been fetched again.
 * @returns {() => void} Fetches the settings again.
 */
export function followProject(desk, onSettings) {
  const { server, courier } = desk;

  const status = throttled(async () => {
    const asked = desk.progress;
    const { progress, model } = await server.get("project");
    // A receipt that came meanwhile is newer.
    if (desk.progress === asked) desk.progress = progress;
    write("model", model.message);
    part("model").dataset.state = model.state;
    desk.page.render();
  });
  const settings = throttled(async () => {
    await server.refresh();
    onSettings();
  });
  const items = throttled(async () => {
    if (!desk.queue.length || courier.trouble) courier.fetchItems();
  });

  const hints = {
    progress: [status, items],
    members: [items],
    model: [status],
    held: [async () => courier.fetchItems()],
    job: [status],
    settings: [status, settings, items],
  };
  for (const [topic, reactions] of Object.entries(hints)) {
    for (const react of reactions) document.body.addEventListener(`live-${topic}`, react);
  }
  for (const react of [status, items]) setInterval(react, LONGEST_GAP);
  for (const react of [status, items, settings]) document.addEventListener("visibilitychange", react);
  addEventListener("online", () => courier.fetchItems());
  status();
  return settings;
}

/**
 * Runs at once, and then at most once a gap, so that the last call is never lost. A hidden tab asks for nothing.
 * @param {() => Promise<void>} ask
 */
function throttled(ask) {
  let resting = false;
  let wanted = false;
  return async function run() {
    wanted = resting;
    if (resting || document.hidden) return;
    resting = true;
    try {
      await ask();
    } catch (error) {
      // The courier reports an outage when there is something to lose by it.
      if (!(error instanceof Outage)) throw error;
    } finally {
      setTimeout(() => {
        resting = false;
        if (wanted) void run();
      }, SHORTEST_GAP);
    }
  };
}
