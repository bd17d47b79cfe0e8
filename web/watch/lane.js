// The views of one recording: its board, tree, sentence, counts and result.

import { createBoard } from "../boards/index.js";
import { fill, h, setText } from "../lib/dom.js";
import { formatCount } from "../lib/format.js";
import { button, checkbox, stats } from "../ui/controls.js";
import { errorSlot, notice, summaryNotice } from "../ui/notices.js";
import { MAX_STEPS } from "./recording.js";
import { describeStep } from "./sentences.js";
import { TreeView } from "./tree-view.js";

/**
 * @param {import("./recording.js").Recording} recording
 * @param {boolean} isTextbook
 * @param {(position: number) => void} onSeek
 * @param {import("./search-page.js").ViewContext} context
 */
export function createLane(recording, isTextbook, onSeek, { search, change, signal }) {
  const board = createBoard(recording.problem, { coordinates: true });
  const tooltip = (/** @type {number} */ at) => describeStep(recording, at, isTextbook).what;
  const tree = new TreeView(recording, { onSeek, tooltip }, signal);
  const [what, why] = [h("strong"), h("span")];
  const sentence = h("p", { "aria-atomic": true }, what, " ", why);
  const counts = stats(["Chosen", "Inferred", "Rejected", "Undone", "Depth", "Solutions"]);
  const result = h("div", { class: "stack", role: "status" });
  let shown = { position: -1, length: -1, state: "", hasResult: false };

  function drawResult() {
    if (recording.summary) {
      // The time of a traced search is mostly that of sending its steps.
      const untimed = { ...recording.summary, elapsed: undefined };
      return summaryNotice(untimed, { isBest: search.goal === "best" });
    }
    if (recording.state === "truncated") {
      const strategy = isTextbook ? "textbook" : "auto";
      return notice(
        "warning",
        "Recording stopped",
        `Only the first ${formatCount(MAX_STEPS)} steps are kept. The search itself is not over.`,
        button("Run at full speed", () => change({ view: "live", strategy }), { icon: "fast" }),
      );
    }
    const errors = errorSlot();
    errors.show(recording.error, { retry: () => change({}) });
    return errors.element;
  }

  return {
    board: h("div", { class: "board-box" }, board.element),
    tree: tree.element,
    treeTools: h(
      "div",
      { class: "row tree-tools" },
      checkbox("Collapse failed", true, (collapse) => tree.setCollapse(collapse)),
      button("Zoom out", () => tree.zoomBy(0.8), { icon: "minus", kind: "quiet", iconOnly: true }),
      button("Zoom in", () => tree.zoomBy(1.25), { icon: "plus", kind: "quiet", iconOnly: true }),
    ),
    sentence,
    counts: counts.element,
    result,
    /** @param {import("./player.js").Player} player */
    show({ position: wanted, isPlaying }) {
      const { length, state } = recording;
      const position = Math.min(wanted, length);
      // A screen reader could not keep up with a replay.
      sentence.ariaLive = isPlaying ? "off" : "polite";
      if (position === shown.position && length === shown.length && state === shown.state) return;

      const step = recording.at(position);
      const words = describeStep(recording, position, isTextbook);
      board.show(recording.sceneAt(position));
      tree.show(position);
      sentence.className = `sentence ${position > 0 ? step.action : ""}`;
      setText(what, words.what);
      setText(why, words.why);
      const { choices, inferences, rejections, undone, solutions } = step;
      const totals = [choices, inferences, rejections, undone, choices - undone, solutions];
      counts.set(totals.map(formatCount));

      const hasResult = state === "failed" || (state !== "loading" && position === length);
      if (hasResult !== shown.hasResult) fill(result, hasResult && drawResult());
      shown = { position, length, state, hasResult };
    },
  };
}
