// Values that survive a reload, in this browser's local storage.

const PREFIX = "backtrack.";

/**
 * @template Value
 * @param {string} name Such as "play.recipe".
 * @param {Value} fallback What a missing or unreadable draft gives.
 * @returns {Value}
 */
export function loadDraft(name, fallback) {
  try {
    return JSON.parse(localStorage.getItem(PREFIX + name) ?? "null") ?? fallback;
  } catch {
    return fallback;
  }
}

/**
 * Stores a value as JSON, or removes the draft if it is `undefined`.
 * @param {string} name
 * @param {unknown} value
 * @returns {boolean} False if the storage is full or turned off.
 */
export function saveDraft(name, value) {
  try {
    if (value === undefined) localStorage.removeItem(PREFIX + name);
    else localStorage.setItem(PREFIX + name, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}
