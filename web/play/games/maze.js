// The moves of a player in a maze. A cross is the pencil mark for a dead end.

import { plural } from "../../lib/format.js";
import { cellKey, sameCell, straightLine } from "../../problems/grid.js";
import { DIRECTIONS, followRoute, readMaze } from "../../problems/maze.js";

/** @import { Point } from "../../problems/grid.js" */
/** @typedef {{moves: string, marks: Point[]}} State */

/** @param {import("../puzzles.js").Puzzle} puzzle */
export function mazeGame({ problem, solutions }) {
  const { tiles, start = { row: 0, column: 0 } } = readMaze(problem.maze ?? {});
  const answer = solutions[0].maze?.moves ?? "";
  /** @param {string} moves */
  const routeOf = (moves) => [start, ...followRoute(start, moves)];
  const solution = routeOf(answer);
  const onSolution = new Set(solution.map(cellKey));
  /** @param {Point} cell */
  const isOpen = ({ row, column }) => tiles[row]?.[column] === ".";
  /** @param {Point} cell */
  const isJunction = (cell) =>
    [..."UDLR"].filter((move) => isOpen(followRoute(cell, move)[0])).length > 2;

  /** @type {import("./game.js").Game<State>} */
  const game = {
    initial: { moves: "", marks: [] },
    isSolved: ({ moves }) => moves === answer,
    progress: ({ moves }) => `${plural(moves.length, "move")} so far`,
    mistakes: ({ moves, marks }) => [
      ...routeOf(moves).filter((cell) => !onSolution.has(cellKey(cell))),
      ...marks.filter((cell) => onSolution.has(cellKey(cell))),
    ],
    async hints({ moves: { length } }) {
      const junction = solution.findIndex((cell, at) => at > length && isJunction(cell));
      const end = junction < 0 ? answer.length : junction;
      const place = junction < 0 ? "the goal" : "the next junction";
      return [
        {
          title: "This way",
          text: `Go ${DIRECTIONS[answer[length]].name}, and follow the passage to ${place}.`,
          causes: solution.slice(length + 1, end),
          targets: [solution[end]],
          apply: (state) => ({ ...state, moves: answer.slice(0, end) }),
        },
      ];
    },
  };

  return {
    ...game,
    routeOf,
    isOpen,
    /**
     * Goes back to a cell of the route, or on to one along an open row or column.
     * @type {(state: State, cell: Point) => State}
     */
    walkTo(state, cell) {
      const route = routeOf(state.moves);
      const index = route.findIndex((other) => sameCell(other, cell));
      if (index >= 0) return { ...state, moves: state.moves.slice(0, index) };
      const cells = straightLine(route[state.moves.length], cell);
      const move = [..."UDLR"].find(
        (move) => cells[1] && sameCell(followRoute(cells[0], move)[0], cells[1]),
      );
      if (!move || !cells.every(isOpen)) return state;
      // The line may first run back along the route.
      const shared = cells.findLastIndex((one, at) => sameCell(one, route[route.length - 1 - at]));
      const kept = state.moves.slice(0, state.moves.length - shared);
      return { ...state, moves: kept + move.repeat(cells.length - 1 - shared) };
    },
  };
}
