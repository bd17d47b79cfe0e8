// The setter's tools, each with a small picture of what it draws.

import { sudokuRules } from "../../boards/sudoku.js";
import { text } from "../../boards/shapes.js";
import { h, svg } from "../../lib/dom.js";
import { icon } from "../../ui/icons.js";
import { addCage, addDot, addLine, extendRegion } from "./rules.js";

/** @import { Point } from "../../problems/grid.js" */
/**
 * @typedef {object} Tool
 * @property {string} label
 * @property {string} help
 * @property {(sudoku: Api.Sudoku, cells: Point[]) => Api.Sudoku} [draw]
 * @property {number} [minCells] The default is 2.
 * @property {boolean} [isPair]
 * @property {import("../../ui/icons.js").IconName} [icon]
 */

/** @type {(kind: import("./rules.js").LineKind, label: string, help: string) => Tool} */
const lineTool = (kind, label, help) => ({
  label,
  help,
  draw: (sudoku, cells) => addLine(sudoku, kind, cells),
});

/** @type {(black: boolean, label: string, help: string) => Tool} */
const dotTool = (black, label, help) => ({
  label,
  help,
  isPair: true,
  draw: (sudoku, pair) => addDot(sudoku, pair, black),
});

export const TOOLS = /** @satisfies {Record<string, Tool>} */ ({
  digit: { label: "Digit", help: "Choose a cell, and type a given digit." },
  cage: {
    label: "Cage",
    help: "Drag over the cells of a cage, then type its sum.",
    draw: addCage,
    minCells: 1,
  },
  thermometer: lineTool("thermometers", "Thermo", "Drag from the bulb. Digits increase along it."),
  arrow: lineTool("arrows", "Arrow", "Drag from the circle, which is the sum of the other cells."),
  renban: lineTool("renbans", "Renban", "Drag a line of consecutive digits in any order."),
  whisper: lineTool(
    "whispers",
    "Whisper",
    "Drag a line on which neighbours differ by half the side or more.",
  ),
  white: dotTool(false, "White dot", "Drag between two cells that hold consecutive digits."),
  black: dotTool(true, "Black dot", "Drag between two cells, one of which is double the other."),
  region: {
    label: "Region",
    help: "Drag from a box to extend it. All regions must end with the same size.",
    draw: extendRegion,
    icon: "puzzle",
  },
  erase: {
    label: "Erase",
    help: "Press a cell to remove its digit or one of its rules.",
    icon: "erase",
  },
});

/**
 * @param {Tool} selected
 * @param {(tool: Tool) => void} onChange
 */
export function toolPalette(selected, onChange) {
  const options = Object.values(TOOLS).map((/** @type {Tool} */ tool) =>
    h(
      "label",
      {},
      h("input", {
        type: "radio",
        name: "tool",
        checked: tool === selected,
        onchange: () => onChange(tool),
      }),
      tool.icon ? icon(tool.icon) : picture(tool),
      tool.label,
    ),
  );
  return h(
    "div",
    { class: "segmented palette", role: "radiogroup", "aria-label": "Tool" },
    options,
  );
}

/** @param {Tool} tool */
function picture({ draw, isPair }) {
  const cells = [0, 1].map((column) => ({ row: 0, column }));
  const drawing = draw
    ? sudokuRules(draw({}, cells))
    : text("given", { row: 0, column: 0.5 }, 5, { size: 0.9 });
  const viewBox = isPair ? "0.5 0.25 1 0.5" : "0 0 2 1";
  return svg("svg", { class: "board", viewBox, "aria-hidden": true }, drawing);
}
