// Divides a grid into slots, and numbers them in the standard way, as the daemon does.

import { allCells, cellKey } from "../problems/grid.js";
import { BLOCK, OPEN, keysOf, sizeOf, slotKey, tileAt } from "./puzzle.js";

/** @import { Point } from "../problems/grid.js" */
/** @import { Puzzle } from "./puzzle.js" */
/**
 * @typedef {object} Slot
 * @property {string} key
 * @property {string} name Such as "17 Across".
 * @property {number} number
 * @property {Point} start
 * @property {boolean} down
 * @property {Point[]} cells
 */

/**
 * The cell that is `steps` further across or down.
 * @param {Point} cell
 * @param {boolean} down
 * @param {number} steps
 */
export const along = ({ row, column }, down, steps) =>
  down ? { row: row + steps, column } : { row, column: column + steps };

export class Layout {
  /** @type {Slot[]} Across, then down, each by number. */
  slots = [];
  /** @type {Map<string, Slot[]>} */
  #byCell = new Map();

  /** @param {Puzzle} puzzle */
  constructor(puzzle) {
    const { rows, columns } = sizeOf(puzzle);
    const [barsRight, barsBelow] = [puzzle.barsRight, puzzle.barsBelow].map(keysOf);
    /** @type {(cell: Point, down: boolean) => boolean} */
    const continues = (cell, down) =>
      tileAt(puzzle, cell) !== BLOCK &&
      tileAt(puzzle, along(cell, down, 1)) !== BLOCK &&
      !(down ? barsBelow : barsRight).has(cellKey(cell));

    for (const start of allCells(rows, columns)) {
      const number = (this.slots.at(-1)?.number ?? 0) + 1;
      for (const down of [false, true]) {
        if (!continues(start, down) || continues(along(start, down, -1), down)) continue;
        const cells = [start];
        while (continues(cells[cells.length - 1], down))
          cells.push(along(start, down, cells.length));
        const name = `${number} ${down ? "Down" : "Across"}`;
        const slot = { key: slotKey({ start, down }), name, number, start, down, cells };
        this.slots.push(slot);
        for (const cell of cells) this.#byCell.set(cellKey(cell), [...this.through(cell), slot]);
      }
    }
    this.slots.sort((one, other) => Number(one.down) - Number(other.down));
  }

  /**
   * The slots that hold a cell: none, one or two.
   * @param {Point} cell
   */
  through(cell) {
    return this.#byCell.get(cellKey(cell)) ?? [];
  }
}

/**
 * The slot's letters, with `OPEN` for each empty cell.
 * @param {Puzzle} puzzle
 * @param {Slot} slot
 */
export const patternOf = (puzzle, slot) => slot.cells.map((cell) => tileAt(puzzle, cell)).join("");

/**
 * @param {Puzzle} puzzle
 * @param {Slot} slot
 */
export const isFull = (puzzle, slot) => slot.cells.every((cell) => tileAt(puzzle, cell) !== OPEN);
