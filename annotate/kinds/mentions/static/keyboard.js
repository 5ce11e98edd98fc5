/** Moving, selecting and resizing by key. Left and right always mean on the screen. */

import { coincide } from "./passage.js";

/** @import {Geometry} from "./geometry.js" */
/** @import {Marking} from "./marking.js" */
/** @import {Stretch} from "./passage.js" */

/** The word from which a selection was extended. @type {WeakMap<Stretch, Stretch>} */
const anchors = new WeakMap();

/**
 * @param {Marking} marking
 * @param {Geometry} geometry
 * @returns {Record<string, () => void>} By chord.
 */
export function movements(marking, geometry) {
  const { passage, selection } = marking;

  /** Marks, and the words that are not a mark already. A long mark is followed by its own words. */
  const stops = () =>
    geometry.inScreenOrder([...marking.marks, ...passage.words.filter((word) => !marking.markAt(word))]);

  /** @param {Stretch | undefined} stop */
  const go = (stop) => stop && marking.select(stop);

  /**
   * @param {Stretch[]} among In screen order.
   * @param {boolean} onward
   */
  function step(among, onward) {
    const all = selection && !among.includes(selection) ? geometry.inScreenOrder([selection, ...among]) : among;
    const ordered = onward ? all : all.toReversed();
    const next = selection ? ordered.indexOf(selection) + 1 : 0;
    const round = [...ordered.slice(next), ...ordered.slice(0, next)];
    go(round.find((stop) => !coincide(stop, selection)) ?? among[0]);
  }

  /** @param {boolean} down */
  function changeLine(down) {
    const [from] = selection ? geometry.boxes(selection) : [];
    if (!from) return go(stops().at(down ? 0 : -1));
    const others = passage.words.flatMap((word) => {
      const [box] = geometry.boxes(word);
      const lines = box ? (box.line - from.line) * (down ? 1 : -1) : 0;
      return lines > 0 ? [{ word, cost: lines * 1e6 + Math.abs(box.left + box.right - from.left - from.right) }] : [];
    });
    const nearest = others.sort((a, b) => a.cost - b.cost)[0]?.word;
    go(nearest && (marking.markAt(nearest) ?? nearest));
  }

  /**
   * @param {"start" | "end"} edge
   * @param {boolean} right
   * @param {boolean} byLetter
   */
  function moveEdge(edge, right, byLetter) {
    if (!selection) return;
    const { active } = marking;
    const onward = right !== passage.runsLeft(selection);
    let moved = passage.nudge(selection, edge, onward, byLetter);
    // An edge steps over the place where its mark would lie exactly on another.
    if (moved && active && marking.markAt(moved)) moved = passage.nudge(moved, edge, onward, byLetter);
    if (moved && active) marking.resize(active, moved);
    else if (moved) marking.select(moved);
  }

  /** @param {boolean} right */
  function extend(right) {
    if (!selection) return step(stops(), right !== passage.rightToLeft);
    if (marking.active) return moveEdge("end", right, false);
    const anchor = anchors.get(selection) ?? selection;
    const onward = right !== passage.runsLeft(anchor);
    const edge = selection.start < anchor.start || (!onward && selection.end <= anchor.end) ? "start" : "end";
    const moved = passage.nudge(selection, edge, onward, false);
    if (!moved) return;
    anchors.set(moved, anchor);
    marking.select(moved);
  }

  return {
    ArrowLeft: () => step(stops(), passage.rightToLeft),
    ArrowRight: () => step(stops(), !passage.rightToLeft),
    ArrowUp: () => changeLine(false),
    ArrowDown: () => changeLine(true),
    Home: () => go(stops().at(0)),
    End: () => go(stops().at(-1)),
    Space: () => step(geometry.inScreenOrder(marking.marks), true),
    "Shift+Space": () => step(geometry.inScreenOrder(marking.marks), false),
    "Shift+ArrowLeft": () => extend(false),
    "Shift+ArrowRight": () => extend(true),
    "[": () => moveEdge("start", false, false),
    "]": () => moveEdge("start", true, false),
    "Shift+[": () => moveEdge("start", false, true),
    "Shift+]": () => moveEdge("start", true, true),
    ",": () => moveEdge("end", false, false),
    ".": () => moveEdge("end", true, false),
    "Shift+,": () => moveEdge("end", false, true),
    "Shift+.": () => moveEdge("end", true, true),
  };
}
