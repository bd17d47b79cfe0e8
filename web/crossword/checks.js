// Measures a grid, and finds what breaks the usual rules of construction.

import { plural } from "../lib/format.js";
import { allCells, cellKey } from "../problems/grid.js";
import { imagesOf } from "./edits.js";
import { BLOCK, sizeOf, tileAt } from "./puzzle.js";
import { isFull, patternOf } from "./slots.js";

/** @import { Point } from "../problems/grid.js" */
/** @import { Puzzle } from "./puzzle.js" */
/** @import { Layout, Slot } from "./slots.js" */
/** @typedef {{text: string, cell: Point, down?: boolean}} Finding The place is the first example. */

/**
 * @param {Puzzle} puzzle
 * @param {Layout} layout
 */
export function measure(puzzle, { slots }) {
  const tiles = puzzle.tiles.flat();
  const blocks = tiles.filter((tile) => tile === BLOCK).length;
  const lengths = slots.map((slot) => slot.cells.length).sort((one, other) => one - other);
  /** @type {Map<number, number>} */
  const slotsByLength = new Map();
  for (const length of lengths) slotsByLength.set(length, (slotsByLength.get(length) ?? 0) + 1);
  return {
    blocks,
    blockShare: blocks / tiles.length,
    meanLength: lengths.reduce((sum, length) => sum + length, 0) / (slots.length || 1),
    slotsByLength,
  };
}

/**
 * @param {Puzzle} puzzle
 * @param {Layout} layout
 * @param {Map<string, number>} wordCounts
 * @returns {Finding[]}
 */
export function findFaults(puzzle, layout, wordCounts) {
  const { rows, columns } = sizeOf(puzzle);
  const white = allCells(rows, columns).filter((cell) => tileAt(puzzle, cell) !== BLOCK);
  const words = layout.slots.map((slot) => isFull(puzzle, slot) && patternOf(puzzle, slot));

  /** @type {(test: (cell: Point) => boolean, rest: string) => Finding[]} */
  const cellsThat = (test, rest) => {
    const found = white.filter(test);
    return found
      .slice(0, 1)
      .map((cell) => ({ text: `${plural(found.length, "square")} ${rest}`, cell }));
  };
  /** @type {(test: (slot: Slot, index: number) => boolean, rest: string) => Finding[]} */
  const slotsThat = (test, rest) => {
    const found = layout.slots.filter(test);
    const text = `${plural(found.length, "entry", "entries")} ${rest}`;
    return found.slice(0, 1).map(({ start, down }) => ({ text, cell: start, down }));
  };
  const reached = reachedFrom(
    layout,
    white.find((cell) => layout.through(cell).length > 0),
  );
  /** @param {Point} cell */
  const facesBlock = (cell) =>
    imagesOf(puzzle, cell).some((image) => tileAt(puzzle, image) === BLOCK);
  return [
    slotsThat((slot, at) => !words[at] && wordCounts.get(slot.key) === 0, "that no word fits"),
    slotsThat((_, at) => !!words[at] && words.indexOf(words[at]) < at, "repeating an earlier one"),
    slotsThat((slot) => slot.cells.length < 3, "of only two letters"),
    cellsThat((cell) => layout.through(cell).length === 0, "in no entry"),
    cellsThat((cell) => layout.through(cell).length === 1, "in only one entry (unchecked)"),
    cellsThat(
      (cell) => layout.through(cell).length > 0 && !reached.has(cellKey(cell)),
      "cut off from the rest",
    ),
    cellsThat(facesBlock, "opposite a block, against the symmetry"),
    slotsThat((_, at) => !words[at], "still to fill"),
    slotsThat((slot) => !puzzle.clues[slot.key]?.trim(), "without a clue"),
  ].flat();
}

/**
 * The keys of the cells that a chain of entries connects to `start`.
 * @param {Layout} layout
 * @param {Point | undefined} start
 */
function reachedFrom(layout, start) {
  const slots = new Set(start && layout.through(start));
  // Iteration also visits what is added on the way.
  for (const slot of slots) {
    for (const crossing of slot.cells.flatMap((cell) => layout.through(cell))) slots.add(crossing);
  }
  return new Set([...slots].flatMap((slot) => slot.cells.map(cellKey)));
}
