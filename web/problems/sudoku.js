// The shape and the givens of a Sudoku.

import { allCells, numberRegions, range, readTiles, withTile } from "./grid.js";

/** @import { Point } from "./grid.js" */

const SYMBOLS = "123456789ABCDEFGHIJKLMNOP";

/** @param {number} side */
export const symbolsFor = (side) => [...SYMBOLS.slice(0, side)];

/**
 * The height of the most nearly square box.
 * @param {number} side
 */
export const defaultBoxRows = (side) =>
  range(6).findLast((rows) => rows * rows <= side && side % rows === 0) ?? 1;

/**
 * `givens` has "" for an empty cell, and `regions` has the number of each cell's box or region.
 * @param {Api.Sudoku} sudoku As the daemon or this app wrote it.
 */
export function readSudoku({ grid, regions, boxRows, candidates }) {
  const tiles = readTiles(grid);
  const cells = tiles.flat();
  const side = Math.sqrt(cells.length || candidates?.length || 0) || regions?.length || 9;
  if (!Number.isInteger(side) || side > SYMBOLS.length) throw new RangeError("not a Sudoku grid");
  /** @param {string} tile */
  const toSymbol = (tile = ".") =>
    /^\d+$/.test(tile) ? (SYMBOLS[Number(tile) - 1] ?? "") : tile.replace(".", "");
  const height = boxRows || defaultBoxRows(side);
  /** @param {Point} cell */
  const boxOf = ({ row, column }) =>
    Math.floor(row / height) * height + Math.floor((column * height) / side);
  /** @type {<Value>(valueOf: (cell: Point) => Value) => Value[][]} */
  const table = (valueOf) =>
    range(side).map((row) => range(side).map((column) => valueOf({ row, column })));
  return {
    side,
    givens: table(({ row, column }) => toSymbol(cells[row * side + column])),
    regions: regions?.length ? numberRegions(readTiles(regions)) : table(boxOf),
  };
}

/**
 * @param {Api.Sudoku} sudoku
 * @param {Point} cell
 * @param {string} symbol "" clears the cell.
 * @returns {Api.Sudoku}
 */
export function withGiven(sudoku, cell, symbol) {
  const givens = withTile(readSudoku(sudoku).givens, cell, symbol);
  return { ...sudoku, grid: givens.map((row) => row.map((given) => given || ".").join("")) };
}

/**
 * @param {number} side
 * @returns {Api.Sudoku}
 */
export function emptySudoku(side) {
  const grid = range(side).map(() => ".".repeat(side));
  return [4, 6, 9, 16, 25].includes(side) ? { grid } : { grid, boxRows: defaultBoxRows(side) };
}

/**
 * The other cells of a cell's row, column and region.
 * @param {number[][]} regions
 * @param {Point} cell
 */
export const peersOf = (regions, { row, column }) =>
  allCells(regions.length, regions.length).filter((other) => {
    const [sameRow, sameColumn] = [other.row === row, other.column === column];
    if (sameRow && sameColumn) return false;
    return sameRow || sameColumn || regions[other.row][other.column] === regions[row][column];
  });

/**
 * One sentence for each rule that applies.
 * @param {Api.Sudoku} sudoku
 */
export function describeRules(sudoku) {
  const { side } = readSudoku(sudoku);
  const unit = sudoku.regions?.length ? "region" : "box";
  /** @type {[unknown, string][]} */
  const rules = [
    [true, `Each row, column and ${unit} holds 1 to ${SYMBOLS[side - 1]} once.`],
    [sudoku.diagonals, "So does each marked diagonal."],
    [sudoku.antiKnight, "Cells a knight’s move apart differ."],
    [sudoku.antiKing, "Cells that touch diagonally differ."],
    [sudoku.cages?.length, "The digits in a cage differ, and add up to its number."],
    [sudoku.thermometers?.length, "Digits increase along a thermometer, from its bulb."],
    [sudoku.arrows?.length, "The digits on an arrow add up to the one in its circle."],
    [sudoku.renbans?.length, "A wide purple line holds consecutive digits in any order."],
    [
      sudoku.whispers?.length,
      `Neighbours on a dotted green line differ by at least ${Math.ceil(side / 2)}.`,
    ],
    [sudoku.dots?.some((dot) => !dot.black), "A white dot joins consecutive digits."],
    [sudoku.dots?.some((dot) => dot.black), "A black dot joins a digit and its double."],
    [sudoku.candidates?.length, "A cell that starts with pencil marks holds one of them."],
  ];
  return rules.filter(([applies]) => applies).map(([, text]) => text);
}
