// Says in plain words what a step did, and why.

import { formatCount, plural } from "../lib/format.js";
import { kindOf } from "../lib/kinds.js";
import { readCheckers } from "../problems/checkers.js";
import { PIECE_NAMES, playChess, readFen, squaresOf } from "../problems/chess.js";
import { cellName, sameCell, toGraphemes } from "../problems/grid.js";
import { DIRECTIONS } from "../problems/maze.js";
import { describeRules } from "../problems/sudoku.js";
import { brokenRule } from "./broken-rule.js";

/** @import { Kind } from "../lib/kinds.js" */
/** @import { Point } from "../problems/grid.js" */
/** @import { Move } from "../problems/move.js" */
/** @import { Recording } from "./recording.js" */

/**
 * Why the automatic strategy makes a choice.
 * @type {Partial<Record<Kind, string>>}
 */
const AUTOMATIC_CHOICES = {
  nQueens: "The search fills the row or column with the fewest free squares first.",
  regionQueens: "The search fills the row, column or region with the fewest free cells first.",
  sudoku: "Nothing more is forced, so the search guesses where few values are left.",
  maze: "The goal can still be reached from there.",
  wordSearch: "It fits the word, which the search may spell from either end.",
  wordHunt: "Some word on the list starts with the path so far.",
  crossword: "It belongs to a word that still fits its slot.",
  exactCover: "It covers the item that has the fewest subsets left.",
  permutations: "It is the next item that is not in use.",
  combinations: "It is the next item that can follow those chosen.",
  chessMate: "The search tries the moves in turn, and looks deeper in each round.",
  checkers: "The search tries the moves in turn, and looks deeper in each round.",
};

/** @type {Partial<Record<Kind, string>>} */
const INFERENCES = {
  sudoku: "It is the only value left for the cell, or the only place left for the value.",
  crossword: "Every word that still fits has that letter there.",
  regionQueens: "The queens and the regions leave no alternative.",
};

const LIST = new Intl.ListFormat("en");

/** @param {Api.Problem} problem */
const hasVariantRules = ({ sudoku }) =>
  sudoku && (describeRules(sudoku).length > 1 || sudoku.regions?.length);

/**
 * @param {Recording} recording
 * @param {number} position
 * @param {boolean} isTextbook
 * @returns {{what: string, why: string}}
 */
export function describeStep(recording, position, isTextbook) {
  const { problem } = recording;
  const [step, kind] = [recording.at(position), kindOf(problem)];
  if (step === recording.root) return { what: "Start.", why: "Nothing has been chosen yet." };
  if (step.action === "solution") {
    const what = `Solution ${formatCount(step.solutions)}${step.value ? `: ${step.value}` : ""}.`;
    const why = step.line ? "The board shows the end of the line." : "Every rule is satisfied.";
    return { what, why };
  }
  const { path } = recording.sceneAt(position);
  const subject = subjectOf(problem, step, path);
  if (step.action === "choose") {
    const automatic = AUTOMATIC_CHOICES[kind] ?? "Nothing more is forced, so the search guesses.";
    const why = isTextbook ? "It is the next candidate in order that breaks no rule." : automatic;
    return { what: `Chose ${subject}.`, why };
  }
  if (step.action === "infer") {
    const why =
      (!hasVariantRules(problem) && INFERENCES[kind]) || "The rules leave no alternative.";
    return { what: `Inferred ${subject}.`, why };
  }
  if (step.action === "reject") {
    return { what: `Rejected ${subject}.`, why: whyRejected(problem, step, path) };
  }
  const { choices, solutions } = recording.subtreeAt(step.node, position);
  const effort = choices > 0 ? `, after ${plural(choices, "further choice")}` : "";
  let why = `It led to ${solutions > 0 ? plural(solutions, "solution") : "no solution"}${effort}.`;
  if (problem.chessMate ?? problem.checkers) why = `It has been examined${effort}.`;
  return { what: `Undid ${subject}.`, why };
}

/**
 * A few characters that tell a node from its siblings.
 * @param {Api.Problem} problem
 * @param {Move} move
 */
export function shortLabel(problem, { cell, value, label }) {
  if ((problem.nQueens ?? problem.regionQueens) && cell)
    return `${cell.row + 1},${cell.column + 1}`;
  if (problem.maze) return DIRECTIONS[value]?.arrow ?? "S";
  if (problem.exactCover) return label || `#${Number(value) + 1}`;
  return value;
}

/**
 * What a choice decides, if all its siblings decide the same.
 * @param {Api.Problem} problem
 * @param {Move} move
 */
export function variableName(problem, { cell, label }) {
  if ((problem.sudoku ?? problem.crossword) && cell) return `r${cell.row + 1}c${cell.column + 1}`;
  return problem.exactCover ? "" : label;
}

/**
 * @param {Api.Problem} problem
 * @param {Move} move
 * @param {readonly Move[]} path
 */
function subjectOf(problem, move, path) {
  const { cell, value, label, depth } = move;
  const at = cell ? ` at ${cellName(cell)}` : "";
  /** @param {boolean} whiteStarts */
  const mover = (whiteStarts) => (whiteStarts === (depth % 2 === 1) ? "White" : "Black");
  if (problem.nQueens ?? problem.regionQueens) return `a queen${at}`;
  if (problem.maze && cell) {
    const direction = DIRECTIONS[value]?.name;
    return direction ? `a move ${direction} to ${cellName(cell)}` : `the start${at}`;
  }
  if (problem.chessMate) {
    const { squares, whiteToMove } = readFen(problem.chessMate.fen);
    const earlier = path.slice(0, depth - 1).map((move) => move.value);
    const [{ row, column }] = squaresOf(value);
    const piece = PIECE_NAMES[playChess(squares, earlier)[row][column].toLowerCase()];
    const promotion = value[4] ? `, promoting to a ${PIECE_NAMES[value[4]]}` : "";
    return `${mover(whiteToMove)}’s ${piece} from ${value.slice(0, 2)} to ${value.slice(2, 4)}${promotion}`;
  }
  if (problem.checkers) {
    return `${mover(readCheckers(problem.checkers.fen).whiteToMove)}’s move ${value}`;
  }
  if (problem.exactCover) {
    const items = problem.exactCover.subsets?.[Number(value)]?.items ?? [];
    const listed = items.length > 8 ? [...items.slice(0, 7), `${items.length - 7} more`] : items;
    return `subset ${shortLabel(problem, move)}, with ${LIST.format(listed)}`;
  }
  if (problem.permutations ?? problem.combinations) return `“${value}” for place ${depth}`;
  if (problem.sudoku) return `${value}${at}`;
  const tour = problem.constraints?.constraints?.find(({ circuit }) =>
    circuit?.variables?.includes(label),
  );
  const next = tour?.circuit?.variables?.[Number(value)];
  if (next) return `a move from ${label} to ${next}`;
  if (problem.constraints ?? problem.flatzinc) {
    const assignment = value.includes("..") ? `from ${value.replace("..", " to ")}` : `= ${value}`;
    return `${label || "an auxiliary variable"} ${assignment}`;
  }
  return `“${value}”${at}`;
}

/**
 * @param {Api.Problem} problem
 * @param {Move} move
 * @param {readonly Move[]} path
 */
function whyRejected(problem, move, path) {
  switch (move.reason) {
    case "REJECT_REASON_MISMATCH":
      return whyMismatched(problem.wordSearch?.word ?? "", path);
    case "REJECT_REASON_IN_USE":
      return "That cell is already on the path.";
    case "REJECT_REASON_WALL":
      return problem.maze ? "That cell is a wall." : "That square is blocked.";
    case "REJECT_REASON_CONFLICT":
      return whyConflicting(problem, move, path);
    default:
      return "It breaks no rule, but is known to lead to no solution.";
  }
}

/**
 * @param {Api.Problem} problem
 * @param {Move} move
 * @param {readonly Move[]} path
 */
function whyConflicting(problem, move, path) {
  const { cell, value } = move;
  const causes = move.causes.filter((cause) => !sameCell(cause, cell));
  const rule = problem.constraints && brokenRule(problem.constraints, move, path);
  if (rule) return rule;
  if (!cell || causes.length === 0) return "It breaks a constraint, given the choices so far.";
  /** @type {(cause: Point, otherwise: string) => string} */
  const shared = ({ row, column }, otherwise) =>
    row === cell.row ? "row" : column === cell.column ? "column" : otherwise;
  if (problem.nQueens) {
    const [first, others] = [causes[0], causes.length - 1];
    const more = others > 0 ? ` So ${others > 1 ? "do" : "does"} ${plural(others, "other")}.` : "";
    return `The queen at ${cellName(first)} attacks it along a ${shared(first, "diagonal")}.${more}`;
  }
  if (problem.sudoku && !hasVariantRules(problem)) {
    const units = [...new Set(causes.map((cause) => shared(cause, "box")))];
    return `Its ${LIST.format(units)} already ${units.length > 1 ? "hold" : "holds"} ${value}.`;
  }
  const named =
    causes.length > 2 ? plural(causes.length, "marked cell") : causes.map(cellName).join(" and ");
  return `It breaks a rule together with ${causes.length > 2 ? "the " : ""}${named}.`;
}

/**
 * @param {string} word
 * @param {readonly Move[]} path
 */
function whyMismatched(word, path) {
  const spelled = path.map(({ value }) => value.toUpperCase()).join("");
  const letters = word.replaceAll(" ", "").toUpperCase();
  // With punctuation or folded accents, the path is not a plain prefix of the word.
  const [next = ""] = letters.startsWith(spelled) ? toGraphemes(letters.slice(spelled.length)) : [];
  return /\p{L}/u.test(next)
    ? `The word needs “${next}” next.`
    : "It is not what the word needs next.";
}
