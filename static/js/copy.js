/** Makes each button with `data-copies` copy the field of that id. */

import { gettext } from "./i18n.js";

for (const button of document.querySelectorAll("button[data-copies]")) {
  const field = /** @type {HTMLInputElement} */ (document.getElementById(button.getAttribute("data-copies") ?? ""));
  button.addEventListener("click", async () => {
    field.select();
    // Browsers give the clipboard only to a secure address. Elsewhere the selection is ready for Ctrl+C.
    if (!navigator.clipboard) return;
    await navigator.clipboard.writeText(field.value);
    button.textContent = gettext("Copied");
  });
}
