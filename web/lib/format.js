// Numbers, times and names as the app writes them.

const grouped = new Intl.NumberFormat("en");
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/**
 * Such as "95,815,104". An int64 of the API is a string, and stays exact.
 * @param {number | string} [count]
 */
export const formatCount = (count = 0) =>
  grouped.format(typeof count === "string" ? BigInt(count) : count);

/**
 * Such as "95.8M".
 * @param {number} count
 */
export const formatCompact = (count) => compact.format(count);

/**
 * Such as "1 solution" or "92 solutions".
 * @param {number | string | undefined} count
 * @param {string} noun
 * @param {string} [nouns]
 */
export const plural = (count, noun, nouns = `${noun}s`) =>
  `${formatCount(count)} ${Number(count) === 1 ? noun : nouns}`;

/**
 * Reads a Duration of the API, such as "1.5s".
 * @param {string} [duration]
 */
export const toSeconds = (duration = "0s") => parseFloat(duration);

/**
 * Such as "12 ms", "3.4 s", "5 min 20 s" or "2 days 3 h".
 * @param {number} seconds
 */
export function formatSeconds(seconds) {
  if (seconds < 0.001) return "under 1 ms";
  if (seconds < 0.9995) return `${Math.round(seconds * 1000)} ms`;
  if (seconds < 59.95) return `${seconds.toFixed(1)} s`;
  const whole = Math.round(seconds);
  const [minutes, hours, days] = [60, 3600, 86_400].map((unit) => Math.floor(whole / unit));
  if (hours === 0) return `${minutes} min ${whole % 60} s`;
  if (days === 0) return `${hours} h ${minutes % 60} min`;
  if (days < 730) return `${plural(days, "day")} ${hours % 24} h`;
  return `${formatCompact(days / 365)} years`;
}

/** @param {string} text */
export const capitalise = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/**
 * Makes a sentence of one of the daemon's messages, which have no capital and no full stop.
 * @param {string} text
 */
export const asSentence = (text) => capitalise(text) + (/[.?!]$/.test(text) ? "" : ".");
