// A search at full speed: its live path, its rate and its progress.

import { createBoard } from "../boards/index.js";
import { fill, h, prefersReducedMotion, setText, svg } from "../lib/dom.js";
import { asSentence, formatCompact, formatCount, formatSeconds } from "../lib/format.js";
import { toPoints } from "../problems/grid.js";
import { solutionCaption, solutionPath } from "../problems/solutions.js";
import { button, panel, relabel, stats } from "../ui/controls.js";
import { errorSlot, summaryNotice } from "../ui/notices.js";
import { LiveSearch } from "./live-search.js";
import { solveOptions } from "./search.js";
import { shortLabel, variableName } from "./sentences.js";
import { describeTask } from "./task.js";

const MAX_SHOWN_CHOICES = 36;

/**
 * @param {HTMLElement} root
 * @param {import("./search-page.js").ViewContext} context
 */
export function liveView(root, { search, change, signal }) {
  const { problem } = search;
  const live = new LiveSearch();
  const board = createBoard(problem, { coordinates: true });
  const figures = stats(["Choices", "Choices a second", "Solutions", "Time"]);
  const bar = h("progress", { "aria-label": "Share of the search that is done" });
  const [estimate, caption] = [
    h("p", { class: "muted" }),
    h("p", { class: "caption" }, describeTask(problem)),
  ];
  const [area, peak] = [svg("path"), h("span", { class: "muted small" })];

  const chart = svg(
    "svg",
    {
      class: "rate-chart",
      viewBox: "0 0 100 100",
      preserveAspectRatio: "none",
      "aria-hidden": true,
    },
    area,
  );
  const pathList = h("ol", { class: "live-path" });
  const [result, errors] = [h("div", { class: "stack", role: "status" }), errorSlot()];
  const toggle = button("Stop", () => (live.isRunning ? live.stop() : change({})), {
    icon: "stop",
    kind: "primary",
  });
  const ratePanel = panel("Rate", { class: "rate-panel", actions: peak }, chart);
  const pathPanel = panel("Live path", {}, pathList);
  let [frame, lastPathTime] = [0, -Infinity];

  function drawPath() {
    // A board that changes twenty times a second is motion too.
    if (prefersReducedMotion() && performance.now() - lastPathTime < 2000) return;
    lastPathTime = performance.now();
    board.show({ path: live.path });
    const choices = live.path.filter(({ action }) => action === "choose");
    const items = choices.slice(-MAX_SHOWN_CHOICES).map((move) => {
      const parts = [variableName(problem, move), shortLabel(problem, move)];
      return h("li", { class: "badge choose" }, parts.filter(Boolean).join(" = "));
    });
    const omitted = choices.length - items.length;
    fill(pathList, omitted > 0 && h("li", { class: "badge" }, `${omitted} earlier`), items);
  }

  function drawEnd() {
    const { summary, solution, error } = live;
    relabel(toggle, "Run again", { icon: "restart" });
    if (!summary) return errors.show(error, { retry: () => change({}) });
    fill(result, summaryNotice(summary, { isBest: search.goal === "best" }));
    const isComplete = /EXHAUSTED|SOLUTION_LIMIT/.test(summary.stopReason ?? "");
    if (isComplete) [bar.value, estimate.hidden, pathPanel.hidden] = [1, true, true];
    ratePanel.hidden = live.rates.length < 2;
    if (solution) {
      board.show({ path: solutionPath(problem, solution), isSolved: true });
      const details = solutionCaption(problem, solution);
      if (details) setText(caption, asSentence(`the last solution: ${details}`));
    } else if (isComplete) {
      board.show({ path: [], conflict: toPoints(summary.conflict) });
    }
  }

  function draw() {
    frame = 0;
    const { nodes, solutionCount, seconds, rates, fractionDone, isRunning } = live;
    const rate = (isRunning && rates.at(-1)) || Number(nodes) / (seconds || Infinity);
    const time = formatSeconds(seconds);
    figures.set([
      formatCount(nodes),
      formatCompact(Math.round(rate)),
      formatCount(solutionCount),
      time,
    ]);
    const highest = Math.max(1, ...rates);
    const spacing = 100 / Math.max(20, rates.length - 1);
    const points = rates.map((rate, at) => `L${at * spacing} ${100 - (95 * rate) / highest}`);
    area.setAttribute("d", `M0 100${points.join("")}V100z`);
    setText(peak, rates.length > 0 ? `at most ${formatCompact(highest)} a second` : "");
    if (fractionDone !== undefined || !isRunning) bar.value = fractionDone ?? 0;
    setText(estimate, describeProgress(live));
    if (isRunning) drawPath();
    else drawEnd();
  }

  fill(
    root,
    h(
      "div",
      { class: "stage live" },
      panel(
        "Board",
        { class: "board-panel" },
        h("div", { class: "board-box" }, board.element),
        caption,
      ),
      h(
        "div",
        { class: "stack" },
        panel(
          "Progress",
          { actions: toggle },
          figures.element,
          bar,
          estimate,
          result,
          errors.element,
        ),
        ratePanel,
        pathPanel,
      ),
    ),
  );
  live.run(problem, solveOptions(search), () => (frame ||= requestAnimationFrame(draw)), signal);
}

/** @param {LiveSearch} live */
function describeProgress({ fractionDone, seconds, isRunning }) {
  if (fractionDone === undefined) {
    return isRunning ? "This search cannot tell how much is left." : "";
  }
  const percent = fractionDone < 0.0001 ? "Under 0.01" : `About ${(100 * fractionDone).toFixed(2)}`;
  if (!isRunning || fractionDone === 0) return `${percent}% done.`;
  return `${percent}% done, and roughly ${formatSeconds(seconds / fractionDone - seconds)} left.`;
}
