// The moves of a Sudoku player.

import { plural } from "../../lib/format.js";
import { allCells, readTiles, withTile } from "../../problems/grid.js";
import { peersOf, readSudoku, symbolsFor } from "../../problems/sudoku.js";
import { explainedHints } from "./game.js";

/** @import { Point } from "../../problems/grid.js" */
/** @typedef {{values: string[][], marks: string[][]}} State `values` includes the givens. */

/** @param {import("../puzzles.js").Puzzle} puzzle */
export function sudokuGame({ problem, solutions }) {
  const { side, givens, regions } = readSudoku(problem.sudoku ?? {});
  const answer = readTiles(solutions[0].sudoku?.grid);
  const open = allCells(side, side).filter(({ row, column }) => !givens[row][column]);

  /** @param {State} state */
  const entries = ({ values }) =>
    open
      .map((cell) => ({ cell, value: values[cell.row][cell.column] }))
      .filter(({ value }) => value);
  /** @param {State} state */
  const mistakes = (state) =>
    entries(state)
      .filter(({ cell, value }) => value !== answer[cell.row][cell.column])
      .map(({ cell }) => cell);

  /** @type {(state: State, cell: Point, value: string) => State} */
  const unmark = (state, cell, value) => ({
    ...state,
    marks: withTile(state.marks, cell, state.marks[cell.row][cell.column].replace(value, "")),
  });

  /**
   * A digit also leaves the pencil marks of its peers. "" clears the digit, or else the marks.
   * @type {(state: State, cell: Point, value: string) => State}
   */
  function enter(state, cell, value) {
    if (givens[cell.row][cell.column]) return state;
    if (!value && !state.values[cell.row][cell.column]) {
      return { ...state, marks: withTile(state.marks, cell, "") };
    }
    const entered = { ...state, values: withTile(state.values, cell, value) };
    return peersOf(regions, cell).reduce((next, peer) => unmark(next, peer, value), entered);
  }

  /** @type {import("./game.js").Game<State>} */
  const game = {
    initial: {
      values: givens,
      marks: givens.map((line, row) =>
        line.map((_, column) => problem.sudoku?.candidates?.[row * side + column] ?? ""),
      ),
    },
    isSolved: (state) => entries(state).length === open.length && mistakes(state).length === 0,
    progress: (state) => `${plural(open.length - entries(state).length, "cell")} to go`,
    mistakes,
    hints: (state, signal) =>
      explainedHints(
        problem,
        entries(state),
        (/** @type {State} */ state, eliminations, placements) => {
          const pruned = eliminations.reduce(
            (next, { cell, value }) => unmark(next, cell, value),
            state,
          );
          return placements.reduce((next, { cell, value }) => enter(next, cell, value), pruned);
        },
        signal,
      ),
  };

  return {
    ...game,
    side,
    regions,
    open,
    enter,
    /** @type {(state: State, cell: Point, value: string) => State} */
    toggleMark(state, cell, value) {
      const marks = state.marks[cell.row][cell.column];
      if (state.values[cell.row][cell.column]) return state;
      if (marks.includes(value)) return unmark(state, cell, value);
      return { ...state, marks: withTile(state.marks, cell, [...marks, value].sort().join("")) };
    },
    /**
     * Marks each value that is not yet in the cell's row, column or box.
     * @type {(state: State) => State}
     */
    markAll({ values }) {
      /** @param {Point} cell */
      const candidates = (cell) => {
        const seen = new Set(peersOf(regions, cell).map(({ row, column }) => values[row][column]));
        return symbolsFor(side)
          .filter((symbol) => !seen.has(symbol))
          .join("");
      };
      const marks = values.map((line, row) =>
        line.map((value, column) => (value ? "" : candidates({ row, column }))),
      );
      return { values, marks };
    },
  };
}
