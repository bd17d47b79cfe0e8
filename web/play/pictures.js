// The boards that illustrate each kind of puzzle. They are only drawn, and never solved.

/** @param {string} text Such as "00 01 11", for rows and columns. */
const cells = (text) =>
  text.split(" ").map(([row, column]) => ({ row: Number(row), column: Number(column) }));

/** @type {[number, string][]} */
const CAGES = [
  [4, "00 10"],
  [9, "01 02 03"],
  [7, "11 21 20"],
  [3, "12 13"],
  [7, "22 23"],
  [10, "30 31 32 33"],
];

/** @type {Record<string, Api.Problem>} */
export const PICTURES = {
  sudoku: { sudoku: { grid: ["1..6.5", ".65...", "3..2.6", "5.6..3", "...53.", "4.3..2"] } },
  killer: {
    sudoku: {
      grid: ["....", "....", "....", "...."],
      cages: CAGES.map(([sum, text]) => ({ sum, cells: cells(text) })),
    },
  },
  queens: {
    regionQueens: {
      regions: ["AABBB", "ACCBB", "ACDDB", "CCDEE", "CDDEE"],
      placed: cells("00 13"),
    },
  },
  words: { wordHunt: { board: ["SMARS", "TOEUK", "AROND", "RYLNE"] } },
  maze: {
    maze: {
      grid: [
        "#########",
        "#S#.....#",
        "#.#.###.#",
        "#...#...#",
        "#####.###",
        "#.....#.#",
        "#.#####.#",
        "#......G#",
        "#########",
      ],
    },
  },
  crossword: { crossword: { grid: ["#...#", ".....", "TRACK", ".....", "#...#"] } },
};

/** @type {Api.Problem} */
export const SETTER_PICTURE = {
  sudoku: {
    grid: ["....", "....", "....", "...."],
    thermometers: [{ cells: cells("00 10 11") }],
    arrows: [{ cells: cells("33 23 12") }],
    cages: [{ sum: 7, cells: cells("30 31") }],
    dots: [{ first: { column: 2 }, second: { column: 3 }, black: true }],
  },
};
