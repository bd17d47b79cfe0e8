// Permutations and combinations: the items, above the places that they fill.

import { fill } from "../lib/dom.js";
import { range } from "../problems/grid.js";
import { createFrame } from "./frame.js";
import { group, square, text } from "./shapes.js";

/** @import { Point } from "../problems/grid.js" */

const HEADING = 0.5;

/**
 * @param {string[]} items
 * @param {number} length The number of places.
 * @returns {import("./frame.js").Board}
 */
export function arrangementsBoard(items, length) {
  const places = Math.min(length, items.length);
  const columns = Math.max(4, Math.min(items.length, Math.ceil(Math.sqrt(4 * items.length))));
  const placesTop = Math.ceil(items.length / columns) + 2 * HEADING + 0.2;
  const frame = createFrame(placesTop + Math.ceil(places / columns), columns);
  /** @type {(index: number, top: number) => Point} */
  const at = (index, top) => ({ row: top + Math.floor(index / columns), column: index % columns });
  /** @type {(className: string, cell: Point, item: string) => SVGElement} */
  const tile = (className, cell, item) =>
    group(
      className,
      square("tile", cell, { inset: 0.06, radius: 0.14 }),
      text("entry", cell, item, { size: 0.45, width: 0.76 }),
    );
  /** @type {(title: string, top: number) => SVGElement} */
  const heading = (title, top) =>
    text("coordinate start", { row: top - 0.7, column: -0.42 }, title, { size: 0.2, width: 4 });
  fill(
    frame.ground,
    heading("Items", HEADING),
    heading("Chosen", placesTop),
    range(places).map((index) =>
      square("slot", at(index, placesTop), { inset: 0.06, radius: 0.14 }),
    ),
  );

  /** @param {import("./frame.js").Scene} scene */
  function show({ path, step, isSolved = false }) {
    frame.element.classList.toggle("solved", isSolved);
    const unmatched = path.map((move) => move.value.normalize());
    const pool = items.map((item, index) => {
      const match = unmatched.indexOf(item.normalize());
      if (match >= 0) unmatched.splice(match, 1);
      return tile(match >= 0 ? "used" : "", at(index, HEADING), item);
    });
    const isGone = step?.action === "unchoose" || step?.action === "reject";
    fill(
      frame.pieces,
      pool,
      path.map((move, index) => tile(`filled ${move.action}`, at(index, placesTop), move.value)),
      isGone && tile(`filled ghost ${step.action}`, at(path.length, placesTop), step.value),
    );
  }

  show({ path: [] });
  return { ...frame, show };
}
