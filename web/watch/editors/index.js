// An editor for each kind of problem: what the board does with presses and keys, and the fields
// for the rest. Editors make new problems, and never change one in place.

import { checkersEditor, chessEditor } from "./games.js";
import { mazeEditor, queensEditor, regionQueensEditor, sudokuEditor } from "./puzzles.js";
import {
  combinationsEditor,
  constraintsEditor,
  exactCoverEditor,
  flatzincEditor,
  permutationsEditor,
} from "./texts.js";
import { crosswordEditor, wordHuntEditor, wordSearchEditor } from "./words.js";

/**
 * @template Value The message of one kind of problem.
 * @typedef {object} EditContext
 * @property {() => Value} get
 * @property {(value: Value) => void} set
 * @property {() => import("../../ui/board-input.js").BoardInput | undefined} input
 * @property {ReturnType<typeof import("../../ui/notices.js").errorSlot>} errors
 * @property {AbortSignal} signal
 */
/**
 * @typedef {object} Editor
 * @property {string} help
 * @property {() => import("../../lib/dom.js").Child} fields Called again after an undo.
 * @property {import("../../ui/board-input.js").InputHandlers} [handlers]
 */

/** @type {{[Kind in keyof Api.Problem]-?: (context: EditContext<NonNullable<Api.Problem[Kind]>>) => Editor}} */
export const EDITORS = {
  nQueens: queensEditor,
  regionQueens: regionQueensEditor,
  sudoku: sudokuEditor,
  maze: mazeEditor,
  wordSearch: wordSearchEditor,
  wordHunt: wordHuntEditor,
  crossword: crosswordEditor,
  chessMate: chessEditor,
  checkers: checkersEditor,
  permutations: permutationsEditor,
  combinations: combinationsEditor,
  exactCover: exactCoverEditor,
  constraints: constraintsEditor,
  flatzinc: flatzincEditor,
};
