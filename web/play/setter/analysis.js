// Asks the daemon what a setter wants to know after each edit.

import { call, solve, stream } from "../../lib/api.js";
import { asSentence } from "../../lib/format.js";
import { readSudoku } from "../../problems/sudoku.js";
import { PuzzleError, levelName, randomSeed } from "../puzzles.js";

/**
 * @typedef {object} Analysis
 * @property {"none" | "unique" | "many" | "unknown"} verdict
 * @property {Api.Summary} summary
 * @property {Api.CellOptions[]} [cells]
 * @property {string} [rating]
 */

const TIME_LIMIT = "5s";

/**
 * Yields each time that more is known: the verdict, then the values that remain, then the rating.
 * @param {Api.Sudoku} sudoku
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<Analysis>}
 */
export async function* analyse(sudoku, signal) {
  const problem = { sudoku };
  /** @type {Api.Options} */
  const options = { goal: "GOAL_ALL", maxSolutions: "2", timeLimit: TIME_LIMIT };
  const { summary, solutions } = await solve(problem, options, signal);
  const isComplete = summary.stopReason === "STOP_REASON_EXHAUSTED";
  const verdict =
    solutions.length > 1
      ? "many"
      : !isComplete
        ? "unknown"
        : solutions.length > 0
          ? "unique"
          : "none";
  yield { verdict, summary };
  if (verdict === "none") return;

  const { cells } = await call("PuzzleService/Analyze", { problem, timeLimit: TIME_LIMIT }, signal);
  yield { verdict, summary, cells };
  if (verdict !== "unique") return;

  const { difficulty, rating } = await call("PuzzleService/Explain", { problem }, signal);
  if (rating)
    yield {
      verdict,
      summary,
      cells,
      rating: `${levelName(difficulty)} (${Number(rating).toFixed(1)})`,
    };
}

/**
 * Adds givens until the solution is unique.
 * @param {Api.Sudoku} rules
 * @param {AbortSignal} signal
 */
export async function addGivens(rules, signal) {
  const request = {
    sudoku: { side: readSudoku(rules).side, rules },
    seed: randomSeed(),
    timeLimit: "20s",
  };
  let reason = "the time ran out before suitable givens were found";
  for await (const { puzzle, summary } of stream("PuzzleService/Generate", request, signal)) {
    if (puzzle?.problem?.sudoku) return puzzle.problem.sudoku;
    reason = summary?.explanation || reason;
  }
  throw new PuzzleError(asSentence(reason));
}
