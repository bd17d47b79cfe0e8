// The editor's calls to the daemon.

import { ApiError, Code, call, stream } from "../lib/api.js";
import { fromBase64, toBase64 } from "../lib/base64.js";
import { range, toPoint } from "../problems/grid.js";
import { pencilIn, withOwnSymmetry } from "./edits.js";
import { fromMessages, slotKey, toGridMessage, toWordList } from "./puzzle.js";

/** @import { Puzzle, Settings } from "./puzzle.js" */
/** @import { Layout, Slot } from "./slots.js" */

const MAX_PUZZLE_MEGABYTES = 4;
const MAX_WORD_LIST_MEGABYTES = 67;
const CHUNK_BYTES = 1 << 20;

/**
 * Each request for a slot's words allows more time than the last, so that the list appears at
 * once and its verdicts follow.
 */
const VERDICT_SECONDS = [0.1, 1, 5];

const randomSeed = () => String(1 + Math.floor(Math.random() * 2 ** 31));

/**
 * What propagation leaves of each slot's words and each cell's letters.
 * @param {Api.Crossword} crossword
 * @param {AbortSignal} signal
 */
export async function countWords(crossword, signal) {
  const reply = await call("PuzzleService/Analyze", { problem: { crossword } }, signal);
  const { slots = [], cells = [] } = reply;
  return {
    words: new Map(slots.map(({ slot, wordCount }) => [slotKey(slot), Number(wordCount ?? 0)])),
    cells: cells.map(({ cell, undecided = [] }) => ({ cell: toPoint(cell), letters: undecided })),
  };
}

/**
 * Yields a slot's words again and again, each time with more of their verdicts.
 * @param {Api.Crossword} crossword
 * @param {Slot} slot
 * @param {{maxWords: number, seconds?: number[]}} limits
 * @param {AbortSignal} signal
 */
export async function* listWords(crossword, { start, down }, limits, signal) {
  const { maxWords, seconds = VERDICT_SECONDS } = limits;
  const request = { problem: { crossword }, slot: { start, down }, maxWords };
  for (const time of seconds) {
    const timed = { ...request, timeLimit: /** @type {const} */ (`${time}s`) };
    const { words = [], complete = false } = await call("PuzzleService/Analyze", timed, signal);
    const isLast = complete || time === seconds.at(-1);
    // The list is empty and incomplete while the daemon still indexes the dictionary.
    if (isLast || words.length > 0) yield { words, complete, isLast };
    if (isLast) return;
  }
}

/**
 * Streams the search for a fill, which is another one on each call.
 * @param {Api.Crossword} crossword
 * @param {{isBest: boolean, seconds: number}} goal
 * @param {AbortSignal} signal
 */
export function searchFill(crossword, { isBest, seconds }, signal) {
  /** @type {Api.Options} */
  const options = {
    goal: isBest ? "GOAL_BEST" : "GOAL_FIRST",
    seed: randomSeed(),
    timeLimit: `${seconds}s`,
    progressInterval: "0.15s",
  };
  return stream("SolverService/Solve", { problem: { crossword }, options }, signal);
}

/**
 * Designs a grid around a theme. The puzzle, if there is one, has its fill in pencil.
 * @param {{rows: number, columns: number, theme: string[], maxWords: number}} recipe
 * @param {Settings} settings
 * @param {AbortSignal} signal
 */
export async function designGrid(recipe, settings, signal) {
  const { maxSharedSubstring } = settings;
  const crossword = { ...recipe, wordList: toWordList(settings), maxSharedSubstring };
  /** @type {{puzzle?: Puzzle, summary?: Api.Summary}} */
  const result = {};
  const request = { crossword, seed: randomSeed(), timeLimit: /** @type {const} */ ("60s") };
  for await (const { puzzle, summary } of stream("PuzzleService/Generate", request, signal)) {
    result.summary = summary;
    if (!puzzle?.problem?.crossword) continue;
    const draft = fromMessages(puzzle.problem.crossword, { ...settings, symmetry: "rotate" });
    result.puzzle = pencilIn(draft, puzzle.solutions?.[0].crossword?.grid);
  }
  return result;
}

/**
 * @param {File} file
 * @param {import("../ui/reading-options.js").Reading} reading
 * @param {Settings} settings
 * @param {AbortSignal} signal
 */
export async function importFile(file, { encoding, ...options }, settings, signal) {
  const content = toBase64(await readBytes(file, MAX_PUZZLE_MEGABYTES));
  const request = { kind: "crossword", content, fileName: file.name, encoding, options };
  const {
    problems,
    notes = [],
    crosswordMetadata,
  } = await call("PuzzleService/ReadFile", request, signal);
  const puzzle = fromMessages(problems?.[0].crossword ?? {}, settings, crosswordMetadata);
  return { puzzle: withOwnSymmetry(puzzle), notes };
}

/**
 * @param {Puzzle} puzzle
 * @param {Layout} layout
 * @param {string} format
 * @param {AbortSignal} signal
 */
export async function exportFile(puzzle, { slots }, format, signal) {
  const clues = slots.map(({ key, start, down }) => ({
    slot: { start, down },
    text: puzzle.clues[key],
  }));
  const request = {
    problem: { crossword: toGridMessage(puzzle) },
    format,
    crosswordMetadata: { ...puzzle.credits, clues, circles: puzzle.circles },
  };
  const { content = "" } = await call("PuzzleService/WriteFile", request, signal);
  return new Blob([fromBase64(content)]);
}

/** @param {AbortSignal} signal */
export const listDictionaries = async (signal) =>
  (await call("DictionaryService/ListDictionaries", {}, signal)).dictionaries ?? [];

/**
 * @param {File} file
 * @param {{name: string, encoding: string}} header
 * @param {AbortSignal} signal
 */
export async function uploadWordList(file, header, signal) {
  const bytes = await readBytes(file, MAX_WORD_LIST_MEGABYTES);
  const chunks = range(Math.ceil(bytes.length / CHUNK_BYTES)).map((index) => ({
    chunk: toBase64(bytes.subarray(index * CHUNK_BYTES, (index + 1) * CHUNK_BYTES)),
  }));
  return call("DictionaryService/UploadDictionary", [header, ...chunks], signal);
}

/**
 * Refuses a file that the daemon would refuse for its size, without reading it.
 * @param {File} file
 * @param {number} maxMegabytes
 */
async function readBytes(file, maxMegabytes) {
  if (file.size <= maxMegabytes * 1e6) return new Uint8Array(await file.arrayBuffer());
  const message = `the file is larger than ${maxMegabytes} MB`;
  throw new ApiError({ code: Code.INVALID_ARGUMENT, message });
}
