// What printing the page gives: the empty grid with its clues, and the answers on a second sheet.

import { fill, h } from "../lib/dom.js";
import { eraseLetters } from "./edits.js";
import { drawPuzzle } from "./grid-drawing.js";

/**
 * @param {import("./editor.js").Editor} editor
 * @param {AbortSignal} signal
 */
export function printSheets(editor, signal) {
  const element = h("div", { class: "crossword-sheets" });
  addEventListener("beforeprint", () => fill(element, sheets(editor)), { signal });
  addEventListener("afterprint", () => fill(element), { signal });
  return element;
}

/** @param {import("./editor.js").Editor} editor */
function sheets({ puzzle, layout: { slots } }) {
  const { title, author, copyright, notes } = puzzle.credits;
  const empty = eraseLetters(
    puzzle,
    slots.flatMap((slot) => slot.cells),
  );
  const clues = ["Across", "Down"].map((heading) => [
    h("h3", {}, heading),
    slots
      .filter((slot) => slot.down === (heading === "Down"))
      .map(({ number, key }) => h("p", {}, h("b", {}, number), " ", puzzle.clues[key])),
  ]);
  return [
    h(
      "section",
      {},
      h("h2", {}, title || "Crossword"),
      h("p", {}, [author, copyright, notes].filter(Boolean).join(" · ")),
      drawPuzzle(empty, slots).element,
      h("div", { class: "printed-clues" }, clues),
    ),
    h(
      "section",
      {},
      h("h2", {}, "Answers"),
      drawPuzzle({ ...puzzle, pencilled: [] }, slots).element,
    ),
  ];
}
