// A maze, and the route through it.

import { DIRECTIONS, readMaze } from "../problems/maze.js";
import { cellBoard, createFrame, tooLargeBoard } from "./frame.js";
import { disc, group, line, offset, path, square, text } from "./shapes.js";

/** Walls are drawn as runs, so a maze may be far larger than other boards. */
const MAX_CELLS = 300_000;

/**
 * @param {Api.Maze} maze
 * @param {import("./frame.js").BoardOptions} [options]
 */
export function mazeBoard(maze, options) {
  const { tiles, start, goal } = readMaze(maze);
  const [rows, columns] = [tiles.length, tiles[0]?.length ?? 0];
  if (rows * columns > MAX_CELLS) return tooLargeBoard();
  const frame = createFrame(rows, columns, options);
  const walls = tiles.flatMap((tilesOfRow, row) =>
    Array.from(
      tilesOfRow.join("").matchAll(/#+/g),
      ({ index, 0: { length } }) => `M${index} ${row}h${length}v1h${-length}z`,
    ),
  );
  frame.ground.append(
    square("cell maze-floor", { row: 0, column: 0 }, { width: columns, height: rows }),
    path("wall crisp", walls.join("")),
  );
  const ends = group(
    "",
    start && [disc("maze-start", start, 0.42), text("maze-end", start, "S", { size: 0.52 })],
    goal && [
      square("maze-goal", goal, { inset: 0.1, radius: 0.16 }),
      text("maze-end", goal, "G", { size: 0.52 }),
    ],
  );
  frame.pieces.after(ends);
  return cellBoard(frame, (move, cell) => {
    const { row = 0, column = 0 } = DIRECTIONS[move.value] ?? {};
    return line("route", [offset(cell, -row, -column), cell]);
  });
}
