/** Reads the file again as soon as a choice changes, so that what is confirmed is always what the preview shows. */

const FOCUS = "import-columns-focus";
const form = /** @type {HTMLFormElement} */ (document.getElementById("columns"));

form.addEventListener("change", (event) => {
  sessionStorage.setItem(FOCUS, /** @type {HTMLElement} */ (event.target).id);
  for (const button of document.querySelectorAll("button.primary")) button.toggleAttribute("disabled", true);
  form.requestSubmit();
});
document.getElementById(sessionStorage.getItem(FOCUS) ?? "")?.focus();
sessionStorage.removeItem(FOCUS);

export {};
