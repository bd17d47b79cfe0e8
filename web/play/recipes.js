// The kinds of puzzle that can be made, and their settings. Settings are strings, as in the URL.

import { defaultBoxRows } from "../problems/sudoku.js";

/** @typedef {Record<string, string>} Settings */
/**
 * A setting with `choices` is a list, one with `range` a number, and any other is text.
 * @typedef {object} Setting
 * @property {string} name
 * @property {string} label
 * @property {string} initial
 * @property {[string, string][]} [choices]
 * @property {{min: number, max: number, step?: number}} [range]
 * @property {string} [hint]
 */
/**
 * @typedef {object} Recipe
 * @property {string} title
 * @property {string} description
 * @property {Setting[]} settings
 * @property {(settings: Settings) => Api.GenerateRequest} request
 */

/** @type {(name: string, label: string, initial: string, choices: Record<string, string>) => Setting} */
const list = (name, label, initial, choices) => ({
  name,
  label,
  initial,
  choices: Object.entries(choices),
});

/** @type {(initial: number, sides: number[]) => Setting} */
const size = (initial, sides) =>
  list("size", "Size", `${initial}`, Object.fromEntries(sides.map((n) => [n, `${n} × ${n}`])));

/** @type {(rows: number, columns: number, range: Setting["range"]) => Setting[]} */
const rowsAndColumns = (rows, columns, range) => [
  { name: "rows", label: "Rows", initial: `${rows}`, range },
  { name: "columns", label: "Columns", initial: `${columns}`, range },
];

const DIFFICULTY = list("difficulty", "Difficulty", "medium", {
  easy: "Easy",
  medium: "Medium",
  hard: "Hard",
  expert: "Expert",
  unspecified: "Any",
});

/** @param {string} level */
const toDifficulty = (level) => /** @type {Api.Difficulty} */ (`DIFFICULTY_${level.toUpperCase()}`);

/** @param {string} text */
const toWords = (text) =>
  text
    .split(/[\n,]/)
    .map((word) => word.trim())
    .filter(Boolean);

/** @type {Record<string, Api.Direction[]>} */
const DIRECTIONS = {
  straight: ["DIRECTION_RIGHT", "DIRECTION_DOWN"],
  forward: ["DIRECTION_RIGHT", "DIRECTION_DOWN", "DIRECTION_DOWN_RIGHT", "DIRECTION_UP_RIGHT"],
  all: [],
};

/** @param {Settings} settings */
function sudokuRecipe({ size, difficulty, variant = "classic" }) {
  const side = Number(size);
  /** @type {Api.Sudoku} */
  const rules = {
    ...([8, 10, 12].includes(side) && { boxRows: defaultBoxRows(side) }),
    ...(variant !== "classic" && { [variant]: true }),
  };
  const hasRules = Object.keys(rules).length > 0;
  return { side, difficulty: toDifficulty(difficulty), rules: hasRules ? rules : undefined };
}

/** @type {Record<string, Recipe>} */
export const RECIPES = {
  sudoku: {
    title: "Sudoku",
    description: "Classic or with an extra rule, rated by technique",
    settings: [
      size(9, [4, 6, 8, 9, 12, 16]),
      DIFFICULTY,
      list("variant", "Extra rule", "classic", {
        classic: "None",
        diagonals: "Diagonals",
        antiKnight: "Anti-knight",
        antiKing: "Anti-king",
      }),
      list("symmetry", "Symmetry", "rotate_180", {
        rotate_180: "Half turn",
        rotate_90: "Quarter turn",
        mirror: "Mirror",
        none: "None",
      }),
    ],
    request(settings) {
      const symmetry = /** @type {Api.Symmetry} */ (`SYMMETRY_${settings.symmetry.toUpperCase()}`);
      // No harder 4x4 is ever found, and the search for one would last until the time limit.
      const difficulty = settings.size === "4" ? "easy" : settings.difficulty;
      return { sudoku: { ...sudokuRecipe({ ...settings, difficulty }), symmetry } };
    },
  },
  killer: {
    title: "Killer Sudoku",
    description: "Cages with sums, and no given digits",
    settings: [size(9, [4, 6, 9]), DIFFICULTY],
    request: (settings) => ({ sudoku: { ...sudokuRecipe(settings), killer: true } }),
  },
  queens: {
    title: "Region queens",
    description: "A queen in each row, column and region",
    settings: [size(8, [5, 6, 7, 8, 9, 10, 12]), DIFFICULTY],
    request: ({ size, difficulty }) => ({
      regionQueens: { n: Number(size), difficulty: toDifficulty(difficulty) },
    }),
  },
  words: {
    title: "Word search",
    description: "Your own words, in any script",
    settings: [
      {
        name: "words",
        label: "Words",
        initial: "Mercury, Venus, Earth, Mars, Jupiter, Saturn, Uranus, Neptune",
        hint: "Separate them with commas or line breaks.",
      },
      ...rowsAndColumns(11, 11, { min: 2, max: 40 }),
      list("directions", "Directions", "forward", {
        straight: "Across and down",
        forward: "Diagonals too",
        all: "Backward too",
      }),
    ],
    request: ({ words, rows, columns, directions }) => ({
      wordSearch: {
        words: toWords(words),
        rows: Number(rows),
        columns: Number(columns),
        directions: DIRECTIONS[directions],
      },
    }),
  },
  maze: {
    title: "Maze",
    description: "Exactly one route from start to goal",
    settings: rowsAndColumns(21, 21, { min: 5, max: 101, step: 2 }),
    request: ({ rows, columns }) => ({ maze: { rows: Number(rows), columns: Number(columns) } }),
  },
  crossword: {
    title: "Fill-in crossword",
    description: "Fit a list of words into a grid",
    settings: [
      size(7, [5, 7, 9, 11, 13, 15]),
      {
        name: "theme",
        label: "Theme entries",
        initial: "",
        hint: "Optional. They are shown in the grid.",
      },
    ],
    request: ({ size, theme }) => ({
      crossword: {
        rows: Number(size),
        columns: Number(size),
        theme: toWords(theme),
        wordList: { dictionary: "english" },
      },
    }),
  },
};

/**
 * The kind and all its settings, with the default for each that is missing or not on its list.
 * @param {Record<string, string | undefined>} given
 * @returns {Settings}
 */
export function completeSettings(given) {
  const kind = Object.keys(RECIPES).find((kind) => kind === given.kind) ?? "sudoku";
  const values = RECIPES[kind].settings.map(({ name, initial, choices }) => {
    const isValid = !choices || choices.some(([value]) => value === given[name]);
    return [name, isValid ? (given[name] ?? initial) : initial];
  });
  return { kind, ...Object.fromEntries(values) };
}
