/** Gives the review pages their keys: each one presses the control whose `data-key` names it. */

import { belongsToControl, chord } from "../label/keys.js";
import { Editing } from "./editing.js";

const panel = document.getElementById("editing");
const editing = panel && new Editing(panel);

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && event.target instanceof HTMLTextAreaElement) return event.target.blur();
  if (belongsToControl(event)) return;
  if (editing?.open) return editing.key(event);
  const control = document.querySelector(`[data-key="${CSS.escape(chord(event))}"]`);
  if (!(control instanceof HTMLElement)) return;
  event.preventDefault();
  // A key that is still held down must not settle the next post unseen.
  if (event.repeat) return;
  if (control instanceof HTMLTextAreaElement) control.focus();
  else control.click();
});

// A second press while the first is on its way would be refused as someone else's change.
let sent = false;
document.getElementById("acting")?.addEventListener("submit", (event) => {
  if (sent) event.preventDefault();
  sent = true;
});
addEventListener("pageshow", () => (sent = false));
