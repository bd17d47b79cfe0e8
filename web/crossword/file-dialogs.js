// Opens a file or a puzzle that this browser has kept, and exports the puzzle as a file.

import { download, fill, h } from "../lib/dom.js";
import { formatCount, plural } from "../lib/format.js";
import { href } from "../lib/router.js";
import { button, openDialog } from "../ui/controls.js";
import { errorSlot, notice } from "../ui/notices.js";
import { acceptDrops, fileButton } from "../ui/problem-picker.js";
import { readingForm } from "../ui/reading-options.js";
import { drawPuzzle } from "./grid-drawing.js";
import { forget, listKept } from "./library.js";
import { sizeOf } from "./puzzle.js";
import { exportFile, importFile } from "./service.js";
import { isFull } from "./slots.js";

/** @import { Editor } from "./editor.js" */
/** @import { Puzzle, Settings } from "./puzzle.js" */

const SHOWN_NOTES = 8;
const dateFormat = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/**
 * What a reader skipped or assumed, if anything.
 * @param {string[]} notes
 */
export function notesList(notes) {
  const rest = notes.length - SHOWN_NOTES;
  const lines =
    rest > 0 ? [...notes.slice(0, SHOWN_NOTES), `and ${formatCount(rest)} more`] : notes;
  return (
    lines.length > 0 &&
    h(
      "ul",
      {},
      lines.map((line) => h("li", {}, line)),
    )
  );
}

/**
 * @param {{settings: Settings, currentId: string, file?: File}} context `file` is read at once.
 * @param {(puzzle: Puzzle) => void} onOpen
 * @param {AbortSignal} signal
 */
export function showOpenDialog({ settings, currentId, file }, onOpen, signal) {
  const [errors, outcome] = [errorSlot(), h("div", { class: "stack" })];

  /**
   * @param {File} file
   * @param {import("../ui/reading-options.js").Reading} [reading]
   */
  async function read(file, reading = {}) {
    /** @param {string} messages */
    const otherReadings = (messages) => readingForm(messages, reading, (next) => read(file, next));
    errors.clear();
    fill(outcome);
    try {
      const { puzzle, notes } = await importFile(file, reading, settings, signal);
      if (notes.length === 0) return onOpen(puzzle);
      fill(
        outcome,
        notice("info", "Check how the file was read", notesList(notes)),
        button("Open it", () => onOpen(puzzle), { kind: "primary" }),
        otherReadings(notes.join()),
      );
    } catch (error) {
      const advice = "Correct the file, or choose another. Your puzzle is unchanged.";
      errors.show(error, { retry: () => read(file, reading), advice });
      fill(outcome, otherReadings(String(error)));
    }
  }

  const kept = listKept().map((kept) => keptRow(kept, kept.id === currentId));
  const dialog = openDialog(
    "Open a crossword",
    h(
      "div",
      { class: "stack" },
      h("p", { class: "muted" }, "Choose or drop a .puz, .ipuz, .xd or text file."),
      fileButton("Choose a file", read),
      errors.element,
      outcome,
      kept.length > 0 && [
        h("h3", {}, "Kept in this browser"),
        h("ul", { class: "kept-puzzles" }, kept),
      ],
    ),
  );
  acceptDrops(dialog, read, signal);
  if (file) read(file);
}

/**
 * @param {import("./library.js").Kept} kept
 * @param {boolean} isCurrent
 */
function keptRow({ id, changed, puzzle }, isCurrent) {
  const { rows, columns } = sizeOf(puzzle);
  const title = puzzle.credits.title || "Untitled";
  const link = h(
    "a",
    { href: href("crossword", { draft: id }) },
    h("div", { class: "thumbnail" }, drawPuzzle(puzzle).element),
    h(
      "div",
      {},
      h("strong", {}, title),
      h("div", { class: "muted small" }, `${rows} × ${columns} · ${dateFormat.format(changed)}`),
    ),
  );
  const confirm = button("Remove for good", () => (forget(id), row.remove()), { kind: "danger" });
  const remove = button(`Remove ${title}`, () => (remove.replaceWith(confirm), confirm.focus()), {
    icon: "trash",
    kind: "quiet",
    iconOnly: true,
  });
  const row = h("li", {}, link, isCurrent ? h("span", { class: "badge info" }, "Current") : remove);
  return row;
}

/**
 * @param {Editor} editor
 * @param {AbortSignal} signal
 */
export function showExportDialog({ puzzle, layout }, signal) {
  const errors = errorSlot();
  const name = puzzle.credits.title
    .replace(/[^\p{L}\p{N}]+/gu, "-")
    .replace(/^-|-$/g, "")
    .slice(0, 80);
  /** @param {string} format */
  const saveButton = (format) => {
    const save = async () => {
      download(
        `${name || "crossword"}.${format}`,
        await exportFile(puzzle, layout, format, signal),
      );
      dialog.close();
    };
    return button(`Save as .${format}`, () => errors.run(save, "Try the other format."), {
      icon: "download",
    });
  };
  const unfilled = layout.slots.filter((slot) => !isFull(puzzle, slot)).length;
  const unclued = layout.slots.filter((slot) => !puzzle.clues[slot.key]?.trim()).length;
  const lacks = [unfilled && plural(unfilled, "answer"), unclued && plural(unclued, "clue")];
  const missing = `It lacks ${lacks.filter(Boolean).join(" and ")}. Open the file here to go on.`;
  const dialog = openDialog(
    "Export",
    h(
      "div",
      { class: "stack" },
      unfilled + unclued > 0 && notice("info", "The puzzle is not finished", missing),
      h(
        "p",
        { class: "muted" },
        "Most solving apps read .puz. Only .ipuz holds bars, and letters of any alphabet.",
      ),
      h("div", { class: "fields" }, saveButton("puz"), saveButton("ipuz")),
      button("Print, with the answers on a second sheet", () => print(), { icon: "print" }),
      errors.element,
    ),
  );
}
