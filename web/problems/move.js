// A step of a search in the form that boards draw.

import { toPoint, toPoints } from "./grid.js";

/** @import { Point } from "./grid.js" */
/** @typedef {"choose" | "infer" | "reject" | "unchoose" | "solution"} Action */
/**
 * @typedef {object} Move
 * @property {Action} action
 * @property {number} depth
 * @property {Point | undefined} cell
 * @property {string} value
 * @property {string} label
 * @property {Api.RejectReason | undefined} reason
 * @property {readonly Point[]} causes
 */

/** @type {Partial<Record<Api.Action, Action>>} */
const ACTIONS = {
  ACTION_CHOOSE: "choose",
  ACTION_INFER: "infer",
  ACTION_REJECT: "reject",
  ACTION_UNCHOOSE: "unchoose",
};

/** @type {readonly Point[]} Shared, because most steps have no causes. */
const NO_CAUSES = [];

/**
 * @param {Api.Step} step
 * @returns {Move}
 */
export const toMove = ({ action, depth = 0, cell, value = "", label = "", reason, causes }) => ({
  action: (action && ACTIONS[action]) ?? "choose",
  depth,
  cell: cell && toPoint(cell),
  value,
  label,
  reason,
  causes: causes?.length ? toPoints(causes) : NO_CAUSES,
});

/**
 * The choices that assign these values in turn.
 * @param {Api.Step[]} assignments
 */
export const toChoices = (assignments) =>
  assignments.map((step, index) => toMove({ ...step, depth: index + 1 }));
