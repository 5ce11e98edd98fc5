/** Gives the review pages their keys: each one presses the control whose `data-key` names it. */

import { part } from "../label/elements.js";
import { belongsToControl, chord } from "../label/keys.js";
import { MediaPane } from "../media/pane.js";
import { Editing } from "./editing.js";

const media = new MediaPane(part("media"));
const editing = openCase();

/** Nothing on a page with no item, or for someone who may not decide it. */
function openCase() {
  /** @type {import("./editing.js").Case | null} */
  const post = JSON.parse(document.getElementById("editing-data")?.textContent ?? "null");
  if (!post) return null;
  if (post.topic.media) media.show({ ...post.topic, suggestion: post.suggestion });
  /** @type {Promise<import("../label/contract.js").EditorModule>} */
  const module = import(post.editor);
  void module.then(({ overview }) => overview?.(part("overview"), post.sides, post.topic, post.options));
  const panel = document.getElementById("editing");
  return panel && new Editing(panel, post, module);
}

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && event.target instanceof HTMLTextAreaElement) return event.target.blur();
  if (event.defaultPrevented || belongsToControl(event) || media.key(event)) return;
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
