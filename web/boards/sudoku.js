// A Sudoku with its variant rules.

import { allCells, toPoint, toPoints } from "../problems/grid.js";
import { readSudoku, symbolsFor } from "../problems/sudoku.js";
import { cellBoard, createFrame, drawGrid, drawRegions } from "./frame.js";
import { arrow, disc, group, line, offset, outline, square, text, toward } from "./shapes.js";

/** @import { Point } from "../problems/grid.js" */

/**
 * @param {Api.Sudoku} sudoku
 * @param {import("./frame.js").BoardOptions} [options]
 */
export function sudokuBoard(sudoku, options) {
  const { side, givens, regions } = readSudoku(sudoku);
  const frame = createFrame(side, side, options);
  drawGrid(frame);
  drawRegions(frame, regions, { coloured: Boolean(sudoku.regions?.length) });
  const [under, over] = sudokuRules(sudoku);
  const digits = allCells(side, side).map((cell) => {
    const given = givens[cell.row][cell.column];
    return given && text("given", cell, given);
  });
  frame.lines.prepend(under);
  frame.lines.append(group("", over, digits));
  return cellBoard(frame, (move, cell) => text("entry", cell, move.value));
}

/**
 * The variant rules: those that lie under the grid's lines, and those that lie over them.
 * @param {Api.Sudoku} sudoku
 */
export const sudokuRules = (sudoku) => [
  drawLines(sudoku, readSudoku(sudoku).side),
  group("", sudoku.cages?.map(drawCage), sudoku.dots?.map(drawDot)),
];

/**
 * Small digits, each in a fixed place in the cell.
 * @param {string} className
 * @param {Point} cell
 * @param {Iterable<string>} marks
 * @param {Api.Sudoku} sudoku
 * @param {number} side
 */
export function pencilMarks(className, cell, marks, sudoku, side) {
  const symbols = symbolsFor(side);
  const columns = Math.ceil(Math.sqrt(side));
  const rows = Math.ceil(side / columns);
  // A cage's outline and sum take the edge and the top of the cell.
  const [span, drop] = sudoku.cages?.length ? [0.6, 0.07] : [0.82, 0];
  return Array.from(marks, (mark) => {
    const index = symbols.indexOf(mark);
    const down = ((Math.floor(index / columns) + 0.5) / rows - 0.5) * span + drop;
    const right = (((index % columns) + 0.5) / columns - 0.5) * span;
    const size = Math.min(0.26, (0.95 * span) / columns);
    return text(`pencil ${className}`, offset(cell, down, right), mark, { size });
  });
}

/**
 * @param {Api.Sudoku} sudoku
 * @param {number} side
 */
function drawLines({ diagonals, thermometers, arrows, renbans, whispers }, side) {
  /** @param {Api.Line[]} [lines] */
  const cellsOf = (lines = []) => lines.map(({ cells }) => toPoints(cells));
  const [near, far] = [-0.5, side - 0.5];
  return group(
    "",
    diagonals &&
      [near, far].map((column) =>
        line("diagonal", [
          { row: near, column },
          { row: far, column: near + far - column },
        ]),
      ),
    cellsOf(renbans).map((cells) => line("renban", cells)),
    cellsOf(thermometers).map((cells) =>
      group("thermometer", line("", cells), disc("", cells[0], 0.36)),
    ),
    cellsOf(whispers).map((cells) => line("whisper", cells)),
    cellsOf(arrows).map(([bulb, ...shaft]) =>
      group(
        "sum-arrow",
        disc("", bulb, 0.39),
        shaft.length > 0 && arrow("", [toward(bulb, shaft[0], 0.39), ...shaft]),
      ),
    ),
  );
}

/** @param {Api.Cage} cage */
const drawCage = ({ cells, sum }) => cage(toPoints(cells), sum ? String(sum) : "");

/**
 * A dashed outline, with its clue in the first cell.
 * @param {Point[]} cells
 * @param {string} clue
 */
function cage(cells, clue) {
  const [first] = cells.toSorted((one, other) => one.row - other.row || one.column - other.column);
  const plate = { width: 0.05 + 0.14 * clue.length, height: 0.23, radius: 0.04 };
  return [
    outline("cage", cells, 0.09),
    clue && square("cell", offset(first, 0.04, 0.04), plate),
    clue && text("clue start", offset(first, -0.34, -0.44), clue, { size: 0.22 }),
  ];
}

/** @param {Api.Dot} dot */
function drawDot({ first, second, black }) {
  const [one, other] = [toPoint(first), toPoint(second)];
  const [down, right] = [other.row - one.row, other.column - one.column];
  return [
    Math.abs(down) + Math.abs(right) > 1 && line("diagonal", [one, other]),
    disc(`dot ${black ? "black" : "white"}`, offset(one, down / 2, right / 2), 0.11),
  ];
}
