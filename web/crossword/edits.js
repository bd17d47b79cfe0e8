// The changes that a setter can make. Each returns a new puzzle.

import { allCells, cellKey, hasCell, readTiles, toGraphemes } from "../problems/grid.js";
import { BLOCK, OPEN, isLetter, keysOf, sizeOf, tileAt } from "./puzzle.js";
import { along, isFull } from "./slots.js";

/** @import { Point } from "../problems/grid.js" */
/** @import { Puzzle } from "./puzzle.js" */
/** @import { Layout, Slot } from "./slots.js" */
/** @typedef {[cell: Point, tile: string]} Placement */

export const SYMMETRIES = /** @type {const} */ ([
  ["rotate", "Half turn"],
  ["quarter", "Quarter turn"],
  ["mirror", "Left to right"],
  ["flip", "Top to bottom"],
  ["none", "None"],
]);

/**
 * The cell and its images under the puzzle's symmetry, always in the same order.
 * @param {Puzzle} puzzle
 * @param {Point} cell
 * @returns {Point[]}
 */
export function imagesOf(puzzle, cell) {
  const { rows, columns } = sizeOf(puzzle);
  const { row, column } = cell;
  const opposite = { row: rows - 1 - row, column: columns - 1 - column };
  switch (puzzle.settings.symmetry) {
    case "rotate":
      return [cell, opposite];
    case "quarter":
      // Only a square grid can be turned by a quarter.
      if (rows !== columns) return [cell, opposite];
      return [
        cell,
        opposite,
        { row: column, column: opposite.row },
        { row: opposite.column, column: row },
      ];
    case "mirror":
      return [cell, { row, column: opposite.column }];
    case "flip":
      return [cell, { row: opposite.row, column }];
    default:
      return [cell];
  }
}

/**
 * Sets the first symmetry that the puzzle's blocks have, so that further edits keep it.
 * @param {Puzzle} puzzle
 */
export function withOwnSymmetry(puzzle) {
  const { rows, columns } = sizeOf(puzzle);
  const blocks = allCells(rows, columns).filter((cell) => tileAt(puzzle, cell) === BLOCK);
  const choices = SYMMETRIES.map(([symmetry]) => ({
    ...puzzle,
    settings: { ...puzzle.settings, symmetry },
  }));
  /** @param {Puzzle} choice */
  const holds = (choice) =>
    blocks
      .flatMap((cell) => imagesOf(choice, cell))
      .every((cell) => tileAt(puzzle, cell) === BLOCK);
  return choices.find(holds) ?? puzzle;
}

/**
 * @param {Point[]} list
 * @param {Point[]} cells
 * @param {boolean} isIncluded Whether `cells` are added to the list, or removed from it.
 */
function withCells(list, cells, isIncluded) {
  const changed = new Map(cells.map((cell) => [cellKey(cell), cell]));
  const others = list.filter((cell) => !changed.has(cellKey(cell)));
  return isIncluded ? [...others, ...changed.values()] : others;
}

/**
 * Writes tiles as the setter's own, not in pencil.
 * @param {Puzzle} puzzle
 * @param {Placement[]} placements
 * @returns {Puzzle}
 */
export function place(puzzle, placements) {
  const tiles = puzzle.tiles.map((row) => [...row]);
  for (const [{ row, column }, tile] of placements) tiles[row][column] = tile;
  const cells = placements.map(([cell]) => cell);
  return { ...puzzle, tiles, pencilled: withCells(puzzle.pencilled, cells, false) };
}

/**
 * @param {Puzzle} puzzle
 * @param {Point[]} cells
 * @param {string} tile
 */
const placeAll = (puzzle, cells, tile) =>
  place(
    puzzle,
    cells.map((cell) => [cell, tile]),
  );

/**
 * Adds or removes blocks, together with their images.
 * @param {Puzzle} puzzle
 * @param {Point[]} cells
 * @param {boolean} isBlock
 */
export function setBlocks(puzzle, cells, isBlock) {
  const images = cells.flatMap((cell) => imagesOf(puzzle, cell));
  const changed = images.filter((cell) => (tileAt(puzzle, cell) === BLOCK) !== isBlock);
  const circles = withCells(puzzle.circles, changed, false);
  return { ...placeAll(puzzle, changed, isBlock ? BLOCK : OPEN), circles };
}

/**
 * A letter that is typed on a block removes the block's images too.
 * @param {Puzzle} puzzle
 * @param {Point} cell
 * @param {string} letters
 */
export function setLetters(puzzle, cell, letters) {
  const opened = tileAt(puzzle, cell) === BLOCK ? setBlocks(puzzle, [cell], false) : puzzle;
  return place(opened, [[cell, letters]]);
}

/**
 * @param {Puzzle} puzzle
 * @param {Point[]} cells
 */
export function eraseLetters(puzzle, cells) {
  const letters = cells.filter((cell) => isLetter(tileAt(puzzle, cell)));
  return placeAll(puzzle, letters, OPEN);
}

/**
 * Toggles the bar after a cell, and its images. The edge of the grid takes no bar.
 * @param {Puzzle} puzzle
 * @param {Point} cell
 * @param {boolean} isBelow
 * @returns {Puzzle}
 */
export function toggleBar(puzzle, cell, isBelow) {
  const sides = [cell, along(cell, isBelow, 1)];
  if (sides.some(({ row, column }) => !puzzle.tiles[row]?.[column])) return puzzle;
  const isAdded = !hasCell(isBelow ? puzzle.barsBelow : puzzle.barsRight, cell);
  const [firsts, seconds] = sides.map((side) => imagesOf(puzzle, side));
  return firsts.reduce((result, first, index) => {
    const second = seconds[index];
    const list = first.row === second.row ? "barsRight" : "barsBelow";
    const before = first.row + first.column < second.row + second.column ? first : second;
    return { ...result, [list]: withCells(result[list], [before], isAdded) };
  }, puzzle);
}

/**
 * Circles the cells, or removes their circles if all have one.
 * @param {Puzzle} puzzle
 * @param {Point[]} cells
 */
export function toggleCircles(puzzle, cells) {
  const white = cells.filter((cell) => tileAt(puzzle, cell) !== BLOCK);
  const isAdded = !white.every((cell) => hasCell(puzzle.circles, cell));
  return { ...puzzle, circles: withCells(puzzle.circles, white, isAdded) };
}

/**
 * @param {Puzzle} puzzle
 * @param {Point[]} [within] The default is the whole grid.
 */
export function erasePencil(puzzle, within = puzzle.pencilled) {
  const keys = keysOf(within);
  return eraseLetters(
    puzzle,
    puzzle.pencilled.filter((cell) => keys.has(cellKey(cell))),
  );
}

/**
 * Writes a solved grid's letters into the empty cells, in pencil.
 * @param {Puzzle} puzzle
 * @param {string[] | undefined} grid
 * @returns {Puzzle}
 */
export function pencilIn(puzzle, grid) {
  const [solved, { rows, columns }] = [readTiles(grid), sizeOf(puzzle)];
  const cells = allCells(rows, columns).filter(
    (cell) => tileAt(puzzle, cell) === OPEN && isLetter(solved[cell.row][cell.column]),
  );
  const filled = place(
    puzzle,
    cells.map((cell) => [cell, solved[cell.row][cell.column]]),
  );
  return { ...filled, pencilled: [...filled.pencilled, ...cells] };
}

/**
 * Prepares a slot for another word. If it is full, its letters are erased, except for a rebus and
 * for those of a full crossing word.
 * @param {Puzzle} puzzle
 * @param {Layout} layout
 * @param {Slot} slot
 */
export function reopen(puzzle, layout, slot) {
  if (!isFull(puzzle, slot)) return puzzle;
  /** @param {Point} cell */
  const isFree = (cell) =>
    toGraphemes(tileAt(puzzle, cell)).length === 1 &&
    layout.through(cell).every((other) => other === slot || !isFull(puzzle, other));
  return eraseLetters(puzzle, slot.cells.filter(isFree));
}

/**
 * The letters of a listed word, whose spaces and punctuation take no cell.
 * @param {string} word
 */
export const lettersOf = (word) => toGraphemes(word.toUpperCase().replace(/[\p{P}\s]/gu, ""));

/**
 * Divides a word that matches a slot among its cells. A rebus takes several letters.
 * @param {Puzzle} puzzle
 * @param {Slot} slot
 * @param {string} word
 * @returns {Placement[]}
 */
export function spell(puzzle, slot, word) {
  const letters = lettersOf(word);
  return slot.cells.map((cell) => {
    const tile = tileAt(puzzle, cell);
    const taken = letters.splice(0, tile === OPEN ? 1 : lettersOf(tile).length);
    return [cell, tile === OPEN ? (taken[0] ?? OPEN) : tile];
  });
}
