// Plays one puzzle, with pencil marks, undo, hints and a check for mistakes.

import { cross, group, offset, square, squares } from "../boards/shapes.js";
import { fill, h, setText } from "../lib/dom.js";
import { plural } from "../lib/format.js";
import { href, navigate } from "../lib/router.js";
import { UndoHistory } from "../lib/undo.js";
import { cellName } from "../problems/grid.js";
import { BoardInput } from "../ui/board-input.js";
import { button, copyLinkButton, pageHeader, panel } from "../ui/controls.js";
import { errorSlot, notice } from "../ui/notices.js";
import { undoButtons } from "../ui/undo-buttons.js";
import { describePuzzle, solvePuzzle } from "./puzzles.js";
import { findGame, saveGame } from "./saved-games.js";
import { createView } from "./views/index.js";

/** @import { Point } from "../problems/grid.js" */
/** @import { Hint } from "./games/game.js" */

/**
 * @param {HTMLElement} root
 * @param {import("../lib/router.js").Route} route
 */
export function gamePage(root, { data, params, signal }) {
  const problem = /** @type {Api.Problem} */ (data);
  const { level = "" } = params;
  const [body, errors] = [h("div", { class: "workspace" }), errorSlot()];
  const header = pageHeader(describePuzzle(problem).title + (level && ` · ${level}`), {
    back: ["All puzzles", href("play")],
    actions: [
      button("Print", () => navigate("play/print", { params: { level }, data }), { icon: "print" }),
      button("Watch it solved", () => navigate("watch/search", { data }), { icon: "tree" }),
      copyLinkButton(),
    ],
  });
  fill(root, header, errors.element, body);
  errors.run(
    async () => play(body, await solvePuzzle(problem, level, signal), signal),
    "Go back, and make another.",
  );
}

/**
 * @param {HTMLElement} root
 * @param {import("./puzzles.js").Puzzle} puzzle
 * @param {AbortSignal} signal
 */
function play(root, puzzle, signal) {
  const { problem, level } = puzzle;
  const [message, errors] = [h("div", { class: "stack", role: "status" }), errorSlot()];
  const progress = h("span", { class: "badge" });
  const isPencil = () => pencil.ariaPressed === "true";
  const view = createView(puzzle, {
    get: () => history.state,
    set,
    input: () => input,
    isPencil,
    refuse: (text) => fill(message, notice("warning", text)),
  });
  const { game, board } = view;
  /** @type {UndoHistory<unknown>} */
  const history = new UndoHistory(findGame(problem)?.state ?? game.initial);
  const input = new BoardInput(`Board. ${view.help}`, {
    ...view.handlers,
    onKey(event, cell) {
      const action = { "/": togglePencil, "?": hint }[event.key];
      action?.();
      return Boolean(action ?? view.handlers.onKey?.(event, cell));
    },
  });
  const undo = undoButtons(history, draw, signal);
  const pencil = button("Pencil", togglePencil, { icon: "pencil", shortcut: "/" });
  pencil.ariaPressed = "false";

  function togglePencil() {
    pencil.ariaPressed = String(!isPencil());
    input.cancelStroke();
  }

  /** @param {unknown} state */
  function set(state) {
    if (JSON.stringify(state) === JSON.stringify(history.state)) return;
    history.push(state);
    draw();
  }

  function draw() {
    const { state } = history;
    const isSolved = game.isSolved(state);
    const status = isSolved ? "Solved" : game.progress(state);
    view.draw();
    input.setBoard(board);
    board.element.classList.toggle("solved", isSolved);
    fill(board.marks);
    undo.refresh();
    setText(progress, status);
    const another = button("Make another", () => navigate("play"), { icon: "sparkle" });
    fill(message, isSolved && notice("success", "Solved. Well done!", another));
    saveGame({ problem, params: { level }, state, progress: status });
  }

  /** Gives true if the puzzle is unsolved and has no mistakes. */
  function check() {
    const mistakes = game.mistakes(history.state);
    if (game.isSolved(history.state)) return false;
    fill(board.marks, mistakes.map(mistakeMark));
    const first = mistakes.length > 1 ? "The first is" : "It is";
    fill(
      message,
      mistakes.length > 0
        ? notice(
            "error",
            plural(mistakes.length, "mistake"),
            `${first} marked at ${cellName(mistakes[0])}.`,
          )
        : notice("success", "No mistakes so far"),
    );
    message.scrollIntoView({ block: "nearest" });
    return mistakes.length === 0;
  }

  function hint() {
    if (!check()) return;
    const { state } = history;
    fill(message, notice("hint", "Looking for the next step…"));
    errors.run(async () => {
      const hints = await game
        .hints(state, signal)
        .finally(() => state === history.state && fill(message));
      if (state === history.state && hints.length > 0) showHint(hints, 0);
    });
  }

  /**
   * @param {Hint<unknown>[]} hints
   * @param {number} index
   */
  function showHint(hints, index) {
    const { title, text, causes, targets, apply } = hints[index];
    const isLast = index === hints.length - 1;
    const next = button(isLast ? "Do it for me" : "Next step", () => {
      set(apply(history.state));
      if (isLast) input.focus();
      else showHint(hints, index + 1).focus();
    });
    const rings = targets.map((cell) => square("ring", cell, { inset: 0.05, radius: 0.1 }));
    fill(board.marks, group("infer", squares("tint", causes), rings));
    const count = hints.length > 1 ? ` (${index + 1} of ${hints.length})` : "";
    fill(message, notice("hint", title + count, text, next));
    message.scrollIntoView({ block: "nearest" });
    return next;
  }

  fill(
    root,
    h("div", { class: "panel board-panel" }, input.element),
    h(
      "div",
      { class: "stack" },
      panel(
        "Play",
        { actions: [progress, h("div", { class: "row" }, undo.buttons)] },
        h(
          "div",
          { class: "row play-actions" },
          pencil,
          button("Hint", hint, { icon: "bulb", shortcut: "?" }),
          button("Check", check, { icon: "check" }),
        ),
        view.tools,
        errors.element,
        message,
      ),
      panel(
        "Rules",
        {
          actions: button("Start again", () => set(game.initial), {
            icon: "restart",
            kind: "quiet",
          }),
        },
        h("p", {}, describePuzzle(problem).rules.join(" ")),
        h("p", { class: "muted small" }, view.help),
      ),
    ),
  );
  input.setBoard(board);
  draw();
}

/** @param {Point} cell */
const mistakeMark = (cell) =>
  group("reject", square("tint", cell), cross("mistake", offset(cell, -0.3, 0.3), 0.1));
