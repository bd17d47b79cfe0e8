// The editors of word searches, word hunts and crosswords.

import { h } from "../../lib/dom.js";
import { readTiles, withTile, writeTiles } from "../../problems/grid.js";
import { button, checkbox, field, select, textInput } from "../../ui/controls.js";
import { sizeFields } from "./size-fields.js";

/** @import { Point } from "../../problems/grid.js" */
/** @import { EditContext, Editor } from "./index.js" */

const ADJACENCIES = /** @type {const} */ ([
  ["ADJACENCY_FOUR", "Up, down, left and right"],
  ["ADJACENCY_EIGHT", "Diagonals too"],
  ["ADJACENCY_STRAIGHT", "In a straight line"],
]);

/** @type {(context: EditContext<Api.WordSearch>) => Editor} */
export function wordSearchEditor(context) {
  const { get, set } = context;
  return lettersEditor(context, () =>
    field(
      "Word to find",
      textInput(get().word ?? "", (word) => set({ ...get(), word })),
    ),
  );
}

/** @type {(context: EditContext<Api.WordHunt>) => Editor} */
export const wordHuntEditor = (context) => lettersEditor(context, () => wordListFields(context));

/** @type {(context: EditContext<Api.Crossword>) => Editor} */
export function crosswordEditor(context) {
  const { get, set, input } = context;
  const tiles = () => readTiles(get().grid);
  /** @param {string[][]} tiles */
  const setTiles = (tiles) => set({ ...get(), grid: writeTiles(tiles) });
  /** @param {Point} cell */
  const toggleBlock = (cell) =>
    setTiles(withTile(tiles(), cell, tiles()[cell.row][cell.column] === "#" ? "." : "#"));
  return {
    help: "Choose a cell, and type a letter, or # for a block. Backspace clears it.",
    fields: () => [
      button("Block or open the cell", () => toggleBlock(input()?.cursor ?? { row: 0, column: 0 })),
      sizeFields(tiles, setTiles, 25),
      wordListFields(context),
    ],
    handlers: typingHandlers(tiles, setTiles, context),
  };
}

/**
 * @param {EditContext<Api.WordSearch & Api.WordHunt>} context
 * @param {Editor["fields"]} wordFields
 * @returns {Editor}
 */
function lettersEditor(context, wordFields) {
  const { get, set } = context;
  const tiles = () => readTiles(get().board);
  /** @param {string[][]} tiles */
  const setTiles = (tiles) => set({ ...get(), board: writeTiles(tiles) });
  return {
    help: "Choose a cell, and type its letter. Backspace clears it.",
    fields: () => [
      wordFields(),
      field(
        "A word may go",
        select(ADJACENCIES, get().adjacency ?? "", (adjacency) => set({ ...get(), adjacency })),
      ),
      sizeFields(tiles, setTiles, 50),
    ],
    handlers: typingHandlers(tiles, setTiles, context),
  };
}

/**
 * Typing a letter moves on to the next cell.
 * @param {() => string[][]} tiles
 * @param {(tiles: string[][]) => void} setTiles
 * @param {Pick<EditContext<unknown>, "input">} context
 * @returns {Editor["handlers"]}
 */
const typingHandlers = (tiles, setTiles, { input }) => ({
  opensKeyboard: true,
  describe: ({ row, column }) => tiles()[row][column].replace(/^\.$/, "empty"),
  onText(cell, text) {
    // These separate the tiles of a row.
    if (/[,;]/.test(text)) return;
    setTiles(withTile(tiles(), cell, text.toUpperCase() || "."));
    const wraps = cell.column + 1 === tiles()[0].length && cell.row + 1 < tiles().length;
    const next = wraps ? { row: cell.row + 1, column: 0 } : { ...cell, column: cell.column + 1 };
    if (text) input()?.moveTo(next);
  },
});

/** @param {EditContext<{wordList?: Api.WordList}>} context */
function wordListFields({ get, set }) {
  const { words = [], dictionary } = get().wordList ?? {};
  /** @param {Api.WordList} changes */
  const update = (changes) => set({ ...get(), wordList: { ...get().wordList, ...changes } });
  /** @param {string} text */
  const setWords = (text) => update({ words: text.split(/[\s,]+/).filter(Boolean) });
  return h(
    "div",
    { class: "stack" },
    field("Words", textInput(words.join(" "), setWords, { rows: 3 })),
    checkbox("Add the English dictionary", Boolean(dictionary), (isOn) =>
      update({ dictionary: isOn ? "english" : "" }),
    ),
  );
}
