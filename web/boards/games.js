// Chess and draughts: the position after the moves of the path, and an arrow for the last move.

import { fill } from "../lib/dom.js";
import { DARK_SQUARES, landingsOf, playCheckers, readCheckers } from "../problems/checkers.js";
import { isWhite, playChess, readFen, squaresOf } from "../problems/chess.js";
import { allCells, range } from "../problems/grid.js";
import { createFrame, drawChequers } from "./frame.js";
import { chessPiece, draughtsPiece } from "./pieces.js";
import { arrow, group, offset, square, text, toward } from "./shapes.js";

/** @import { Point } from "../problems/grid.js" */

/** @param {Api.ChessMate} problem */
export function chessBoard({ fen }) {
  const { squares } = readFen(fen);
  const labels = range(8).map((at) => [
    text("square-name", { row: at - 0.34, column: -0.38 }, 8 - at, { size: 0.2 }),
    text("square-name", { row: 7.35, column: at + 0.38 }, "abcdefgh"[at], { size: 0.2 }),
  ]);
  return gameBoard({
    labels: group("", labels),
    play: (moves) => playChess(squares, moves),
    cellsOf: squaresOf,
    drawPiece: (cell, piece) =>
      chessPiece(isWhite(piece) ? "white" : "black", cell, piece.toLowerCase()),
  });
}

/** @param {Api.Checkers} problem */
export function checkersBoard({ fen }) {
  const { squares } = readCheckers(fen);
  const labels = DARK_SQUARES.map((cell, index) =>
    text("square-name", offset(cell, -0.38, -0.36), index + 1, { size: 0.17 }),
  );
  return gameBoard({
    labels: group("", labels),
    play: (moves) => playCheckers(squares, moves),
    cellsOf: landingsOf,
    drawPiece: draughtsPiece,
  });
}

/**
 * @param {object} game
 * @param {SVGElement} game.labels
 * @param {(moves: string[]) => string[][]} game.play
 * @param {(move: string) => Point[]} game.cellsOf
 * @param {(cell: Point, piece: string) => SVGElement} game.drawPiece
 * @returns {import("./frame.js").Board}
 */
function gameBoard({ labels, play, cellsOf, drawPiece }) {
  const frame = createFrame(8, 8);
  drawChequers(frame);
  frame.lines.append(labels);

  /** @param {import("./frame.js").Scene} scene */
  function show({ path, step, isSolved, conflict = [] }) {
    const squares = play(path.map((move) => move.value));
    const pieces = allCells(8, 8).filter(({ row, column }) => squares[row][column] !== ".");
    fill(
      frame.pieces,
      pieces.map((cell) => drawPiece(cell, squares[cell.row][cell.column])),
    );

    const last = step && step.action !== "solution" ? step : path.at(-1);
    const cells = last ? cellsOf(last.value) : [];
    if (last?.action === "unchoose") cells.reverse();
    const tone = isSolved ? "solution" : last?.action;
    fill(
      frame.tints,
      cells.map((cell) => square(`tint ${tone}`, cell)),
      conflict.map((cell) => square("ring cause reject", cell, { inset: 0.05 })),
    );
    const [before, end] = cells.slice(-2);
    const shortened = end && [...cells.slice(0, -1), toward(end, before, 0.36)];
    fill(frame.marks, shortened && arrow(`move-arrow ${tone}`, shortened));
  }

  show({ path: [] });
  return { ...frame, show };
}
