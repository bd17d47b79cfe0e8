// What a job's state and progress mean to a user.

import { formatSeconds, toSeconds } from "../lib/format.js";

/** @import { IconName } from "../ui/icons.js" */

/** @param {Api.Job} job */
export const isActive = ({ state }) =>
  state === "JOB_STATE_QUEUED" || state === "JOB_STATE_RUNNING";

/**
 * The counts of the summary, or else of the latest progress.
 * @param {Api.Job} job
 */
export function totalsOf({ summary, progress }) {
  const { solutionCount = "0", nodes = "0", elapsed } = summary ?? progress ?? {};
  return { solutionCount, nodes, seconds: toSeconds(elapsed) };
}

/**
 * A job that is done either has its answer or was stopped short of it.
 * @param {Api.Job} job
 * @returns {{label: string, tone: string, sign: IconName}}
 */
export function stateOf({ state, summary = {} }) {
  if (state === "JOB_STATE_QUEUED") return { label: "Queued", tone: "", sign: "clock" };
  if (state === "JOB_STATE_RUNNING") return { label: "Running", tone: "info", sign: "play" };
  if (state === "JOB_STATE_FAILED") return { label: "Failed", tone: "error", sign: "alert" };
  if (summary.outcome === "OUTCOME_UNSOLVABLE")
    return { label: "No solution", tone: "impossible", sign: "none" };
  switch (summary.stopReason) {
    case "STOP_REASON_EXHAUSTED":
      return { label: "Complete", tone: "success", sign: "check" };
    case "STOP_REASON_SOLUTION_LIMIT":
      return { label: "Found enough", tone: "success", sign: "check" };
    case "STOP_REASON_CANCELLED":
      return { label: "Cancelled", tone: "warning", sign: "pause" };
    default:
      return { label: "Stopped", tone: "warning", sign: "pause" };
  }
}

/**
 * The share of the search that is done, if it is known. A limit may end the job before its tree does.
 * @param {Api.Job} job
 * @param {Api.Options} [options]
 */
export function fractionOf(job, { timeLimit, maxSolutions, nodeLimit } = {}) {
  const { solutionCount, nodes, seconds } = totalsOf(job);
  const limits = [
    [seconds, toSeconds(timeLimit)],
    [Number(solutionCount), Number(maxSolutions)],
    [Number(nodes), Number(nodeLimit)],
  ];
  const shares = limits.flatMap(([used, limit]) => (limit > 0 ? used / limit : []));
  const known = [job.progress?.fractionDone ?? [], shares].flat().map(Number);
  return known.length > 0 ? Math.min(1, Math.max(...known)) : undefined;
}

/**
 * It is rounded down, so that an unfinished job never shows 100%.
 * @param {number} fraction
 */
export const formatPercent = (fraction) =>
  fraction > 0 && fraction < 0.001
    ? "under 0.1%"
    : `${(Math.floor(1000 * fraction) / 10).toFixed(1)}%`;

/**
 * Assumes that the rest of the search goes as fast as the part that is done.
 * @param {Api.Job} job
 * @param {number | undefined} fraction
 */
export function timeLeft(job, fraction) {
  const { seconds } = totalsOf(job);
  if (job.state !== "JOB_STATE_RUNNING" || !fraction || seconds < 0.5) return undefined;
  const left = (seconds * (1 - fraction)) / fraction;
  if (left > 3e13) return "over 1M years";
  return `about ${left < 59.5 ? `${Math.ceil(left)} s` : formatSeconds(Math.max(60, left))}`;
}
