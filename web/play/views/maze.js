import { mazeBoard } from "../../boards/maze.js";
import { cross, group, line } from "../../boards/shapes.js";
import { fill } from "../../lib/dom.js";
import { toggleCell } from "../../problems/grid.js";
import { DIRECTIONS, followRoute } from "../../problems/maze.js";
import { mazeGame } from "../games/maze.js";

/** @import { Point } from "../../problems/grid.js" */
/** @import { State } from "../games/maze.js" */

/**
 * @param {import("../puzzles.js").Puzzle} puzzle
 * @param {import("./index.js").Session<State>} session
 * @returns {import("./index.js").GameView<State>}
 */
export function mazeView(puzzle, { get, set, input, isPencil }) {
  const game = mazeGame(puzzle);
  const board = mazeBoard(puzzle.problem.maze ?? {});
  const head = () => game.routeOf(get().moves)[get().moves.length];
  /** @param {Point} cell */
  function press(cell) {
    if (!isPencil()) set(game.walkTo(get(), cell));
    else if (game.isOpen(cell)) set({ ...get(), marks: toggleCell(get().marks, cell) });
  }
  return {
    game,
    board,
    help: "Walk with the arrow keys, or drag from the end of the route. The pencil crosses out a dead end.",
    handlers: {
      describe(cell) {
        const exits = Object.entries(DIRECTIONS).filter(([move]) =>
          game.isOpen(followRoute(cell, move)[0]),
        );
        return game.isOpen(cell) ? `open ${exits.map(([, { name }]) => name).join(", ")}` : "wall";
      },
      onPress: press,
      onDrag: press,
      onKey({ key }) {
        if (isPencil() || !key.startsWith("Arrow")) return false;
        press(followRoute(head(), key["Arrow".length])[0]);
        return true;
      },
    },
    draw() {
      const { moves, marks } = get();
      const crosses = marks.map((cell) => cross("pencil-cross", cell, 0.22));
      fill(board.pieces, group("choose", line("route", game.routeOf(moves))), crosses);
      if (!isPencil()) input().moveTo(head());
    },
  };
}
