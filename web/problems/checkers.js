// Positions of English draughts, and the effect of a move. The daemon judges what is legal.

import { allCells, resizeTiles } from "./grid.js";

const OPENING = "B:W21-32:B1-12";

/** The dark squares, in the order of their numbers from 1. */
export const DARK_SQUARES = allCells(8, 8).filter(({ row, column }) => (row + column) % 2 === 1);

/**
 * `squares` has "b" and "w" for men, "B" and "W" for kings, and "." for an empty square.
 * @param {string} [fen]
 */
export function readCheckers(fen) {
  const text = (fen?.trim() || OPENING).toUpperCase().replace(/FEN|[^\w:,-]/g, "");
  const [side, ...lists] = text.split(":");
  const squares = resizeTiles([], 8, 8, ".");
  for (const list of lists.filter((list) => /^[BW]/.test(list))) {
    for (const [, king, first, last = first] of list.matchAll(/(K?)(\d+)(?:-(\d+))?/g)) {
      for (const { row, column } of DARK_SQUARES.slice(Number(first) - 1, Number(last))) {
        squares[row][column] = king ? list[0] : list[0].toLowerCase();
      }
    }
  }
  return { squares, whiteToMove: side === "W" };
}

/** @param {ReturnType<typeof readCheckers>} position */
export function writeCheckers({ squares, whiteToMove }) {
  const lists = ["W", "B"].map((side) => {
    const numbers = DARK_SQUARES.flatMap(({ row, column }, index) => {
      const piece = squares[row][column];
      return piece.toUpperCase() === side ? `${piece === side ? "K" : ""}${index + 1}` : [];
    });
    return side + numbers.join(",");
  });
  return [whiteToMove ? "W" : "B", ...lists].join(":");
}

/** @param {string} move Such as "11-15" or "11x18x25". */
export const landingsOf = (move) =>
  move.split(/[-x]/).map((number) => DARK_SQUARES[Number(number) - 1]);

/**
 * @param {string[][]} start
 * @param {string[]} moves
 */
export function playCheckers(start, moves) {
  const squares = start.map((row) => [...row]);
  for (const move of moves) {
    const [first, ...landings] = landingsOf(move);
    const piece = squares[first.row][first.column];
    squares[first.row][first.column] = ".";
    let at = first;
    for (const to of landings) {
      if (move.includes("x")) squares[(at.row + to.row) / 2][(at.column + to.column) / 2] = ".";
      at = to;
    }
    const isCrowned = at.row === (piece === "b" ? 7 : 0);
    squares[at.row][at.column] = isCrowned ? piece.toUpperCase() : piece;
  }
  return squares;
}
