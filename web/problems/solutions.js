// Turns a solution of any kind into moves for a board, and into a few words.

import { formatCount, plural } from "../lib/format.js";
import { readTiles } from "./grid.js";
import { followRoute, readMaze } from "./maze.js";
import { toChoices } from "./move.js";
import { readSudoku } from "./sudoku.js";

/**
 * The assignments that make up a solution.
 * @param {Api.Problem} problem
 * @param {Api.Solution} solution
 */
export const solutionPath = (problem, solution) => toChoices(assignments(problem, solution));

/**
 * @param {Api.Problem} problem
 * @param {Api.Solution} solution
 * @returns {Api.Step[]}
 */
function assignments(problem, solution) {
  const queens = solution.nQueens ?? solution.regionQueens;
  if (queens) return (queens.rows ?? []).map((row, column) => ({ cell: { row, column } }));
  const word = solution.wordSearch ?? solution.wordHunt;
  if (word) return (word.cells ?? []).map((cell) => ({ cell }));
  if (problem.sudoku) {
    return filledCells(readSudoku(problem.sudoku).givens, readTiles(solution.sudoku?.grid));
  }
  if (problem.crossword) {
    return filledCells(readTiles(problem.crossword.grid), readTiles(solution.crossword?.grid));
  }
  if (problem.maze) {
    const moves = solution.maze?.moves ?? "";
    const route = followRoute(readMaze(problem.maze).start ?? { row: 0, column: 0 }, moves);
    return route.map((cell, index) => ({ cell, value: moves[index] }));
  }
  if (problem.constraints) {
    return (problem.constraints.variables ?? []).map(({ name, cell }, index) => ({
      label: name,
      cell,
      value: solution.constraints?.values?.[index],
    }));
  }
  if (solution.flatzinc) return flatzincAssignments(solution.flatzinc.output ?? "");
  const values =
    (solution.permutations ?? solution.combinations)?.items ??
    (solution.chessMate ?? solution.checkers)?.moves ??
    solution.exactCover?.subsets;
  return (values ?? []).map((value) => ({ value: String(value) }));
}

/**
 * @param {string[][]} before
 * @param {string[][]} after
 */
const filledCells = (before, after) =>
  after.flatMap((tiles, row) =>
    tiles.flatMap((value, column) =>
      value !== "." && /^\.?$/.test(before[row][column]) ? { cell: { row, column }, value } : [],
    ),
  );

/** @param {string} output Lines such as "x = 3;" and "q = array1d(1..2, [4, 7]);". */
const flatzincAssignments = (output) =>
  Array.from(output.matchAll(/^(\w+) = (.*);$/gm)).flatMap(([, label, value]) => {
    const elements = /\[(.*)\]/.exec(value)?.[1].split(", ");
    return (
      elements?.map((value, at) => ({ label: `${label}[${at + 1}]`, value })) ?? { label, value }
    );
  });

/**
 * What sets a solution apart that its board does not show, such as its score. It may be "".
 * @param {Api.Problem} problem
 * @param {Api.Solution} solution
 */
export function solutionCaption(problem, solution) {
  const { wordHunt, chessMate, checkers, crossword, maze, constraints, flatzinc } = solution;
  if (wordHunt) return `“${wordHunt.word}”`;
  if (chessMate) return `mate in ${chessMate.mateIn} by ${chessMate.moves?.join(" ")}`;
  if (checkers) return `${checkers.moves?.join(" ")}, which scores ${checkers.score ?? 0}`;
  if (crossword) return `a fill that scores ${formatCount(crossword.score)}`;
  if (maze) return `a route of ${plural(maze.moves?.length, "move")}`;
  if (!hasObjective(problem)) return "";
  return `the objective is ${formatCount((constraints ?? flatzinc)?.objective)}`;
}

/** @param {Api.Problem} problem */
export const hasObjective = ({ constraints, flatzinc }) =>
  Boolean(constraints?.objective) ||
  /^\s*solve\b[^;]*\b(min|max)imize\b/m.test(flatzinc?.model ?? "");
