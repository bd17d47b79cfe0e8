// The cells of a maze, and its routes.

import { resizeTiles, toPoint } from "./grid.js";

/** @import { Point } from "./grid.js" */

/** @type {Record<string, {name: string, arrow: string, row: number, column: number}>} */
export const DIRECTIONS = {
  U: { name: "up", arrow: "↑", row: -1, column: 0 },
  D: { name: "down", arrow: "↓", row: 1, column: 0 },
  L: { name: "left", arrow: "←", row: 0, column: -1 },
  R: { name: "right", arrow: "→", row: 0, column: 1 },
};

/**
 * `tiles` has only "#" and ".". A maze from a map file may lack its start and its goal.
 * @param {Api.Maze} maze As the daemon or this app wrote it.
 */
export function readMaze({ grid = [], start, goal }) {
  /** @param {RegExp} mark */
  const find = (mark) => {
    const row = grid.findIndex((line) => mark.test(line));
    return row < 0 ? undefined : { row, column: grid[row].search(mark) };
  };
  const lines = grid.map((line) => [...line.replace(/[^#]/g, ".")]);
  const columns = lines.reduce((most, line) => Math.max(most, line.length), 0);
  return {
    tiles: resizeTiles(lines, lines.length, columns, "#"),
    start: start ? toPoint(start) : find(/S/),
    goal: goal ? toPoint(goal) : find(/[GE]/),
  };
}

/**
 * @param {ReturnType<typeof readMaze>} maze
 * @returns {Api.Maze}
 */
export const writeMaze = ({ tiles, start, goal }) => ({
  grid: tiles.map((row) => row.join("")),
  start,
  goal,
});

/**
 * The cells that the moves enter.
 * @param {Point} start
 * @param {string} moves
 */
export function followRoute(start, moves) {
  let { row, column } = start;
  return [...moves].map((move) => {
    row += DIRECTIONS[move].row;
    column += DIRECTIONS[move].column;
    return { row, column };
  });
}
