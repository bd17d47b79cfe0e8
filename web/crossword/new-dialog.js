// Starts a puzzle: an empty grid, or one that the daemon designs around a theme.

import { fill, h } from "../lib/dom.js";
import { loadDraft, saveDraft } from "../lib/drafts.js";
import { button, field, numberField, openDialog, relabel, textInput } from "../ui/controls.js";
import { errorSlot, notice, summaryNotice } from "../ui/notices.js";
import { latestOnly } from "./latest.js";
import { MAX_SIDE, blankGrid, fromMessages, linesOf } from "./puzzle.js";
import { designGrid } from "./service.js";

/** @import { Puzzle, Settings } from "./puzzle.js" */

const DRAFT = "crossword.recipe";

/**
 * @param {Settings} settings The new puzzle keeps them.
 * @param {(puzzle: Puzzle) => void} onOpen
 * @param {AbortSignal} signal
 */
export function showNewDialog(settings, onOpen, signal) {
  const recipe = loadDraft(DRAFT, { rows: 15, columns: 15, maxWords: 0, theme: "" });
  const [errors, searches] = [errorSlot(), latestOnly(signal)];
  const outcome = h("div", { class: "stack", role: "status" });
  let isRunning = false;
  /** @param {Partial<typeof recipe>} change */
  const remember = (change) => saveDraft(DRAFT, Object.assign(recipe, change));

  const design = button("", () => {
    if (isRunning) searches.cancel();
    else if (form.reportValidity())
      errors.run(() => searches.start(search), "Change the theme or the size.");
  });

  /** @param {boolean} running */
  function showState(running) {
    isRunning = running;
    relabel(design, running ? "Stop" : "Design the grid", {
      kind: "primary",
      icon: running ? "stop" : "sparkle",
    });
    fill(outcome, running && notice("info", "Designing…", "A hard theme can take up to a minute."));
  }

  /** @param {AbortSignal} signal */
  async function search(signal) {
    showState(true);
    const request = { ...recipe, theme: linesOf(recipe.theme) };
    const { puzzle, summary = {} } = await designGrid(request, settings, signal).finally(() =>
      showState(false),
    );
    if (puzzle) return onOpen(puzzle);
    const advice = "One may still exist. Try again, drop a theme entry, or allow more entries.";
    const isProven = summary.outcome === "OUTCOME_UNSOLVABLE";
    fill(
      outcome,
      isProven ? summaryNotice(summary) : notice("warning", "No grid was found in time", advice),
    );
  }

  function openEmpty() {
    const grid = blankGrid(recipe.rows, recipe.columns);
    if (form.reportValidity()) onOpen(fromMessages({ grid }, settings));
  }

  const side = { min: 3, max: MAX_SIDE };
  const theme = textInput(recipe.theme, (theme) => remember({ theme }), { rows: 4 });
  const form = h(
    "form",
    { class: "stack", onsubmit: (event) => event.preventDefault() },
    h(
      "div",
      { class: "fields" },
      numberField("Rows", recipe.rows, side, (rows) => remember({ rows })),
      numberField("Columns", recipe.columns, side, (columns) => remember({ columns })),
    ),
    button("Start with an empty grid", openEmpty, { icon: "grid" }),
    h("h3", {}, "Or have a grid designed and filled"),
    field(
      "Theme entries",
      theme,
      "Optional, one on each line. Those of equal length go opposite each other.",
    ),
    numberField(
      "Most entries (0: the usual number)",
      recipe.maxWords,
      { min: 0, max: 500 },
      (maxWords) => remember({ maxWords }),
    ),
    errors.element,
    outcome,
    design,
  );
  showState(false);
  openDialog("New crossword", form).addEventListener("close", searches.cancel);
}
