/**
 * Draws marks on a layer of their own. The post stays one untouched text node, so marking never moves a word, breaks
 * the joins of Arabic letters or changes the order of mixed-direction text.
 */

import { gettext } from "/static/js/i18n.js";
import { element } from "/static/js/label/elements.js";
import { contains } from "./passage.js";

/** @import {Box, Geometry} from "./geometry.js" */
/** @import {Mark} from "./marking.js" */
/** @import {Palette} from "./palette.js" */
/** @import {Stretch} from "./passage.js" */

/**
 * @typedef {object} Scene
 * @property {readonly Mark[]} marks In reading order.
 * @property {Stretch | null} selection
 * @property {boolean} readOnly
 */

// In pixels. An outer mark stands this far off the one inside it.
const NESTING = 3;
const MOST_NESTING = 3;
const TAG_HEIGHT = 17;
// A tag that juts out further than this, over another mark, would seem to be that one's.
const MOST_JUT = 48;

/**
 * @param {HTMLElement} layer
 * @param {Geometry} geometry
 * @param {Palette} palette
 * @param {Scene} scene
 */
export function draw(layer, geometry, palette, { marks, selection, readOnly }) {
  const drawn = marks.map((mark, index) => {
    const group = element("div", "mark");
    Object.assign(group.dataset, { index, start: mark.start, end: mark.end, type: mark.type });
    group.classList.toggle("suggested", mark.suggested);
    group.classList.toggle("differs", mark.differs);
    group.classList.toggle("selected", mark === selection);
    palette.tint(group, mark.type);
    const boxes = geometry.boxes(mark).map((box) => widen(box, NESTING * heightOf(mark, marks)));
    group.append(...outlines(boxes, geometry.passage.rightToLeft));
    if (mark === selection && !readOnly) group.append(...handles(mark, geometry));
    return { mark, group, boxes };
  });
  const bare = selection && !marks.some((mark) => mark === selection) ? geometry.boxes(selection) : [];
  layer.replaceChildren(
    ...drawn.map(({ group }) => group),
    ...bare.map((box) => place(element("div", "cursor"), widen(box, 0))),
  );

  /** @type {Box[]} */
  const taken = [];
  for (const { mark, group, boxes } of drawn.filter(({ boxes }) => boxes.length)) {
    const name = element("span", "mark-name");
    name.dir = "auto";
    const tag = element("div", "mark-tag", name);
    tag.title = palette.nameOf(mark.type);
    if (!readOnly) tag.append(Object.assign(element("span", "mark-remove", "×"), { title: gettext("Remove (X)") }));
    group.append(tag);
    const inner = marks.some((other) => other !== mark && contains(other, mark));
    const spots = [palette.nameOf(mark.type), mark.type].flatMap((text) => {
      name.textContent = text;
      return [inner, !inner].map((below) => ({ text, below, ...tagBox(boxes, tag.offsetWidth, below, geometry) }));
    });
    const neighbours = drawn.filter((other) => !contains(other.mark, mark)).flatMap((other) => other.boxes);
    const misleads = (/** @type {typeof spots[number]} */ one) => one.jut > MOST_JUT && collision(one, neighbours);
    const free = spots.filter((one) => !collision(one, taken));
    const spot = free.find((one) => !misleads(one)) ?? free.at(-1) ?? slide(spots[2], taken);
    name.textContent = spot.text;
    tag.classList.toggle("below", spot.below);
    Object.assign(tag.style, { left: `${spot.left}px`, top: `${spot.top}px`, height: `${TAG_HEIGHT}px` });
    taken.push(spot);
  }
}

/**
 * A mark that runs on to another line is left open at the break, so that it reads as one.
 * @param {Box[]} boxes
 * @param {boolean} rightToLeft
 */
function outlines(boxes, rightToLeft) {
  return boxes.map((box) => {
    const outline = place(element("div", "mark-box"), box);
    outline.classList.toggle(rightToLeft ? "open-right" : "open-left", box.line > boxes[0].line);
    outline.classList.toggle(rightToLeft ? "open-left" : "open-right", box.line < boxes[boxes.length - 1].line);
    return outline;
  });
}

/**
 * How many layers of marks lie inside this one.
 * @param {Mark} mark
 * @param {readonly Mark[]} marks
 * @param {number} most
 * @returns {number}
 */
function heightOf(mark, marks, most = MOST_NESTING) {
  const inside = most ? marks.filter((other) => other !== mark && contains(mark, other)) : [];
  return Math.max(0, ...inside.map((other) => 1 + heightOf(other, inside, most - 1)));
}

/**
 * A tag sits on the corner where the mark begins, and stays within the frame.
 * @param {Box[]} boxes
 * @param {number} width
 * @param {boolean} below
 * @param {Geometry} geometry
 */
function tagBox(boxes, width, below, geometry) {
  const { rightToLeft } = geometry.passage;
  const box = (rightToLeft && boxes.findLast((other) => other.line === boxes[0].line)) || boxes[0];
  const left = Math.max(
    Math.min(box.left, 0),
    Math.min(rightToLeft ? box.right - width : box.left, Math.max(box.right, geometry.width) - width),
  );
  const top = below ? box.bottom - 1 : box.top - TAG_HEIGHT + 1;
  return {
    left,
    right: left + width,
    top,
    bottom: top + TAG_HEIGHT,
    line: box.line,
    jut: width - (box.right - box.left),
  };
}

/**
 * @param {Box} box
 * @param {Box[]} taken
 */
function collision(box, taken) {
  return taken.find(
    (other) =>
      box.left < other.right + 2 && other.left < box.right + 2 && box.top < other.bottom && other.top < box.bottom,
  );
}

/**
 * @template {Box} B
 * @param {B} box
 * @param {Box[]} taken
 * @returns {B}
 */
function slide(box, taken) {
  const other = collision(box, taken);
  return other ? slide({ ...box, left: other.right + 3, right: other.right + 3 + box.right - box.left }, taken) : box;
}

/**
 * @param {Mark} mark
 * @param {Geometry} geometry
 */
function handles(mark, geometry) {
  return /** @type {const} */ (["start", "end"]).flatMap((edge) => {
    const at = geometry.edge(mark, edge);
    if (!at) return [];
    const handle = place(element("div", "mark-handle"), { ...at, left: at.x, right: at.x });
    handle.dataset.edge = edge;
    handle.dataset.side = at.x === at.left ? "left" : "right";
    return [handle];
  });
}

/**
 * @param {Box} box
 * @param {number} by
 */
function widen(box, by) {
  return {
    left: box.left - by - 2,
    right: box.right + by + 2,
    top: box.top - by,
    bottom: box.bottom + by,
    line: box.line,
  };
}

/**
 * @param {HTMLElement} shape
 * @param {Box} box
 */
function place(shape, { left, right, top, bottom }) {
  Object.assign(shape.style, {
    left: `${left}px`,
    top: `${top}px`,
    width: `${right - left}px`,
    height: `${bottom - top}px`,
  });
  return shape;
}
