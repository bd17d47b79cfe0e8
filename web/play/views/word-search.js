import { lettersBoard, wordBands } from "../../boards/letters.js";
import { disc } from "../../boards/shapes.js";
import { fill } from "../../lib/dom.js";
import { toggleCell } from "../../problems/grid.js";
import { wordSearchGame } from "../games/word-search.js";
import { wordList } from "./word-list.js";

/** @import { State } from "../games/word-search.js" */

/**
 * @param {import("../puzzles.js").Puzzle} puzzle
 * @param {import("./index.js").Session<State>} session
 * @returns {import("./index.js").GameView<State>}
 */
export function wordSearchView(puzzle, { get, set, isPencil, refuse }) {
  const game = wordSearchGame(puzzle);
  const board = lettersBoard(puzzle.problem.wordHunt?.board, { plain: true, coordinates: true });
  const words = wordList(puzzle);
  /** @type {import("../../ui/board-input.js").StrokeTool} */
  const selection = {
    isPair: true,
    finish([from, to = from]) {
      const result = game.select(get(), from, to);
      if (typeof result === "string") refuse(result);
      else set(result);
    },
  };
  return {
    game,
    board,
    help: "Drag along a word, or press its first letter and then its last. The pencil circles a letter.",
    tools: words.element,
    handlers: {
      describe: ({ row, column }) => game.tiles[row][column],
      strokeTool: () => (isPencil() ? undefined : selection),
      onPress: (cell) => set({ ...get(), marks: toggleCell(get().marks, cell) }),
    },
    draw() {
      const { found, marks } = get();
      const circles = marks.map((cell) => disc("pencil-circle", cell, 0.4));
      fill(board.pieces, wordBands(found.map(({ cells }) => cells)), circles);
      words.strike(found.map(({ word }) => word));
    },
  };
}
