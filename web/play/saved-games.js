// The player's recent games. The URL holds only the puzzle, so a shared link starts afresh.

import { loadDraft, saveDraft } from "../lib/drafts.js";

/**
 * @typedef {object} SavedGame
 * @property {Api.Problem} problem
 * @property {Record<string, string>} params Those of the game's URL.
 * @property {unknown} state
 * @property {string} progress
 */

const MAX_GAMES = 24;

/** The latest first. */
export const savedGames = () => loadDraft("play.games", /** @type {SavedGame[]} */ ([]));

/** @param {Api.Problem} problem */
const isOf = (problem) => (/** @type {SavedGame} */ game) =>
  JSON.stringify(game.problem) === JSON.stringify(problem);

/** @param {Api.Problem} problem */
export const findGame = (problem) => savedGames().find(isOf(problem));

/** @param {SavedGame} game */
export function saveGame(game) {
  const others = savedGames().filter((other) => !isOf(game.problem)(other));
  saveDraft("play.games", [game, ...others].slice(0, MAX_GAMES));
}
