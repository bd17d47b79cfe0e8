// What all boards share: an SVG with layers, and the marks that show a step of a search.

import { fill, svg } from "../lib/dom.js";
import { allCells, range, sameCell } from "../problems/grid.js";
import {
  cross,
  disc,
  group,
  line,
  offset,
  outline,
  path,
  square,
  squares,
  text,
  toward,
} from "./shapes.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { Point } from "../problems/grid.js" */
/** @import { Move } from "../problems/move.js" */

/**
 * One moment of a search.
 * @typedef {object} Scene
 * @property {readonly Move[]} path The assignments that hold, oldest first.
 * @property {Move} [step] The step that has just been taken.
 * @property {boolean} [isSolved]
 * @property {readonly Point[]} [conflict] Cells that make the problem unsolvable.
 */
/** @typedef {ReturnType<typeof createFrame>} Frame */
/** @typedef {Frame & {show: (scene: Scene) => void}} Board */
/** @typedef {{coordinates?: boolean}} BoardOptions `coordinates` numbers the rows and columns. */

/** A larger board would take too long to draw, and its cells would be too small to see. */
export const MAX_CELLS = 10_000;

const MAX_NUMBERED_SIDE = 30;

/**
 * The layers are `ground`, `tints`, `lines`, `pieces` and `marks`, from the bottom up.
 * @param {number} rows
 * @param {number} columns
 * @param {BoardOptions & {top?: number, left?: number}} [options] `top` and `left` are margins.
 */
export function createFrame(rows, columns, { coordinates = false, top = 0, left = 0 } = {}) {
  const side = Math.max(rows, columns);
  const isNumbered = coordinates && side <= MAX_NUMBERED_SIDE && !top && !left;
  const size = Math.min(0.5, 0.14 + side / 70);
  const [edge, gutter] = [0.08, isNumbered ? 1.7 * size : 0];
  const [x, y] = [edge + gutter + left, edge + gutter + top];
  const [ground, tints, lines, pieces, marks] = range(5).map(() => group(""));
  /** @type {(cell: Point, index: number) => Child} */
  const number = (cell, index) => text("coordinate", cell, index + 1, { size });
  const before = -0.5 - 0.55 * gutter;
  const element = svg(
    "svg",
    {
      class: "board",
      viewBox: `${-x} ${-y} ${x + columns + edge} ${y + rows + edge}`,
      "aria-hidden": true,
    },
    isNumbered && range(rows).map((row) => number({ row, column: before }, row)),
    isNumbered && range(columns).map((column) => number({ row: before, column }, column)),
    [ground, tints, lines, pieces, marks],
  );
  return { element, rows, columns, ground, tints, lines, pieces, marks };
}

/**
 * Plain cells, with thin lines between them and a border.
 * @param {Frame} frame
 */
export function drawGrid({ rows, columns, ground, lines }) {
  const whole = { width: columns, height: rows };
  const across = range(rows - 1).map((row) => `M0 ${row + 1}h${columns}`);
  const down = range(columns - 1).map((column) => `M${column + 1} 0v${rows}`);
  ground.append(square("cell", { row: 0, column: 0 }, whole));
  lines.append(path("thin", [...across, ...down].join("")));
  lines.append(square("thick", { row: 0, column: 0 }, whole));
}

/**
 * The light and dark squares of a chessboard.
 * @param {Frame} frame
 */
export function drawChequers({ rows, columns, ground }) {
  ground.append(square("light-square", { row: 0, column: 0 }, { width: columns, height: rows }));
  if (rows * columns > MAX_CELLS) return;
  const dark = allCells(rows, columns).filter(({ row, column }) => (row + column) % 2 === 1);
  ground.append(squares("dark-square", dark));
}

/**
 * Outlines each region, so that colour is never all that separates two of them.
 * @param {Frame} frame
 * @param {number[][]} regions
 * @param {{coloured: boolean}} options
 */
export function drawRegions({ rows, columns, ground, lines }, regions, { coloured }) {
  const cells = allCells(rows, columns);
  for (const region of new Set(regions.flat())) {
    const members = cells.filter(({ row, column }) => regions[row]?.[column] === region);
    if (coloured) ground.append(squares(`region hue-${region % 10}`, members));
    lines.append(outline("thick", members));
  }
}

/**
 * Makes a frame show a search in which each step assigns one cell.
 * @param {Frame} frame
 * @param {(move: Move, cell: Point, previous: Move | undefined) => SVGElement} drawPiece
 * @returns {Board}
 */
export function cellBoard(frame, drawPiece) {
  const showPath = stackLayer(frame.pieces, (move, previous) =>
    group(move.action, move.cell && drawPiece(move, move.cell, previous)),
  );
  return {
    ...frame,
    show({ path, step, isSolved = false, conflict = [] }) {
      showPath(path);
      frame.element.classList.toggle("solved", isSolved);
      const cell = step?.cell;
      const causes = [...conflict, ...(step?.causes ?? [])].filter((c) => !sameCell(c, cell));
      const isGone = step?.action === "reject" || step?.action === "unchoose";
      fill(
        frame.tints,
        causes.map((cause) => square("tint reject", cause)),
        cell && square(`tint ${step.action}`, cell),
      );
      fill(
        frame.marks,
        causes.map((cause) => square("ring cause reject", cause, { inset: 0.05, radius: 0.1 })),
        cell && [
          causes.length < 4 && causes.map((cause) => conflictLine(cause, cell)),
          isGone && group(`ghost ${step.action}`, drawPiece(step, cell, path.at(-1))),
          stepMark(step, cell),
        ],
      );
    },
  };
}

/**
 * Keeps one element for each move of a path. A search changes only the end of its path, so
 * only the end is drawn again.
 * @param {SVGElement} layer
 * @param {(move: Move, previous: Move | undefined) => SVGElement} draw
 * @returns {(path: readonly Move[]) => void}
 */
export function stackLayer(layer, draw) {
  /** @type {readonly Move[]} */
  let shown = [];
  return (path) => {
    let kept = 0;
    while (kept < shown.length && shown[kept] === path[kept]) kept++;
    for (let extra = shown.length - kept; extra > 0; extra--) layer.lastChild?.remove();
    for (let at = kept; at < path.length; at++) layer.append(draw(path[at], path[at - 1]));
    shown = path;
  };
}

/**
 * A ring around the step's cell. A rejection and an undoing also get a badge.
 * @param {Move} step
 * @param {Point} cell
 */
function stepMark({ action }, cell) {
  const corner = offset(cell, -0.33, 0.33);
  const [x, y] = [corner.column + 0.5, corner.row + 0.5];
  return group(
    action,
    square("ring", cell, { inset: 0.04, radius: 0.1 }),
    action === "reject" && [disc("badge-disc", corner, 0.17), cross("badge-sign", corner, 0.06)],
    action === "unchoose" && [
      disc("badge-disc", corner, 0.17),
      path("line badge-sign", `M${x + 0.09} ${y}h-.17m.07-.07l-.07.07.07.07`),
    ],
  );
}

/**
 * @param {Point} cause
 * @param {Point} cell
 */
const conflictLine = (cause, cell) =>
  line("conflict-line", [toward(cause, cell, 0.45), toward(cell, cause, 0.45)]);

/**
 * Stands in for a board that cannot be drawn.
 * @param {string} message
 * @returns {Board}
 */
export function placeholderBoard(message) {
  const frame = createFrame(1, 9);
  frame.ground.append(text("coordinate", { row: 0, column: 4 }, message, { size: 0.4, width: 9 }));
  return { ...frame, rows: 0, columns: 0, show() {} };
}

export const tooLargeBoard = () => placeholderBoard("This board is too large to draw");
