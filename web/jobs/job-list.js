// The server's jobs, newest first, kept up to date.

import { ApiError, Code, call } from "../lib/api.js";
import { h, setText } from "../lib/dom.js";
import { formatSeconds, plural } from "../lib/format.js";
import { href, revisit } from "../lib/router.js";
import { button, panel, relabel } from "../ui/controls.js";
import { icon } from "../ui/icons.js";
import { errorSlot } from "../ui/notices.js";
import { askToEnd, setProgress, startTime, stateBadge } from "./parts.js";
import { listJobs, poll } from "./service.js";
import { formatPercent, fractionOf, isActive, timeLeft, totalsOf } from "./status.js";

const PAGE_SIZE = 25;

/** @param {AbortSignal} signal */
export function jobList(signal) {
  const [errors, list] = [errorSlot(), h("ul", { class: "job-list", tabindex: -1 })];
  const empty = h(
    "div",
    { class: "no-jobs", hidden: true },
    icon("clock"),
    h("strong", {}, "No jobs yet"),
    h("p", { class: "muted" }, "Start one, close this page, and come back when you like."),
  );
  const more = button("Show older jobs", () => errors.run(() => refresh((count += PAGE_SIZE))));
  more.hidden = true;
  let count = PAGE_SIZE;
  /** @type {Map<string | undefined, ReturnType<typeof jobRow>>} */
  let rows = new Map();

  /** @param {boolean} wasDeleted */
  function onEnded(wasDeleted) {
    if (wasDeleted) list.focus();
    errors.run(refresh);
  }

  /** Rows are changed in place, so that the focus stays where it is. */
  async function refresh(size = count) {
    const { jobs, hasMore } = await listJobs(size, signal);
    const previous = rows;
    rows = new Map(jobs.map(({ id }) => [id, previous.get(id) ?? jobRow(id, onEnded, signal)]));
    for (const [id, row] of previous) if (!rows.has(id)) row.element.remove();
    [...rows.values()].forEach((row, index) => {
      row.show(jobs[index]);
      if (list.children[index] !== row.element)
        list.insertBefore(row.element, list.children[index]);
    });
    [empty.hidden, more.hidden] = [jobs.length > 0, !hasMore];
    errors.clear();
    return true;
  }

  /** @param {unknown} error */
  function onError(error) {
    if (!errors.element.firstChild) errors.show(error, { retry: revisit });
    return error instanceof ApiError && error.code === Code.UNAVAILABLE;
  }

  poll(refresh, { interval: 1000, onError }, signal);
  return panel("On this server", {}, errors.element, empty, list, more);
}

/**
 * @param {string | undefined} id
 * @param {(wasDeleted: boolean) => void} onEnded
 * @param {AbortSignal} signal
 */
function jobRow(id = "", onEnded, signal) {
  /** @type {Api.Job} */
  let shown = {};
  /** @type {Api.Options | undefined} Its limits count toward its progress. */
  let options;
  async function loadOptions() {
    options = {};
    ({ options } = await call("JobService/GetJob", { id, withRequest: true }, signal));
  }
  const [badge, result, details] = [stateBadge(), h("span"), h("span", { class: "muted small" })];
  const bar = h("progress", { "aria-label": `Progress of ${id}` });
  const end = button("", () => askToEnd(shown, onEnded, signal));
  const element = h(
    "li",
    {},
    h("div", { class: "row" }, h("a", { href: href("jobs/job", { id }) }, id), badge.element),
    end,
    h("div", { class: "row job-figures" }, result, details),
    bar,
  );
  return {
    element,
    /** @param {Api.Job} job */
    show(job) {
      // If this fails, the estimate is that of the whole search.
      if (!options && job.state === "JOB_STATE_RUNNING") loadOptions().catch(() => {});
      const [active, fraction] = [isActive(job), fractionOf(job, options)];
      if (job.state !== shown.state) {
        const verb = active ? "Cancel" : "Delete";
        relabel(end, verb, { icon: active ? "stop" : "trash", kind: "quiet" });
        end.ariaLabel = `${verb} ${id}`;
      }
      shown = job;
      const [{ solutionCount, seconds }, left] = [totalsOf(job), timeLeft(job, fraction)];
      const facts = active
        ? [fraction !== undefined && `${formatPercent(fraction)} done`, left && `${left} left`]
        : [`ran for ${formatSeconds(seconds)}`, startTime(job)];
      badge.show(job);
      setText(result, `${plural(solutionCount, "solution")}${active ? " so far" : ""}`);
      setText(details, facts.filter(Boolean).join(" · "));
      setProgress(bar, fraction);
      bar.hidden = !active;
    },
  };
}
