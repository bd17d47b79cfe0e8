// One job: its board, its progress, its result and its solutions.

import { createBoard } from "../boards/index.js";
import { ApiError, Code, call } from "../lib/api.js";
import { fill, h, prefersReducedMotion, setText } from "../lib/dom.js";
import { asSentence, formatCompact, formatCount, formatSeconds } from "../lib/format.js";
import { KINDS, kindOf } from "../lib/kinds.js";
import { href, navigate, revisit } from "../lib/router.js";
import { toPoints } from "../problems/grid.js";
import { toMove } from "../problems/move.js";
import { solutionCaption, solutionPath } from "../problems/solutions.js";
import {
  button,
  copyLinkButton,
  linkButton,
  pageHeader,
  panel,
  relabel,
  stats,
} from "../ui/controls.js";
import { errorSlot, notice, summaryNotice } from "../ui/notices.js";
import { askToEnd, setProgress, startTime, stateBadge } from "./parts.js";
import { poll } from "./service.js";
import { solutionsPanel } from "./solutions-panel.js";
import { formatPercent, fractionOf, isActive, timeLeft, totalsOf } from "./status.js";

/** @type {Partial<Record<Api.Goal, string>>} */
const GOALS = {
  GOAL_COUNT: "counting the solutions",
  GOAL_ALL: "listing the solutions",
  GOAL_BEST: "looking for the best solution",
};

/** @type {[label: string, href: string]} */
const BACK = ["All jobs", href("jobs")];

/**
 * @param {unknown} error
 * @param {number} code
 */
const hasCode = (error, code) => error instanceof ApiError && error.code === code;

/**
 * @param {HTMLElement} root
 * @param {string} id
 * @param {AbortSignal} signal
 */
export async function mountJobPage(root, id, signal) {
  try {
    const reply = await call("JobService/GetJob", { id, withRequest: true }, signal);
    showJob(root, reply.job ?? {}, reply.problem ?? {}, reply.options ?? {}, signal);
  } catch (error) {
    if (!hasCode(error, Code.NOT_FOUND) && !hasCode(error, Code.INVALID_ARGUMENT)) throw error;
    const advice = "It may have been deleted, or it may be on another server.";
    const missing = notice("info", "There is no such job.", advice, linkButton(...BACK));
    fill(root, pageHeader(id || "Job", { back: BACK }), missing);
  }
}

/**
 * @param {HTMLElement} root
 * @param {Api.Job} job
 * @param {Api.Problem} problem
 * @param {Api.Options} options
 * @param {AbortSignal} signal
 */
function showJob(root, job, problem, options, signal) {
  const { id = "" } = job;
  const [board, caption] = [createBoard(problem), h("figcaption", { class: "muted" })];
  const [errors, badge, bar] = [
    errorSlot(),
    stateBadge(),
    h("progress", { "aria-label": "Progress" }),
  ];
  const [figures, times] = [
    stats(["Solutions", "Choices"]),
    stats(["Done", "Running time", "Time left"]),
  ];
  const result = h("div", { class: "stack", role: "status" });
  let isViewingSolution = false;

  /** @param {Api.Solution} solution */
  function showSolution(solution) {
    isViewingSolution = true;
    board.show({ path: solutionPath(problem, solution), isSolved: true });
    const name = `Solution ${formatCount(Number(solution.index ?? 0) + 1)}`;
    setText(caption, [name, solutionCaption(problem, solution)].filter(Boolean).join(": "));
  }
  const solutions = solutionsPanel({ id, hasPictures: !!options.pictures }, showSolution, signal);

  /** @param {boolean} wasDeleted */
  const onEnded = (wasDeleted) => (wasDeleted ? navigate("jobs") : errors.run(refresh));
  const end = button("", () => askToEnd(job, onEnded, signal));

  /** @param {Api.Job} latest */
  function show(latest) {
    const hasChanged = latest.state !== job.state || !end.textContent;
    job = latest;
    const [{ solutionCount, nodes, seconds }, active] = [totalsOf(job), isActive(job)];
    const isExhausted = job.summary?.stopReason === "STOP_REASON_EXHAUSTED";
    const fraction = isExhausted ? 1 : fractionOf(job, options);
    const left = timeLeft(job, fraction) ?? (active ? "not known yet" : "–");
    figures.set([formatCount(solutionCount), formatCompact(Number(nodes))]);
    times.set([
      fraction === undefined ? "–" : formatPercent(fraction),
      formatSeconds(seconds),
      left,
    ]);
    setProgress(bar, fraction);
    bar.hidden = !active && fraction === undefined;
    badge.show(job);
    const stored = options.goal === "GOAL_COUNT" ? 0 : Number(solutionCount);
    solutions.setCount(stored);
    if (!isViewingSolution) showSearch();
    if (!hasChanged) return;

    relabel(end, active ? "Cancel" : "Delete", { icon: active ? "stop" : "trash", kind: "danger" });
    fill(
      result,
      resultNotice(job, options, () => errors.run(retry)),
    );
    if (!active && stored > 0 && !isViewingSolution)
      solutions.view(options.goal === "GOAL_BEST" ? stored : 1);
  }

  function showSearch() {
    const steps =
      job.state === "JOB_STATE_RUNNING" && !prefersReducedMotion() && job.progress?.path;
    board.show({ path: (steps || []).map(toMove), conflict: toPoints(job.summary?.conflict) });
    setText(caption, steps ? "Where the search is now" : "The problem");
  }

  async function retry() {
    await call("JobService/RetryJob", { id }, signal);
    revisit();
  }

  async function refresh() {
    show((await call("JobService/GetJob", { id }, signal)).job ?? {});
    errors.clear();
    return isActive(job);
  }

  /** @param {unknown} error */
  function onError(error) {
    if (!errors.element.firstChild) errors.show(error, { retry: revisit });
    return hasCode(error, Code.UNAVAILABLE);
  }

  const facts = [KINDS[kindOf(problem)].title, options.goal && GOALS[options.goal]].filter(Boolean);
  const lead = `${facts.join(": ")} · ${startTime(job)}`;
  const progress = panel(
    "Progress",
    { actions: badge.element },
    figures.element,
    bar,
    times.element,
    errors.element,
    result,
  );
  const picture = h(
    "figure",
    { class: "panel job-board" },
    h("div", { class: "board-box" }, board.element),
    caption,
  );
  figures.element.classList.add("job-totals");
  fill(
    root,
    pageHeader(id, { lead, back: BACK, actions: [copyLinkButton(), end] }),
    h(
      "div",
      { class: "job-page" },
      h("div", { class: "stack" }, progress, solutions.element),
      picture,
    ),
  );
  show(job);
  if (isActive(job)) poll(refresh, { interval: 500, onError }, signal);
}

/**
 * @param {Api.Job} job
 * @param {Api.Options} options
 * @param {() => void} retry
 */
function resultNotice({ state, summary, error }, { goal }, retry) {
  if (summary) return summaryNotice(summary, { isBest: goal === "GOAL_BEST" });
  if (error) {
    const again = button("Continue from the last checkpoint", retry, { icon: "restart" });
    return notice("error", "The job failed.", asSentence(error.message ?? ""), again);
  }
  if (state === "JOB_STATE_QUEUED")
    return notice("info", "Waiting for its turn", "It starts when another job ends.");
  return notice(
    "info",
    "You can close this page.",
    "The job runs on the server, and survives a restart.",
  );
}
