/** What opens over or beside the post: the flag's comment, the key sheet and the guideline. */

import { composing } from "./controls.js";
import { element, part } from "./elements.js";
import { chord } from "./keys.js";
import { Shelf } from "./shelf.js";

/** @import {EditorModule} from "./contract.js" */
/** @import {Desk} from "./desk.js" */

/**
 * @param {Desk} desk
 * @returns {() => void} Opens it.
 */
export function flagDialog(desk) {
  const dialog = /** @type {HTMLDialogElement} */ (part("flagging"));
  const comment = /** @type {HTMLTextAreaElement} */ (part("comment"));
  /** @type {number | undefined} */
  let item;

  /** @param {"accept" | "skip"} action */
  function finish(action) {
    comment.value = comment.value.trim();
    if (!comment.reportValidity()) return;
    dialog.close();
    // Another tab may have answered the post while the comment was being written.
    if (desk.sitting?.item.id === item) desk[action](comment.value);
  }

  part("flag-accept").onclick = () => finish("accept");
  part("flag-skip").onclick = () => finish("skip");
  part("flag-cancel").onclick = () => dialog.close();
  comment.onkeydown = (event) => {
    const pressed = chord(event);
    if (composing(event) || !["Enter", "Ctrl+Enter"].includes(pressed)) return;
    event.preventDefault();
    finish(pressed === "Enter" ? "accept" : "skip");
  };

  return () => {
    if (!desk.sitting) return;
    // A comment survives Cancel, so that one can look at the post again.
    if (item !== desk.sitting.item.id || !comment.value) comment.value = desk.sitting.flag;
    item = desk.sitting.item.id;
    // Emptying the comment takes a flag back.
    comment.required = !desk.sitting.flag;
    dialog.showModal();
  };
}

/**
 * @param {EditorModule} kind
 * @returns {() => void} Opens it.
 */
export function keySheet(kind) {
  const rows = kind.KEYS.flatMap(([keys, meaning]) => [
    element("dt", "", ...keys.map((key) => element("kbd", "", key))),
    element("dd", "", meaning),
  ]);
  part("editor-keys").replaceChildren(...rows);
  return () => /** @type {HTMLDialogElement} */ (part("key-sheet")).showModal();
}

/**
 * @param {string} owner
 * @returns {() => void} Shows or hides it, and remembers which.
 */
export function guidelinePanel(owner) {
  /** @type {Shelf<boolean>} */
  const choices = new Shelf(owner, "choice");
  /** @param {boolean} open */
  function set(open) {
    part("guideline").hidden = !open;
    part("guide").ariaExpanded = String(open);
  }
  set(choices.get("guideline") ?? false);
  return () => {
    const open = part("guide").ariaExpanded !== "true";
    set(open);
    choices.put("guideline", open);
    // On a narrow screen it lies below the post.
    if (open) part("guideline").scrollIntoView({ block: "nearest" });
  };
}
