// What the search page shows: a problem and its options, and their form in the URL.

import { KINDS, kindOf } from "../lib/kinds.js";
import { listSamples } from "../lib/problem-sources.js";
import { hasObjective } from "../problems/solutions.js";

/** @typedef {"textbook" | "auto"} Strategy */
/** @typedef {"first" | "all" | "count" | "best"} Goal */
/** @typedef {"steps" | "compare" | "live" | "edit"} View */
/**
 * @typedef {object} Search
 * @property {Api.Problem} problem
 * @property {string} title
 * @property {string} [sample] The name of the sample, for as long as the problem is unchanged.
 * @property {string} [description] What a sample model stands for.
 * @property {View} view
 * @property {Strategy} strategy
 * @property {Goal} goal
 * @property {number} [step] Where the replay is paused.
 * @property {number} [speed]
 */

/** @type {Record<Goal, Api.Goal>} */
const GOALS = { first: "GOAL_FIRST", all: "GOAL_ALL", count: "GOAL_COUNT", best: "GOAL_BEST" };

/**
 * The choices that make sense for a problem. The first of each list is the default.
 * @param {Api.Problem} problem
 * @param {View} [view]
 */
export function choicesFor(problem, view) {
  const { hasTextbook } = KINDS[kindOf(problem)];
  /** @type {Goal[]} */
  const goals = ["first", "all"];
  if (problem.wordHunt ?? problem.permutations ?? problem.combinations) goals.reverse();
  if (problem.checkers || hasObjective(problem)) goals.unshift("best");
  if (problem.crossword) goals.push("best");
  // A count sends no solutions, so a replay could not mark them.
  if (view === "live") goals.push("count");

  /** @type {Strategy[]} */
  const strategies = hasTextbook ? ["textbook", "auto"] : ["auto"];
  // On most models the textbook search takes far more steps than anyone would watch.
  if (problem.constraints ?? problem.flatzinc ?? problem.sudoku?.cages) strategies.reverse();

  /** @type {View[]} */
  const views = hasTextbook ? ["steps", "compare", "live", "edit"] : ["steps", "live", "edit"];
  return { goals, strategies, views };
}

/**
 * Replaces each option that does not fit the problem with its default.
 * @param {Omit<Search, "view" | "strategy" | "goal"> & {view?: string, strategy?: string, goal?: string}} search
 * @returns {Search}
 */
export function withValidOptions(search) {
  /** @type {<Value>(choices: Value[], wanted: unknown) => Value} */
  const pick = (choices, wanted) => choices.find((choice) => choice === wanted) ?? choices[0];
  const view = pick(choicesFor(search.problem).views, search.view);
  const { goals, strategies } = choicesFor(search.problem, view);
  const goal = pick(goals, search.goal === "count" && view !== "live" ? "all" : search.goal);
  return { ...search, view, goal, strategy: pick(strategies, search.strategy) };
}

/** @param {import("../lib/router.js").Route} route */
export async function readSearch({ params, data, signal }) {
  const samples = data ? [] : await listSamples(signal);
  const sample = samples.find(({ name }) => name === params.sample);
  const problem = sample?.problem ?? /** @type {Api.Problem} */ (data);
  /** @param {string} [text] */
  const toCount = (text = "") => (/^\d+$/.test(text) ? Number(text) : undefined);
  return withValidOptions({
    ...params,
    problem,
    sample: sample?.name,
    description: (problem.constraints ?? problem.flatzinc) && sample?.description,
    title: sample?.title ?? params.title ?? KINDS[kindOf(problem)].title,
    step: toCount(params.step),
    speed: toCount(params.speed),
  });
}

/**
 * @param {Search} search
 * @returns {import("../lib/router.js").PageState}
 */
export function toPageState({ problem, sample, title, view, strategy, goal, step, speed }) {
  const options = { view, strategy, goal, speed: String(speed ?? ""), step: String(step ?? "") };
  return sample
    ? { params: { sample, ...options } }
    : { params: { title, ...options }, data: problem };
}

/**
 * @param {Search} search
 * @returns {Api.Options}
 */
export const solveOptions = ({ goal, strategy }) => ({
  goal: GOALS[goal],
  strategy: strategy === "textbook" ? "STRATEGY_TEXTBOOK" : "STRATEGY_AUTO",
});
