// A crossword as the editor holds it, and its conversion to and from the API's messages.

import { cellKey, range, readTiles, toPoints, writeTiles } from "../problems/grid.js";

/** @import { Point } from "../problems/grid.js" */
/**
 * A puzzle is never changed in place, so the undo history can share its parts.
 * @typedef {object} Puzzle
 * @property {string[][]} tiles Each is `BLOCK`, `OPEN`, a letter, or the letters of a rebus.
 * @property {Point[]} barsRight
 * @property {Point[]} barsBelow
 * @property {Point[]} circles
 * @property {Point[]} pencilled The letters that autofill wrote, and may replace.
 * @property {Record<string, string>} clues By `slotKey`. A clue outlives its slot, in case that returns.
 * @property {Credits} credits
 * @property {Settings} settings
 */
/** @typedef {{title: string, author: string, copyright: string, notes: string}} Credits */
/** @typedef {typeof DEFAULT_SETTINGS} Settings */

export const BLOCK = "#";
export const OPEN = ".";
export const MAX_SIDE = 50;

export const DEFAULT_SETTINGS = {
  symmetry: "rotate",
  dictionary: "english",
  minScore: 0,
  /** Words to add, one on each line. */
  extraWords: "",
  excludedWords: "",
  maxSharedSubstring: 0,
  allowRepeats: false,
};

const NO_CREDITS = { title: "", author: "", copyright: "", notes: "" };

/** @param {Api.Slot} [slot] */
export const slotKey = ({ start = {}, down } = {}) => `${cellKey(start)}${down ? "D" : "A"}`;

/** @param {string} tile */
export const isLetter = (tile) => tile !== BLOCK && tile !== OPEN;

/**
 * A cell outside the grid counts as a block.
 * @param {Puzzle} puzzle
 * @param {Point} cell
 */
export const tileAt = ({ tiles }, { row, column }) => tiles[row]?.[column] ?? BLOCK;

/** @param {Puzzle} puzzle */
export const sizeOf = ({ tiles }) => ({ rows: tiles.length, columns: tiles[0].length });

/** @param {readonly Point[]} cells */
export const keysOf = (cells) => new Set(cells.map(cellKey));

/** @param {string} text */
export const linesOf = (text) => text.split("\n").flatMap((line) => line.trim() || []);

/**
 * @param {number} rows
 * @param {number} columns
 */
export const blankGrid = (rows, columns) => range(rows).map(() => OPEN.repeat(columns));

/**
 * @param {Api.Crossword} crossword
 * @param {Settings} settings
 * @param {Api.ReadFileResponse["crosswordMetadata"]} [metadata]
 * @returns {Puzzle}
 */
export function fromMessages({ grid, barsRight, barsBelow }, settings, metadata = {}) {
  const { clues = [], circles, ...credits } = metadata;
  return {
    tiles: readTiles(grid),
    barsRight: toPoints(barsRight),
    barsBelow: toPoints(barsBelow),
    circles: toPoints(circles),
    pencilled: [],
    clues: Object.fromEntries(clues.map(({ slot, text = "" }) => [slotKey(slot), text])),
    credits: { ...NO_CREDITS, ...credits },
    settings,
  };
}

/**
 * The grid and its bars, without a word list.
 * @param {Puzzle} puzzle
 * @returns {Api.Crossword}
 */
export const toGridMessage = ({ tiles, barsRight, barsBelow }) => ({
  grid: writeTiles(tiles),
  barsRight,
  barsBelow,
});

/**
 * @param {Settings} settings
 * @returns {Api.WordList}
 */
export const toWordList = ({ dictionary, minScore, extraWords, excludedWords }) => ({
  dictionary,
  minScore,
  words: linesOf(extraWords),
  exclude: linesOf(excludedWords),
});

/**
 * Checks a value from a link or from storage, and throws unless it is a puzzle.
 * @param {unknown} value
 * @returns {Puzzle}
 */
export function parsePuzzle(value) {
  const given = /** @type {Puzzle} */ (value);
  const { rows, columns } = sizeOf(given);
  /** @param {unknown} tile */
  const isTile = (tile) => typeof tile === "string" && /^[^,;\s]{1,256}$/.test(tile);
  const isGrid = given.tiles.every((row) => row.length === columns && row.every(isTile));
  if (!isGrid || columns < 1 || Math.max(rows, columns) > MAX_SIDE) {
    throw new TypeError("the grid is malformed");
  }
  /** @param {Point} cell */
  const isInside = ({ row, column }) => isTile(given.tiles[row]?.[column]);
  /** @param {Point[]} cells */
  const inside = (cells) =>
    cells.map(({ row, column }) => ({ row: +row, column: +column })).filter(isInside);
  return {
    tiles: given.tiles,
    barsRight: inside(given.barsRight),
    barsBelow: inside(given.barsBelow),
    circles: inside(given.circles),
    pencilled: inside(given.pencilled),
    clues: Object.fromEntries(Object.entries(given.clues).map(([key, text]) => [key, `${text}`])),
    credits: withDefaults(given.credits, NO_CREDITS),
    settings: withDefaults(given.settings, DEFAULT_SETTINGS),
  };
}

/**
 * Takes the default of each field that is missing, or of the wrong type.
 * @template {Record<string, unknown>} Fields
 * @param {Fields} given
 * @param {Fields} defaults
 */
function withDefaults(given, defaults) {
  const fields = Object.entries(defaults).map(([name, fallback]) => [
    name,
    typeof given[name] === typeof fallback ? given[name] : fallback,
  ]);
  return /** @type {Fields} */ (Object.fromEntries(fields));
}
