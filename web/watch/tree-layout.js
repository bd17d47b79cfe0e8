// Decides which nodes of the search tree are shown at a moment, and where. The layout is Reingold
// and Tilford's: subtrees are packed side by side as closely as their contours allow.

import { partitionPoint } from "./recording.js";

/** @import { RecordedStep, Recording } from "./recording.js" */
/**
 * `open` is on the current path, and `future` has not been reached yet. `more` stands for `count`
 * siblings that are left out.
 * @typedef {"open" | "failed" | "solved" | "rejected" | "solution" | "future" | "more"} Status
 */
/**
 * @typedef {object} PlacedNode
 * @property {RecordedStep} step
 * @property {Status} status
 * @property {string} label
 * @property {number} count The hidden choices below a collapsed node.
 * @property {number} width
 * @property {number} x
 * @property {PlacedNode[]} children
 */

// These limits bound the work for a frame, whatever the size of the tree.
const MAX_LEVELS = 64;
const MAX_SIBLINGS = 20;
const MAX_EXPANDED_NODES = 500;
/** The branches that led to this many of the latest solutions stay expanded. */
const EXPANDED_SOLUTIONS = 4;

const GAP = 5;

/**
 * @param {Recording} recording
 * @param {number} position
 * @param {{collapse: boolean, labelOf: (step: RecordedStep) => string}} options
 * @returns {PlacedNode[]} In preorder.
 */
export function layOutTree(recording, position, { collapse, labelOf }) {
  const now = recording.at(position);
  let top = now.node;
  while (top.parent && now.node.depth - top.depth < MAX_LEVELS) top = top.parent;
  let budget = MAX_EXPANDED_NODES;

  /**
   * @param {RecordedStep} step
   * @returns {PlacedNode}
   */
  function select(step) {
    const { choices, solutions } = recording.subtreeAt(step, position);
    const status = statusOf(step, now.position, solutions);
    const isRecent = recording.at(step.end).solutions > now.solutions - EXPANDED_SOLUTIONS;
    const isWanted = status === "solved" ? isRecent || !collapse : status === "failed" && !collapse;
    const isExpanded =
      status === "open" || (isWanted && budget > 0 && step.depth < top.depth + MAX_LEVELS);
    if (isExpanded && status !== "open") budget -= Math.min(MAX_SIBLINGS, step.children.length);
    const label = status === "future" || status === "solution" || !step.parent ? "" : labelOf(step);
    const count = isExpanded ? 0 : choices;
    const children = isExpanded ? selectChildren(step) : [];
    // Of a finished branch, only the choices are still of interest.
    const kept =
      collapse && status === "solved"
        ? children.filter((child) => child.status !== "rejected")
        : children;
    return place(step, status, label, count, kept);
  }

  /** @param {RecordedStep} step */
  function selectChildren({ children }) {
    const reached = partitionPoint(children, (child) => child.position <= now.position);
    const end = Math.min(children.length, Math.max(MAX_SIBLINGS, reached + MAX_SIBLINGS / 2));
    const start = Math.max(0, end - MAX_SIBLINGS);
    // The latest go first, so that they get the budget.
    const shown = children.slice(start, end).reverse().map(select).reverse();
    if (start > 0) shown.unshift(place(children[start - 1], "more", "", start, []));
    if (end < children.length)
      shown.push(place(children[end], "more", "", children.length - end, []));
    return shown;
  }

  const root = select(top);
  pack(root);
  /** @type {PlacedNode[]} */
  const nodes = [];
  /** @type {(node: PlacedNode, origin: number) => void} */
  const makeAbsolute = (node, origin) => {
    node.x += origin;
    nodes.push(node);
    for (const child of node.children) makeAbsolute(child, node.x);
  };
  makeAbsolute(root, 0);
  return nodes;
}

/**
 * @param {RecordedStep} step
 * @param {number} position
 * @param {number} solutions
 * @returns {Status}
 */
function statusOf(step, position, solutions) {
  if (step.position > position) return "future";
  if (step.action === "reject") return "rejected";
  if (step.action === "solution") return "solution";
  if (step.end > position) return "open";
  return solutions > 0 ? "solved" : "failed";
}

/**
 * @param {RecordedStep} step
 * @param {Status} status
 * @param {string} text
 * @param {number} count
 * @param {PlacedNode[]} children
 * @returns {PlacedNode}
 */
function place(step, status, text, count, children) {
  const label = text.length > 9 ? `${text.slice(0, 8)}…` : text;
  const narrow = { rejected: Math.max(12, 5.5 * label.length), future: 12, more: 30 };
  const width =
    status === "rejected" || status === "future" || status === "more"
      ? narrow[status]
      : Math.max(count > 0 ? 26 : 22, 10 + 7 * label.length);
  return { step, status, label, count, width, x: 0, children };
}

/**
 * Sets each child's `x` relative to its parent.
 * @param {PlacedNode} node
 * @returns {{left: number[], right: number[]}} The subtree's extent at each level.
 */
function pack(node) {
  const { children, width } = node;
  /** @type {{left: number[], right: number[]}} */
  const { left, right } = { left: [], right: [] };
  for (const child of children) {
    const contour = pack(child);
    const shared = right.slice(0, contour.left.length);
    child.x = Math.max(0, ...shared.map((edge, level) => edge + GAP - contour.left[level]));
    contour.left.forEach((edge, level) => (left[level] ??= edge + child.x));
    contour.right.forEach((edge, level) => (right[level] = edge + child.x));
  }
  const centre = (children.at(-1)?.x ?? 0) / 2;
  for (const child of children) child.x -= centre;
  return {
    left: [-width / 2, ...left.map((edge) => edge - centre)],
    right: [width / 2, ...right.map((edge) => edge - centre)],
  };
}
