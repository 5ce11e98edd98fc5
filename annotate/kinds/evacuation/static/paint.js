/** What the two canvases share: colours from the style sheet, and ways to draw thousands of points in a frame. */

/** @import {Gaze} from "./gaze.js" */

const HUES = 7;
const TOKENS = ["text", "muted", "line", "edge", "surface", "sunken", "accent", "warn", "bad"];

/** @typedef {Record<string, string>} Inks By token. */

/** The browser resolves `light-dark()` only in a property, so each token is read through one. @param {HTMLElement} root */
export function inksOf(root) {
  const probe = root.appendChild(document.createElement("i"));
  const hues = ["none", ...Array(HUES).keys()].map((hue) => `hue-${hue}`);
  /** @type {Inks} */
  const inks = { font: `11px ${getComputedStyle(root).fontFamily}` };
  for (const token of [...TOKENS, ...hues]) {
    probe.style.color = `var(--${token})`;
    inks[token] = getComputedStyle(probe).color;
  }
  probe.remove();
  return inks;
}

/** The first cluster keeps its colour to itself. @param {number} cluster Or -1. */
export function hueOf(cluster) {
  return `hue-${cluster < 0 ? "none" : cluster && 1 + ((cluster - 1) % (HUES - 1))}`;
}

/**
 * A cleared canvas of this size, which takes coordinates in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 * @param {number} width
 * @param {number} height
 */
export function freshPen(canvas, width, height) {
  const [across, down] = [width, height].map((size) => Math.max(1, Math.round(size * devicePixelRatio)));
  if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, width, height);
  return pen;
}

/** Where each post is on a canvas, in pixels. NaN for one that is not on it. */
export class Scatter {
  /** @param {Gaze} gaze */
  constructor(gaze) {
    this.gaze = gaze;
    this.x = new Float32Array(gaze.story.count).fill(NaN);
    this.y = new Float32Array(gaze.story.count).fill(NaN);
  }

  /**
   * Dots in their clusters' colours. One that another would cover is left out, so the work is bounded by the pixels.
   * @param {CanvasRenderingContext2D} pen
   * @param {Inks} inks
   * @param {number[]} posts The first, and the one after the last.
   * @param {number} radius
   */
  dots(pen, inks, [first, end], radius) {
    const [width, height] = [pen.canvas.width / devicePixelRatio, pen.canvas.height / devicePixelRatio];
    const across = Math.ceil(width / radius) + 1;
    const taken = new Uint8Array(across * (Math.ceil(height / radius) + 1));
    const { cluster } = this.gaze.story.posts;
    for (let post = first; post < end; post++) {
      const x = this.x[post];
      const y = this.y[post];
      if (!(x >= 0 && y >= 0 && x < width && y < height)) continue;
      const cell = Math.floor(y / radius) * across + Math.floor(x / radius);
      // A cluster's colour still goes over a stray post's.
      const weight = cluster[post] < 0 ? 1 : 2;
      if (taken[cell] >= weight) continue;
      taken[cell] = weight;
      pen.fillStyle = inks[hueOf(cluster[post])];
      pen.beginPath();
      pen.arc(x, y, radius, 0, 2 * Math.PI);
      pen.fill();
    }
  }

  /**
   * A square round each post in evidence, and rings round those pointed at.
   * @param {CanvasRenderingContext2D} pen
   * @param {Inks} inks
   */
  marks(pen, inks) {
    const { evidence, selected, hovered } = this.gaze;
    Object.assign(pen, { strokeStyle: inks.text, lineWidth: 1 });
    for (const post of evidence) pen.strokeRect(this.x[post] - 5, this.y[post] - 5, 10, 10);
    for (const post of [selected, hovered]) {
      pen.beginPath();
      pen.arc(this.x[post], this.y[post], post === selected ? 8 : 11, 0, 2 * Math.PI);
      Object.assign(pen, { strokeStyle: inks.surface, lineWidth: 4.5 }).stroke();
      Object.assign(pen, { strokeStyle: post === selected ? inks.text : inks.accent, lineWidth: 2 }).stroke();
    }
  }

  /**
   * The nearest post within reach, or -1.
   * @param {number} x
   * @param {number} y
   * @param {number[]} posts The first, and the one after the last.
   */
  at(x, y, [first, end] = [0, this.x.length], reach = 12) {
    let [found, least] = [-1, reach ** 2];
    for (let post = first; post < end; post++) {
      const apart = (this.x[post] - x) ** 2 + (this.y[post] - y) ** 2;
      if (apart < least) [found, least] = [post, apart];
    }
    return found;
  }
}
