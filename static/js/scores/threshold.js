/** The threshold slider: how many posts pass, and how many of the relevant ones. */

import { element, part, write } from "../label/elements.js";

/**
 * Each list has an entry for every step of the slider. A recall is its value, and its interval's two ends.
 * @type {{decided: number[], suggested: number[], unscored: number, recalls: number[][], relevant: number}}
 */
const { decided, suggested, unscored, recalls, relevant } = JSON.parse(part("slider").textContent ?? "");
const FEW = 20;
const slider = /** @type {HTMLInputElement} */ (part("threshold"));
const count = (/** @type {number} */ number) => number.toLocaleString("en");
const percent = (/** @type {number} */ share) => `${Math.round(100 * share)}%`;

// Only the model's scores: decisions would stand as three spikes and flatten the rest.
const heights = suggested.map((reaching, step) => reaching - (suggested[step + 1] ?? 0));
const bars = heights.map((height) => {
  const bar = element("span", "");
  bar.style.height = percent(height / Math.max(1, ...heights));
  return bar;
});
part("spread").append(...bars);
part("spread").hidden = !suggested[0];

function update() {
  const step = Math.round(100 * slider.valueAsNumber);
  bars.forEach((bar, at) => bar.classList.toggle("passes", at >= step));
  write("least", slider.valueAsNumber.toFixed(2));
  write("passing", `${count(decided[step] + suggested[step])} of ${count(decided[0] + suggested[0] + unscored)}`);
  const waiting = unscored ? `; ${count(unscored)} not scored yet` : "";
  write("passing-note", `${count(decided[step])} by grade, ${count(suggested[step])} by the model${waiting}`);
  const [recall, low, high] = recalls[step] ?? [];
  write("recall", relevant ? percent(recall) : "Unknown");
  write(
    "recall-note",
    relevant
      ? `Likely ${percent(low)} to ${percent(high)}, n = ${count(relevant)}${relevant < FEW ? ": too few to rely on" : ""}`
      : "No audit post has the top grade yet (n = 0). Go on labelling.",
  );
  slider.ariaValueText = `${part("least").textContent}: ${part("passing").textContent} pass, recall ${part("recall").textContent}`;
}

slider.addEventListener("input", update);
update();
