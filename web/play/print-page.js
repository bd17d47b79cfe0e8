// Sheets to print: puzzles first, then their answers. The URL has the seed, so it gives the same
// sheets again.

import { drawProblem } from "../boards/index.js";
import { lettersBoard, wordBands } from "../boards/letters.js";
import { pencilMarks, sudokuBoard } from "../boards/sudoku.js";
import { fill, h, setText } from "../lib/dom.js";
import { href } from "../lib/router.js";
import { allCells, toPoints } from "../problems/grid.js";
import {
  button,
  checkbox,
  copyLinkButton,
  field,
  numberField,
  pageHeader,
  select,
} from "../ui/controls.js";
import { errorSlot } from "../ui/notices.js";
import { describePuzzle, generatePuzzles, randomSeed, solvePuzzle } from "./puzzles.js";
import { completeSettings } from "./recipes.js";
import { wordList } from "./views/word-list.js";

/** @import { Puzzle } from "./puzzles.js" */

const COUNT_RANGE = { min: 1, max: 60 };
const PER_PAGE = ["1", "2", "4", "6"];

/**
 * Prints the puzzle in the URL's data, or else makes some from its settings.
 * @param {HTMLElement} root
 * @param {import("../lib/router.js").Route} route
 */
export function printPage(root, route) {
  const { params } = route;
  const single = /** @type {Api.Problem | undefined} */ (route.data);
  if (single) describePuzzle(single);
  const settings = single ? { level: params.level ?? "" } : completeSettings(params);
  const fitsMany = !single && !["words", "crossword", "maze"].includes(params.kind ?? "");
  const options = {
    seed: params.seed ?? "1",
    count: String(Math.min(COUNT_RANGE.max, Number(params.count) || (fitsMany ? 4 : 2))),
    perPage: PER_PAGE.find((count) => count === params.perPage) ?? (fitsMany ? "4" : "1"),
    answers: params.answers ?? "yes",
  };
  /** @type {Puzzle[]} */
  let puzzles = [];
  let loading = new AbortController();
  const [sheets, errors] = [h("div", { class: "sheets" }), errorSlot()];
  const status = h("span", { class: "muted", role: "status" });

  function draw() {
    const perPage = Number(options.perPage);
    const answers =
      options.answers === "yes" && paginate(puzzles, Math.max(perPage, single ? 1 : 4), true);
    fill(sheets, paginate(puzzles, perPage, false), answers);
  }

  async function load() {
    loading.abort();
    loading = new AbortController();
    const signal = AbortSignal.any([route.signal, loading.signal]);
    const batch = { seed: options.seed, count: Number(options.count) };
    puzzles = [];
    setText(status, "Making the puzzles…");
    try {
      if (single) puzzles = [await solvePuzzle(single, settings.level, signal)];
      for await (const puzzle of single ? [] : generatePuzzles(settings, batch, signal)) {
        setText(status, `Made ${puzzles.push(puzzle)} of ${batch.count}…`);
      }
    } finally {
      if (!signal.aborted) {
        setText(status, "");
        draw();
      }
    }
  }

  /** @param {Partial<typeof options>} changes */
  function update(changes) {
    Object.assign(options, changes);
    route.save({ params: { ...settings, ...options }, data: single });
    if (changes.seed ?? changes.count) reload();
    else draw();
  }

  const reload = () => errors.run(load, "Go back, and change the settings.");
  const perPageChoices = PER_PAGE.map((count) => /** @type {const} */ ([count, count]));
  fill(
    root,
    h(
      "div",
      { class: "stack no-print" },
      pageHeader("Sheets to print", {
        back: ["All puzzles", href("play")],
        actions: [
          copyLinkButton(),
          button("Print", () => print(), { icon: "print", kind: "primary" }),
        ],
      }),
      h(
        "div",
        { class: "panel print-options" },
        !single && [
          numberField("Puzzles", Number(options.count), COUNT_RANGE, (count) =>
            update({ count: `${count}` }),
          ),
          field(
            "On each page",
            select(perPageChoices, options.perPage, (perPage) => update({ perPage })),
          ),
          button("Make others", () => update({ seed: randomSeed() }), { icon: "sparkle" }),
        ],
        checkbox("Answers", options.answers === "yes", (isOn) =>
          update({ answers: isOn ? "yes" : "no" }),
        ),
        status,
      ),
      errors.element,
    ),
    sheets,
  );
  reload();
}

/**
 * @param {Puzzle[]} puzzles
 * @param {number} perPage
 * @param {boolean} areAnswers
 */
function paginate(puzzles, perPage, areAnswers) {
  const figures = puzzles.map((puzzle, index) =>
    h(
      "figure",
      {},
      h("figcaption", {}, h("strong", {}, `No. ${index + 1}`), " ", puzzle.level),
      h("div", { class: "board-box" }, drawPuzzle(puzzle, areAnswers)),
      !areAnswers &&
        (puzzle.problem.wordHunt ?? puzzle.problem.crossword) &&
        wordList(puzzle).element,
    ),
  );
  const pages = [];
  for (let first = 0; first < puzzles.length; first += perPage) {
    const { title, rules } = describePuzzle(puzzles[first].problem);
    pages.push(
      h(
        "section",
        { class: "sheet" },
        h("h2", {}, areAnswers ? `${title}: answers` : title),
        !areAnswers && h("p", {}, rules.join(" ")),
        h("div", { class: `figures of-${perPage}` }, figures.slice(first, first + perPage)),
      ),
    );
  }
  return pages;
}

/**
 * @param {Puzzle} puzzle
 * @param {boolean} withAnswer
 */
function drawPuzzle({ problem, solutions }, withAnswer) {
  const { sudoku } = problem;
  if (sudoku?.candidates && !withAnswer) {
    const board = sudokuBoard(sudoku);
    const marks = allCells(board.rows, board.columns).map((cell, index) =>
      pencilMarks("", cell, sudoku.candidates?.[index] ?? "", sudoku, board.rows),
    );
    fill(board.pieces, marks);
    return board.element;
  }
  if (!problem.wordHunt) return drawProblem(problem, withAnswer ? solutions[0] : undefined);
  const board = lettersBoard(problem.wordHunt.board, { plain: true });
  const words = solutions.map(({ wordHunt }) => toPoints(wordHunt?.cells));
  fill(board.pieces, withAnswer && wordBands(words));
  return board.element;
}
