// Names the constraint that a rejected value breaks. The daemon's step says only that one does.

/** @import { Move } from "../problems/move.js" */

/** @type {Record<string, {words: string, holds: (sum: bigint, constant: bigint) => boolean}>} */
const RELATIONS = {
  RELATION_EQUAL: { words: "", holds: (sum, constant) => sum === constant },
  RELATION_NOT_EQUAL: { words: "other than ", holds: (sum, constant) => sum !== constant },
  RELATION_LESS: { words: "under ", holds: (sum, constant) => sum < constant },
  RELATION_LESS_EQUAL: { words: "at most ", holds: (sum, constant) => sum <= constant },
  RELATION_GREATER: { words: "over ", holds: (sum, constant) => sum > constant },
  RELATION_GREATER_EQUAL: { words: "at least ", holds: (sum, constant) => sum >= constant },
};

/**
 * Covers plain all-different constraints and sums whose terms all have values.
 * @param {Api.Constraints} model
 * @param {Move} move
 * @param {readonly Move[]} path
 */
export function brokenRule({ constraints = [] }, move, path) {
  const assigned = [...path, move].filter(({ value }) => /^-?\d+$/.test(value));
  const values = new Map(assigned.map(({ label, value }) => [label, value]));
  for (const { allDifferent, linear } of constraints) {
    const names = (allDifferent ?? linear)?.variables ?? [];
    if (!names.includes(move.label)) continue;
    if (allDifferent && !allDifferent.offsets?.length) {
      const other = names.find((name) => name !== move.label && values.get(name) === move.value);
      if (other) return `It must differ from ${other}, which is already ${move.value}.`;
    } else if (linear && names.every((name) => values.has(name))) {
      const terms = names.map(
        (name, at) => BigInt(values.get(name) ?? 0) * BigInt(linear.coefficients?.[at] ?? 1),
      );
      const [sum, constant] = [terms.reduce((a, b) => a + b), BigInt(linear.constant ?? 0)];
      const { words, holds } = RELATIONS[linear.relation ?? ""] ?? RELATIONS.RELATION_EQUAL;
      if (!holds(sum, constant)) return `A sum would be ${sum}, but must be ${words}${constant}.`;
    }
  }
  return undefined;
}
