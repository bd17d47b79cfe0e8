// Recognises the structure of a constraint model, so that it can be drawn as the puzzle that it is.

import { range, toPoint } from "./grid.js";

/** @import { Point } from "./grid.js" */
/** @typedef {{name: string, values: string[], summary: string}} Domain `values` is empty if many. */

const MAX_LISTED_VALUES = 12;

/**
 * @param {Api.Variable} variable
 * @returns {Domain}
 */
export function domainOf({ name = "", min = "0", max = "0", values = [] }) {
  const size = values.length || Number(max) - Number(min) + 1;
  const summary = values.length ? `one of ${size}` : `${min} to ${max}`;
  if (size > MAX_LISTED_VALUES) return { name, values: [], summary };
  const listed = values.length ? values : range(size).map((at) => BigInt(min) + BigInt(at));
  return { name, values: listed.map(String), summary };
}

/**
 * The variables that a FlatZinc model outputs under their own names.
 * @param {string} [model]
 */
export function flatzincDomains(model = "") {
  const declarations = /^\s*var\s+(?:(-?\d+)\.\.(-?\d+)|[^:\n]+)\s*:\s*(\w+)[^;\n]*output_var/gm;
  return Array.from(model.matchAll(declarations), ([, min, max, name]) =>
    min ? domainOf({ name, min, max }) : { name, values: [], summary: "?" },
  );
}

/** @param {Api.Constraint} constraint */
export const scopeOf = (constraint) =>
  /** @type {string[]} */ (Object.values(constraint)[0]?.variables ?? []);

/**
 * The cell of each variable, if all have one.
 * @param {Api.Constraints} model
 */
export function cellsOf({ variables = [] }) {
  if (variables.length === 0 || !variables.every(({ cell }) => cell)) return undefined;
  return new Map(variables.map(({ name = "", cell }) => [name, toPoint(cell)]));
}

/**
 * The total of a constraint that only adds its variables.
 * @param {Api.Constraint} constraint
 */
export function plainSum({ linear }) {
  const isEqual = (linear?.relation ?? "RELATION_EQUAL") === "RELATION_EQUAL";
  const isPlain = isEqual && linear && (linear.coefficients ?? []).every((c) => Number(c) === 1);
  return isPlain ? String(linear.constant ?? 0) : undefined;
}

/**
 * The clue of an arithmetic cage, such as "7+", or "" if the constraint is not one.
 * @param {Api.Constraint} constraint
 */
export function cageClue(constraint) {
  const { product, table } = constraint;
  const sum = plainSum(constraint);
  if (sum) return `${sum}+`;
  if (product) return `${product.constant ?? 0}×`;
  if (table?.variables?.length !== 2 || table.forbidden) return "";
  const pairs = (table.tuples ?? []).map(({ values = [] }) => values.map(Number));
  const differences = new Set(pairs.map(([one, other]) => Math.abs(one - other)));
  const ratios = new Set(pairs.map((pair) => Math.max(...pair) / Math.min(...pair)));
  if (differences.size === 1) return `${[...differences][0]}−`;
  return ratios.size === 1 && Number.isInteger([...ratios][0]) ? `${[...ratios][0]}÷` : "";
}

/**
 * The lengths of the runs that a nonogram's automaton accepts: a chain of states, some of which
 * may wait on a 0. Any other constraint gives `undefined`.
 * @param {Api.Constraint} constraint
 */
export function runLengths({ regular }) {
  if (!regular) return undefined;
  const shortest = [];
  for (const { from = 0, value = "0", to = 0 } of regular.transitions ?? []) {
    if (to === from + 1 && from >= 0 && from < 1000 && Number(value) < 2) shortest[from] = value;
    else if (to !== from || Number(value) !== 0) return undefined;
  }
  return (shortest.join("").match(/1+/g) ?? [""]).map((run) => run.length);
}

/**
 * Whether the cells are neighbours in one row or in one column, in order.
 * @param {Point[]} cells
 */
export function runDirection(cells) {
  const [{ row, column }] = cells;
  if (cells.every((cell, at) => cell.row === row && cell.column === column + at)) return "across";
  if (cells.every((cell, at) => cell.column === column && cell.row === row + at)) return "down";
  return undefined;
}
