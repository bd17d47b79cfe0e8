// The calls of the Jobs area.

import { call, isAbort, stream } from "../lib/api.js";

const RETRY_MILLISECONDS = 3000;

/**
 * Calls `refresh` again and again, until it returns false or the signal ends it. A browser has
 * few connections to a host, so no stream is held open. A hidden tab makes no calls.
 * @param {() => Promise<boolean>} refresh
 * @param {{interval: number, onError: (error: unknown) => boolean}} options `onError` says whether to go on.
 * @param {AbortSignal} signal
 */
export async function poll(refresh, { interval, onError }, signal) {
  for (let isFirst = true; !signal.aborted; isFirst = false) {
    let pause = interval;
    try {
      if ((isFirst || !document.hidden) && !(await refresh())) return;
    } catch (error) {
      if (isAbort(error) || !onError(error)) return;
      pause = RETRY_MILLISECONDS;
    }
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
}

/**
 * The newest jobs, and whether there are more.
 * @param {number} count
 * @param {AbortSignal} signal
 */
export async function listJobs(count, signal) {
  /** @type {Api.Job[]} */
  const jobs = [];
  let pageToken = "";
  do {
    const page = await call(
      "JobService/ListJobs",
      { pageSize: count - jobs.length, pageToken },
      signal,
    );
    jobs.push(...(page.jobs ?? []));
    pageToken = page.nextPageToken ?? "";
  } while (pageToken && jobs.length < count);
  return { jobs, hasMore: pageToken !== "" };
}

/**
 * Yields a job's stored solutions in batches, from index `from` up to but not including `to`.
 * @param {string} id
 * @param {{from: number, to: number}} range
 * @param {AbortSignal} signal
 */
export async function* readSolutions(id, { from, to }, signal) {
  for await (const event of stream(
    "JobService/WatchJob",
    { id, fromSolution: `${from}` },
    signal,
  )) {
    const batch = event.solutions?.solutions;
    if (!batch) continue;
    yield batch.filter(({ index = "0" }) => Number(index) < to);
    if (Number(batch.at(-1)?.index ?? 0) + 1 >= to) return;
  }
}
