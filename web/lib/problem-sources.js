// Where problems come from: the daemon's samples, and the user's files.

import { ApiError, Code, call, solve } from "./api.js";
import { toBase64 } from "./base64.js";
import { capitalise } from "./format.js";
import { KINDS } from "./kinds.js";

/** @typedef {{name: string, title: string, description: string, problem: Api.Problem}} Sample */

/** The daemon refuses a request of over 4 MiB. */
const MAX_FILE_BYTES = 4_000_000;

/** The titles that do not follow from a sample's name. */
const TITLES = new Map([
  ["queens", "Eight queens"],
  ["killer", "Killer Sudoku"],
  ["flatzinc", "FlatZinc"],
  ["knights-tour", "Knight’s tour"],
  ["send-more-money", "SEND + MORE"],
  ["zebra", "Zebra puzzle"],
  ["kenken", "KenKen"],
]);

/** @type {Sample[] | undefined} */
let samples;

/** @param {AbortSignal} [signal] */
export async function listSamples(signal) {
  samples ??= ((await call("PuzzleService/ListSamples", {}, signal)).samples ?? []).flatMap(
    ({ name = "", description = "", problem }) => {
      const title = TITLES.get(name) ?? capitalise(name.replaceAll("-", " "));
      return problem ? [{ name, title, description, problem }] : [];
    },
  );
  return samples;
}

/**
 * Has the daemon read a file, and gives a word list to the problems that need one.
 * @param {import("./kinds.js").Kind} kind
 * @param {File} file
 * @param {{options?: Api.ReadOptions, encoding?: string}} reading
 * @param {AbortSignal} [signal]
 */
export async function readProblems(kind, file, reading, signal) {
  if (file.size > MAX_FILE_BYTES) {
    throw new ApiError({ code: Code.INVALID_ARGUMENT, message: "the file is larger than 4 MB" });
  }
  const content = toBase64(new Uint8Array(await file.arrayBuffer()));
  const request = { kind: KINDS[kind].file, content, fileName: file.name, ...reading };
  const { problems = [], notes = [] } = await call("PuzzleService/ReadFile", request, signal);
  for (const { wordHunt, crossword } of problems) {
    const needsWords = wordHunt ?? crossword;
    if (needsWords) needsWords.wordList ??= { dictionary: "english" };
  }
  const [{ sudoku } = {}] = problems;
  // A file in JSON passes its grid on as it is, in any notation that the daemon reads.
  if (sudoku?.grid && problems.length === 1) {
    const { started } = await solve({ sudoku }, { nodeLimit: "1", timeLimit: "0.05s" }, signal);
    sudoku.grid = started.board?.map((row) => row.replaceAll(" ", ""));
  }
  return { problems, notes };
}
