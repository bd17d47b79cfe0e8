// What the app needs to know about each kind of problem, apart from how to draw it.

/** @typedef {keyof Api.Problem} Kind */

/**
 * `file` is the kind that ReadFile takes, for the problems that have files.
 * @type {Record<Kind, {title: string, file?: string, hasTextbook?: boolean}>}
 */
export const KINDS = {
  sudoku: { title: "Sudoku", file: "sudoku", hasTextbook: true },
  nQueens: { title: "Queens", hasTextbook: true },
  regionQueens: { title: "Region queens", file: "region-queens" },
  maze: { title: "Maze", file: "maze", hasTextbook: true },
  wordSearch: { title: "Word search", file: "word-search", hasTextbook: true },
  wordHunt: { title: "Word hunt", file: "word-hunt" },
  crossword: { title: "Crossword", file: "crossword" },
  exactCover: { title: "Exact cover", file: "exact-cover" },
  permutations: { title: "Permutations" },
  combinations: { title: "Combinations" },
  chessMate: { title: "Chess mate", file: "chess-mate" },
  checkers: { title: "Checkers" },
  constraints: { title: "Constraint model", file: "constraints", hasTextbook: true },
  flatzinc: { title: "FlatZinc model", file: "flatzinc", hasTextbook: true },
};

export const ALL_KINDS = /** @type {Kind[]} */ (Object.keys(KINDS));

/**
 * Throws if the value, which may come from a link, is not a problem.
 * @param {Api.Problem} problem
 */
export function kindOf(problem) {
  const kind = ALL_KINDS.find((kind) => problem[kind]);
  if (!kind) throw new TypeError("the problem is of no known kind");
  return kind;
}
