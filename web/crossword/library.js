// The puzzles that this browser keeps, most recently changed first.

import { loadDraft, saveDraft } from "../lib/drafts.js";
import { parsePuzzle } from "./puzzle.js";

/** @import { Puzzle } from "./puzzle.js" */
/** @typedef {{id: string, changed: number, puzzle: Puzzle}} Kept */

const INDEX = "crossword.index";

/** @param {string} id */
const nameOf = (id) => `crossword.puzzle.${id}`;

export const newId = () => Math.random().toString(36).slice(2, 10);

/** @returns {string[]} */
const keptIds = () => [loadDraft(INDEX, [])].flat();

/**
 * @param {string} id
 * @returns {Kept | undefined}
 */
export function findKept(id) {
  try {
    const { changed, puzzle } = loadDraft(nameOf(id), { changed: 0, puzzle: undefined });
    return { id, changed, puzzle: parsePuzzle(puzzle) };
  } catch {
    return undefined;
  }
}

export const listKept = () => keptIds().flatMap((id) => findKept(id) ?? []);

/**
 * @param {string} id
 * @param {Puzzle} puzzle
 * @returns {boolean} False if the storage is full or turned off.
 */
export const keep = (id, puzzle) =>
  saveDraft(nameOf(id), { changed: Date.now(), puzzle }) &&
  saveDraft(INDEX, [id, ...keptIds().filter((other) => other !== id)]);

/** @param {string} id */
export function forget(id) {
  saveDraft(nameOf(id), undefined);
  saveDraft(
    INDEX,
    keptIds().filter((other) => other !== id),
  );
}
