// A crossword grid, with its blocks and bars.

import { allCells, readTiles, toPoints } from "../problems/grid.js";
import { cellBoard, createFrame, drawGrid } from "./frame.js";
import { group, path, squares, text } from "./shapes.js";

/**
 * @param {Api.Crossword} crossword
 * @param {import("./frame.js").BoardOptions} [options]
 */
export function crosswordBoard({ grid, barsRight, barsBelow }, options) {
  const tiles = readTiles(grid);
  const frame = createFrame(tiles.length, tiles[0]?.length ?? 0, options);
  const cells = allCells(frame.rows, frame.columns);
  const blocks = cells.filter(({ row, column }) => tiles[row][column] === "#");
  const letters = cells.filter(({ row, column }) => !/^[.#]$/.test(tiles[row][column]));
  const bars = [
    ...toPoints(barsRight).map(({ row, column }) => `M${column + 1} ${row}v1`),
    ...toPoints(barsBelow).map(({ row, column }) => `M${column} ${row + 1}h1`),
  ];
  drawGrid(frame);
  frame.ground.append(squares("block", blocks));
  frame.lines.append(
    path("thick bar", bars.join("")),
    group(
      "",
      letters.map((cell) => text("given", cell, tiles[cell.row][cell.column])),
    ),
  );
  return cellBoard(frame, (move, cell) => text("entry", cell, move.value));
}
