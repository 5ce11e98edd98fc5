/**
 * Draws each `[data-chart]` element with Chart.js, and redraws it in place when a live update changes its data.
 *
 * `data-percent` writes its figures as percentages. `data-join` is "none" for no line, or "gaps" for one across them.
 *
 * @typedef {{value: number | null, low?: number | null, high?: number | null, n?: number, link?: string}} Point
 * @typedef {{labels: string[], series: {name: string, points: Point[]}[]}} Plot
 */

import { LOCALE, decimal, gettext, interpolate, number, percent } from "../i18n.js";

const Chart = /** @type {any} */ (window).Chart;
const CAP = 4;
const PERCENT = { style: "percent", minimumFractionDigits: 0, maximumFractionDigits: 0 };

/** Draws each point's interval as a whisker. */
const whiskers = {
  id: "whiskers",
  /**
   * Series with no line stand side by side, so that their whiskers do not cover each other.
   * @param {any} chart
   * @param {{index: number, meta: any}} series
   */
  afterDatasetUpdate(chart, { index, meta }) {
    if (chart.options.showLine === false) for (const point of meta.data) point.x += (index - 0.5) * 4 * CAP;
  },
  /** @param {any} chart */
  beforeDatasetsDraw(chart) {
    const { ctx: pen, scales } = chart;
    chart.data.datasets.forEach(
      (/** @type {{points: Point[], borderColor: string}} */ series, /** @type {number} */ place) => {
        if (!chart.isDatasetVisible(place)) return;
        pen.save();
        pen.strokeStyle = series.borderColor;
        pen.globalAlpha = 0.6;
        pen.beginPath();
        series.points.forEach(({ low, high }, index) => {
          if (low == null || high == null) return;
          const { x } = chart.getDatasetMeta(place).data[index];
          const [bottom, top] = [low, high].map((value) => scales.y.getPixelForValue(Math.max(value, scales.y.min)));
          pen.moveTo(x, bottom);
          pen.lineTo(x, top);
          for (const y of [bottom, top]) {
            pen.moveTo(x - CAP, y);
            pen.lineTo(x + CAP, y);
          }
        });
        pen.stroke();
        pen.restore();
      },
    );
  },
};

/**
 * @param {string} name
 * @param {Point} point
 * @param {boolean} shares
 */
function describe(name, { value, low, high, n = 0 }, shares) {
  const write = shares ? percent : decimal;
  if (value == null || low == null || high == null)
    return `${name}: ${value == null ? gettext("undefined") : number(value)}`;
  const figures = { value: write(value), low: write(low), high: write(high) };
  return interpolate(gettext("%(name)s: %(value)s (%(low)s to %(high)s, n = %(n)s)"), { name, ...figures, n });
}

/**
 * @param {boolean} counts Bars of whole numbers, or else figures up to 1.
 * @param {CSSStyleDeclaration} style
 * @param {DOMStringMap} data
 */
function options(counts, style, data) {
  const shares = "percent" in data;
  const ticks = { color: style.color, maxRotation: 0 };
  return {
    animation: false,
    maintainAspectRatio: false,
    showLine: data.join !== "none",
    spanGaps: data.join === "gaps",
    interaction: { mode: "nearest", axis: counts ? "x" : "xy", intersect: false },
    scales: {
      x: { offset: true, grid: { display: false }, ticks },
      y: {
        suggestedMin: 0,
        max: counts ? undefined : 1,
        grid: { color: style.borderTopColor },
        border: { display: false },
        ticks: { ...ticks, maxTicksLimit: 6, precision: counts ? 0 : 1, format: shares ? PERCENT : undefined },
      },
    },
    plugins: {
      legend: { align: "end", labels: { color: style.color, usePointStyle: true, boxHeight: 7 } },
      tooltip: {
        callbacks: {
          label: (/** @type {any} */ { dataset, dataIndex }) =>
            describe(dataset.label, dataset.points[dataIndex], shares),
        },
      },
    },
    onClick: (/** @type {unknown} */ _, /** @type {any[]} */ [hit], /** @type {any} */ chart) => {
      const link = hit && chart.data.datasets[hit.datasetIndex].points[hit.index].link;
      if (link) location.assign(link);
    },
  };
}

/** @param {HTMLElement} box */
function draw(box) {
  const canvas = /** @type {HTMLCanvasElement} */ (box.querySelector("canvas"));
  const { labels, series } = /** @type {Plot} */ (JSON.parse(box.dataset.chart ?? ""));
  const style = getComputedStyle(canvas);
  const colours = [style.caretColor, style.textDecorationColor];
  const counts = box.dataset.type === "bar";
  const chart = Chart.getChart(canvas) ?? new Chart(canvas, { type: box.dataset.type, plugins: [whiskers] });
  chart.options = options(counts, style, box.dataset);
  chart.data.labels = labels;
  series.forEach(({ name, points }, place) => {
    // The same object each time, so that a series hidden by its legend stays hidden.
    Object.assign((chart.data.datasets[place] ??= {}), {
      label: name,
      points,
      data: points.map((point) => point.value),
      borderColor: colours[place],
      backgroundColor: colours[place],
      borderWidth: counts ? 0 : 2,
      pointStyle: counts ? "rect" : ["circle", "triangle"][place],
      pointRadius: 4,
      clip: false,
    });
  });
  chart.resize();
  chart.update();
}

function drawAll() {
  for (const chart of Object.values(Chart.instances)) if (!chart.canvas.isConnected) chart.destroy();
  for (const box of document.querySelectorAll("[data-chart]")) draw(/** @type {HTMLElement} */ (box));
}

Chart.defaults.locale = LOCALE;
Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
document.addEventListener("htmx:after:swap", drawAll);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawAll);
drawAll();
