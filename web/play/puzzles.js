// Puzzles with their answers: made by the daemon, or solved by it for a link.

import { solve, stream } from "../lib/api.js";
import { asSentence, capitalise, plural } from "../lib/format.js";
import { readTiles, toPoint, writeTiles } from "../problems/grid.js";
import { describeRules } from "../problems/sudoku.js";
import { RECIPES } from "./recipes.js";

/** @import { Point } from "../problems/grid.js" */
/** @typedef {{problem: Api.Problem, solutions: Api.Solution[], level: string}} Puzzle */

/** A puzzle cannot be made or played, although no call failed. The message is for the user. */
export class PuzzleError extends Error {}

const SECONDS_PER_PUZZLE = 15;

export const randomSeed = () => String(Math.floor(Math.random() * 1_000_000));

/**
 * Throws after the last puzzle if there are fewer than `count`.
 * @param {import("./recipes.js").Settings} settings
 * @param {{seed: string, count: number}} batch
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<Puzzle>}
 */
export async function* generatePuzzles(settings, { seed, count }, signal) {
  const timeLimit = `${SECONDS_PER_PUZZLE * Math.ceil(Math.sqrt(count))}s`;
  const request = { ...RECIPES[settings.kind].request(settings), seed, count, timeLimit };
  for await (const { puzzle, summary } of stream("PuzzleService/Generate", request, signal)) {
    if (puzzle) {
      const { problem = {}, solutions = [], difficulty } = puzzle;
      const playable = problem.crossword
        ? await toFillIn(problem.crossword, solutions[0], signal)
        : problem;
      yield { problem: playable, solutions, level: levelName(difficulty) };
    } else if (summary?.outcome === "OUTCOME_UNSOLVABLE") {
      throw new PuzzleError(`No such puzzle exists. ${asSentence(summary.explanation ?? "")}`);
    } else if (Number(summary?.solutionCount ?? 0) < count) {
      const made = Number(summary?.solutionCount ?? 0);
      const when = made ? `after ${plural(made, "puzzle")}` : "before a puzzle was found";
      throw new PuzzleError(`The time ran out ${when}.`);
    }
  }
}

/**
 * Such as "Hard", or "" if the puzzle is not rated.
 * @param {Api.Difficulty} [difficulty]
 */
export const levelName = (difficulty = "DIFFICULTY_UNSPECIFIED") =>
  capitalise(difficulty.replace(/DIFFICULTY_(UNSPECIFIED)?/, "").toLowerCase());

/**
 * A link holds no answer, so that it spoils nothing.
 * @param {Api.Problem} problem
 * @param {string} level
 * @param {AbortSignal} signal
 * @returns {Promise<Puzzle>}
 */
export async function solvePuzzle(problem, level, signal) {
  /** @type {Api.Options} */
  const options = {
    goal: "GOAL_ALL",
    maxSolutions: problem.wordHunt ? "1000" : "2",
    timeLimit: "20s",
  };
  const { solutions, summary } = await solve(problem, options, signal);
  if (summary.outcome === "OUTCOME_UNSOLVABLE")
    throw new PuzzleError("This puzzle has no solution.");
  if (solutions.length > 1 && !problem.wordHunt) {
    throw new PuzzleError("This puzzle has more than one solution.");
  }
  if (solutions.length === 0)
    throw new PuzzleError("The time ran out before this puzzle was solved.");
  return { problem, solutions, level };
}

/**
 * The slots of a filled crossword.
 * @param {Api.Solution} solution
 */
export function slotsOf({ crossword }) {
  const tiles = readTiles(crossword?.grid);
  return (crossword?.entries ?? []).map(({ start, down = false }) => {
    /** @type {Point[]} */
    const cells = [];
    let { row, column } = toPoint(start);
    for (; (tiles[row]?.[column] ?? "#") !== "#"; down ? row++ : column++)
      cells.push({ row, column });
    return { down, cells, word: cells.map(({ row, column }) => tiles[row][column]).join("") };
  });
}

/**
 * A generated crossword has no clues, so it is played from the list of its words. Entries are given
 * until the words fit in only one way.
 * @param {Api.Crossword} crossword
 * @param {Api.Solution} answer
 * @param {AbortSignal} signal
 * @returns {Promise<Api.Problem>}
 */
async function toFillIn(crossword, answer, signal) {
  const [slots, filled] = [slotsOf(answer), readTiles(answer.crossword?.grid)];
  const tiles = readTiles(crossword.grid);
  const words = slots.map(({ word }) => word).sort();
  for (;;) {
    const problem = { crossword: { grid: writeTiles(tiles), wordList: { words } } };
    const { solutions } = await solve(problem, { goal: "GOAL_ALL", maxSolutions: "2" }, signal);
    const others = solutions.map(slotsOf);
    const ambiguous = slots.find(({ word }, at) => others.some((other) => other[at].word !== word));
    const isBlank = tiles.flat().every((tile) => tile === "." || tile === "#");
    const given = ambiguous ?? (isBlank ? slots[0] : undefined);
    if (!given) return problem;
    for (const { row, column } of given.cells) tiles[row][column] = filled[row][column];
  }
}

/**
 * Throws for a problem that is not one of the puzzles.
 * @param {Api.Problem} problem
 * @returns {{title: string, rules: string[]}}
 */
export function describePuzzle({ sudoku, regionQueens, wordHunt, maze, crossword }) {
  if (sudoku) {
    const rules = describeRules(sudoku);
    const isKiller = rules.length === 2 && sudoku.cages?.length;
    return {
      title: isKiller ? "Killer Sudoku" : rules.length > 1 ? "Variant Sudoku" : "Sudoku",
      rules,
    };
  }
  if (regionQueens) {
    const rules = [
      "Place one queen in each row, column and region.",
      "No two may touch, even diagonally.",
    ];
    return { title: "Region queens", rules };
  }
  if (wordHunt)
    return { title: "Word search", rules: ["Find each word. It runs in a straight line."] };
  if (maze) return { title: "Maze", rules: ["Find the route from S to G."] };
  if (!crossword) throw new TypeError("the problem is not a puzzle");
  return {
    title: "Fill-in crossword",
    rules: ["Fit each word into the grid once, across or down."],
  };
}

/**
 * The words that are listed beside the board, if the puzzle has any.
 * @param {Puzzle} puzzle
 */
export function listedWords({ problem, solutions }) {
  const words = problem.crossword
    ? slotsOf(solutions[0]).map(({ word }) => word)
    : solutions.flatMap(({ wordHunt }) => wordHunt?.word ?? []);
  const byLength = problem.crossword ? 1 : 0;
  return words.sort((a, b) => byLength * (a.length - b.length) || a.localeCompare(b));
}
