// The Sudoku setter: draw givens and variant rules, and see at once what they allow.

import { text } from "../../boards/shapes.js";
import { pencilMarks, sudokuBoard } from "../../boards/sudoku.js";
import { fill, h, setText } from "../../lib/dom.js";
import { loadDraft, saveDraft } from "../../lib/drafts.js";
import { asSentence } from "../../lib/format.js";
import { href, navigate } from "../../lib/router.js";
import { UndoHistory } from "../../lib/undo.js";
import { toPoint, toPoints } from "../../problems/grid.js";
import { emptySudoku, readSudoku, symbolsFor, withGiven } from "../../problems/sudoku.js";
import { BoardInput, keypad } from "../../ui/board-input.js";
import {
  button,
  checkbox,
  copyLinkButton,
  openDialog,
  pageHeader,
  panel,
  select,
} from "../../ui/controls.js";
import { errorSlot, notice } from "../../ui/notices.js";
import { problemPicker } from "../../ui/problem-picker.js";
import { undoButtons } from "../../ui/undo-buttons.js";
import { addGivens, analyse } from "./analysis.js";
import { cageAt, eraseAt, rulesAt, setCageSum } from "./rules.js";
import { TOOLS, toolPalette } from "./tools.js";

/** @import { Point } from "../../problems/grid.js" */
/** @import { Analysis } from "./analysis.js" */

const SIDES = [4, 6, 8, 9, 12, 16];

const GLOBAL_RULES = /** @type {const} */ ([
  ["diagonals", "Diagonals"],
  ["antiKnight", "Anti-knight"],
  ["antiKing", "Anti-king"],
]);

const BOARD_LABEL =
  "Board. Type a digit. To draw, hold Shift with the arrow keys or add cells with Space, then press Enter.";

/**
 * @param {HTMLElement} root
 * @param {import("../../lib/router.js").Route} route
 */
export function setterPage(root, route) {
  const opened = /** @type {Api.Problem | undefined} */ (route.data)?.sudoku;
  const history = new UndoHistory(opened ?? loadDraft("play.setter", emptySudoku(9)));
  /** @type {import("./tools.js").Tool} */
  let tool = TOOLS.digit;
  /** @type {Analysis | undefined} */
  let analysis;
  let analysing = new AbortController();
  let showsValues = true;
  let board = sudokuBoard(history.state);
  const [verdict, errors] = [
    h("div", { class: "stack verdict-slot", role: "status" }),
    errorSlot(),
  ];
  const [toolOptions, gridOptions] = [
    h("div", { class: "stack" }),
    h("div", { class: "row grid-options" }),
  ];
  const help = h("p", { class: "muted small" });

  const input = new BoardInput(BOARD_LABEL, {
    describe(cell) {
      const { side, givens } = readSudoku(history.state);
      const possible = analysis?.cells?.[cell.row * side + cell.column]?.possible;
      const content =
        givens[cell.row][cell.column] || (possible ? `may be ${possible.join(" ")}` : "empty");
      return [content, ...rulesAt(history.state, cell)].join(", ");
    },
    onPress: (cell) => tool === TOOLS.erase && set(eraseAt(history.state, cell)),
    onText: type,
    strokeTool: () => tool.draw && { isPair: tool.isPair, finish: finishStroke },
  });
  const undo = undoButtons(history, restore, route.signal);

  /** @param {Point[]} cells */
  function finishStroke(cells) {
    if (tool.draw && cells.length >= (tool.minCells ?? 2)) set(tool.draw(history.state, cells));
  }

  /**
   * With the cage tool, digits go to the sum of the cage under the cursor.
   * @param {Point} cell
   * @param {string} character
   */
  function type(cell, character) {
    if (tool === TOOLS.cage && !cageAt(history.state, cell)) input.finishStroke();
    if (tool === TOOLS.cage) input.cancelStroke();
    const [sudoku, symbol] = [history.state, character.toUpperCase()];
    const cage = tool === TOOLS.cage && cageAt(sudoku, cell);
    const { side } = readSudoku(sudoku);
    if (cage && /^\d$/.test(symbol)) {
      const appended = Number(`${cage.sum ?? ""}${symbol}`);
      set(
        setCageSum(sudoku, cell, appended <= (side * (side + 1)) / 2 ? appended : Number(symbol)),
      );
    } else if (cage && cage.sum && symbol === "") set(setCageSum(sudoku, cell, 0));
    else if (symbol === "") set(eraseAt(sudoku, cell));
    else if (symbolsFor(side).includes(symbol)) set(withGiven(sudoku, cell, symbol));
  }

  /** @param {Api.Sudoku} sudoku */
  function set(sudoku) {
    if (JSON.stringify(sudoku) === JSON.stringify(history.state)) return;
    history.push(sudoku);
    commit();
  }

  /** @param {Api.Sudoku} sudoku It may have another size. */
  function replace(sudoku) {
    history.push(sudoku);
    restore();
  }

  function restore() {
    drawOptions();
    commit();
  }

  function commit() {
    saveDraft("play.setter", history.state);
    refresh();
  }

  function refresh() {
    route.save({ data: { sudoku: history.state } });
    undo.refresh();
    board = sudokuBoard(history.state, { coordinates: true });
    input.setBoard(board);
    errors.run(runAnalysis, "Undo the last change, or carry on until the grid is whole again.");
  }

  /** Ends the calls about the previous grid, and gives the signal for new ones. */
  function restartCalls() {
    analysing.abort();
    analysing = new AbortController();
    return AbortSignal.any([route.signal, analysing.signal]);
  }

  async function runAnalysis() {
    const signal = restartCalls();
    analysis = undefined;
    fill(verdict, notice("info", "Checking…"));
    try {
      for await (analysis of analyse(history.state, signal)) {
        fill(verdict, verdictNotice(analysis, history.state, makeUnique));
        drawValues();
      }
    } finally {
      if (!analysis && !signal.aborted) fill(verdict);
    }
  }

  function makeUnique() {
    fill(verdict, notice("info", "Adding givens…"));
    errors.run(async () => {
      const signal = restartCalls();
      const restoreVerdict = () =>
        analysis &&
        !signal.aborted &&
        fill(verdict, verdictNotice(analysis, history.state, makeUnique));
      set(await addGivens(history.state, signal).finally(restoreVerdict));
    });
  }

  function drawValues() {
    board.show({ path: [], conflict: toPoints(analysis?.summary.conflict) });
    fill(board.pieces, showsValues && remainingValues(history.state, analysis?.cells ?? []));
  }

  function drawToolOptions() {
    const { side } = readSudoku(history.state);
    const keys = tool === TOOLS.cage ? [..."1234567890"] : tool === TOOLS.digit && symbolsFor(side);
    const byPresses = tool.draw && !tool.isPair && " Or press each cell, then Enter.";
    setText(help, tool.help + (byPresses || ""));
    fill(
      toolOptions,
      byPresses && button("Finish the shape", () => input.finishStroke()),
      keys && keypad(keys, (key) => type(input.cursor, key)),
    );
  }

  function drawOptions() {
    const { side } = readSudoku(history.state);
    const sides = [...new Set([...SIDES, side])].map(
      (n) => /** @type {const} */ ([`${n}`, `${n} × ${n}`]),
    );
    const size = select(sides, `${side}`, (side) => {
      set(emptySudoku(Number(side)));
      drawOptions();
      gridOptions.querySelector("select")?.focus();
    });
    size.ariaLabel = "Size of a new, empty grid";
    const switches = GLOBAL_RULES.map(([rule, label]) =>
      checkbox(label, Boolean(history.state[rule]), (isOn) =>
        set({ ...history.state, [rule]: isOn || undefined }),
      ),
    );
    fill(gridOptions, size, switches);
    drawToolOptions();
  }

  function open() {
    /** @param {import("../../ui/problem-picker.js").Picked} picked */
    const onPick = ({ problem }) => {
      dialog.close();
      replace(problem.sudoku ?? history.state);
    };
    const picker = problemPicker({
      draft: "play.paste",
      kinds: ["sudoku"],
      onPick,
      signal: route.signal,
    });
    const dialog = openDialog("Open a Sudoku", picker);
  }

  const palette = toolPalette(tool, (next) => {
    tool = next;
    input.cancelStroke();
    drawToolOptions();
  });
  const valuesSwitch = checkbox("Show the values that remain", showsValues, (isOn) => {
    showsValues = isOn;
    drawValues();
  });
  const clear = () => replace(emptySudoku(readSudoku(history.state).side));
  const watch = () =>
    navigate("watch/search", { params: { strategy: "auto" }, data: { sudoku: history.state } });
  fill(
    root,
    pageHeader("Set a Sudoku", {
      back: ["All puzzles", href("play")],
      actions: [
        button("Open", open, { icon: "upload" }),
        button("Clear", clear, { icon: "trash" }),
        button("Watch it solved", watch, { icon: "tree" }),
        copyLinkButton(),
      ],
    }),
    h(
      "div",
      { class: "workspace setter" },
      h("div", { class: "panel board-panel" }, input.element),
      h(
        "div",
        { class: "stack" },
        panel("Solutions", { actions: valuesSwitch }, errors.element, verdict),
        panel(
          "Draw",
          { actions: h("div", { class: "row" }, undo.buttons) },
          palette,
          help,
          toolOptions,
          gridOptions,
        ),
      ),
    ),
  );
  drawOptions();
  refresh();
}

/**
 * A cell with one value left shows it larger.
 * @param {Api.Sudoku} sudoku
 * @param {Api.CellOptions[]} options
 */
function remainingValues(sudoku, options) {
  const { side, givens } = readSudoku(sudoku);
  return options.map(({ cell: at, possible = [], undecided = [] }) => {
    const cell = toPoint(at);
    if (givens[cell.row][cell.column]) return undefined;
    if (possible.length === 1 && undecided.length === 0)
      return text("forced", cell, possible[0], { size: 0.46 });
    return [
      pencilMarks("", cell, possible, sudoku, side),
      pencilMarks("undecided", cell, undecided, sudoku, side),
    ];
  });
}

/**
 * @param {Analysis} analysis
 * @param {Api.Sudoku} sudoku
 * @param {() => void} makeUnique
 */
function verdictNotice({ verdict, summary, cells = [], rating }, sudoku, makeUnique) {
  const undecided =
    cells.some(({ undecided }) => undecided?.length) && "Values in faint italics are not settled.";
  if (verdict === "none") {
    return notice(
      "impossible",
      "No solution",
      asSentence(summary.explanation || "the rules contradict each other"),
    );
  }
  if (verdict === "unknown") {
    return notice(
      "warning",
      "Not known yet",
      "The time ran out. More givens or rules will help.",
      undecided,
    );
  }
  if (verdict === "many") {
    const action = button("Add givens until unique", makeUnique, { icon: "sparkle" });
    return notice("warning", "More than one solution", undecided, action);
  }
  const actions = h(
    "div",
    { class: "row" },
    button("Play it", () => navigate("play/game", { data: { sudoku } }), { icon: "play" }),
    button("Print it", () => navigate("play/print", { data: { sudoku } }), { icon: "print" }),
  );
  return notice("success", `Exactly one solution${rating ? ` · ${rating}` : ""}`, actions);
}
