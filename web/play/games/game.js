// What every game provides. A game's state is immutable JSON, so it can be undone and saved.

import { call } from "../../lib/api.js";
import { capitalise } from "../../lib/format.js";
import { toPoint, toPoints } from "../../problems/grid.js";

/** @import { Point } from "../../problems/grid.js" */
/**
 * @template State
 * @typedef {object} Game
 * @property {State} initial
 * @property {(state: State) => boolean} isSolved
 * @property {(state: State) => string} progress
 * @property {(state: State) => Point[]} mistakes
 * @property {(state: State, signal: AbortSignal) => Promise<Hint<State>[]>} hints The steps to the
 *   next move, for a state that is unsolved and has no mistakes.
 */
/**
 * @template State
 * @typedef {object} Hint
 * @property {string} title
 * @property {string} text
 * @property {Point[]} causes The cells to look at.
 * @property {Point[]} targets The cells that the hint changes.
 * @property {(state: State) => State} apply
 */
/** @typedef {{cell: Point, value: string}} Entry */

/** @type {Partial<Record<Api.Technique, string>>} The names that do not follow from the enum's. */
const TECHNIQUE_NAMES = {
  TECHNIQUE_XY_WING: "XY-wing",
  TECHNIQUE_XYZ_WING: "XYZ-wing",
  TECHNIQUE_WXYZ_WING: "WXYZ-wing",
};

/**
 * Asks the daemon for the deductions up to the next placement.
 * @template State
 * @param {Api.Problem} problem
 * @param {Entry[]} entries
 * @param {(state: State, eliminations: Entry[], placements: Entry[]) => State} apply
 * @param {AbortSignal} signal
 * @returns {Promise<Hint<State>[]>}
 */
export async function explainedHints(problem, entries, apply, signal) {
  /** @type {Api.Deduction[]} */
  let deductions = [];
  // Most hints take one deduction, and later ones can be slow to find.
  for (const maxDeductions of [1, 8, 64, 512]) {
    const request = { problem, entries, maxDeductions };
    deductions = (await call("PuzzleService/Explain", request, signal)).deductions ?? [];
    if (deductions.some(({ placements }) => placements?.length)) break;
  }
  const count = deductions.findIndex(({ placements }) => placements?.length) + 1;
  return deductions.slice(0, count || undefined).map((deduction) => {
    const { technique = "TECHNIQUE_UNSPECIFIED", text = "", causes } = deduction;
    const [eliminations, placements] = [deduction.eliminations, deduction.placements].map(
      (list = []) => list.map(({ cell, value = "" }) => ({ cell: toPoint(cell), value })),
    );
    const words = technique.replace("TECHNIQUE_", "").replaceAll("_", " ").toLowerCase();
    return {
      title: TECHNIQUE_NAMES[technique] ?? capitalise(words),
      text,
      causes: toPoints(causes),
      targets: (placements.length > 0 ? placements : eliminations).map(({ cell }) => cell),
      apply: (state) => apply(state, eliminations, placements),
    };
  });
}
