// Autofill of the grid or of the selection.

import { fill, h, prefersReducedMotion } from "../lib/dom.js";
import { formatSeconds, plural, toSeconds } from "../lib/format.js";
import { toPoint } from "../problems/grid.js";
import { button, checkbox, panel, relabel } from "../ui/controls.js";
import { errorSlot, notice, summaryNotice } from "../ui/notices.js";
import { erasePencil, pencilIn } from "./edits.js";
import { latestOnly } from "./latest.js";
import { OPEN, tileAt } from "./puzzle.js";
import { searchFill } from "./service.js";

/** @import { Editor } from "./editor.js" */

const FIRST_FILL_SECONDS = 60;
const BEST_FILL_SECONDS = 15;

/**
 * @param {Editor} editor
 * @param {AbortSignal} pageSignal
 */
export function fillPanel(editor, pageSignal) {
  const [errors, searches] = [errorSlot(), latestOnly(pageSignal)];
  const outcome = h("div", { class: "stack", role: "status" });
  const progress = h("p", { class: "muted small", hidden: true });
  const start = button("Fill the grid", toggle);
  let [isBest, isRunning, isOwnEdit] = [false, false, false];

  /** @param {import("./puzzle.js").Puzzle} puzzle */
  const finishPencil = (puzzle) => {
    editor.edit(puzzle);
    fill(outcome);
    start.focus();
  };
  const pencilActions = h(
    "div",
    { class: "row" },
    button("Keep the fill", () => finishPencil({ ...editor.puzzle, pencilled: [] }), {
      icon: "check",
    }),
    button("Erase it", () => finishPencil(erasePencil(editor.puzzle)), { icon: "erase" }),
  );

  function toggle() {
    if (!isRunning)
      return errors.run(() => searches.start(search), "Correct that, and fill again.");
    searches.cancel();
    if (!outcome.firstChild) fill(outcome, notice("warning", "Stopped", "A fill may still exist."));
  }

  /** @param {boolean} running */
  function showState(running = isRunning) {
    isRunning = running;
    progress.hidden = !running;
    const { anchor, puzzle } = editor;
    const label = anchor
      ? "Fill the selection"
      : puzzle.pencilled.length
        ? "Try another fill"
        : "Fill the grid";
    relabel(start, running ? "Stop" : label, {
      icon: running ? "stop" : "sparkle",
      kind: "primary",
      shortcut: "Ctrl+Enter",
    });
    pencilActions.hidden = running || puzzle.pencilled.length === 0;
  }

  /** @param {AbortSignal} signal */
  async function search(signal) {
    const region = editor.selection.filter((cell) => editor.layout.through(cell).length > 0);
    // Clues may be edited during the search, so this is applied to the puzzle of the moment.
    const { tiles, pencilled } = erasePencil(editor.puzzle, editor.anchor && region);
    const cleared = () => ({ ...editor.puzzle, tiles, pencilled });
    const targets = editor.anchor ? region : editor.layout.slots.flatMap((slot) => slot.cells);
    if (!targets.some((cell) => tileAt(cleared(), cell) === OPEN)) {
      return fill(
        outcome,
        notice("info", "Nothing to fill", "Select some squares, and erase them first."),
      );
    }
    const crossword = {
      ...editor.toCrossword(cleared()),
      region,
      checkCrossings: region.length > 0,
    };
    const goal = { isBest, seconds: isBest ? BEST_FILL_SECONDS : FIRST_FILL_SECONDS };
    fill(outcome);
    fill(progress, "Searching…");
    showState(true);
    try {
      for await (const event of searchFill(crossword, goal, signal)) {
        const solution = event.solutions?.solutions?.at(-1)?.crossword;
        if (solution) {
          isOwnEdit = true;
          editor.edit(pencilIn(cleared(), solution.grid), signal);
          isOwnEdit = false;
          fill(outcome, fillNotice(solution));
        }
        if (event.progress) showProgress(event.progress);
        if (event.summary && event.summary.outcome !== "OUTCOME_SOLVED") {
          fill(outcome, summaryNotice(event.summary));
          editor.update({ conflict: (event.summary.conflict ?? []).map((cell) => toPoint(cell)) });
        }
      }
    } finally {
      showState(false);
      editor.update({ preview: [] });
    }
  }

  /** @param {Api.Progress} state */
  function showProgress({ nodes, elapsed, path = [] }) {
    fill(progress, `Searching… ${plural(nodes, "choice")} in ${formatSeconds(toSeconds(elapsed))}`);
    if (prefersReducedMotion()) return;
    editor.update({ preview: path.map(({ cell, value = "" }) => [toPoint(cell), value]) });
  }

  // A search and its result are about the grid as it was.
  editor.watch(
    () => [editor.problemKey],
    () => {
      if (isOwnEdit) return;
      searches.cancel();
      errors.clear();
      fill(outcome);
    },
  );
  editor.watch(() => [!editor.anchor, editor.puzzle.pencilled.length > 0], showState);
  const element = panel(
    "Autofill",
    { class: "fill-panel" },
    start,
    checkbox(
      `Improve the score for ${BEST_FILL_SECONDS} s`,
      isBest,
      (checked) => (isBest = checked),
    ),
    progress,
    errors.element,
    outcome,
    pencilActions,
  );
  return { element, toggle };
}

/** @param {Api.CrosswordSolution} solution */
function fillNotice({ entries = [] }) {
  // An entry that is not on the list, such as one of the theme, has no score.
  const scores = entries.flatMap(({ score }) => score || []);
  const mean = scores.reduce((sum, score) => sum + score, 0) / scores.length;
  const quality =
    scores.length > 0 && `Mean score ${mean.toFixed(1)}, lowest ${Math.min(...scores)}.`;
  return notice("success", `Filled ${plural(entries.length, "entry", "entries")}`, quality);
}
