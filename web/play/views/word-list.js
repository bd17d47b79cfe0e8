import { h } from "../../lib/dom.js";
import { listedWords } from "../puzzles.js";

/**
 * A puzzle's words, which are struck out as they are found.
 * @param {import("../puzzles.js").Puzzle} puzzle
 */
export function wordList(puzzle) {
  const words = listedWords(puzzle);
  const items = words.map((word) => h("li", {}, word));
  return {
    element: h("ul", { class: "word-list", "aria-label": "Words" }, items),
    /** @param {string[]} found */
    strike(found) {
      words.forEach((word, at) => {
        const struck = [h("s", {}, word), h("span", { class: "visually-hidden" }, " (found)")];
        items[at].replaceChildren(...(found.includes(word) ? struck : [word]));
      });
    },
  };
}
