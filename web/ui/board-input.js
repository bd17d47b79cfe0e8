// Lets the pointer and the keyboard work on a board: a cursor, presses, typing and strokes.

import { group, line, square } from "../boards/shapes.js";
import { fill, h, setText } from "../lib/dom.js";
import { capitalise } from "../lib/format.js";
import { cellName, hasCell, sameCell, toGraphemes } from "../problems/grid.js";
import { button } from "./controls.js";

/** @import { Frame } from "../boards/frame.js" */
/** @import { Point } from "../problems/grid.js" */
/**
 * @typedef {object} InputHandlers
 * @property {(cell: Point) => string} describe What a cell holds, for a screen reader.
 * @property {(cell: Point) => void} [onPress] A click, Space or Enter.
 * @property {(cell: Point) => void} [onDrag] The pointer, or an arrow with Shift, enters a cell.
 * @property {(cell: Point) => void} [onMove] The cursor has moved.
 * @property {(cell: Point, text: string) => void} [onText] A character, or "" for Backspace.
 * @property {(event: KeyboardEvent, cell: Point) => boolean} [onKey] True if it took the key.
 * @property {() => StrokeTool | undefined} [strokeTool] Replaces presses while it gives a tool.
 * @property {boolean} [opensKeyboard] Whether a phone shows its keyboard.
 */
/**
 * A stroke is a list of cells. It is dragged in one go, or built cell by cell and then finished.
 * @typedef {object} StrokeTool
 * @property {(cells: Point[]) => void} finish
 * @property {boolean} [isPair] Only the first and the last cell count, and the second finishes.
 */

/** @type {Record<string, Point>} */
export const ARROW_KEYS = {
  ArrowUp: { row: -1, column: 0 },
  ArrowDown: { row: 1, column: 0 },
  ArrowLeft: { row: 0, column: -1 },
  ArrowRight: { row: 0, column: 1 },
};

export class BoardInput {
  /** @type {Point} */
  cursor = { row: 0, column: 0 };
  /** @type {Point[]} */
  #stroke = [];
  /** @type {Frame | undefined} */
  #frame;
  /** @type {{last: Point, hasMoved: boolean} | undefined} */
  #drag;
  #overlay = group("");
  #status = h("span", { class: "visually-hidden", role: "status" });
  #handlers;
  #keys;

  /**
   * @param {string} label
   * @param {InputHandlers} handlers
   */
  constructor(label, handlers) {
    this.#handlers = handlers;
    this.#keys = h("input", {
      class: "board-keys",
      "aria-label": label,
      "aria-roledescription": "board",
      inputmode: handlers.opensKeyboard ? "text" : "none",
      autocomplete: "off",
      autocapitalize: "characters",
      spellcheck: "false",
      onkeydown: (event) => this.#onKey(event),
      oninput: (event) => /** @type {InputEvent} */ (event).isComposing || this.#takeText(),
      oncompositionend: () => this.#takeText(),
    });
    this.element = h(
      "div",
      {
        class: "board-box board-input",
        // Otherwise the browser would move the focus from the input to the page.
        onmousedown: (event) => event.preventDefault(),
        onpointerdown: (event) => this.#onPointerDown(event),
        onpointermove: (event) => this.#onPointerMove(event),
        onpointerup: () => this.#onPointerUp(),
        onpointercancel: () => (this.#drag = undefined),
      },
      this.#keys,
      this.#status,
    );
  }

  /**
   * Shows a board in place of the last one, and keeps the cursor and the focus.
   * @param {Frame} frame
   */
  setBoard(frame) {
    if (frame !== this.#frame) {
      this.#frame?.element.remove();
      this.#frame = frame;
      frame.element.append(this.#overlay);
      this.element.append(frame.element);
    }
    this.moveTo(this.cursor);
  }

  /** @param {Point} cell It is moved onto the board if it is outside. */
  moveTo({ row, column }) {
    const { rows = 0, columns = 0 } = this.#frame ?? {};
    if (rows * columns === 0) return;
    this.cursor = {
      row: Math.max(0, Math.min(rows - 1, row)),
      column: Math.max(0, Math.min(columns - 1, column)),
    };
    const cells = this.#strokeCells();
    fill(
      this.#overlay,
      group(
        "stroke",
        line("", cells),
        cells.map((cell) => square("", cell, { inset: 0.2 })),
      ),
      square("cursor", this.cursor, { inset: 0.04, radius: 0.08 }),
    );
    const name = capitalise(cellName(this.cursor));
    const selected = hasCell(cells, this.cursor) ? ", selected" : "";
    setText(this.#status, `${name}: ${this.#handlers.describe(this.cursor)}${selected}`);
  }

  focus() {
    this.#keys.focus({ preventScroll: true });
  }

  /** Passes the stroke, if there is one, to its tool. */
  finishStroke() {
    const cells = this.#strokeCells();
    this.cancelStroke();
    if (cells.length > 0) this.#handlers.strokeTool?.()?.finish(cells);
  }

  cancelStroke() {
    this.#stroke = [];
    this.moveTo(this.cursor);
  }

  #strokeCells() {
    const isPair = this.#handlers.strokeTool?.()?.isPair;
    return isPair ? this.#stroke.toSpliced(1, this.#stroke.length - 2) : this.#stroke;
  }

  /**
   * Returning to a cell of the stroke takes back the cells after it.
   * @param {Point} cell
   */
  #extendStroke(cell) {
    const index = this.#stroke.findIndex((other) => sameCell(other, cell));
    if (index < 0) this.#stroke.push(cell);
    else if (index === this.#stroke.length - 2) this.#stroke.pop();
    this.moveTo(cell);
  }

  /** @param {Point} cell */
  #go(cell) {
    this.moveTo(cell);
    this.#handlers.onMove?.(this.cursor);
  }

  #press() {
    const tool = this.#handlers.strokeTool?.();
    if (!tool) return this.#handlers.onPress?.(this.cursor);
    this.#extendStroke(this.cursor);
    if (tool.isPair && this.#stroke.length > 1) this.finishStroke();
  }

  #dragOn() {
    if (this.#handlers.strokeTool?.()) this.#extendStroke(this.cursor);
    else this.#handlers.onDrag?.(this.cursor);
  }

  #takeText() {
    const text = this.#keys.value.trim();
    this.#keys.value = "";
    for (const character of toGraphemes(text)) this.#handlers.onText?.(this.cursor, character);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    if (this.#handlers.onKey?.(event, this.cursor)) return event.preventDefault();
    const [{ key, shiftKey }, { row, column }] = [event, this.cursor];
    const step = ARROW_KEYS[key];
    if (step) {
      if (shiftKey && this.#stroke.length === 0) this.#dragOn();
      this.#go({ row: row + step.row, column: column + step.column });
      if (shiftKey) this.#dragOn();
    } else if (key === "Enter" && this.#stroke.length > 0) {
      if (this.#handlers.strokeTool?.()?.isPair) this.#extendStroke(this.cursor);
      this.finishStroke();
    } else if (key === "Enter" || key === " ") this.#press();
    else if (key === "Escape") this.cancelStroke();
    else if (key === "Backspace" || key === "Delete") this.#handlers.onText?.(this.cursor, "");
    else return;
    event.preventDefault();
  }

  /**
   * @param {PointerEvent} event
   * @param {number} reach How far from a cell's centre the pointer may be.
   */
  #cellAt({ clientX, clientY }, reach) {
    const matrix = this.#frame?.element.getScreenCTM();
    if (!this.#frame || !matrix) return undefined;
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(matrix.inverse());
    const isInside = x >= 0 && y >= 0 && x < this.#frame.columns && y < this.#frame.rows;
    const isNear = Math.hypot((x % 1) - 0.5, (y % 1) - 0.5) <= reach;
    return isInside && isNear ? { row: Math.floor(y), column: Math.floor(x) } : undefined;
  }

  /** @param {PointerEvent} event */
  #onPointerDown(event) {
    const cell = this.#cellAt(event, 1);
    if (!cell || event.button !== 0) return;
    this.focus();
    this.element.setPointerCapture(event.pointerId);
    this.#drag = { last: cell, hasMoved: false };
    this.#go(cell);
    this.#press();
  }

  /** @param {PointerEvent} event */
  #onPointerMove(event) {
    // The corners of a cell do not count, so that a diagonal drag skips the cells beside it.
    const cell = this.#drag && this.#cellAt(event, 0.48);
    if (!cell || sameCell(cell, this.#drag?.last)) return;
    // A quick drag jumps over cells.
    const from = this.#drag?.last ?? cell;
    const [down, right] = [cell.row - from.row, cell.column - from.column];
    const count = Math.max(Math.abs(down), Math.abs(right));
    this.#drag = { last: cell, hasMoved: true };
    for (let done = 1; done <= count; done++) {
      const row = from.row + Math.round((down * done) / count);
      this.#go({ row, column: from.column + Math.round((right * done) / count) });
      this.#dragOn();
    }
  }

  #onPointerUp() {
    if (this.#drag?.hasMoved) this.finishStroke();
    this.#drag = undefined;
  }
}

/**
 * Buttons that type into a board, for screens without a keyboard. Erasing gives "".
 * @param {string[]} symbols
 * @param {(symbol: string) => void} onPress
 */
export const keypad = (symbols, onPress) =>
  h(
    "div",
    { class: "keypad", role: "group", "aria-label": "Keypad" },
    symbols.map((symbol) => button(symbol, () => onPress(symbol))),
    button("Erase", () => onPress(""), { icon: "erase", iconOnly: true }),
  );
