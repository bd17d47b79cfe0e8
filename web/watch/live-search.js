// Follows a search that runs at full speed. It keeps only the latest of everything, so an endless
// search takes no more memory than a short one.

import { isAbort, stream } from "../lib/api.js";
import { toSeconds } from "../lib/format.js";
import { toMove } from "../problems/move.js";

const RATE_SAMPLES = 120;
const SECONDS_PER_SAMPLE = 0.25;

export class LiveSearch {
  /** @type {import("../problems/move.js").Move[]} */
  path = [];
  nodes = "0";
  solutionCount = "0";
  seconds = 0;
  /** @type {number | undefined} */
  fractionDone;
  /** Choices a second, oldest first. @type {number[]} */
  rates = [];
  /** @type {Api.Solution | undefined} */
  solution;
  /** @type {Api.Summary | undefined} */
  summary;
  /** @type {unknown} */
  error;
  #lastSample = { nodes: 0, seconds: 0 };
  #stopper = new AbortController();

  get isRunning() {
    return !this.summary && !this.error;
  }

  /**
   * @param {Api.Problem} problem
   * @param {Api.Options} options
   * @param {() => void} onChange
   * @param {AbortSignal} signal
   */
  async run(problem, options, onChange, signal) {
    const request = { problem, options: { ...options, progressInterval: "0.05s" } };
    const either = AbortSignal.any([signal, this.#stopper.signal]);
    try {
      for await (const event of stream("SolverService/Solve", request, either)) {
        this.#add(event);
        onChange();
      }
    } catch (error) {
      if (isAbort(error)) this.summary ??= this.#cancelledSummary();
      else this.error = error;
    }
    onChange();
  }

  stop() {
    this.#stopper.abort();
  }

  /** @param {Api.SolveResponse} event */
  #add({ progress, solutions, summary }) {
    const totals = progress ?? summary;
    if (totals) {
      [this.nodes, this.solutionCount] = [totals.nodes ?? "0", totals.solutionCount ?? "0"];
      this.seconds = toSeconds(totals.elapsed);
    }
    if (progress) {
      this.path = (progress.path ?? []).map(toMove);
      if (progress.fractionDone !== undefined) this.fractionDone = Number(progress.fractionDone);
      this.#sampleRate();
    }
    if (solutions) {
      this.solution = solutions.solutions?.at(-1);
      this.solutionCount = String(BigInt(this.solution?.index ?? 0) + 1n);
    }
    this.summary = summary;
  }

  #sampleRate() {
    const [nodes, last] = [Number(this.nodes), this.#lastSample];
    if (this.seconds - last.seconds < SECONDS_PER_SAMPLE) return;
    const rate = (nodes - last.nodes) / (this.seconds - last.seconds);
    this.rates = [...this.rates.slice(1 - RATE_SAMPLES), rate];
    this.#lastSample = { nodes, seconds: this.seconds };
  }

  /**
   * Closing the connection cancels the call, so the daemon sends no summary of its own.
   * @returns {Api.Summary}
   */
  #cancelledSummary() {
    const { nodes, solutionCount, seconds } = this;
    return { stopReason: "STOP_REASON_CANCELLED", nodes, solutionCount, elapsed: `${seconds}s` };
  }
}
