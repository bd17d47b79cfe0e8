// The edits that a setter makes to a variant Sudoku.

import { hasCell, sameCell, withTile, writeTiles } from "../../problems/grid.js";
import { readSudoku, withGiven } from "../../problems/sudoku.js";

/** @import { Point } from "../../problems/grid.js" */
/** @typedef {(typeof LINE_KINDS)[number]} LineKind */

const LINE_KINDS = /** @type {const} */ (["thermometers", "arrows", "renbans", "whispers"]);

/**
 * @param {Api.Sudoku} sudoku
 * @param {LineKind} kind
 * @param {Point[]} cells
 * @returns {Api.Sudoku}
 */
export const addLine = (sudoku, kind, cells) => ({
  ...sudoku,
  [kind]: [...(sudoku[kind] ?? []), { cells }],
});

/**
 * It replaces the cages that it overlaps.
 * @param {Api.Sudoku} sudoku
 * @param {Point[]} cells
 * @returns {Api.Sudoku}
 */
export function addCage(sudoku, cells) {
  const others = (sudoku.cages ?? []).filter(
    (cage) => !cells.some((cell) => hasCell(cage.cells, cell)),
  );
  return { ...sudoku, cages: [...others, { cells }] };
}

/**
 * @param {Api.Sudoku} sudoku
 * @param {Point} cell
 */
export const cageAt = ({ cages = [] }, cell) => cages.find((cage) => hasCell(cage.cells, cell));

/**
 * @param {Api.Sudoku} sudoku
 * @param {Point} cell
 * @param {number} sum 0 for any.
 * @returns {Api.Sudoku}
 */
export const setCageSum = (sudoku, cell, sum) => ({
  ...sudoku,
  cages: sudoku.cages?.map((cage) => (cage === cageAt(sudoku, cell) ? { ...cage, sum } : cage)),
});

/**
 * It replaces any dot between the same cells.
 * @param {Api.Sudoku} sudoku
 * @param {Point[]} pair
 * @param {boolean} black
 * @returns {Api.Sudoku}
 */
export function addDot(sudoku, pair, black) {
  const others = (sudoku.dots ?? []).filter(
    ({ first = {}, second = {} }) => !(hasCell(pair, first) && hasCell(pair, second)),
  );
  return { ...sudoku, dots: [...others, { first: pair[0], second: pair[1], black }] };
}

/**
 * Gives the cells to the region of the first of them, which turns boxes into jigsaw regions.
 * @param {Api.Sudoku} sudoku
 * @param {Point[]} cells
 * @returns {Api.Sudoku}
 */
export function extendRegion(sudoku, [first, ...cells]) {
  const names = readSudoku(sudoku).regions.map((row) =>
    row.map((region) => String.fromCharCode(65 + region)),
  );
  const extended = cells.reduce(
    (next, cell) => withTile(next, cell, names[first.row][first.column]),
    names,
  );
  return { ...sudoku, boxRows: undefined, regions: writeTiles(extended) };
}

/**
 * Removes one thing from a cell: its digit, or else its dots, its latest line or its cage.
 * @param {Api.Sudoku} sudoku
 * @param {Point} cell
 * @returns {Api.Sudoku}
 */
export function eraseAt(sudoku, cell) {
  if (readSudoku(sudoku).givens[cell.row][cell.column]) return withGiven(sudoku, cell, "");
  const dots = sudoku.dots?.filter(
    ({ first, second }) => !sameCell(first, cell) && !sameCell(second, cell),
  );
  if (dots?.length !== sudoku.dots?.length) return { ...sudoku, dots };
  for (const kind of /** @type {const} */ ([...LINE_KINDS, "cages"])) {
    const rules = sudoku[kind] ?? [];
    const index = rules.findLastIndex(({ cells }) => hasCell(cells, cell));
    if (index >= 0) return { ...sudoku, [kind]: rules.toSpliced(index, 1) };
  }
  return sudoku;
}

/**
 * The rules that pass through a cell, in words.
 * @param {Api.Sudoku} sudoku
 * @param {Point} cell
 */
export function rulesAt(sudoku, cell) {
  const cage = cageAt(sudoku, cell);
  const lines = LINE_KINDS.filter((kind) =>
    sudoku[kind]?.some(({ cells }) => hasCell(cells, cell)),
  );
  const dots = (sudoku.dots ?? []).filter(
    ({ first, second }) => sameCell(first, cell) || sameCell(second, cell),
  );
  return [
    ...(cage ? [`cage of ${cage.sum || "any sum"}`] : []),
    ...lines.map((kind) => kind.slice(0, -1)),
    ...dots.map(({ black }) => (black ? "black dot" : "white dot")),
  ];
}
