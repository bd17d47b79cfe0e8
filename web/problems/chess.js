// Chess positions, and the effect of a move. The daemon judges what is legal.

import { resizeTiles } from "./grid.js";

/** @import { Point } from "./grid.js" */

/** @type {Record<string, string>} */
export const PIECE_NAMES = {
  k: "king",
  q: "queen",
  r: "rook",
  b: "bishop",
  n: "knight",
  p: "pawn",
};

/** @param {string} piece A letter of a FEN. */
export const isWhite = (piece) => piece < "a";

/**
 * `squares` has "." for an empty square, and White's home row last.
 * @param {string} [fen]
 */
export function readFen(fen = "") {
  const [, placement = "", side = "w"] = /((?:\w+\/){7}\w+)(?:\s+([wb]))?/.exec(fen) ?? [];
  const expanded = placement.replace(/\d/g, (count) => ".".repeat(Number(count)));
  const rows = expanded.split("/").map((row) => [...row.replace(/[^kqrbnp.]/gi, ".")]);
  return { squares: resizeTiles(rows, 8, 8, "."), whiteToMove: side === "w" };
}

/**
 * The position has no castling rights and no en passant square.
 * @param {ReturnType<typeof readFen>} position
 */
export function writeFen({ squares, whiteToMove }) {
  const placement = squares.map((row) => row.join("")).join("/");
  return `${placement.replace(/\.+/g, (run) => `${run.length}`)} ${whiteToMove ? "w" : "b"} - -`;
}

/**
 * @param {string} move In UCI notation, such as "e2e4".
 * @returns {Point[]} The square that is left, and the one that is entered.
 */
export const squaresOf = (move) =>
  [0, 2].map((at) => ({ row: 8 - Number(move[at + 1]), column: move.charCodeAt(at) - 97 }));

/**
 * @param {string[][]} start
 * @param {string[]} moves
 */
export function playChess(start, moves) {
  const squares = start.map((row) => [...row]);
  for (const move of moves) {
    const [from, to] = squaresOf(move);
    const [piece, row] = [squares[from.row][from.column], squares[from.row]];
    const isEnPassant =
      /p/i.test(piece) && from.column !== to.column && squares[to.row][to.column] === ".";
    if (isEnPassant) row[to.column] = ".";
    if (/k/i.test(piece) && Math.abs(to.column - from.column) === 2) {
      const corner = to.column > from.column ? 7 : 0;
      [row[(from.column + to.column) / 2], row[corner]] = [row[corner], "."];
    }
    const promoted = move[4] && (isWhite(piece) ? move[4].toUpperCase() : move[4]);
    row[from.column] = ".";
    squares[to.row][to.column] = promoted || piece;
  }
  return squares;
}
