// The shapes that boards are made of. One unit is the side of a cell.

import { svg } from "../lib/dom.js";
import { cellKey } from "../problems/grid.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { Point } from "../problems/grid.js" */

/** The font size in boards.css. Text is scaled from it, since browsers enlarge very small fonts. */
const FONT_SIZE = 20;

/**
 * @param {string} className
 * @param {Child[]} children
 */
export const group = (className, ...children) => svg("g", { class: className }, ...children);

/**
 * @param {string} className
 * @param {string} data
 */
export const path = (className, data) => svg("path", { class: className, d: data });

/**
 * @param {string} className
 * @param {Point} cell
 * @param {{inset?: number, radius?: number, width?: number, height?: number}} [options]
 */
export const square = (className, cell, { inset = 0, radius = 0, width = 1, height = 1 } = {}) =>
  svg("rect", {
    class: className,
    x: cell.column + inset,
    y: cell.row + inset,
    width: width - 2 * inset,
    height: height - 2 * inset,
    rx: radius,
  });

/**
 * Many whole cells as one element.
 * @param {string} className
 * @param {readonly Point[]} cells
 */
export const squares = (className, cells) =>
  path(`${className} crisp`, cells.map(({ row, column }) => `M${column} ${row}h1v1h-1z`).join(""));

/**
 * @param {string} className
 * @param {Point} cell
 * @param {number} radius
 */
export const disc = (className, { row, column }, radius) =>
  svg("circle", { class: className, cx: column + 0.5, cy: row + 0.5, r: radius });

/**
 * Text at the centre of a cell, which shrinks to fit `width`.
 * @param {string} className
 * @param {Point} cell
 * @param {string | number} content
 * @param {{size?: number, width?: number}} [options]
 */
export function text(className, { row, column }, content, { size = 0.58, width = 0.86 } = {}) {
  const fitted = Math.min(size, width / (0.62 * String(content).length));
  const transform = `translate(${column + 0.5} ${row + 0.5}) scale(${fitted / FONT_SIZE})`;
  return svg("text", { class: className, transform }, content);
}

/**
 * @param {Point} cell
 * @param {number} down
 * @param {number} right
 */
export const offset = ({ row, column }, down, right) => ({
  row: row + down,
  column: column + right,
});

/**
 * A line through the centres of cells.
 * @param {string} className
 * @param {readonly Point[]} cells
 */
export function line(className, cells) {
  const points = cells.map(({ row, column }) => `${column + 0.5} ${row + 0.5}`);
  // The first point is repeated so that a line of one cell shows as a dot.
  return path(`line ${className}`, points.length ? `M${points[0]}L${points.join("L")}` : "");
}

/**
 * The point at a distance from `from`, toward `to`.
 * @param {Point} from
 * @param {Point} to
 * @param {number} distance
 */
export function toward(from, to, distance) {
  const [down, right] = [to.row - from.row, to.column - from.column];
  const scale = distance / (Math.hypot(down, right) || 1);
  return offset(from, down * scale, right * scale);
}

/**
 * A line with a head at its last cell.
 * @param {string} className
 * @param {readonly Point[]} cells At least two.
 */
export function arrow(className, cells) {
  const [before, tip] = cells.slice(-2);
  const base = toward(tip, before, 0.18);
  const [down, right] = [0.8 * (tip.row - base.row), 0.8 * (tip.column - base.column)];
  const head = [offset(base, right, -down), tip, offset(base, -right, down)];
  return group(className, line("", cells), line("", head));
}

/**
 * @param {string} className
 * @param {Point} cell
 * @param {number} radius
 */
export function cross(className, { row, column }, radius) {
  const [x, y, size] = [column + 0.5 - radius, row + 0.5 - radius, 2 * radius];
  return path(`line ${className}`, `M${x} ${y}l${size} ${size}m0 ${-size}l${-size} ${size}`);
}

/**
 * The outline of a set of cells, drawn `inset` inside it.
 * @param {string} className
 * @param {readonly Point[]} cells
 * @param {number} [inset]
 */
export function outline(className, cells, inset = 0) {
  const members = new Set(cells.map(cellKey));
  const sides = [
    [-1, 0],
    [1, 0],
    [0, -1],
    [0, 1],
  ];
  const segments = cells.flatMap((cell) =>
    sides.map(([down, right]) => {
      /** @type {(rows: number, columns: number) => boolean} */
      const has = (rows, columns) => members.has(cellKey(offset(cell, rows, columns)));
      if (has(down, right)) return "";
      const ends = [-1, 1].map((sign) => {
        const [alongDown, alongRight] = [sign * Math.abs(right), sign * Math.abs(down)];
        // A side stops short at an outer corner, and runs on at an inner one.
        let reach = 0.5 - inset;
        if (has(alongDown, alongRight)) {
          reach = has(alongDown + down, alongRight + right) ? 0.5 + inset : 0.5;
        }
        const x = cell.column + 0.5 + right * (0.5 - inset) + alongRight * reach;
        return `${x} ${cell.row + 0.5 + down * (0.5 - inset) + alongDown * reach}`;
      });
      return `M${ends.join("L")}`;
    }),
  );
  return path(className, segments.join(""));
}
