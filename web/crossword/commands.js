// What the keys do to the editor.

import { sameCell } from "../problems/grid.js";
import { ARROW_KEYS } from "../ui/board-input.js";
import { eraseLetters, setBlocks, setLetters, toggleBar, toggleCircles } from "./edits.js";
import { BLOCK, OPEN, isLetter, sizeOf, tileAt } from "./puzzle.js";
import { along } from "./slots.js";

/** @import { Editor } from "./editor.js" */

export const SHORTCUTS = [
  ["Arrows", "Turn, and then move"],
  ["Space", "Switch between across and down"],
  ["Enter, Shift+Enter", "Go to the next or the previous entry"],
  ["Home, End", "Go to the start or the end of the entry"],
  [". or #", "Add or remove a block"],
  ["| and _", "Add or remove a bar on the right, or below"],
  ["*", "Add or remove a circle"],
  ["+ or Insert", "Put several letters in the square"],
  ["Backspace, Delete", "Erase the square, or the selection's letters"],
  ["Shift+Arrows", "Select squares; Escape drops the selection"],
  ["/", "Choose a word for the entry; Escape returns"],
  ["?", "Write the entry’s clue; Escape returns"],
  ["Ctrl+Enter", "Fill the grid or the selection, or stop"],
  ["Ctrl+Z, Ctrl+Y", "Undo and redo"],
];

/** @param {Editor} editor */
const targets = (editor) => (editor.anchor ? editor.selection : [editor.cursor]);

/** @param {Editor} editor */
const isDown = (editor) => editor.slot?.down ?? editor.down;

/** @param {Editor} editor */
export const turn = (editor) => editor.update({ down: !editor.down });

/**
 * Goes to the first empty cell of a slot, or else to its start.
 * @param {Editor} editor
 * @param {import("./slots.js").Slot} slot
 */
export function goToSlot(editor, { cells, start, down }) {
  editor.moveTo(cells.find((cell) => tileAt(editor.puzzle, cell) === OPEN) ?? start, down);
}

/**
 * @param {Editor} editor
 * @param {1 | -1} step
 */
export function goToNextSlot(editor, step) {
  const { slots } = editor.layout;
  const next = slots.at(editor.slot ? (slots.indexOf(editor.slot) + step) % slots.length : 0);
  if (next) goToSlot(editor, next);
}

/**
 * Acts on a typed character. These are not read from key presses, which a phone does not send.
 * @param {Editor} editor
 * @param {string} character
 */
export function type(editor, character) {
  const { puzzle, cursor } = editor;
  if (character === "." || character === "#") {
    const isBlock = targets(editor).some((cell) => tileAt(puzzle, cell) !== BLOCK);
    editor.edit(setBlocks(puzzle, targets(editor), isBlock));
    if (!editor.anchor) editor.moveTo(along(cursor, editor.down, 1));
  } else if (character === "|" || character === "_") {
    editor.edit(toggleBar(puzzle, cursor, character === "_"));
  } else if (character === "*") {
    editor.edit(toggleCircles(puzzle, targets(editor)));
  } else if (/^[\p{L}\p{N}]/u.test(character)) {
    writeLetters(editor, character);
  }
}

/**
 * The cursor stops at the end of the entry, so that one letter too many cannot remove a block.
 * @param {Editor} editor
 * @param {string} letters
 */
export function writeLetters(editor, letters) {
  const { cursor } = editor;
  editor.edit(setLetters(editor.puzzle, cursor, letters.toUpperCase()));
  const isAtEnd = !editor.slot || sameCell(editor.slot.cells.at(-1), cursor);
  editor.moveTo(isAtEnd ? cursor : along(cursor, isDown(editor), 1), isDown(editor));
}

/**
 * @param {Editor} editor
 * @param {boolean} isBackward In an empty cell, Backspace erases the letter before it.
 */
export function erase(editor, isBackward) {
  const { puzzle, cursor } = editor;
  if (!editor.anchor && tileAt(puzzle, cursor) === BLOCK) {
    return editor.edit(setBlocks(puzzle, [cursor], false));
  }
  if (!editor.anchor && isBackward && !isLetter(tileAt(puzzle, cursor))) {
    editor.moveTo(along(cursor, isDown(editor), -1), isDown(editor));
  }
  editor.edit(eraseLetters(puzzle, targets(editor)));
}

/**
 * @param {Editor} editor
 * @param {KeyboardEvent} event
 * @returns {boolean} Whether the key is one that moves or erases.
 */
export function pressKey(editor, { key, shiftKey }) {
  const { cursor, slot } = editor;
  if (key in ARROW_KEYS) pressArrow(editor, ARROW_KEYS[key], shiftKey);
  else if (key === " ") turn(editor);
  else if (key === "Enter") goToNextSlot(editor, shiftKey ? -1 : 1);
  else if (key === "Home") editor.moveTo(slot?.start ?? cursor);
  else if (key === "End") editor.moveTo(slot?.cells.at(-1) ?? cursor);
  else if (key === "Escape") editor.moveTo(cursor);
  else if (key === "Backspace" || key === "Delete") erase(editor, key === "Backspace");
  else return false;
  return true;
}

/**
 * @param {Editor} editor
 * @param {import("../problems/grid.js").Point} step
 * @param {boolean} isSelecting
 */
function pressArrow(editor, step, isSelecting) {
  const { cursor, anchor = cursor } = editor;
  const down = step.row !== 0;
  const next = along(cursor, down, step.row + step.column);
  if (isSelecting) {
    const { rows, columns } = sizeOf(editor.puzzle);
    const isInside = next.row >= 0 && next.column >= 0 && next.row < rows && next.column < columns;
    editor.update({ anchor, cursor: isInside ? next : cursor });
  } else {
    const canTurn = down !== isDown(editor) && editor.layout.through(cursor).length === 2;
    editor.moveTo(canTurn ? cursor : next, down);
  }
}
