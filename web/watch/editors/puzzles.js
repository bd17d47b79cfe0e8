// The editors of queens, region queens, Sudoku and mazes.

import { h } from "../../lib/dom.js";
import { navigate } from "../../lib/router.js";
import {
  hasCell,
  readTiles,
  sameCell,
  toPoints,
  withTile,
  withoutCell,
  writeTiles,
} from "../../problems/grid.js";
import { readMaze, writeMaze } from "../../problems/maze.js";
import { readSudoku, symbolsFor, withGiven } from "../../problems/sudoku.js";
import { keypad } from "../../ui/board-input.js";
import { button, numberField, segmented } from "../../ui/controls.js";
import { sizeFields } from "./size-fields.js";

/** @import { Point } from "../../problems/grid.js" */
/** @import { EditContext, Editor } from "./index.js" */

/** @type {(context: EditContext<Api.NQueens>) => Editor} */
export function queensEditor({ get, set }) {
  /** @param {number} n */
  function resize(n) {
    /** @param {Api.Cell[]} [cells] */
    const inside = (cells) => toPoints(cells).filter(({ row, column }) => row < n && column < n);
    set({ n, placed: inside(get().placed), blocked: inside(get().blocked) });
  }
  /** @param {Point} cell */
  function describe(cell) {
    if (hasCell(get().placed, cell)) return "queen";
    return hasCell(get().blocked, cell) ? "blocked" : "empty";
  }
  /** @param {Point} cell */
  function onPress(cell) {
    const [placed, blocked] = [withoutCell(get().placed, cell), withoutCell(get().blocked, cell)];
    if (describe(cell) === "empty") placed.push(cell);
    if (describe(cell) === "queen") blocked.push(cell);
    set({ ...get(), placed, blocked });
  }
  return {
    help: "Press a square to place a queen, again to block the square, and again to clear it.",
    fields: () => numberField("Queens", get().n ?? 1, { min: 1, max: 1000 }, resize),
    handlers: { describe, onPress },
  };
}

/** @type {(context: EditContext<Api.RegionQueens>) => Editor} */
export function regionQueensEditor({ get, set }) {
  const tiles = () => readTiles(get().regions);
  /** @type {(cell: Point, name: string) => void} */
  const paint = (cell, name) =>
    set({ ...get(), regions: writeTiles(withTile(tiles(), cell, name)) });
  let brush = "";
  return {
    help: "Drag from a region to extend it, or hold Shift with the arrow keys. Type a new letter to start a region.",
    fields: () => [],
    handlers: {
      describe: ({ row, column }) => `region ${tiles()[row][column]}`,
      onPress: ({ row, column }) => (brush = tiles()[row][column]),
      onKey: ({ key }, { row, column }) => {
        if (key.startsWith("Arrow")) brush = tiles()[row][column];
        return false;
      },
      onDrag: (cell) => paint(cell, brush),
      onText: (cell, text) => /^\w$/.test(text) && paint(cell, text.toUpperCase()),
    },
  };
}

/** @type {(context: EditContext<Api.Sudoku>) => Editor} */
export function sudokuEditor({ get, set, input }) {
  const symbols = symbolsFor(readSudoku(get()).side);
  /** @type {(cell: Point, text: string) => void} */
  const onText = (cell, text) => {
    const symbol = text.toUpperCase().replace(/[.0]/, "");
    if (symbol === "" || symbols.includes(symbol)) set(withGiven(get(), cell, symbol));
  };
  return {
    help: "Choose a cell, and type its digit. Backspace clears it.",
    fields: () => [
      keypad(symbols, (symbol) => onText(input()?.cursor ?? { row: 0, column: 0 }, symbol)),
      button("Draw variant rules", () => navigate("play/setter", { data: { sudoku: get() } }), {
        icon: "pencil",
      }),
    ],
    handlers: {
      describe: ({ row, column }) => readSudoku(get()).givens[row][column] || "empty",
      onText,
    },
  };
}

/** @type {(context: EditContext<Api.Maze>) => Editor} */
export function mazeEditor({ get, set }) {
  const tools = /** @type {const} */ ([
    ["wall", "Walls"],
    ["start", "Start"],
    ["goal", "Goal"],
  ]);
  /** @type {(typeof tools)[number][0]} */
  let tool = "wall";
  let brush = "#";
  const maze = () => readMaze(get());

  /** @param {Point} cell */
  function paint(cell) {
    const old = maze();
    const isEnd = sameCell(cell, old.start) || sameCell(cell, old.goal);
    const tiles = withTile(old.tiles, cell, tool === "wall" && !isEnd ? brush : ".");
    set(writeMaze({ ...old, tiles, ...(tool !== "wall" && { [tool]: cell }) }));
  }
  /** @param {string[][]} tiles */
  function resize(tiles) {
    const [start, goal] = toPoints([maze().start ?? {}, maze().goal ?? {}]).map((cell) => ({
      row: Math.min(cell.row, tiles.length - 1),
      column: Math.min(cell.column, tiles[0].length - 1),
    }));
    set(writeMaze({ tiles, start, goal }));
  }
  return {
    help: "Press or drag to build and remove walls, or to move the start and the goal.",
    fields: () =>
      h(
        "div",
        { class: "stack" },
        segmented("Tool", tools, tool, (value) => (tool = value)),
        sizeFields(() => maze().tiles, resize, 200),
      ),
    handlers: {
      describe(cell) {
        const { tiles, start, goal } = maze();
        if (sameCell(cell, start) || sameCell(cell, goal))
          return sameCell(cell, start) ? "start" : "goal";
        return tiles[cell.row][cell.column] === "#" ? "wall" : "open";
      },
      onPress(cell) {
        brush = maze().tiles[cell.row][cell.column] === "#" ? "." : "#";
        paint(cell);
      },
      onDrag: paint,
    },
  };
}
