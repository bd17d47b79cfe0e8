// Chess and draughts pieces, drawn on a grid of 100 units so that they need no font.

import { svg } from "../lib/dom.js";
import { disc, group, path } from "./shapes.js";

/** @import { Point } from "../problems/grid.js" */

/** @type {(x: number, y: number, radius: number) => string} */
const ball = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 1 ${2 * r} 0a${r} ${r} 0 1 1 ${-2 * r} 0z`;

const BASE = "M24 87h52v-7a4 4 0 0 0-4-4H28a4 4 0 0 0-4 4z";

/** @type {Record<string, string>} */
const BODIES = {
  k: "M46 11h8v8h8v8h-8v14l-4 7-4-7V27h-8v-8h8zM32 76C13 57 20 40 34 40c8 0 13 5 16 11 3-6 8-11 16-11 14 0 21 17 2 36z",
  q: `M30 76 18 38l18 17 2-28 12 25 12-25 2 28 18-17-12 38z${ball(16, 33, 5)}${ball(37.5, 21, 5)}${ball(62.5, 21, 5)}${ball(84, 33, 5)}`,
  r: "M32 76l4-35-8-6V17h10v8h7v-8h10v8h7v-8h10v18l-8 6 4 35z",
  b: `M35 76l5-14C24 50 36 34 50 23c14 11 26 27 10 39l5 14z${ball(50, 17, 5.5)}`,
  n: "M30 76c0-16 14-20 17-32-6 4-10 4-14 9-4 4-14-1-13-7l16-22 1-11 9 8c24 2 30 26 26 55z",
  p: "M33 76c7-8 10-15 10-22h-6v-7h7a13 13 0 1 1 12 0h7v7h-6c0 7 3 14 10 22z",
};

/**
 * @param {string} className
 * @param {Point} cell
 * @param {string} type A lower-case letter of a FEN.
 * @param {number} [size] In cells.
 */
export function chessPiece(className, { row, column }, type, size = 0.92) {
  const corner = (1 - size) / 2;
  const transform = `translate(${column + corner} ${row + corner}) scale(${size / 100})`;
  return svg("path", { class: `piece ${className}`, transform, d: BODIES[type] + BASE });
}

/**
 * @param {Point} cell
 * @param {string} piece "b" or "w" for a man, and "B" or "W" for a king.
 */
export function draughtsPiece(cell, piece) {
  const crown = `M${cell.column + 0.36} ${cell.row + 0.6}l-.04-.2.11.08.07-.12.07.12.11-.08-.04.2z`;
  return group(
    `man ${/w/i.test(piece) ? "white" : "black"}`,
    disc("", cell, 0.37),
    disc("rim", cell, 0.27),
    /[BW]/.test(piece) && path("crown", crown),
  );
}
