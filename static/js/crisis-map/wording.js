/**
 * The page's setup, and its words for counts and times.
 *
 * @typedef {{gold: number, model: number, unlabelled: number}} Count
 */

import { element, part } from "../label/elements.js";

/** @type {{api: string, csrf: string, zone: string, types: Record<string, string>}} */
export const setup = JSON.parse(part("setup").textContent ?? "");
export const number = new Intl.NumberFormat("en").format;
export const brief = new Intl.NumberFormat("en", { notation: "compact" }).format;
const clock = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short", timeZone: setup.zone });

/** @param {string | number} time */
export function when(time) {
  return clock.format(new Date(time));
}

/** @param {Count} count */
export function total({ gold, model, unlabelled }) {
  return gold + model + unlabelled;
}

/** @param {Count} count */
export function told(count) {
  const parts = [`${number(count.gold)} gold`, `${number(count.model)} model`];
  if (count.unlabelled) parts.push(`${number(count.unlabelled)} unlabelled`);
  return `${number(total(count))} post${total(count) === 1 ? "" : "s"} (${parts.join(", ")})`;
}

/** @param {Count} count */
export function badges({ gold, model, unlabelled }) {
  return [
    gold && element("span", "tier gold-tier", `${brief(gold)} gold`),
    model && element("span", "tier", `${brief(model)} model`),
    unlabelled && element("span", "tier none-tier", brief(unlabelled)),
  ].filter((badge) => badge !== 0);
}

/** @param {number} minutes */
export function lasting(minutes) {
  const [size, unit] = minutes % 1440 ? (minutes % 60 ? [minutes, "minute"] : [minutes / 60, "hour"]) : [minutes / 1440, "day"];
  return `${size} ${unit}${size === 1 ? "" : "s"}`;
}
