// The views that replay recorded steps: one search in detail, or both strategies side by side.

import { fill, h, prefersReducedMotion, setText } from "../lib/dom.js";
import { formatCount, plural } from "../lib/format.js";
import { panel } from "../ui/controls.js";
import { createLane } from "./lane.js";
import { Player, SPEEDS } from "./player.js";
import { pseudocode } from "./pseudocode.js";
import { Recording } from "./recording.js";
import { solveOptions } from "./search.js";
import { describeTask } from "./task.js";
import { transport } from "./transport.js";

/** @import { Strategy } from "./search.js" */
/** @import { ViewContext } from "./search-page.js" */

const LEGEND = { open: "current path", failed: "failed", rejected: "rejected", solved: "solution" };

/**
 * @param {HTMLElement} root
 * @param {ViewContext} context
 */
export function stepsView(root, context) {
  const { strategy } = context.search;
  const code = pseudocode(strategy === "auto");
  const { lanes, controls } = startReplay([strategy], context, ([recording], position) =>
    code.show(Math.min(position, recording.length) > 0 ? recording.at(position).action : "start"),
  );
  const [lane] = lanes;
  const task = h(
    "p",
    { class: "caption" },
    context.search.description ?? describeTask(context.search.problem),
  );
  const keys = Object.entries(LEGEND).map(([key, text]) => h("li", { class: `key-${key}` }, text));
  const legend = h("ul", { class: "legend", "aria-label": "Key to the tree" }, keys);
  fill(
    root,
    h(
      "div",
      { class: "stage" },
      panel("Board", { class: "board-panel" }, lane.board, task),
      panel("Search tree", { class: "tree-panel", actions: lane.treeTools }, lane.tree, legend),
      h(
        "div",
        { class: "stack side" },
        lane.result,
        panel("Code", {}, code.element),
        panel("So far", {}, lane.counts),
      ),
    ),
    h("div", { class: "panel console" }, lane.sentence, controls),
  );
}

/**
 * @param {HTMLElement} root
 * @param {ViewContext} context
 */
export function compareView(root, context) {
  const verdict = h("p", { class: "verdict" });
  const { lanes, controls } = startReplay(["textbook", "auto"], context, (recordings) => {
    const [textbook, automatic] = recordings.map(describeEffort);
    setText(verdict, `The textbook search ${textbook}. The automatic one ${automatic}.`);
  });
  const panels = lanes.map((lane, index) =>
    panel(
      ["Textbook", "Automatic"][index],
      { class: "lane", actions: lane.treeTools },
      h("div", { class: "lane-views" }, lane.board, lane.tree),
      lane.result,
      lane.counts,
      lane.sentence,
    ),
  );
  fill(
    root,
    h("div", { class: "stage compare" }, panels),
    h("div", { class: "panel console" }, verdict, controls),
  );
}

/** @param {Recording} recording */
function describeEffort(recording) {
  const { state, length } = recording;
  const { choices } = recording.at(length);
  if (state === "loading") return "is still running";
  if (state === "failed") return "was interrupted";
  if (state === "truncated") return `takes over ${formatCount(length)} steps`;
  return `takes ${plural(length, "step")}, with ${plural(choices, "choice")}`;
}

/**
 * Records the search under each strategy, and plays the recordings on one clock.
 * @param {Strategy[]} strategies
 * @param {ViewContext} context
 * @param {(recordings: Recording[], position: number) => void} onFrame
 */
function startReplay(strategies, context, onFrame) {
  const { search, remember, signal } = context;
  const recordings = strategies.map(() => new Recording(search.problem));
  const player = new Player(recordings, draw, signal);
  player.speed = SPEEDS.find((speed) => speed === search.speed) ?? player.speed;
  const lanes = recordings.map((recording, index) =>
    createLane(recording, strategies[index] === "textbook", (at) => player.seek(at), context),
  );
  const controls = transport(player, signal);

  function draw() {
    for (const lane of lanes) lane.show(player);
    controls.refresh();
    onFrame(recordings, player.position);
    const step = player.isPlaying ? undefined : Math.min(player.position, Number.MAX_SAFE_INTEGER);
    remember({ step, speed: player.speed });
  }

  recordings.forEach((recording, index) => {
    const options = solveOptions({ ...search, strategy: strategies[index] });
    recording.load(options, () => player.redraw(), signal);
  });
  if (search.step === undefined && !prefersReducedMotion()) player.play();
  else player.seek(search.step ?? 0);
  return { lanes, controls: controls.element };
}
