/**
 * Plots the mean grade of each bin of distance or time, and the four curves fitted to them.
 * The axis is the square root, since most posts are near and most of the fall comes early.
 *
 * @typedef {{bins: number[][], curves: {form: string, points: number[][]}[]}} Decay
 */

import { LOCALE, decimal, gettext, number } from "../i18n.js";

const Chart = /** @type {any} */ (window).Chart;
const DASHES = [[], [8, 4], [2, 3], [10, 3, 2, 3]];

/** @param {number[][]} rows */
function points(rows) {
  return rows.map(([distance, score, posts]) => ({ x: Math.sqrt(distance), y: score, posts }));
}

/**
 * Round distances that lie well apart on the axis.
 * @param {{max: number, ticks: {value: number}[]}} axis
 */
function placeTicks(axis) {
  axis.ticks = [{ value: 0 }];
  for (let power = 0.001; power < 1e6; power *= 10) {
    for (const value of [1, 2, 5].map((digit) => Math.sqrt(digit * power))) {
      if (value <= axis.max && value - axis.ticks[axis.ticks.length - 1].value > axis.max / 10)
        axis.ticks.push({ value });
    }
  }
}

/** @param {number} root */
function distance(root) {
  return (root ** 2).toLocaleString(LOCALE, { maximumSignificantDigits: 3 });
}

/** @param {HTMLElement} box */
function draw(box) {
  const canvas = /** @type {HTMLCanvasElement} */ (box.querySelector("canvas"));
  const { bins, curves } = /** @type {Decay} */ (JSON.parse(box.querySelector("script")?.textContent ?? ""));
  const { color, borderTopColor, caretColor } = getComputedStyle(canvas);
  const axis = (/** @type {string} */ text) => ({
    title: { display: true, text, color },
    grid: { color: borderTopColor },
  });
  const lines = curves.map(({ form, points: along }, rank) => ({
    label: form,
    data: points(along),
    showLine: true,
    pointRadius: 0,
    pointHitRadius: 0,
    pointStyle: "line",
    borderColor: rank ? color : caretColor,
    borderWidth: rank ? 1 : 3,
    borderDash: DASHES[rank],
  }));
  Chart.getChart(canvas)?.destroy();
  new Chart(canvas, {
    type: "scatter",
    data: {
      datasets: [
        { label: "bins", data: points(bins), backgroundColor: color, borderColor: color, clip: false },
        ...lines,
      ],
    },
    options: {
      animation: false,
      maintainAspectRatio: false,
      scales: {
        x: {
          ...axis(box.dataset.unit ?? ""),
          min: 0,
          bounds: "data",
          afterBuildTicks: placeTicks,
          ticks: { color, callback: distance },
        },
        y: { ...axis(gettext("Mean grade")), min: 0, max: 1, ticks: { color, stepSize: 0.25, callback: number } },
      },
      plugins: {
        legend: {
          labels: { color, boxWidth: 24, boxHeight: 0, filter: (/** @type {any} */ entry) => entry.datasetIndex > 0 },
        },
        tooltip: {
          callbacks: {
            label: (/** @type {any} */ { raw }) =>
              `${distance(raw.x)} ${box.dataset.unit}: ${decimal(raw.y)}, n = ${number(raw.posts)}`,
          },
        },
      },
    },
  });
}

function drawAll() {
  for (const box of document.querySelectorAll(".decay")) draw(/** @type {HTMLElement} */ (box));
}

Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawAll);
drawAll();
