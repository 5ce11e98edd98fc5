/** When this project has nothing more for the annotator, offers the next one that has. */

import { belongsToControl, chord } from "./keys.js";

const SETTLING = 400; // Milliseconds. The page is also empty for a moment between items.
const AGAIN = 5000;

const waiting = /** @type {HTMLElement} */ (document.getElementById("waiting"));
const offer = /** @type {HTMLElement} */ (document.getElementById("onward"));
const link = /** @type {HTMLAnchorElement} */ (offer.querySelector("a"));
let timer = setTimeout(ask, SETTLING);

async function ask() {
  if (waiting.hidden) return;
  timer = setTimeout(ask, AGAIN);
  if (document.hidden) return;
  /** @type {{action: string, project: string, address: string} | null} */
  const task = await fetch(offer.dataset.address ?? "")
    .then((reply) => reply.json())
    .catch(() => null); // The page says for itself when the server is away.
  offer.hidden = !task || waiting.hidden;
  if (!task) return;
  link.href = task.address;
  /** @type {HTMLElement} */ (link.querySelector("span")).textContent = task.action;
  /** @type {HTMLElement} */ (offer.querySelector("bdi")).textContent = task.project;
}

let wasHidden = waiting.hidden;
new MutationObserver(() => {
  if (wasHidden === waiting.hidden) return;
  wasHidden = waiting.hidden;
  offer.hidden = true;
  clearTimeout(timer);
  timer = setTimeout(ask, SETTLING);
}).observe(waiting, { attributeFilter: ["hidden"] });

document.addEventListener("keydown", (event) => {
  if (chord(event) === "n" && offer.checkVisibility() && !belongsToControl(event)) link.click();
});
