// The choose, explore, unchoose pattern, with a pointer at the lines that a step runs.

import { h } from "../lib/dom.js";

/** @import { Action } from "../problems/move.js" */

/** @type {[code: string, actions: (Action | "start")[]][]} */
const LINES = [
  ["explore():", ["start"]],
  ["  infer what is forced", ["infer"]],
  ["  if complete: report it", ["solution"]],
  ["  for each candidate:", []],
  ["    if it fails: reject it", ["reject"]],
  ["    choose it", ["choose"]],
  ["    explore()", ["choose"]],
  ["    unchoose it", ["unchoose"]],
];

/** @param {boolean} infers False for the textbook search, whose code has no such line. */
export function pseudocode(infers) {
  const lines = LINES.filter(([, actions]) => infers || !actions.includes("infer")).map(
    ([code, actions]) => ({ actions, element: h("li", { class: actions[0] }, code) }),
  );
  return {
    element: h(
      "ol",
      { class: "pseudocode mono" },
      lines.map(({ element }) => element),
    ),
    /** @param {Action | "start"} action */
    show(action) {
      for (const { actions, element } of lines) {
        const current = actions.includes(action) ? "step" : null;
        if (element.ariaCurrent !== current) element.ariaCurrent = current;
      }
    },
  };
}
