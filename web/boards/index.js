// Chooses the board for a problem.

import { flatzincDomains } from "../problems/model.js";
import { solutionPath } from "../problems/solutions.js";
import { arrangementsBoard } from "./arrangements.js";
import { crosswordBoard } from "./crossword.js";
import { exactCoverBoard } from "./exact-cover.js";
import { checkersBoard, chessBoard } from "./games.js";
import { lettersBoard } from "./letters.js";
import { mazeBoard } from "./maze.js";
import { modelBoard } from "./model.js";
import { queensBoard, regionQueensBoard } from "./queens.js";
import { sudokuBoard } from "./sudoku.js";
import { variablesBoard } from "./variables.js";

/**
 * @param {Api.Problem} problem
 * @param {import("./frame.js").BoardOptions} [options]
 * @returns {import("./frame.js").Board}
 */
export function createBoard(problem, options) {
  const { permutations, combinations } = problem;
  if (problem.nQueens) return queensBoard(problem.nQueens, options);
  if (problem.regionQueens) return regionQueensBoard(problem.regionQueens, options);
  if (problem.sudoku) return sudokuBoard(problem.sudoku, options);
  if (problem.maze) return mazeBoard(problem.maze, options);
  if (problem.wordSearch) return lettersBoard(problem.wordSearch.board, options);
  if (problem.wordHunt) return lettersBoard(problem.wordHunt.board, options);
  if (problem.crossword) return crosswordBoard(problem.crossword, options);
  if (problem.chessMate) return chessBoard(problem.chessMate);
  if (problem.checkers) return checkersBoard(problem.checkers);
  if (problem.exactCover) return exactCoverBoard(problem.exactCover);
  if (problem.constraints) return modelBoard(problem.constraints);
  if (problem.flatzinc) return variablesBoard(flatzincDomains(problem.flatzinc.model));
  if (combinations) return arrangementsBoard(combinations.items ?? [], combinations.size ?? 0);
  return arrangementsBoard(permutations?.items ?? [], permutations?.length || Infinity);
}

/**
 * A still picture of a problem, or of one of its solutions. It fills its container.
 * @param {Api.Problem} problem
 * @param {Api.Solution} [solution]
 */
export function drawProblem(problem, solution) {
  const board = createBoard(problem);
  if (solution) board.show({ path: solutionPath(problem, solution) });
  return board.element;
}
