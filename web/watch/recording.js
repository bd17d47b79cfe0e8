// Records the steps of a search, so that any moment can be shown without replaying those before it.

import { isAbort, stream } from "../lib/api.js";
import { toPoints } from "../problems/grid.js";
import { toMove } from "../problems/move.js";
import { solutionCaption, solutionPath } from "../problems/solutions.js";

/** @import { Move } from "../problems/move.js" */

/** The recording of a longer search is cut short here, which bounds the page's memory. */
export const MAX_STEPS = 200_000;

/** Few steps have children, and the rest share this. @type {RecordedStep[]} */
const NO_CHILDREN = [];

/**
 * A step, linked into the search tree. Choices, rejections and solutions are the tree's nodes, and
 * the root is a step of its own at position 0.
 */
export class RecordedStep {
  /**
   * @param {Move} move
   * @param {RecordedStep} [before] The step before it in time.
   */
  constructor({ action, depth, cell, value, label, reason, causes }, before) {
    this.action = action;
    this.depth = depth;
    this.cell = cell;
    this.value = value;
    this.label = label;
    this.reason = reason;
    this.causes = causes;

    /** @type {number} */
    this.position = before ? before.position + 1 : 0;
    // The totals up to and including this step.
    /** @type {number} */
    this.choices = before ? before.choices + Number(action === "choose") : 0;
    /** @type {number} */
    this.inferences = (before?.inferences ?? 0) + Number(action === "infer");
    /** @type {number} */
    this.rejections = (before?.rejections ?? 0) + Number(action === "reject");
    /** @type {number} */
    this.solutions = (before?.solutions ?? 0) + Number(action === "solution");

    /** The node that the step creates, adds to or undoes. @type {RecordedStep} */
    this.node = this;
    /** @type {RecordedStep | undefined} */
    this.parent = undefined;
    this.children = NO_CHILDREN;
    /** The position at which a choice is undone. */
    this.end = Infinity;
    /** The newest assignment that holds after this step. @type {RecordedStep | undefined} */
    this.top = before?.top;
    /** For an assignment, the one that it follows. @type {RecordedStep | undefined} */
    this.below = undefined;
    /** For a game's solution, its line of play. @type {Move[] | undefined} */
    this.line = undefined;
  }

  /** The number of choices that have been undone up to this step. */
  get undone() {
    return this.choices - (this.top?.depth ?? 0);
  }
}

export class Recording {
  root = new RecordedStep(toMove({}));
  /** By position. */
  steps = [this.root];
  maxDepth = 0;
  /** @type {"loading" | "complete" | "truncated" | "failed"} */
  state = "loading";
  /** @type {Api.Summary | undefined} */
  summary;
  /** @type {unknown} */
  error;
  /** The deepest choice that is open. */
  #open = this.root;

  /** @param {Api.Problem} problem */
  constructor(problem) {
    this.problem = problem;
  }

  /** The position of the last step. */
  get length() {
    return this.steps.length - 1;
  }

  /**
   * Runs the search. An error is kept in `error`.
   * @param {Api.Options} options
   * @param {() => void} onChange
   * @param {AbortSignal} signal
   */
  async load(options, onChange, signal) {
    /** @type {Api.Options} */
    const traced = { ...options, trace: "TRACE_STEPS", progressInterval: "60s" };
    const events = stream(
      "SolverService/Solve",
      { problem: this.problem, options: traced },
      signal,
    );
    try {
      for await (const event of events) {
        this.add(event);
        if (this.state !== "loading") break;
        onChange();
      }
    } catch (error) {
      if (isAbort(error)) return;
      [this.state, this.error] = ["failed", error];
    }
    onChange();
  }

  /** @param {Api.SolveResponse} event */
  add({ steps, solutions, summary }) {
    for (const step of steps?.steps ?? []) this.#append(toMove(step));
    for (const solution of solutions?.solutions ?? []) {
      // Only a caption is kept, since the path already holds the solution.
      const value = solutionCaption(this.problem, solution);
      const step = this.#append({ ...toMove({ value }), action: "solution" });
      const isGame = solution.chessMate ?? solution.checkers;
      if (step && isGame) step.line = solutionPath(this.problem, solution);
    }
    if (summary) [this.state, this.summary] = ["complete", summary];
  }

  /** @param {Move} move */
  #append(move) {
    if (this.length >= MAX_STEPS) {
      this.state = "truncated";
      return undefined;
    }
    const step = new RecordedStep(move, this.steps[this.length]);
    const open = this.#open;
    this.steps.push(step);
    if (step.action === "unchoose") {
      [step.node, step.top, open.end] = [open, open.below, step.position];
      this.#open = open.parent ?? open;
    } else if (step.action === "infer") {
      step.node = open;
    } else {
      [step.parent, step.depth] = [open, open.depth + 1];
      if (open.children === NO_CHILDREN) open.children = [];
      open.children.push(step);
      this.maxDepth = Math.max(this.maxDepth, step.depth);
    }
    if (step.action === "choose" || step.action === "infer")
      [step.below, step.top] = [step.top, step];
    if (step.action === "choose") this.#open = step;
    return step;
  }

  /**
   * A position past the end gives the last step.
   * @param {number} position
   */
  at(position) {
    return this.steps[Math.min(position, this.length)];
  }

  /**
   * @param {number} position
   * @returns {import("../boards/frame.js").Scene}
   */
  sceneAt(position) {
    const step = this.at(position);
    const path = [];
    for (let move = step.top; move; move = move.below) path.push(move);
    return {
      path: step.line ?? path.reverse(),
      step: step === this.root ? undefined : step,
      isSolved: step.action === "solution",
      conflict: toPoints(position >= this.length ? this.summary?.conflict : []),
    };
  }

  /**
   * What has happened below a node by a position.
   * @param {RecordedStep} node
   * @param {number} position
   */
  subtreeAt(node, position) {
    const last = this.at(Math.max(node.position, Math.min(node.end, position)));
    const firstBelow = Math.min(node.children[0]?.position ?? Infinity, last.position);
    return {
      choices: last.choices - node.choices,
      solutions: last.solutions - node.solutions,
      inferences: this.at(firstBelow).inferences - node.inferences,
    };
  }

  /**
   * The position of the first solution after this one, if it has been recorded.
   * @param {number} position
   */
  nextSolution(position) {
    const { solutions } = this.at(position);
    const next = partitionPoint(this.steps, (step) => step.solutions <= solutions);
    return next <= this.length ? next : undefined;
  }
}

/**
 * The number of leading items that pass a test, by binary search.
 * @template Item
 * @param {readonly Item[]} items
 * @param {(item: Item) => boolean} test
 */
export function partitionPoint(items, test) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(items[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}
