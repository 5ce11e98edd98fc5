/** The view lives in the page's address. Every control writes to it, and every request reads from it. */

import { part } from "../label/elements.js";

const FILTERS = ["labels", "relevance", "types", "text", "source", "colour"];
export const form = /** @type {HTMLFormElement} */ (part("filters"));
export const view = new URLSearchParams(location.search);
const controls = /** @type {HTMLInputElement[]} */ ([...form.querySelectorAll("[name]")]);
const usual = new FormData(form);

/** @param {Record<string, string | string[]>} changes An empty value takes its name out. */
export function change(changes) {
  for (const [name, values] of Object.entries(changes)) {
    view.delete(name);
    for (const value of [values].flat().filter(Boolean)) view.append(name, value);
  }
  history.replaceState(null, "", view.size ? `?${view}` : location.pathname);
}

/** What this reader has no control for, such as a category of someone else's project, is left out. */
export function fillForm() {
  for (const control of controls) {
    if (control.type === "checkbox") control.checked = view.getAll(control.name).includes(control.value);
    else control.value = view.get(control.name) ?? String(usual.get(control.name));
    if (control instanceof HTMLSelectElement && control.selectedIndex < 0) control.selectedIndex = 0;
    if (control.checked) control.closest("details")?.setAttribute("open", "");
  }
  readForm();
}

export function readForm() {
  const chosen = new FormData(form);
  const unusual = (/** @type {string} */ name) => chosen.getAll(name).filter((value) => value !== usual.get(name));
  change(Object.fromEntries(controls.map(({ name }) => [name, unusual(name).map(String)])));
}

/**
 * The filters and the time shown, as the API takes them.
 * @param {Record<string, string | number | boolean>} more
 */
export function query(more = {}) {
  const asked = new URLSearchParams([...view].filter(([name]) => [...FILTERS, "since", "until"].includes(name)));
  asked.set("colour", String(new FormData(form).get("colour")));
  for (const [name, value] of Object.entries(more)) asked.set(name, String(value));
  return asked;
}
