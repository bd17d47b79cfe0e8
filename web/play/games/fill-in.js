// The moves of a player of a fill-in crossword.

import { plural } from "../../lib/format.js";
import { allCells, cellName, readTiles, withTile, withoutCell } from "../../problems/grid.js";
import { slotsOf } from "../puzzles.js";

/** @import { Point } from "../../problems/grid.js" */
/** @typedef {{tiles: string[][], pencilled: Point[]}} State */

/** @param {import("../puzzles.js").Puzzle} puzzle */
export function fillInGame({ problem, solutions }) {
  const [givens, answer] = [problem, solutions[0]].map(({ crossword }) =>
    readTiles(crossword?.grid),
  );
  const slots = slotsOf(solutions[0]);
  const open = allCells(givens.length, givens[0].length).filter(
    ({ row, column }) => givens[row][column] === ".",
  );
  /** @type {(state: State, cells: Point[]) => string} */
  const patternOf = ({ tiles }, cells) =>
    cells.map(({ row, column }) => tiles[row][column]).join("");
  /** @param {State} state */
  const placedWords = (state) => slots.map(({ cells }) => patternOf(state, cells));

  /** @type {(state: State, cell: Point, letter: string, isPencil?: boolean) => State} */
  function enter(state, cell, letter, isPencil = false) {
    if (givens[cell.row][cell.column] !== ".") return state;
    const pencilled = withoutCell(state.pencilled, cell).concat(isPencil && letter ? [cell] : []);
    return { tiles: withTile(state.tiles, cell, letter || "."), pencilled };
  }

  /** @type {import("./game.js").Game<State>} */
  const game = {
    initial: { tiles: givens, pencilled: [] },
    isSolved: ({ tiles }) =>
      open.every(({ row, column }) => tiles[row][column] === answer[row][column]),
    progress: (state) =>
      `${plural(placedWords(state).filter((word) => word.includes(".")).length, "word")} to go`,
    mistakes: ({ tiles }) =>
      open.filter(({ row, column }) => ![".", answer[row][column]].includes(tiles[row][column])),
    async hints(state) {
      const unfilled = slots.filter(({ cells }) => patternOf(state, cells).includes("."));
      const ranked = unfilled.map((slot) => {
        const pattern = [...patternOf(state, slot.cells)];
        const fitting = unfilled
          .map(({ word }) => [...word])
          .filter(
            (word) =>
              word.length === pattern.length &&
              pattern.every((letter, at) => letter === "." || letter === word[at]),
          );
        return { ...slot, fits: fitting.length };
      });
      const { cells, down, word, fits } = ranked.reduce((best, slot) =>
        slot.fits < best.fits ? slot : best,
      );
      const place = `${down ? "down" : "across"} from ${cellName(cells[0])}`;
      return [
        {
          title: fits === 1 ? "Only one word fits" : "Fewest words",
          text:
            fits === 1
              ? `Only ${word} fits ${place}.`
              : `${fits} words fit ${place}, and ${word} is the right one.`,
          causes: [],
          targets: cells,
          apply: (state) =>
            cells.reduce((next, cell) => enter(next, cell, answer[cell.row][cell.column]), state),
        },
      ];
    },
  };
  return { ...game, slots, open, enter, placedWords };
}
