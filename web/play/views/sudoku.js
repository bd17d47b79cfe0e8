import { group, squares, text } from "../../boards/shapes.js";
import { pencilMarks, sudokuBoard } from "../../boards/sudoku.js";
import { fill } from "../../lib/dom.js";
import { allCells } from "../../problems/grid.js";
import { peersOf, symbolsFor } from "../../problems/sudoku.js";
import { keypad } from "../../ui/board-input.js";
import { button } from "../../ui/controls.js";
import { sudokuGame } from "../games/sudoku.js";

/** @import { Point } from "../../problems/grid.js" */
/** @import { State } from "../games/sudoku.js" */

/**
 * @param {import("../puzzles.js").Puzzle} puzzle
 * @param {import("./index.js").Session<State>} session
 * @returns {import("./index.js").GameView<State>}
 */
export function sudokuView(puzzle, { get, set, input, isPencil }) {
  const [game, sudoku] = [sudokuGame(puzzle), puzzle.problem.sudoku ?? {}];
  const board = sudokuBoard(sudoku, { coordinates: true });
  const symbols = symbolsFor(game.side);

  /** @type {(cell: Point, text: string, isMark?: boolean) => void} */
  function type(cell, text, isMark = isPencil()) {
    const symbol = text.toUpperCase().replace("0", "");
    if (symbol === "") return set(game.enter(get(), cell, ""));
    if (symbols.includes(symbol)) set((isMark ? game.toggleMark : game.enter)(get(), cell, symbol));
  }

  function drawCursor() {
    const [{ values }, { cursor }] = [get(), input()];
    const value = values[cursor.row][cursor.column];
    const equal = allCells(game.side, game.side).filter(
      ({ row, column }) => value && values[row][column] === value,
    );
    fill(board.tints, squares("peer", peersOf(game.regions, cursor)), squares("same", equal));
  }

  return {
    game,
    board,
    help: "Choose a cell, and type a digit. With Shift it is a pencil mark. Backspace erases.",
    tools: [
      keypad(symbols, (symbol) => type(input().cursor, symbol)),
      button("Pencil in all candidates", () => set(game.markAll(get()))),
    ],
    handlers: {
      describe({ row, column }) {
        const marks = [...get().marks[row][column]].join(" ");
        const given = game.initial.values[row][column] ? ", given" : "";
        return get().values[row][column] + given || (marks ? `pencil marks ${marks}` : "empty");
      },
      onText: type,
      onMove: drawCursor,
      onKey({ code, key, shiftKey }, cell) {
        // On some layouts the digits themselves need Shift.
        const digit = shiftKey && !/^\d$/.test(key) && /^Digit(\d)$/.exec(code)?.[1];
        if (digit) type(cell, digit, true);
        return Boolean(digit);
      },
    },
    draw() {
      const { values, marks } = get();
      const cells = game.open.map((cell) => {
        const value = values[cell.row][cell.column];
        if (value) return text("entry", cell, value);
        return pencilMarks("", cell, marks[cell.row][cell.column], sudoku, game.side);
      });
      fill(board.pieces, group("choose", cells));
      drawCursor();
    },
  };
}
