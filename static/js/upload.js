/** Refuses a file that is too large before it is sent, and says that a large one is on its way. */

import { gettext, interpolate } from "./i18n.js";

const input = /** @type {HTMLInputElement} */ (document.querySelector("input[type=file]"));
const status = /** @type {HTMLElement} */ (document.getElementById("upload-status"));
const idle = status.textContent;

input.addEventListener("change", () => {
  const files = [...(input.files ?? [])];
  const { limit, tooLarge = "", most } = input.dataset;
  const tooMany =
    files.length > Number(most)
      ? interpolate(gettext("Put more than %(most)s files in a zip."), { most: Number(most) })
      : "";
  input.setCustomValidity(files.reduce((sum, file) => sum + file.size, 0) > Number(limit) ? tooLarge : tooMany);
  input.reportValidity();
});
input.form?.addEventListener("submit", () => {
  status.textContent = gettext("Uploading…");
});
// The Back button restores the page as it was left.
window.addEventListener("pageshow", () => {
  status.textContent = idle;
});
