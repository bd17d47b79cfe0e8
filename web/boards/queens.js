// N-Queens on a chessboard, and region queens on coloured regions.

import { allCells, numberRegions, readTiles, toPoints } from "../problems/grid.js";
import { cellBoard, createFrame, drawChequers, drawGrid, drawRegions } from "./frame.js";
import { chessPiece } from "./pieces.js";
import { cross, group, offset, square, text } from "./shapes.js";

/** @import { BoardOptions, Frame } from "./frame.js" */

/**
 * @param {Api.NQueens} problem
 * @param {BoardOptions} [options]
 */
export function queensBoard({ n = 1, placed, blocked }, options) {
  const frame = createFrame(n, n, options);
  drawChequers(frame);
  // On a very large board a queen covers several squares, or it could not be seen.
  const size = Math.max(0.92, n / 70);
  drawGivens(frame, placed, blocked, size);
  return cellBoard(frame, (_, cell) => chessPiece("", cell, "q", size));
}

/**
 * @param {Api.RegionQueens} problem
 * @param {BoardOptions} [options]
 */
export function regionQueensBoard({ regions, placed, blocked }, options) {
  const names = readTiles(regions);
  const numbers = numberRegions(names);
  const frame = createFrame(numbers.length, numbers[0]?.length ?? 0, options);
  drawGrid(frame);
  drawRegions(frame, numbers, { coloured: true });
  // Hints refer to a region by its name.
  const cells = allCells(frame.rows, frame.columns);
  for (const name of new Set(names.flat())) {
    const first = cells.find(({ row, column }) => names[row][column] === name) ?? cells[0];
    frame.lines.append(text("square-name start", offset(first, -0.33, -0.42), name, { size: 0.2 }));
  }
  drawGivens(frame, placed, blocked, 0.8);
  return cellBoard(frame, (_, cell) => chessPiece("", cell, "q", 0.8));
}

/**
 * @param {Frame} frame
 * @param {Api.Cell[] | undefined} placed
 * @param {Api.Cell[] | undefined} blocked
 * @param {number} size
 */
function drawGivens(frame, placed, blocked, size) {
  const walls = toPoints(blocked).map((cell) => [
    square("block", cell, { inset: 0.1, radius: 0.12 }),
    cross("block-sign", cell, 0.15),
  ]);
  const queens = toPoints(placed).map((cell) => chessPiece("black", cell, "q", size));
  frame.lines.append(group("", walls, queens));
}
