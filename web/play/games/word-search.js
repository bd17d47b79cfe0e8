// The moves of a player of a word search. A line that spells no word is refused, so the player can
// make no mistake that lasts.

import { plural } from "../../lib/format.js";
import { cellName, readTiles, straightLine, toPoints } from "../../problems/grid.js";

/** @import { Point } from "../../problems/grid.js" */
/** @typedef {{found: {word: string, cells: Point[]}[], marks: Point[]}} State */

/** @param {import("../puzzles.js").Puzzle} puzzle */
export function wordSearchGame({ problem, solutions }) {
  const tiles = readTiles(problem.wordHunt?.board);
  const answers = solutions.map(({ wordHunt }) => ({
    word: wordHunt?.word ?? "",
    cells: toPoints(wordHunt?.cells),
  }));
  /** @param {Point[]} cells */
  const spell = (cells) => cells.map(({ row, column }) => tiles[row][column]).join("");
  /** @param {State} state */
  const missing = ({ found }) =>
    answers.filter(({ word }) => !found.some((one) => one.word === word));

  /** @type {import("./game.js").Game<State>} */
  const game = {
    initial: { found: [], marks: [] },
    isSolved: (state) => missing(state).length === 0,
    progress: (state) => `${plural(missing(state).length, "word")} to go`,
    mistakes: () => [],
    async hints(state) {
      const [answer] = missing(state);
      const [first] = answer.cells;
      return [
        {
          title: "First letter",
          text: `“${answer.word}” starts at ${cellName(first)}.`,
          causes: [],
          targets: [first],
          apply: (state) => ({ ...state, found: [...state.found, answer] }),
        },
      ];
    },
  };

  return {
    ...game,
    tiles,
    /**
     * The state with the word between two cells found, or the reason why there is none.
     * @type {(state: State, from: Point, to: Point) => State | string}
     */
    select(state, from, to) {
      const cells = straightLine(from, to);
      if (cells.length === 0) return "A word runs along a row, a column or a diagonal.";
      const readings = [spell(cells), spell(cells.toReversed())];
      const answer = missing(state).find((answer) => readings.includes(spell(answer.cells)));
      if (!answer) return `“${readings[0]}” is not one of the words that are left.`;
      return { ...state, found: [...state.found, { word: answer.word, cells }] };
    },
  };
}
