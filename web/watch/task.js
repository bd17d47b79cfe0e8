// States a problem's task, which its board alone does not show.

import { plural } from "../lib/format.js";
import { readCheckers } from "../problems/checkers.js";
import { readFen } from "../problems/chess.js";
import { hasObjective } from "../problems/solutions.js";
import { describeRules } from "../problems/sudoku.js";

/** @param {{whiteToMove: boolean}} position */
const mover = ({ whiteToMove }) => (whiteToMove ? "White" : "Black");

/** @param {Api.Adjacency} [adjacency] */
function along(adjacency) {
  if (adjacency === "ADJACENCY_STRAIGHT") return "in a straight line";
  return `on a path of tiles that share a side${adjacency === "ADJACENCY_EIGHT" ? " or a corner" : ""}`;
}

/** @param {Api.Problem} problem */
export function describeTask(problem) {
  const { nQueens, sudoku, wordSearch, wordHunt, chessMate, checkers, combinations } = problem;
  if (nQueens) return `Place ${plural(nQueens.n, "queen")} so that none attacks another.`;
  if (sudoku) return describeRules(sudoku).join(" ");
  if (wordSearch) return `Spell “${wordSearch.word}” ${along(wordSearch.adjacency)}.`;
  if (wordHunt) return `Find the words of a list, each ${along(wordHunt.adjacency)}.`;
  if (chessMate) return `${mover(readFen(chessMate.fen))} mates in ${chessMate.mateIn}.`;
  if (checkers) {
    return `${mover(readCheckers(checkers.fen))} moves. Look ${plural(checkers.plies, "ply", "plies")} ahead.`;
  }
  if (combinations) return `Choose ${combinations.size ?? 0} of the items, in any order.`;
  if (problem.permutations) return "Put the items in order. Equal items are interchangeable.";
  if (problem.regionQueens)
    return "Place one queen in each row, column and region. No two may touch.";
  if (problem.maze) return "Find a route from S to G.";
  if (problem.crossword) return "Put a word of the list in every slot, across and down.";
  if (problem.exactCover) return "Choose subsets that cover each item exactly once.";
  const objective = hasObjective(problem) ? ", with the best objective" : "";
  return `Give each variable a value so that all constraints hold${objective}.`;
}
