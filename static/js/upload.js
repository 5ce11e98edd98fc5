/** Refuses a file that is too large before it is sent, and says that a large one is on its way. */

const input = /** @type {HTMLInputElement} */ (document.querySelector("input[type=file]"));
const status = /** @type {HTMLElement} */ (document.getElementById("upload-status"));
const idle = status.textContent;

input.addEventListener("change", () => {
  const tooLarge = (input.files?.[0]?.size ?? 0) > Number(input.dataset.limit);
  input.setCustomValidity(tooLarge ? (input.dataset.tooLarge ?? "") : "");
  input.reportValidity();
});
input.form?.addEventListener("submit", () => {
  status.textContent = "Uploading…";
});
// The Back button restores the page as it was left.
window.addEventListener("pageshow", () => {
  status.textContent = idle;
});

export {};
