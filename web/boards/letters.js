// A board of letter tiles, on which a path spells a word.

import { fill } from "../lib/dom.js";
import { allCells, readTiles } from "../problems/grid.js";
import { MAX_CELLS, cellBoard, createFrame, tooLargeBoard } from "./frame.js";
import { disc, group, line, square, text } from "./shapes.js";

/**
 * @param {string[] | undefined} rows
 * @param {import("./frame.js").BoardOptions & {plain?: boolean}} [options] `plain` draws no
 *   separate tiles, as in a printed word search.
 * @returns {import("./frame.js").Board}
 */
export function lettersBoard(rows, options) {
  const tiles = readTiles(rows);
  const [height, width] = [tiles.length, tiles[0]?.length ?? 0];
  if (height * width > MAX_CELLS) return tooLargeBoard();
  const frame = createFrame(height, width, options);
  const cells = allCells(height, width);
  fill(
    frame.ground,
    options?.plain
      ? square("tile", { row: 0, column: 0 }, { width, height, radius: 0.2 })
      : cells.map((cell) => square("tile", cell, { inset: 0.05, radius: 0.14 })),
  );
  const letters = cells.map((cell) => {
    const tile = tiles[cell.row][cell.column];
    return tile !== "." && text("given", cell, tile, { size: options?.plain ? 0.56 : 0.46 });
  });
  frame.pieces.after(group("", letters));
  return cellBoard(frame, (move, cell, previous) =>
    move.action === "reject"
      ? group("")
      : group(
          "word-path",
          previous?.cell && line("", [previous.cell, cell]),
          disc(previous ? "" : "first", cell, 0.34),
        ),
  );
}

/**
 * A band along each word of a printed word search.
 * @param {import("../problems/grid.js").Point[][]} words
 */
export const wordBands = (words) =>
  words.map((cells, index) => line(`word-band region hue-${index % 10}`, cells));
