/** Selecting, marking, resizing and removing by mouse, pen or finger. */

import { coincide, contains } from "./passage.js";

/** @import {Geometry, Point} from "./geometry.js" */
/** @import {Mark, Marking} from "./marking.js" */
/** @import {Stretch} from "./passage.js" */

/**
 * @typedef {object} Surface
 * @property {() => Marking} marking
 * @property {() => Geometry} geometry
 * @property {(stretch: Stretch | null, resized: Mark | null) => void} preview
 * @property {(stretch: Stretch) => void} mark Marks it with the likeliest type.
 */

// In pixels. A hand that moves less than this meant to click.
const SLACK = { mouse: 4, touch: 10 };

/**
 * @param {HTMLElement} stage
 * @param {Surface} surface
 */
export function followPointer(stage, surface) {
  /** @type {{marking: Marking, from: Point, edge?: string, moved: boolean} | null} */
  let press = null;

  /** @param {PointerEvent} event */
  function dragged(event) {
    if (!press) return null;
    const geometry = surface.geometry();
    const { passage, active } = press.marking;
    const to = geometry.locate(geometry.pointOf(event))?.offset ?? 0;
    if (!active || !press.edge) {
      const from = geometry.locate(press.from)?.offset ?? 0;
      return event.altKey ? passage.trim(from, to) : passage.snap(from, to);
    }
    const [fixed, held] = press.edge === "start" ? [active.end, active.start] : [active.start, active.end];
    // Within its own word an edge moves by letters, which gives a finger what Alt gives a mouse.
    const fine =
      event.altKey || passage.pieces.some((piece) => [held, to].every((at) => piece.start <= at && at <= piece.end));
    const reach = fine ? passage.trim(fixed, to) : passage.snap(fixed, to);
    return reach && passage.trim(fixed, to < fixed ? reach.start : reach.end);
  }

  /**
   * What is under a point: marks from the smallest up, then the word if it is not a mark.
   * @param {Point} point
   * @returns {Stretch[]}
   */
  function under(point) {
    const marking = surface.marking();
    const found = surface.geometry().locate(point);
    if (!found?.near) return [];
    const pieces = marking.passage.pieces.filter((piece) => contains(piece, found.letter) && !marking.markAt(piece));
    return [...marking.marks.filter((mark) => contains(mark, found.letter)).reverse(), ...pieces];
  }

  stage.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || !event.isPrimary || !(event.target instanceof HTMLElement)) return;
    const marking = surface.marking();
    if (event.target.closest(".mark-tag")) {
      const mark = marking.marks[Number(event.target.closest(".mark")?.getAttribute("data-index"))];
      return event.target.matches(".mark-remove") ? marking.remove(mark) : marking.select(mark);
    }
    press = { marking, from: surface.geometry().pointOf(event), edge: event.target.dataset.edge, moved: false };
    stage.setPointerCapture(event.pointerId);
  });

  stage.addEventListener("pointermove", (event) => {
    // A key may have brought another post in the middle of a drag.
    if (press?.marking !== surface.marking()) press = null;
    if (!press || !event.isPrimary) return;
    const { x, y } = surface.geometry().pointOf(event);
    press.moved ||=
      Math.hypot(x - press.from.x, y - press.from.y) > (event.pointerType === "mouse" ? SLACK.mouse : SLACK.touch);
    if (press.moved) surface.preview(dragged(event), press.edge ? press.marking.active : null);
  });

  stage.addEventListener("pointerup", (event) => {
    const marking = surface.marking();
    if (press?.marking !== marking || !event.isPrimary) return;
    const { from, edge, moved } = press;
    const stretch = moved ? dragged(event) : null;
    const { active, selection } = marking;
    press = null;
    if (edge && active && moved) return marking.resize(active, stretch ?? active);
    if (stretch) return surface.mark(stretch);
    const choices = moved ? [] : under(from);
    if (event.shiftKey && selection && choices.length) {
      const word = choices[choices.length - 1];
      const joined = { start: Math.min(selection.start, word.start), end: Math.max(selection.end, word.end) };
      return active ? marking.resize(active, joined) : marking.select(joined);
    }
    // Clicking again goes outward through nested marks, and then to the word.
    marking.select(choices[(choices.findIndex((choice) => coincide(choice, selection)) + 1) % choices.length] ?? null);
  });

  stage.addEventListener("pointercancel", () => {
    press = null;
    surface.marking().select(surface.marking().selection);
  });

  stage.addEventListener("dblclick", (event) => {
    const [smallest] = under(surface.geometry().pointOf(event));
    if (smallest) surface.mark(smallest);
  });
}
