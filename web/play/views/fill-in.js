import { crosswordBoard } from "../../boards/crossword.js";
import { group, squares, text } from "../../boards/shapes.js";
import { fill } from "../../lib/dom.js";
import { hasCell, sameCell } from "../../problems/grid.js";
import { fillInGame } from "../games/fill-in.js";
import { wordList } from "./word-list.js";

/** @import { Point } from "../../problems/grid.js" */
/** @import { State } from "../games/fill-in.js" */

/**
 * @param {import("../puzzles.js").Puzzle} puzzle
 * @param {import("./index.js").Session<State>} session
 * @returns {import("./index.js").GameView<State>}
 */
export function fillInView(puzzle, { get, set, input, isPencil }) {
  const game = fillInGame(puzzle);
  const board = crosswordBoard(puzzle.problem.crossword ?? {}, { coordinates: true });
  const words = wordList(puzzle);
  let isDown = false;
  /** @type {Point | undefined} The cell that was under the cursor when it was last drawn. */
  let lastCursor;
  const slot = () =>
    game.slots.find(({ down, cells }) => down === isDown && hasCell(cells, input().cursor))
      ?.cells ?? [];
  /** @type {(cell: Point, by: number) => Point} */
  const along = (cell, by) =>
    slot()[slot().findIndex((other) => sameCell(other, cell)) + by] ?? cell;

  function drawSlot() {
    lastCursor = input().cursor;
    fill(board.tints, squares("same", slot()));
  }

  return {
    game,
    board,
    help: "Choose a cell, and type. Press the cell again, or Space, to switch between across and down.",
    tools: words.element,
    handlers: {
      opensKeyboard: true,
      describe: ({ row, column }) =>
        `${get().tiles[row][column].replace(".", "empty").replace("#", "block")}, ${isDown ? "down" : "across"}`,
      onPress(cell) {
        if (sameCell(cell, lastCursor)) isDown = !isDown;
        drawSlot();
        input().moveTo(cell);
      },
      // After the press that follows a click, which needs to know where the cursor was.
      onMove: () => queueMicrotask(drawSlot),
      onText(cell, text) {
        if (/[.#]/.test(text)) return;
        const isEmpty = !hasCell(game.open, cell) || get().tiles[cell.row][cell.column] === ".";
        const target = text === "" && isEmpty ? along(cell, -1) : cell;
        set(game.enter(get(), target, text.toUpperCase(), isPencil()));
        input().moveTo(text ? along(cell, 1) : target);
        drawSlot();
      },
    },
    draw() {
      const { tiles, pencilled } = get();
      const letters = game.open.map((cell) => {
        const [letter, isMark] = [tiles[cell.row][cell.column], hasCell(pencilled, cell)];
        return (
          letter !== "." &&
          text(isMark ? "pencil" : "entry", cell, letter, { size: isMark ? 0.4 : 0.58 })
        );
      });
      fill(board.pieces, group("choose", letters));
      words.strike(game.placedWords(get()));
      drawSlot();
    },
  };
}
