// Each view joins a game's moves to its board.

import { fillInView } from "./fill-in.js";
import { mazeView } from "./maze.js";
import { queensView } from "./queens.js";
import { sudokuView } from "./sudoku.js";
import { wordSearchView } from "./word-search.js";

/**
 * @template State
 * @typedef {object} Session
 * @property {() => State} get
 * @property {(state: State) => void} set
 * @property {() => import("../../ui/board-input.js").BoardInput} input
 * @property {() => boolean} isPencil
 * @property {(text: string) => void} refuse Says why a move was not made.
 */
/**
 * @template State
 * @typedef {object} GameView
 * @property {import("../games/game.js").Game<State>} game
 * @property {import("../../boards/frame.js").Frame} board
 * @property {import("../../ui/board-input.js").InputHandlers} handlers
 * @property {() => void} draw
 * @property {string} help
 * @property {import("../../lib/dom.js").Child} [tools]
 */

/**
 * @param {import("../puzzles.js").Puzzle} puzzle
 * @param {Session<any>} session
 * @returns {GameView<any>}
 */
export function createView(puzzle, session) {
  const { sudoku, regionQueens, wordHunt, maze } = puzzle.problem;
  if (sudoku) return sudokuView(puzzle, session);
  if (regionQueens) return queensView(puzzle, session);
  if (wordHunt) return wordSearchView(puzzle, session);
  return maze ? mazeView(puzzle, session) : fillInView(puzzle, session);
}
