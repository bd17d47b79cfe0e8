// Every entry with its letters, the number of words that still fit, and its clue.

import { fill, h, setText } from "../lib/dom.js";
import { plural } from "../lib/format.js";
import { textInput } from "../ui/controls.js";
import { goToSlot } from "./commands.js";
import { OPEN } from "./puzzle.js";
import { isFull, patternOf } from "./slots.js";

/** @import { Editor } from "./editor.js" */
/** @import { Slot } from "./slots.js" */

/** An entry with at most this many words left is marked as tight. */
const FEW_WORDS = 5;

/**
 * @param {Editor} editor
 * @param {() => void} focusGrid
 */
export function cluesPanel(editor, focusGrid) {
  const element = h("div", { class: "clue-list" });
  /** @type {ReturnType<typeof createRow>[]} */
  let rows = [];
  const currentRow = () => rows.find(({ slot }) => slot === editor.slot);

  /**
   * @param {Slot} slot
   * @param {number} index
   */
  function createRow(slot, index) {
    /** @param {string} text */
    const setClue = (text) => {
      const { puzzle } = editor;
      editor.edit({ ...puzzle, clues: { ...puzzle.clues, [slot.key]: text } }, slot);
    };
    const input = textInput("", setClue, {
      "aria-label": `Clue for ${slot.name}`,
      placeholder: "Clue",
      spellcheck: "true",
      maxlength: 1000,
      onfocus: () => editor.slot === slot || goToSlot(editor, slot),
      onkeydown(event) {
        const { key, shiftKey, ctrlKey, metaKey, isComposing } = event;
        const step = { Enter: shiftKey ? -1 : 1, ArrowDown: 1, ArrowUp: -1 }[key];
        if (ctrlKey || metaKey || isComposing) return;
        if (key === "Escape") focusGrid();
        if (!step) return;
        event.preventDefault();
        rows[index + step]?.input.focus();
      },
    });
    const [pattern, count] = [h("span", { class: "pattern mono" }), h("span")];
    const row = h("label", { class: "clue-row" }, h("b", {}, slot.number), pattern, count, input);
    return { slot, row, pattern, count, input };
  }

  editor.watch(
    () => [editor.layout],
    () => {
      rows = editor.layout.slots.map(createRow);
      const lists = ["Across", "Down"].map((title) => {
        const own = rows.filter(({ slot }) => slot.down === (title === "Down"));
        return h(
          "section",
          {},
          h("h3", {}, title),
          own.map(({ row }) => row),
        );
      });
      fill(element, lists);
    },
  );
  editor.watch(
    () => [rows, editor.puzzle, editor.counts],
    () => {
      const { puzzle, counts } = editor;
      for (const { slot, pattern, count, input } of rows) {
        const [left, clue] = [counts.words.get(slot.key), puzzle.clues[slot.key] ?? ""];
        setText(pattern, patternOf(puzzle, slot).replaceAll(OPEN, "·"));
        if (input.value !== clue) input.value = clue;
        count.hidden = left === undefined || isFull(puzzle, slot);
        if (left === undefined) continue;
        setText(count, left === 0 ? "No words" : plural(left, "word"));
        count.className = `badge ${left === 0 ? "error" : left <= FEW_WORDS ? "warning" : ""}`;
      }
    },
  );

  /** Only the current clue is a tab stop. The list scrolls to it, but the page does not. */
  function showCurrent() {
    const current = currentRow();
    for (const entry of rows) {
      entry.row.ariaCurrent = entry === current ? "true" : null;
      entry.input.tabIndex = entry === (current ?? rows[0]) ? 0 : -1;
    }
    if (!current) return;
    const { offsetTop, offsetHeight } = current.row;
    const top = offsetTop - element.scrollTop;
    const isInView = top >= offsetHeight / 2 && top + offsetHeight <= element.clientHeight;
    if (!isInView) element.scrollTop = offsetTop - element.clientHeight / 3;
  }
  editor.watch(() => [rows, editor.slot], showCurrent);
  return { element, focus: () => currentRow()?.input.focus() };
}
