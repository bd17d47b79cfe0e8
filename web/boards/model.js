// A constraint model whose variables have cells: a tour, a graph to colour, a nonogram, or a grid
// of numbers with cages or sums. Rows and columns have no numbers, since the variables have names.

import { fill } from "../lib/dom.js";
import { allCells, cellKey } from "../problems/grid.js";
import {
  cageClue,
  cellsOf,
  domainOf,
  plainSum,
  runDirection,
  runLengths,
  scopeOf,
} from "../problems/model.js";
import {
  MAX_CELLS,
  cellBoard,
  createFrame,
  drawChequers,
  drawGrid,
  tooLargeBoard,
} from "./frame.js";
import {
  arrow,
  cross,
  disc,
  group,
  line,
  offset,
  outline,
  square,
  squares,
  text,
  toward,
} from "./shapes.js";
import { variablesBoard } from "./variables.js";

/** @import { Point } from "../problems/grid.js" */
/**
 * @typedef {object} Layout
 * @property {number} rows
 * @property {number} columns
 * @property {Map<string, Point>} cells
 * @property {{constraint: Api.Constraint, scope: Point[]}[]} rules
 */

/**
 * @param {Api.Constraints} model
 */
export function modelBoard(model) {
  const cells = cellsOf(model);
  if (!cells) return variablesBoard((model.variables ?? []).slice(0, 100).map(domainOf));
  const rows = [...cells.values()].reduce((most, cell) => Math.max(most, cell.row + 1), 0);
  const columns = [...cells.values()].reduce((most, cell) => Math.max(most, cell.column + 1), 0);
  if (rows * columns > MAX_CELLS) return tooLargeBoard();
  const rules = (model.constraints ?? [])
    .map((constraint) => ({
      constraint,
      scope: scopeOf(constraint).flatMap((name) => cells.get(name) ?? []),
    }))
    .filter(({ scope }) => scope.length > 0);
  const layout = { rows, columns, cells, rules };

  const tour = rules.find(
    ({ constraint, scope }) => constraint.circuit && scope.length === cells.size,
  );
  if (tour) return tourBoard(layout, tour.scope);
  /** @param {(rule: Layout["rules"][number]) => unknown} test */
  const all = (test) => rules.length > 0 && rules.every(test);
  if (all(({ constraint, scope }) => constraint.allDifferent && scope.length === 2)) {
    return graphBoard(layout);
  }
  if (all(({ constraint, scope }) => runLengths(constraint) && runDirection(scope))) {
    return nonogramBoard(layout);
  }
  return numbersBoard(layout);
}

/**
 * @param {Layout} layout
 * @param {Point[]} nodes A value is an index into these.
 */
function tourBoard({ rows, columns }, nodes) {
  const frame = createFrame(rows, columns);
  drawChequers(frame);
  return cellBoard(frame, (move, cell) => {
    const next = nodes[Number(move.value)] ?? cell;
    return group("tour", disc("", cell, 0.1), arrow("", [cell, toward(next, cell, 0.16)]));
  });
}

/** @param {Layout} layout */
function graphBoard({ rows, columns, cells, rules }) {
  const frame = createFrame(rows, columns);
  fill(
    frame.lines,
    rules.map(({ scope }) => line("edge", scope)),
    [...cells.values()].map((cell) => disc("tile", cell, 0.34)),
  );
  const names = [...cells].map(([name, cell]) =>
    text("given", offset(cell, -0.07, 0), name, { size: 0.18, width: 0.56 }),
  );
  frame.marks.after(group("", names));
  return cellBoard(frame, ({ value }, cell) =>
    group(
      "",
      disc(`vertex region hue-${Math.abs(Number(value)) % 10}`, cell, 0.34),
      text("given", offset(cell, 0.15, 0), value, { size: 0.17 }),
    ),
  );
}

/** @param {Layout} layout */
function nonogramBoard({ rows, columns, rules }) {
  const clues = rules.map(({ constraint, scope }) => ({
    runs: (runLengths(constraint) ?? []).toReversed(),
    first: scope[0],
    isDown: runDirection(scope) === "down",
  }));
  const margin = 0.2 + 0.55 * Math.max(...clues.map(({ runs }) => runs.length));
  const frame = createFrame(rows, columns, { top: margin, left: margin });
  drawGrid(frame);
  const numbers = clues.map(({ runs, first, isDown }) =>
    runs.map((run, index) => {
      const back = -0.9 - 0.55 * index;
      return text("clue", offset(first, isDown ? back : 0, isDown ? 0 : back), run, { size: 0.42 });
    }),
  );
  frame.lines.append(group("", numbers));
  return cellBoard(frame, ({ value }, cell) =>
    value === "0"
      ? cross("blank-sign", cell, 0.1)
      : square("entry", cell, { inset: 0.07, radius: 0.08 }),
  );
}

/**
 * @param {Layout} layout
 */
function numbersBoard({ rows, columns, cells, rules }) {
  const arithmetic = rules.filter(({ constraint }) => !constraint.allDifferent);
  const caged = arithmetic.flatMap(({ scope }) => scope);
  const hasCages = caged.length > 0 && new Set(caged).size === caged.length;
  const sums = (hasCages ? [] : arithmetic).flatMap(({ constraint, scope }) => {
    const [sum, direction] = [plainSum(constraint), runDirection(scope)];
    return sum && direction ? [{ sum, direction, first: scope[0] }] : [];
  });
  const margin = sums.length > 0 ? 0.45 : 0;
  const frame = createFrame(rows, columns, { top: margin, left: margin });
  const used = new Set([...cells.values()].map(cellKey));
  drawGrid(frame);
  frame.ground.append(
    squares(
      "hole",
      allCells(rows, columns).filter((cell) => !used.has(cellKey(cell))),
    ),
  );
  const cages = (hasCages ? arithmetic : []).map(({ constraint, scope }) => [
    outline("thick", scope),
    text("clue start", offset(scope[0], -0.32, -0.42), cageClue(constraint), { size: 0.19 }),
  ]);
  const totals = sums.map(({ sum, direction, first }) => {
    const place = direction === "down" ? offset(first, -0.7, 0) : offset(first, 0, -0.75);
    return text("clue", place, sum, { size: 0.24, width: 0.42 });
  });
  frame.lines.append(group("", cages, totals));
  return cellBoard(frame, (move, cell) => text("entry", cell, move.value, { size: 0.48 }));
}
