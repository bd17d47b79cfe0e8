// The moves of a player of region queens. A cross is the pencil mark for "no queen here".

import { plural } from "../../lib/format.js";
import { hasCell, withoutCell } from "../../problems/grid.js";
import { explainedHints } from "./game.js";

/** @import { Point } from "../../problems/grid.js" */
/** @typedef {{queens: Point[], crosses: Point[]}} State */
/** @typedef {"queen" | "cross" | "empty"} Content */

/** @param {import("../puzzles.js").Puzzle} puzzle */
export function queensGame({ problem, solutions }) {
  const answer = (solutions[0].regionQueens?.rows ?? []).map((row, column) => ({ row, column }));

  /** @type {(state: State, cell: Point, content: Content) => State} */
  const put = ({ queens, crosses }, cell, content) => ({
    queens: withoutCell(queens, cell).concat(content === "queen" ? [cell] : []),
    crosses: withoutCell(crosses, cell).concat(content === "cross" ? [cell] : []),
  });

  /** @type {import("./game.js").Game<State>} */
  const game = {
    initial: { queens: [], crosses: [] },
    isSolved: ({ queens }) =>
      queens.length === answer.length && answer.every((cell) => hasCell(queens, cell)),
    progress: ({ queens }) => `${queens.length} of ${plural(answer.length, "queen")}`,
    mistakes: ({ queens, crosses }) => [
      ...queens.filter((cell) => !hasCell(answer, cell)),
      ...answer.filter((cell) => hasCell(crosses, cell)),
    ],
    hints: ({ queens, crosses }, signal) =>
      explainedHints(
        { regionQueens: { ...problem.regionQueens, blocked: crosses } },
        queens.map((cell) => ({ cell, value: "Q" })),
        (/** @type {State} */ state, eliminations, placements) => {
          const crossed = eliminations.reduce((next, { cell }) => put(next, cell, "cross"), state);
          return placements.reduce((next, { cell }) => put(next, cell, "queen"), crossed);
        },
        signal,
      ),
  };

  return {
    ...game,
    put,
    /** @type {(state: State, cell: Point) => Content} */
    contentOf: ({ queens, crosses }, cell) =>
      hasCell(queens, cell) ? "queen" : hasCell(crosses, cell) ? "cross" : "empty",
  };
}
