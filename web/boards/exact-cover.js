// An exact cover: as a tiling if its items name cells, such as "r2c3", and otherwise as a matrix.

import { fill, svg } from "../lib/dom.js";
import { range } from "../problems/grid.js";
import { MAX_CELLS, createFrame, stackLayer } from "./frame.js";
import { disc, group, outline, square, squares, text } from "./shapes.js";

/** @import { Board, Scene } from "./frame.js" */
/** @import { Point } from "../problems/grid.js" */

const MAX_ROWS = 24;
const MAX_COLUMNS = 60;

/**
 * @param {Api.ExactCover} problem
 * @returns {Board}
 */
export function exactCoverBoard(problem) {
  const cells = new Map(
    (problem.primary ?? []).flatMap((item) => {
      const [, row, column] = /^r(\d\d?)c(\d\d?)$/.exec(item) ?? [];
      return row ? [[item, { row: Number(row), column: Number(column) }]] : [];
    }),
  );
  const isTiling = cells.size <= MAX_CELLS && 2 * cells.size > (problem.primary ?? []).length;
  return isTiling ? tilingBoard(problem, cells) : matrixBoard(problem);
}

/**
 * @param {Api.ExactCover} problem
 * @param {Map<string, Point>} cells
 */
function tilingBoard({ subsets = [] }, cells) {
  const all = [...cells.values()];
  const [rows, columns] = [all.map((cell) => cell.row), all.map((cell) => cell.column)];
  const frame = createFrame(Math.max(...rows) + 1, Math.max(...columns) + 1);
  fill(
    frame.ground,
    [...cells].map(([name, cell]) => [
      square("slot", cell, { inset: 0.05, radius: 0.1 }),
      text("coordinate", cell, name, { size: 0.18 }),
    ]),
  );
  /** @param {string} index */
  const cellsOf = (index) =>
    (subsets[Number(index)]?.items ?? []).flatMap((item) => cells.get(item) ?? []);
  const showPath = stackLayer(frame.pieces, ({ value }) =>
    group(
      "",
      squares(`region hue-${Number(value) % 10}`, cellsOf(value)),
      outline("thick", cellsOf(value)),
    ),
  );
  /** @param {Scene} scene */
  function show({ path, step }) {
    showPath(path);
    const isGone = step?.action === "unchoose" || step?.action === "reject";
    const marked = step && step.action !== "solution" ? cellsOf(step.value) : [];
    fill(frame.marks, outline(`ring ${step?.action} ${isGone ? "cause" : ""}`, marked, 0.1));
  }
  return { ...frame, show };
}

/**
 * A row for each subset and a column for each item. If the subsets are many, only the chosen
 * ones are shown.
 * @param {Api.ExactCover} problem
 */
function matrixBoard({ primary = [], secondary = [], subsets = [] }) {
  const items = [...primary, ...secondary].slice(0, MAX_COLUMNS);
  const showsAll = subsets.length <= MAX_ROWS;
  const longest = Math.min(8, Math.max(...items.map((item) => item.length)));
  const top = longest > 2 ? 0.3 + 0.27 * longest : 0.8;
  const frame = createFrame(Math.min(subsets.length, MAX_ROWS), items.length, { top, left: 2 });
  /** @param {number} index */
  const columnsOf = (index) =>
    (subsets[index]?.items ?? [])
      .map((item) => items.indexOf(items.includes(item) ? item : item.replace(/:[^:]*$/, "")))
      .filter((column) => column >= 0);

  /** @param {Scene} scene */
  function show({ path, step, isSolved = false }) {
    frame.element.classList.toggle("solved", isSolved);
    const chosen = new Map(path.map((move) => [Number(move.value), `filled ${move.action}`]));
    const covered = new Set([...chosen.keys()].flatMap(columnsOf));
    if (step?.action === "unchoose") chosen.set(Number(step.value), "filled ghost unchoose");
    const listed = showsAll ? range(subsets.length) : [...chosen.keys()].slice(-MAX_ROWS);
    const headings = items.map((item, column) => {
      const className = covered.has(column) ? "entry choose" : "coordinate";
      if (longest <= 2) return text(className, { row: -0.9, column }, item, { size: 0.42 });
      const label = text(`${className} start`, { row: column, column: -0.35 }, item, {
        size: 0.42,
        width: top - 0.2,
      });
      return svg("g", { transform: "rotate(-90)" }, label);
    });
    const rows = listed.map((index, row) => {
      const columns = columnsOf(index);
      const clashes = columns.some((column) => column < primary.length && covered.has(column));
      const name = subsets[index]?.name || `#${index + 1}`;
      return group(
        chosen.get(index) ?? (clashes ? "used" : ""),
        square("tile", { row, column: 0 }, { width: items.length, inset: 0.06, radius: 0.2 }),
        text("entry end", { row, column: -0.7 }, name, { size: 0.42, width: 1.8 }),
        columns.map((column) => disc("entry", { row, column }, 0.2)),
      );
    });
    fill(frame.pieces, headings, rows);
  }

  show({ path: [] });
  return { ...frame, show };
}
