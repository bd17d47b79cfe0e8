// Paints a laid-out search tree on a canvas. Each status has a shape as well as a colour.

import { h } from "../lib/dom.js";
import { formatCompact } from "../lib/format.js";

/** @import { PlacedNode } from "./tree-layout.js" */
/** @typedef {Record<(typeof TOKENS)[number], string> & {font: string}} Palette */

const TOKENS = /** @type {const} */ ([
  "surface",
  "sunken",
  "line",
  "line-strong",
  "muted",
  "text",
  "accent",
  "on-accent",
  "success",
  "success-soft",
  "danger",
  "warning",
  "infer",
]);

const NODE_HEIGHT = 22;

/** The current values of the design tokens, which a canvas cannot read for itself. */
export function readPalette() {
  const probe = document.body.appendChild(h("span"));
  const entries = TOKENS.map((token) => {
    probe.style.color = `var(--${token})`;
    return [token, getComputedStyle(probe).color];
  });
  const font = getComputedStyle(probe).fontFamily;
  probe.remove();
  return /** @type {Palette} */ ({ ...Object.fromEntries(entries), font });
}

export class TreePainter {
  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Palette} palette
   * @param {number} rowHeight
   * @param {boolean} withText False when the text would be too small to read.
   */
  constructor(context, palette, rowHeight, withText) {
    this.context = context;
    this.palette = palette;
    this.rowHeight = rowHeight;
    this.withText = withText;
    context.textBaseline = "middle";
    context.lineCap = "round";
    context.font = `600 11px ${palette.font}`;
  }

  /** @param {PlacedNode[]} parents */
  edges(parents) {
    const { context, palette, rowHeight } = this;
    const [faint, plain, solved, open] = [new Path2D(), new Path2D(), new Path2D(), new Path2D()];
    const paths = { future: faint, more: faint, rejected: faint, failed: plain };
    const pathFor = { ...paths, solved, solution: solved, open };
    for (const { x, step, children } of parents) {
      const y = step.depth * rowHeight;
      for (const child of children) {
        const isSmall = pathFor[child.status] === faint;
        pathFor[child.status].moveTo(x, y);
        pathFor[child.status].lineTo(child.x, y + rowHeight - (isSmall ? 7 : 4));
      }
    }
    /** @type {[Path2D, string, number][]} */
    const strokes = [
      [faint, palette.line, 1],
      [plain, palette["line-strong"], 1],
      [solved, palette.success, 2],
      [open, palette.accent, 3],
    ];
    for (const [path, colour, width] of strokes) {
      [context.strokeStyle, context.lineWidth] = [colour, width];
      context.stroke(path);
    }
  }

  /** @param {PlacedNode} node */
  node(node) {
    const { context, palette } = this;
    const { x, status, label, count, step } = node;
    const y = step.depth * this.rowHeight;
    if (status === "future") {
      context.beginPath();
      context.arc(x, y, 3, 0, 2 * Math.PI);
      this.#finish(undefined, palette["line-strong"], 1);
    } else if (status === "more") {
      this.text(`+${formatCompact(count)}`, x, y, palette.muted, "center", 0.85);
    } else if (status === "rejected") {
      this.#polyline(x, y - 2, [-3, -3, 3, 3, 0, 0, 3, -3, -3, 3]);
      this.#finish(undefined, palette.danger, 1.7);
      if (this.rowHeight > 32) this.text(label, x, y + 10, palette.muted, "center", 0.75);
    } else if (status === "solution") {
      this.#pill(node, 0);
      this.#finish(palette.success);
      this.#polyline(x, y, [-5, 0, -1.5, 4, 5, -4]);
      this.#finish(undefined, palette["on-accent"], 2.2);
    } else {
      this.#choice(node, y);
    }
  }

  /**
   * @param {PlacedNode} node
   * @param {string} colour
   */
  ring(node, colour) {
    const isCross = node.status === "rejected";
    this.#pill(node, isCross ? 1.5 : 3.5, isCross ? 3 : 0);
    this.#finish(undefined, colour, 2);
  }

  /**
   * @param {string} text
   * @param {number} x
   * @param {number} y
   * @param {string} colour
   * @param {CanvasTextAlign} [align]
   * @param {number} [scale]
   */
  text(text, x, y, colour, align = "center", scale = 1) {
    if (!this.withText || !text) return;
    const { context } = this;
    [context.fillStyle, context.textAlign] = [colour, align];
    // Scaling is much cheaper than changing the font.
    context.scale(scale, scale);
    context.fillText(text, x / scale, y / scale + 0.5);
    context.scale(1 / scale, 1 / scale);
  }

  /**
   * Text on a plate, which may lie over the tree.
   * @param {string} text
   * @param {number} x
   * @param {number} y
   * @param {string} colour
   * @param {"left" | "right"} align
   */
  note(text, x, y, colour, align) {
    if (!this.withText || !text) return;
    const { width } = this.context.measureText(text);
    this.context.fillStyle = this.palette.surface;
    this.context.fillRect(x - 4 - (align === "right" ? width : 0), y - 9, width + 8, 18);
    this.text(text, x, y, colour, align);
  }

  /**
   * @param {PlacedNode} node
   * @param {number} y
   */
  #choice(node, y) {
    const { palette } = this;
    const { x, status, count } = node;
    const [fill, stroke, ink] =
      status === "open"
        ? [palette.accent, undefined, palette["on-accent"]]
        : status === "solved"
          ? [palette["success-soft"], palette.success, palette.success]
          : [palette.sunken, palette["line-strong"], palette.muted];
    if (count > 0) {
      const base = Math.min(30, this.rowHeight - 12);
      this.#polyline(x, y, [0, 2, 13, base, -13, base, 0, 2]);
      this.#finish(fill, stroke, 1);
      if (base > 24) this.text(formatCompact(count), x, y + base - 6, ink, "center", 0.72);
    }
    this.#pill(node, 0);
    this.#finish(fill, stroke, status === "solved" ? 2 : 1);
    this.text(node.label, x, y, ink);
  }

  /**
   * @param {PlacedNode} node
   * @param {number} margin
   * @param {number} [extra] Further height, for the label under a cross.
   */
  #pill({ x, width, step }, margin, extra = 0) {
    const [across, down] = [Math.max(width, 16) + 2 * margin, NODE_HEIGHT + 2 * margin];
    this.context.beginPath();
    this.context.roundRect(
      x - across / 2,
      step.depth * this.rowHeight - down / 2 + extra / 2,
      across,
      down + extra,
      extra ? 6 : 99,
    );
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {number[]} offsets Pairs of x and y.
   */
  #polyline(x, y, offsets) {
    this.context.beginPath();
    for (let at = 0; at < offsets.length; at += 2) {
      this.context.lineTo(x + offsets[at], y + offsets[at + 1]);
    }
  }

  /**
   * @param {string | undefined} fill
   * @param {string} [stroke]
   * @param {number} [lineWidth]
   */
  #finish(fill, stroke, lineWidth = 1) {
    const { context } = this;
    if (fill) {
      context.fillStyle = fill;
      context.fill();
    }
    if (stroke) {
      [context.strokeStyle, context.lineWidth] = [stroke, lineWidth];
      context.stroke();
    }
  }
}
