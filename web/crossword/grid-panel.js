// The grid with its tools, and what the pointer does on it.

import { h, setText } from "../lib/dom.js";
import { plural } from "../lib/format.js";
import { hasCell, sameCell } from "../problems/grid.js";
import { BoardInput } from "../ui/board-input.js";
import { button, field, openDialog, segmented, textInput } from "../ui/controls.js";
import { undoButtons } from "../ui/undo-buttons.js";
import { SHORTCUTS, erase, goToNextSlot, pressKey, turn, type, writeLetters } from "./commands.js";
import { setBlocks, toggleBar, toggleCircles } from "./edits.js";
import { drawOverlay, drawPuzzle } from "./grid-drawing.js";
import { BLOCK, OPEN, isLetter, tileAt } from "./puzzle.js";
import { along, patternOf } from "./slots.js";

/** @import { Point } from "../problems/grid.js" */
/** @import { Editor } from "./editor.js" */

const TOOLS = /** @type {const} */ ([
  ["letters", "Letters"],
  ["blocks", "Blocks"],
  ["bars", "Bars"],
  ["circles", "Circles"],
]);

/**
 * @param {Editor} editor
 * @param {Record<string, () => void>} jumps The characters that move the focus to another panel.
 * @param {AbortSignal} signal
 */
export function gridPanel(editor, jumps, signal) {
  let tool = "letters";
  let frame = drawPuzzle(editor.puzzle);
  /** The latest press of the pointer: where it was within the grid, and the cursor before it. */
  let press = { point: new DOMPoint(), cursor: editor.cursor, isExtending: false };

  const input = new BoardInput("Crossword grid", {
    opensKeyboard: true,
    describe: (cell) => describe(editor, cell),
    onKey(event) {
      if (event.key === "Insert") askForRebus(editor);
      return event.key === "Insert" || pressKey(editor, event);
    },
    onText(_, character) {
      if (character === "") erase(editor, true);
      else if (character === "+") askForRebus(editor);
      else if (character in jumps) jumps[character]();
      else type(editor, character);
    },
    onPress(cell) {
      if (press.isExtending)
        return editor.update({ anchor: editor.anchor ?? press.cursor, cursor: cell });
      const { puzzle } = editor;
      editor.moveTo(cell);
      if (tool === "blocks")
        editor.edit(setBlocks(puzzle, [cell], tileAt(puzzle, cell) !== BLOCK), press);
      else if (tool === "bars") editor.edit(toggleBar(puzzle, ...nearestEdge(cell, press.point)));
      else if (tool === "circles") editor.edit(toggleCircles(puzzle, [cell]));
      else if (sameCell(cell, press.cursor)) turn(editor);
    },
    onDrag(cell) {
      const { puzzle, cursor, anchor = cursor } = editor;
      if (tool !== "blocks") return editor.update({ anchor, cursor: cell });
      editor.edit(setBlocks(puzzle, [cell], tileAt(puzzle, cursor) === BLOCK), press);
      editor.moveTo(cell);
    },
  });
  input.element.addEventListener(
    "pointerdown",
    ({ clientX, clientY, shiftKey }) => {
      const point = new DOMPoint(clientX, clientY).matrixTransform(
        frame.element.getScreenCTM()?.inverse(),
      );
      press = { point, cursor: editor.cursor, isExtending: shiftKey };
    },
    { capture: true },
  );

  const undo = undoButtons(editor.history, () => editor.refresh(), signal);
  const [name, details] = [h("strong"), h("span", { class: "muted" })];
  editor.watch(
    () => [editor.puzzle],
    () => {
      frame = drawPuzzle(editor.puzzle, editor.layout.slots);
      input.setBoard(frame);
      undo.refresh();
    },
  );
  editor.watch(
    () => [
      frame,
      editor.cursor,
      editor.down,
      editor.anchor,
      editor.counts,
      editor.preview,
      editor.conflict,
    ],
    () => {
      drawOverlay(frame, editor);
      input.moveTo(editor.cursor);
      const [title, rest] = summarise(editor);
      setText(name, title);
      setText(details, rest);
    },
  );

  /** @param {string} choice */
  const chooseTool = (choice) => {
    tool = choice;
    // A phone's keyboard would cover the grid while its shape is drawn.
    input.element
      .querySelector("input")
      ?.setAttribute("inputmode", tool === "letters" ? "text" : "none");
  };
  const quiet = /** @type {const} */ ({ kind: "quiet", iconOnly: true });
  const element = h(
    "section",
    { class: "panel grid-panel", "aria-label": "Grid" },
    h(
      "div",
      { class: "row toolbar" },
      segmented("What a click places", TOOLS, tool, chooseTool),
      h(
        "div",
        { class: "row" },
        undo.buttons,
        button("Rebus", () => askForRebus(editor), { shortcut: "+" }),
        button("Keys", showShortcuts, { icon: "info", kind: "quiet" }),
      ),
    ),
    input.element,
    h(
      "div",
      { class: "entry-bar" },
      button("Previous entry", () => goToNextSlot(editor, -1), { ...quiet, icon: "previous" }),
      h("p", {}, name, " ", details),
      button("Next entry", () => goToNextSlot(editor, 1), { ...quiet, icon: "next" }),
    ),
  );
  return { element, focus: () => input.focus() };
}

/**
 * The side of a cell that is nearest to a point in it, as the cell before it and its direction.
 * @param {Point} cell
 * @param {DOMPoint} point
 * @returns {[cell: Point, isBelow: boolean]}
 */
function nearestEdge(cell, { x, y }) {
  const [right, down] = [x - cell.column - 0.5, y - cell.row - 0.5];
  const isBelow = Math.abs(down) > Math.abs(right);
  return [along(cell, isBelow, (isBelow ? down : right) < 0 ? -1 : 0), isBelow];
}

/**
 * The line under the grid.
 * @param {Editor} editor
 */
function summarise({ puzzle, slot, selection, counts, cursor }) {
  if (selection.length > 0) return ["Selection", plural(selection.length, "square")];
  if (!slot) return [tileAt(puzzle, cursor) === BLOCK ? "Block" : "In no entry", ""];
  const count = counts.words.get(slot.key);
  const isOpen = patternOf(puzzle, slot).includes(OPEN) && count !== undefined;
  const rest = isOpen ? `${plural(count, "word")} left` : puzzle.clues[slot.key];
  return [slot.name, [`${slot.cells.length} squares`, rest].filter(Boolean).join(" · ")];
}

/**
 * A cell in words, for a screen reader.
 * @param {Editor} editor
 * @param {Point} cell
 */
function describe(editor, cell) {
  const { puzzle } = editor;
  const tile = tileAt(puzzle, cell);
  if (tile === BLOCK) return "block";
  const parts = [
    isLetter(tile) ? tile : "empty",
    hasCell(puzzle.pencilled, cell) && "in pencil",
    hasCell(puzzle.circles, cell) && "circled",
    hasCell(puzzle.barsRight, cell) && "bar on the right",
    hasCell(puzzle.barsBelow, cell) && "bar below",
    ...summarise(editor),
  ];
  return parts.filter(Boolean).join(", ");
}

/** @param {Editor} editor */
function askForRebus(editor) {
  const tile = tileAt(editor.puzzle, editor.cursor);
  const letters = textInput(isLetter(tile) ? tile : "", () => {}, {
    required: true,
    autofocus: true,
    maxlength: 20,
    pattern: "[\\p{L}\\p{M}\\p{N}]+",
    title: "Letters and digits, without spaces",
  });
  const form = h(
    "form",
    { class: "stack", method: "dialog", onsubmit: () => writeLetters(editor, letters.value) },
    field("Letters of this square", letters, "Both of its entries spell them in full."),
    button("Put them in", "submit", { kind: "primary" }),
  );
  openDialog("Rebus", form);
  letters.select();
}

function showShortcuts() {
  const rows = SHORTCUTS.map(([keys, action]) => [
    h("dt", {}, h("kbd", {}, keys)),
    h("dd", {}, action),
  ]);
  const legend =
    "A shaded square has at most three letters left: it shows their number, or the only one. " +
    "A cross marks a square with none. A dot marks the square opposite the cursor.";
  openDialog(
    "Keys of the grid",
    h(
      "div",
      { class: "stack" },
      h("dl", { class: "shortcuts" }, rows),
      h("p", { class: "muted small" }, legend),
    ),
  );
}
