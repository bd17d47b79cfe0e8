import { chessPiece } from "../../boards/pieces.js";
import { regionQueensBoard } from "../../boards/queens.js";
import { cross } from "../../boards/shapes.js";
import { fill } from "../../lib/dom.js";
import { readTiles } from "../../problems/grid.js";
import { queensGame } from "../games/queens.js";

/** @import { Point } from "../../problems/grid.js" */
/** @import { Content, State } from "../games/queens.js" */

/**
 * @param {import("../puzzles.js").Puzzle} puzzle
 * @param {import("./index.js").Session<State>} session
 * @returns {import("./index.js").GameView<State>}
 */
export function queensView(puzzle, { get, set, isPencil }) {
  const game = queensGame(puzzle);
  const board = regionQueensBoard(puzzle.problem.regionQueens ?? {}, { coordinates: true });
  const regions = readTiles(puzzle.problem.regionQueens?.regions);
  /** @type {(cell: Point, content: Content) => void} */
  const toggle = (cell, content) =>
    set(game.put(get(), cell, game.contentOf(get(), cell) === content ? "empty" : content));
  return {
    game,
    board,
    help: "Press a cell to place a queen. With the pencil, press or drag to cross cells out. The keys Q and X do the same.",
    handlers: {
      describe: (cell) =>
        `${game.contentOf(get(), cell)}, region ${regions[cell.row][cell.column]}`,
      onPress: (cell) => toggle(cell, isPencil() ? "cross" : "queen"),
      onDrag(cell) {
        if (isPencil() && game.contentOf(get(), cell) === "empty") toggle(cell, "cross");
      },
      onText(cell, text) {
        if (text === "") set(game.put(get(), cell, "empty"));
        else if (/[qx]/i.test(text)) toggle(cell, /q/i.test(text) ? "queen" : "cross");
      },
    },
    draw: () =>
      fill(
        board.pieces,
        get().crosses.map((cell) => cross("pencil-cross", cell, 0.12)),
        get().queens.map((cell) => chessPiece("", cell, "q", 0.8)),
      ),
  };
}
