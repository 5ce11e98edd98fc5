/** Offers the next project that has work: when this one has no more, and when it is a sieve with labels enough. */

import { belongsToControl, chord } from "./keys.js";

const SETTLING = 400; // Milliseconds. The page is also empty for a moment between items.
const WHILE_EMPTY = 5000;
const WHILE_SIFTING = 20_000;

/** @typedef {{action: string, project: string, address: string, dry: boolean}} Task */

const waiting = /** @type {HTMLElement} */ (document.getElementById("waiting"));
const onward = /** @type {HTMLElement} */ (document.getElementById("onward"));
const enough = document.getElementById("enough");

/**
 * @param {HTMLElement} offer
 * @param {Task | null} task
 */
function show(offer, task) {
  offer.hidden = !task;
  if (!task) return;
  /** @type {HTMLAnchorElement} */ (offer.querySelector("a")).href = task.address;
  /** @type {HTMLElement} */ (offer.querySelector("span")).textContent = task.action;
  /** @type {HTMLElement} */ (offer.querySelector("bdi")).textContent = task.project;
}

async function ask() {
  if (document.hidden) return;
  /** @type {Task | null} */
  const task = await fetch(onward.dataset.address ?? "")
    .then((reply) => reply.json())
    .catch(() => null); // The page says for itself when the server is away.
  show(onward, task?.dry ? task : null);
  if (enough) show(enough, task?.dry ? null : task);
}

function askIfEmpty() {
  if (!waiting.hidden) ask();
}

let wasHidden = waiting.hidden;
new MutationObserver(() => {
  if (wasHidden === waiting.hidden) return;
  wasHidden = waiting.hidden;
  onward.hidden = true;
  setTimeout(askIfEmpty, SETTLING);
}).observe(waiting, { attributeFilter: ["hidden"] });
setTimeout(askIfEmpty, SETTLING);
setInterval(askIfEmpty, WHILE_EMPTY);
if (enough) setInterval(ask, WHILE_SIFTING);

// While an editor is open, a plain N may be a label's key.
document.addEventListener("keydown", (event) => {
  const offer = { n: onward, "Shift+n": enough }[chord(event)];
  if (offer?.checkVisibility() && !belongsToControl(event)) offer.querySelector("a")?.click();
});
