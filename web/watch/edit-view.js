// Edits a problem on its board, and says after each change whether it has a solution.

import { createBoard } from "../boards/index.js";
import { ApiError, solve } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { asSentence } from "../lib/format.js";
import { KINDS, kindOf } from "../lib/kinds.js";
import { UndoHistory } from "../lib/undo.js";
import { toPoints } from "../problems/grid.js";
import { BoardInput } from "../ui/board-input.js";
import { button, panel } from "../ui/controls.js";
import { errorSlot, notice } from "../ui/notices.js";
import { undoButtons } from "../ui/undo-buttons.js";
import { EDITORS } from "./editors/index.js";

/**
 * @param {HTMLElement} root
 * @param {import("./search-page.js").ViewContext} context
 */
export function editView(root, { search, change, remember, signal }) {
  const kind = kindOf(search.problem);
  const history = new UndoHistory(search.problem);
  const [form, errors] = [h("div", { class: "stack" }), errorSlot()];
  const verdict = h("div", { class: "stack", role: "status" });
  let checking = new AbortController();

  /** @type {import("./editors/index.js").EditContext<any>} */
  const editContext = {
    get: () => history.state[kind],
    set(value) {
      if (JSON.stringify(value) === JSON.stringify(history.state[kind])) return;
      history.push({ [kind]: value });
      commit();
    },
    input: () => input,
    errors,
    signal,
  };
  const editor = EDITORS[kind](editContext);
  const input = editor.handlers && new BoardInput(`Board. ${editor.help}`, editor.handlers);
  const box = input?.element ?? h("div", { class: "board-box" });
  const undo = undoButtons(history, restore, signal);

  function restore() {
    commit();
    fill(form, editor.fields());
  }

  function commit() {
    const title = search.sample ? KINDS[kind].title : search.title;
    remember({ problem: history.state, sample: undefined, description: undefined, title });
    draw();
  }

  function draw() {
    const board = createBoard(history.state, { coordinates: true });
    if (input) input.setBoard(board);
    else fill(box, board.element);
    undo.refresh();
    errors.run(() => check(board));
  }

  /** @param {import("../boards/frame.js").Board} board */
  async function check(board) {
    checking.abort();
    checking = new AbortController();
    const either = AbortSignal.any([signal, checking.signal]);
    const { summary } = await solve(
      history.state,
      { maxSolutions: "1", timeLimit: "1s" },
      either,
    ).catch((error) => {
      if (!either.aborted) fill(verdict);
      const { row, column } = error instanceof ApiError ? error.metadata : {};
      if (row && column)
        board.show({ path: [], conflict: [{ row: Number(row), column: Number(column) }] });
      throw error;
    });
    board.show({ path: [], conflict: toPoints(summary.conflict) });
    fill(verdict, describeOutcome(summary));
  }

  const watch = button("Watch the search", () => change({ view: "steps" }), {
    icon: "play",
    kind: "primary",
  });
  fill(form, editor.fields());
  fill(
    root,
    h(
      "div",
      { class: "stage edit" },
      panel("Board", { class: "board-panel" }, box),
      panel(
        "Edit",
        { actions: h("div", { class: "row" }, undo.buttons) },
        h("p", { class: "muted" }, editor.help),
        form,
        errors.element,
        verdict,
        watch,
      ),
    ),
  );
  draw();
}

/** @param {Api.Summary} summary */
function describeOutcome({ outcome, explanation }) {
  if (outcome === "OUTCOME_SOLVED") return notice("success", "It has a solution");
  if (outcome === "OUTCOME_UNSOLVABLE") {
    return notice("impossible", "It has no solution", explanation && asSentence(explanation));
  }
  return notice("warning", "Not known yet", "A second of searching did not settle it.");
}
