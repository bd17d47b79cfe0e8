// Draws the editor's grid: the puzzle, and over it the cursor's entry and the daemon's findings.

import { crosswordBoard } from "../boards/crossword.js";
import { cross, disc, group, offset, outline, squares, text } from "../boards/shapes.js";
import { fill } from "../lib/dom.js";
import { cellKey } from "../problems/grid.js";
import { erasePencil, imagesOf } from "./edits.js";
import { BLOCK, OPEN, keysOf, tileAt, toGridMessage } from "./puzzle.js";

/** @import { Frame } from "../boards/frame.js" */
/** @import { Editor } from "./editor.js" */

/** A cell that has at most this many letters left is marked as tight. */
const FEW_LETTERS = 3;

/**
 * @param {import("./puzzle.js").Puzzle} puzzle
 * @param {import("./slots.js").Slot[]} [slots] The slots to number.
 */
export function drawPuzzle(puzzle, slots = []) {
  const board = crosswordBoard(toGridMessage(erasePencil(puzzle)));
  const starts = new Map(slots.map(({ number, start }) => [number, start]));
  board.lines.append(
    group(
      "",
      puzzle.circles.map((cell) => disc("circle", cell, 0.46)),
      puzzle.pencilled.map((cell) => text("pencilled", cell, tileAt(puzzle, cell))),
      [...starts].map(([number, start]) =>
        text("number start", offset(start, -0.32, -0.44), number, { size: 0.25 }),
      ),
    ),
  );
  return board;
}

/**
 * @param {Frame} frame
 * @param {Editor} editor
 */
export function drawOverlay(frame, editor) {
  const { puzzle, cursor, selection, preview, conflict } = editor;
  const previewed = keysOf(preview.map(([cell]) => cell));
  const open = editor.counts.cells.filter(
    ({ cell }) => tileAt(puzzle, cell) === OPEN && !previewed.has(cellKey(cell)),
  );
  /** @type {(least: number, most: number) => typeof open} */
  const having = (least, most) =>
    open.filter(({ letters }) => letters.length >= least && letters.length <= most);
  const [dead, forced, tight] = [having(0, 0), having(1, 1), having(2, FEW_LETTERS)];
  fill(
    frame.tints,
    squares(
      "tight",
      [...forced, ...tight].map(({ cell }) => cell),
    ),
    squares("dead", [...conflict, ...dead.map(({ cell }) => cell)]),
    squares("current", selection.length > 0 ? selection : (editor.slot?.cells ?? [])),
    tileAt(puzzle, cursor) !== BLOCK && squares("at-cursor", [cursor]),
  );
  fill(
    frame.marks,
    dead.map(({ cell }) => cross("dead-sign", cell, 0.13)),
    forced.map(({ cell, letters }) =>
      text("suggested", cell, letters[0].toUpperCase(), { size: 0.44 }),
    ),
    tight.map(({ cell, letters }) =>
      text("few", offset(cell, 0.3, 0.33), letters.length, { size: 0.27 }),
    ),
    preview.map(([cell, tile]) => tileAt(puzzle, cell) === OPEN && text("previewed", cell, tile)),
    imagesOf(puzzle, cursor)
      .slice(1)
      .map((cell) => disc("image", offset(cell, -0.34, 0.34), 0.07)),
    outline("selection", selection),
    outline("conflict", conflict, 0.05),
  );
}
