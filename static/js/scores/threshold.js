/** The threshold slider: how many posts pass, and how many of the relevant ones. */

import { decimal, gettext, interpolate, percent } from "../i18n.js";
import { element, part, write } from "../label/elements.js";

/**
 * Each list has an entry for every step of the slider. A recall is its value, and its interval's two ends.
 * @type {{decided: number[], suggested: number[], unscored: number, recalls: number[][], relevant: number}}
 */
const { decided, suggested, unscored, recalls, relevant } = JSON.parse(part("slider").textContent ?? "");
const FEW = 20;
const slider = /** @type {HTMLInputElement} */ (part("threshold"));

// Only the model's scores: decisions would stand as three spikes and flatten the rest.
const heights = suggested.map((reaching, step) => reaching - (suggested[step + 1] ?? 0));
const bars = heights.map((height) => {
  const bar = element("span", "");
  bar.style.height = `${(100 * height) / Math.max(1, ...heights)}%`;
  return bar;
});
part("spread").append(...bars);
part("spread").hidden = !suggested[0];

function update() {
  const step = Math.round(100 * slider.valueAsNumber);
  bars.forEach((bar, at) => bar.classList.toggle("passes", at >= step));
  write("least", decimal(slider.valueAsNumber));
  const passing = interpolate(gettext("%(some)s of %(all)s"), {
    some: decided[step] + suggested[step],
    all: decided[0] + suggested[0] + unscored,
  });
  write("passing", passing);
  const sources = unscored
    ? gettext("%(graded)s by grade, %(scored)s by the model; %(unscored)s not scored yet")
    : gettext("%(graded)s by grade, %(scored)s by the model");
  write("passing-note", interpolate(sources, { graded: decided[step], scored: suggested[step], unscored }));
  const likely =
    relevant < FEW
      ? gettext("Likely %(low)s to %(high)s, n = %(n)s: too few to rely on")
      : gettext("Likely %(low)s to %(high)s, n = %(n)s");
  const [recall, low, high] = recalls[step] ?? [];
  write("recall", relevant ? percent(recall) : gettext("Unknown"));
  write(
    "recall-note",
    relevant
      ? interpolate(likely, { low: percent(low), high: percent(high), n: relevant })
      : gettext("No audit post has the top grade yet (n = 0). Go on labelling."),
  );
  slider.ariaValueText = interpolate(gettext("%(least)s: %(passing)s pass, recall %(recall)s"), {
    least: decimal(slider.valueAsNumber),
    passing,
    recall: part("recall").textContent,
  });
}

slider.addEventListener("input", update);
update();
