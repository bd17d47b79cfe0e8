// Measures the web app in Chromium against the release daemon: the time to the first screen, the
// frame rate of a long replay, and the memory of an endless search. docs/performance.md has figures.

import assert from "node:assert/strict";

import { figure, linkTo } from "../../tests/web/boards.js";
import { launchBrowser, openPage, startDaemon } from "../../tests/web/harness.js";
import { press, see } from "../../tests/web/suite.js";

/** @import { Page } from "playwright-core" */

const ALL_QUEENS = linkTo("watch/search?goal=all&step=0&", { nQueens: { n: 10 } });

/** A Sudoku whose textbook search is long and deep. */
const DEEP_SUDOKU = linkTo("watch/search?goal=all&step=0&", {
  sudoku: {
    grid: [
      "8........",
      "..36.....",
      ".7..9.2..",
      ".5...7...",
      "....457..",
      "...1...3.",
      "..1....68",
      "..85...1.",
      ".9....4..",
    ],
  },
});

/**
 * The function that it returns gives the processor time of the page's main thread, in ms.
 * @param {Page} page
 */
async function startProcessorTimer(page) {
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  return async () => {
    const { metrics } = await session.send("Performance.getMetrics");
    await session.detach();
    return 1000 * (metrics.find(({ name }) => name === "TaskDuration")?.value ?? NaN);
  };
}

/**
 * The frames of the next few seconds, and the main thread's share of each.
 * @param {Page} page
 * @param {number} seconds
 */
async function measureFrames(page, seconds) {
  const stopTimer = await startProcessorTimer(page);
  /** @type {number[]} */
  const gaps = await page.evaluate(async (duration) => {
    const nextFrame = () => new Promise(requestAnimationFrame);
    const times = [await nextFrame()];
    while (times[times.length - 1] - times[0] < duration) times.push(await nextFrame());
    return times.slice(1).map((time, index) => time - times[index]);
  }, seconds * 1000);
  const busy = await stopTimer();
  const rate = (1000 * gaps.length) / gaps.reduce((sum, gap) => sum + gap);
  const [work, longest] = [busy / gaps.length, Math.max(...gaps)];
  return `${rate.toFixed(1)} frames/s, ${work.toFixed(1)} ms of work each, longest ${longest.toFixed(0)} ms`;
}

/**
 * What is still in use after a garbage collection.
 * @param {Page} page
 */
async function measureMemory(page) {
  const session = await page.context().newCDPSession(page);
  await session.send("HeapProfiler.collectGarbage");
  const { usedSize } = await session.send("Runtime.getHeapUsage");
  const { nodes } = await session.send("Memory.getDOMCounters");
  await session.detach();
  return `${(usedSize / 1e6).toFixed(1)} MB of heap, ${nodes} DOM nodes`;
}

/** @param {Page} page */
async function firstScreen(page) {
  await page.addInitScript(() => {
    const observer = new MutationObserver(() => {
      if (!document.querySelector("a.card")) return;
      observer.disconnect();
      // A timer that is set in a frame fires after that frame is painted.
      requestAnimationFrame(() => setTimeout(() => performance.mark("usable")));
    });
    observer.observe(document, { childList: true, subtree: true });
  });
  const stopTimer = await startProcessorTimer(page);
  await page.goto("/");
  const mark = await page.waitForFunction(
    () => performance.getEntriesByName("usable")[0]?.startTime,
  );
  return { wall: await mark.jsonValue(), processor: await stopTimer() };
}

/**
 * @param {Page} page
 * @param {string} name
 * @param {string} link
 */
async function replay(page, name, link) {
  await page.goto(link);
  await see(page, "0 of 200,000");
  await page.locator(".counter", { hasText: "…" }).waitFor({ state: "detached" });
  console.log(`${name}, 200,000 steps loaded: ${await measureMemory(page)}`);
  for (const speed of ["60", "20000"]) {
    await page.getByRole("slider").fill("50000");
    await page.getByRole("combobox", { name: "Speed" }).selectOption(speed);
    await press(page, "Play");
    console.log(`  at ${speed} steps/s: ${await measureFrames(page, 5)}`);
  }
}

/**
 * @param {Page} page
 * @param {string} name
 * @param {string} link
 */
async function endlessSearch(page, name, link) {
  await page.goto(link);
  await see(figure(page, "Choices"), /[1-9]/);
  console.log(name);
  let elapsed = 0;
  for (const seconds of [10, 50]) {
    const frames = await measureFrames(page, seconds);
    console.log(`  after ${(elapsed += seconds)} s: ${await measureMemory(page)}; ${frames}`);
  }
  await press(page, "Stop");
  await see(page, "Stopped");
}

// One worker, so that the search leaves the browser a processor even on a small machine.
const daemon = await startDaemon(["--threads", "1"], "release");
const browser = await launchBrowser();

/**
 * Runs a measurement in a new tab with an empty cache.
 * @template Result
 * @param {(page: Page) => Promise<Result>} measure
 */
async function inNewTab(measure) {
  const { page, problems } = await openPage(browser, daemon);
  const result = await measure(page);
  await page.context().close();
  assert.deepEqual(problems, []);
  return result;
}

try {
  const visits = [];
  while (visits.length < 7) visits.push(await inNewTab(firstScreen));
  for (const clock of /** @type {const} */ (["wall", "processor"])) {
    const times = visits.map((visit) => Math.round(visit[clock])).sort((a, b) => a - b);
    console.log(`first screen, ${clock} time: median ${times[3]} ms, slowest ${times[6]} ms`);
  }

  await inNewTab((page) => replay(page, "10 queens", ALL_QUEENS));
  await inNewTab((page) => replay(page, "a hard Sudoku", DEEP_SUDOKU));

  const count = linkTo("watch/search?view=live&goal=count&strategy=auto&", { nQueens: { n: 28 } });
  await inNewTab((page) => endlessSearch(page, "counting 28 queens", count));
  const list = linkTo("watch/search?view=live&", {
    permutations: { items: [..."ABCDEFGHIJKLMNOPQRST"] },
  });
  await inNewTab((page) => endlessSearch(page, "listing the permutations of 20 items", list));
} finally {
  await Promise.all([browser.close(), daemon.stop()]);
}
