// Cells, and boards of tiles as the API writes them.

/** @typedef {{row: number, column: number}} Point A Cell of the API, with its zeros filled in. */

const graphemes = new Intl.Segmenter();

/**
 * @param {Api.Cell} [cell]
 * @returns {Point}
 */
export const toPoint = ({ row = 0, column = 0 } = {}) => ({ row, column });

/** @param {Api.Cell[]} [cells] */
export const toPoints = (cells = []) => cells.map((cell) => toPoint(cell));

/**
 * @param {Api.Cell | undefined} one
 * @param {Api.Cell | undefined} other
 */
export const sameCell = (one, other) => !!one && !!other && cellKey(one) === cellKey(other);

/**
 * @param {Api.Cell[] | undefined} cells
 * @param {Api.Cell} cell
 */
export const hasCell = (cells = [], cell) => cells.some((other) => sameCell(other, cell));

/**
 * @template {Api.Cell} Cell
 * @param {Cell[] | undefined} cells
 * @param {Cell} cell
 */
export const withoutCell = (cells = [], cell) => cells.filter((other) => !sameCell(other, cell));

/**
 * @template {Api.Cell} Cell
 * @param {Cell[] | undefined} cells
 * @param {Cell} cell
 */
export const toggleCell = (cells = [], cell) =>
  hasCell(cells, cell) ? withoutCell(cells, cell) : [...cells, cell];

/** @param {Api.Cell} cell */
export const cellKey = ({ row = 0, column = 0 }) => `${row},${column}`;

/**
 * As people count, from 1.
 * @param {Point} cell
 */
export const cellName = ({ row, column }) => `row ${row + 1}, column ${column + 1}`;

/** @param {number} length */
export const range = (length) => Array.from({ length }, (_, index) => index);

/**
 * Row by row.
 * @param {number} rows
 * @param {number} columns
 * @returns {Point[]}
 */
export const allCells = (rows, columns) =>
  range(rows).flatMap((row) => range(columns).map((column) => ({ row, column })));

/** @param {string} text */
export const toGraphemes = (text) =>
  /^[ -~]*$/.test(text) ? [...text] : Array.from(graphemes.segment(text), (part) => part.segment);

/**
 * Splits rows by the rule of WordSearch.board. An empty or missing cell becomes ".".
 * @param {string[]} [text]
 */
export function readTiles(text = []) {
  const lines = text.flatMap((row) => row.split("\n")).filter((row) => row.trim());
  const hasFields = lines.some((row) => /[,;\t]/.test(row));
  const hasSpaces = lines.some((row) => row.trim().includes(" "));
  const rows = lines.map((row) => {
    if (hasFields) return row.split(/[,;\t]/).map((tile) => tile.trim());
    return hasSpaces ? row.trim().split(/ +/) : toGraphemes(row.trim());
  });
  const columns = rows.reduce((most, row) => Math.max(most, row.length), 0);
  return resizeTiles(rows, rows.length, columns, ".");
}

/** @param {string[][]} tiles */
export const writeTiles = (tiles) => tiles.map((row) => row.join(" "));

/**
 * @template Tile
 * @param {Tile[][]} tiles
 * @param {Point} cell
 * @param {Tile} tile
 */
export const withTile = (tiles, { row, column }, tile) =>
  tiles.with(row, tiles[row].with(column, tile));

/**
 * @param {string[][]} tiles
 * @param {number} rows
 * @param {number} columns
 * @param {string} filler
 */
export const resizeTiles = (tiles, rows, columns, filler) =>
  range(rows).map((row) => range(columns).map((column) => tiles[row]?.[column] || filler));

/**
 * Numbers the regions from 0, in the order in which their names first appear.
 * @param {string[][]} names
 */
export function numberRegions(names) {
  const distinct = [...new Set(names.flat())];
  return names.map((row) => row.map((name) => distinct.indexOf(name)));
}

/**
 * The cells from one to another, if both are in a row, a column or a diagonal. Otherwise none.
 * @param {Point} from
 * @param {Point} to
 * @returns {Point[]}
 */
export function straightLine(from, to) {
  const [down, right] = [to.row - from.row, to.column - from.column];
  if (down !== 0 && right !== 0 && Math.abs(down) !== Math.abs(right)) return [];
  return range(Math.max(Math.abs(down), Math.abs(right)) + 1).map((at) => ({
    row: from.row + at * Math.sign(down),
    column: from.column + at * Math.sign(right),
  }));
}
