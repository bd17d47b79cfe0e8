// "Set a crossword": puts the editor's panels together, and keeps the puzzle in the URL and in
// this browser's storage.

import { fill, h, setText } from "../lib/dom.js";
import { navigate } from "../lib/router.js";
import { button, copyLinkButton, pageHeader, segmented } from "../ui/controls.js";
import { notice } from "../ui/notices.js";
import { acceptDrops } from "../ui/problem-picker.js";
import { checkPanel } from "./check-panel.js";
import { cluesPanel } from "./clues-panel.js";
import { Editor } from "./editor.js";
import { showExportDialog, showOpenDialog } from "./file-dialogs.js";
import { fillPanel } from "./fill-panel.js";
import { gridPanel } from "./grid-panel.js";
import { findKept, keep, listKept, newId } from "./library.js";
import { showNewDialog } from "./new-dialog.js";
import { printSheets } from "./print-sheets.js";
import { DEFAULT_SETTINGS, fromMessages, parsePuzzle, sizeOf } from "./puzzle.js";
import { settingsPanel } from "./settings-panel.js";
import { wordsPanel } from "./words-panel.js";

/** @import { Route } from "../lib/router.js" */
/** @import { Puzzle } from "./puzzle.js" */

/** A first visit starts with a pattern that the built-in dictionary fills. */
const FIRST_GRID = [
  "....#...#......",
  "....#...#......",
  "........#......",
  ".....#...#.....",
  "####.....#.....",
  "......#....####",
  "......#...#....",
  ".......#.......",
  "....#...#......",
  "####....#......",
  ".....#.....####",
  ".....#...#.....",
  "......#........",
  "......#...#....",
  "......#...#....",
];

/**
 * @param {HTMLElement} root
 * @param {Route} route
 */
export function mount(root, route) {
  const { signal } = route;
  const { id, puzzle } = choosePuzzle(route);
  const editor = new Editor(puzzle);

  const focusGrid = () => grid.focus();
  const words = wordsPanel(editor, focusGrid, signal);
  const autofill = fillPanel(editor, signal);
  const clues = cluesPanel(editor, focusGrid);
  const tabs = tabbedPanel([
    ["Clues", clues.element],
    ["Check", checkPanel(editor, focusGrid)],
    ["Settings", settingsPanel(editor, signal)],
  ]);
  const writeClue = () => {
    tabs.showFirst();
    clues.focus();
  };
  const grid = gridPanel(editor, { "/": words.focus, "?": writeClue }, signal);

  /** @param {File} [file] */
  const open = (file) =>
    showOpenDialog({ settings: editor.puzzle.settings, currentId: id, file }, openPuzzle, signal);
  const actions = [
    button("New", () => showNewDialog(editor.puzzle.settings, openPuzzle, signal), {
      icon: "plus",
    }),
    button("Open", open, { icon: "upload" }),
    button("Export", () => showExportDialog(editor, signal), { icon: "download" }),
    copyLinkButton(),
  ];
  const header = pageHeader("Set a crossword", { lead: " ", actions });
  const lead = /** @type {HTMLElement} */ (header.querySelector("p"));
  const storageWarning = h("div", { class: "stack", role: "alert" });
  editor.watch(
    () => [editor.puzzle],
    () => {
      const { rows, columns } = sizeOf(editor.puzzle);
      setText(lead, `${editor.puzzle.credits.title || "Untitled"} · ${rows} × ${columns}`);
      route.save({ params: { draft: id }, data: editor.puzzle });
      const isTouched = editor.history.canUndo || editor.history.canRedo;
      const isLost = isTouched && !keep(id, editor.puzzle);
      const advice = "Its storage is full or turned off. Export the puzzle, or keep its link.";
      fill(
        storageWarning,
        isLost && notice("error", "This browser cannot keep the puzzle.", advice),
      );
    },
  );

  acceptDrops(root, open, signal);
  root.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    autofill.toggle();
  });
  const middle = h("div", { class: "fill-column" }, autofill.element, words.element);
  fill(
    root,
    header,
    storageWarning,
    h("div", { class: "setter" }, grid.element, middle, tabs.element),
    printSheets(editor, signal),
  );
  // On a phone, the focus would open the keyboard.
  if (matchMedia("(pointer: fine)").matches) focusGrid();
}

/**
 * The link's puzzle, or else one that this browser has kept.
 * @param {Route} route
 * @returns {{id: string, puzzle: Puzzle}}
 */
function choosePuzzle({ data, params: { draft = "" } }) {
  const kept = findKept(draft);
  if (data === undefined) {
    return (
      kept ??
      listKept()[0] ?? { id: newId(), puzzle: fromMessages({ grid: FIRST_GRID }, DEFAULT_SETTINGS) }
    );
  }
  const puzzle = parsePuzzle(data);
  // A link to another version of a kept puzzle opens as a copy, so that neither replaces the other.
  return JSON.stringify(kept?.puzzle) === JSON.stringify(puzzle)
    ? { id: draft, puzzle }
    : { id: newId(), puzzle };
}

/** @param {Puzzle} puzzle */
function openPuzzle(puzzle) {
  const draft = newId();
  keep(draft, puzzle);
  navigate("crossword", { params: { draft }, data: puzzle });
}

/** @param {[title: string, content: HTMLElement][]} pages */
function tabbedPanel(pages) {
  /** @param {string} shown */
  const show = (shown) => pages.forEach(([title, content]) => (content.hidden = title !== shown));
  const choices = pages.map(([title]) => /** @type {const} */ ([title, title]));
  const tabs = segmented("Side panel", choices, pages[0][0], show);
  show(pages[0][0]);
  const contents = pages.map(([, content]) => content);
  for (const content of contents) content.classList.add("tab-page");
  return {
    element: h("div", { class: "panel tabs-panel" }, tabs, contents),
    showFirst: () => tabs.querySelector("input")?.click(),
  };
}
