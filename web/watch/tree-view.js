// The search tree on a canvas, with a camera that follows the search. Choosing a node goes to its step.

import { h, prefersReducedMotion } from "../lib/dom.js";
import { partitionPoint } from "./recording.js";
import { shortLabel, variableName } from "./sentences.js";
import { layOutTree } from "./tree-layout.js";
import { TreePainter, readPalette } from "./tree-painter.js";

/** @import { RecordedStep, Recording } from "./recording.js" */
/** @import { PlacedNode } from "./tree-layout.js" */

const MARGIN = 30;
const MIN_ROW = 42;

export class TreeView {
  /** The point of the tree at the centre of the canvas, and the pixels per unit. */
  #camera = { x: 0, y: 0, scale: 0 };
  #zoom = 1;
  /** Set while the user has dragged the tree away from the current node. */
  #isPanned = false;
  #collapse = true;
  #position = 0;
  #size = { width: 0, height: 0, fontScale: 1 };
  #rowHeight = 48;
  #frame = 0;
  /** @type {PlacedNode[]} */
  #nodes = [];
  /** @type {{x: number, y: number, hasMoved: boolean} | undefined} */
  #drag;
  #palette = readPalette();
  #recording;
  #onSeek;
  #canvas;

  /**
   * @param {Recording} recording
   * @param {{onSeek: (position: number) => void, tooltip: (position: number) => string}} handlers
   * @param {AbortSignal} signal
   */
  constructor(recording, { onSeek, tooltip }, signal) {
    this.#recording = recording;
    this.#onSeek = onSeek;
    const canvas = h("canvas", {
      tabindex: 0,
      role: "application",
      "aria-label":
        "Search tree. Up goes to the parent, Down to the first child, and Left and Right to the siblings.",
      onkeydown: (event) => this.#onKey(event),
      onpointerdown: (event) => {
        canvas.setPointerCapture(event.pointerId);
        this.#drag = { x: event.offsetX, y: event.offsetY, hasMoved: false };
      },
      onpointermove: (event) => {
        if (this.#drag) return this.#pan(event, this.#drag);
        const step = this.#stepAt(event);
        canvas.title = step ? tooltip(step.position) : "";
        canvas.classList.toggle("on-node", Boolean(step));
      },
      onpointerup: (event) => {
        const step = this.#drag?.hasMoved === false && this.#stepAt(event);
        this.#drag = undefined;
        if (step) onSeek(step.position);
      },
      onpointercancel: () => (this.#drag = undefined),
    });
    this.#canvas = canvas;
    this.element = h("div", { class: "tree" }, canvas);

    const observer = new ResizeObserver(([{ contentRect }]) => this.#resize(contentRect));
    observer.observe(this.element);
    signal.addEventListener("abort", () => observer.disconnect());
    const onTheme = () => {
      this.#palette = readPalette();
      this.#paint();
    };
    addEventListener("themechange", onTheme, { signal });
  }

  /** @param {number} position */
  show(position) {
    if (position !== this.#position) this.#isPanned = false;
    this.#position = position;
    const labelOf = (/** @type {RecordedStep} */ step) => shortLabel(this.#recording.problem, step);
    this.#nodes = layOutTree(this.#recording, position, { collapse: this.#collapse, labelOf });
    this.#paint();
  }

  /** @param {boolean} collapse Whether failed subtrees are collapsed. */
  setCollapse(collapse) {
    [this.#collapse, this.#isPanned] = [collapse, false];
    this.show(this.#position);
  }

  /** @param {number} factor */
  zoomBy(factor) {
    [this.#zoom, this.#isPanned] = [Math.max(0.2, Math.min(4, this.#zoom * factor)), false];
    this.#paint();
  }

  /** @param {{width: number, height: number}} size */
  #resize({ width, height }) {
    const fontScale = parseFloat(getComputedStyle(document.documentElement).fontSize) / 16;
    this.#size = { width, height, fontScale };
    this.#canvas.width = Math.round(width * devicePixelRatio);
    this.#canvas.height = Math.round(height * devicePixelRatio);
    this.#camera.scale = 0;
    this.#paint();
  }

  /**
   * Shows the whole tree if that leaves it legible, and otherwise the part around the current node.
   * @param {PlacedNode} current
   */
  #targetCamera(current) {
    const { width, height, fontScale } = this.#size;
    const levels = Math.max(1, this.#recording.maxDepth);
    const xs = this.#nodes.map(({ x }) => x);
    const [left, right] = [Math.min(...xs) - MARGIN, Math.max(...xs) + MARGIN];
    // A deep tree scrolls anyway, so only the whole tree is shrunk to show more levels.
    const [narrowest, lowest] = this.#collapse ? [0.85, 1] : [0.45, 0.6];
    const fitsAcross = Math.max(narrowest, width / fontScale / (right - left));
    const fitsDown = Math.max(lowest, height / fontScale / (levels * MIN_ROW + 2 * MARGIN));
    const scale = fontScale * this.#zoom * Math.min(1.25, fitsAcross, fitsDown);
    // The rows spread to fill the height. They follow the eased scale, so that they do not jump.
    const unzoomed = (this.#camera.scale || scale) / this.#zoom;
    const spread = Math.min((80 * fontScale) / unzoomed, (height / unzoomed - 2 * MARGIN) / levels);
    this.#rowHeight = Math.max(MIN_ROW, spread);
    const [top, bottom] = [-MARGIN, levels * this.#rowHeight + MARGIN];
    /** @type {(wanted: number, low: number, high: number, view: number) => number} */
    const within = (wanted, low, high, view) =>
      Math.max(low + view / 2, Math.min(high - view / 2, wanted));
    const [across, down] = [width / scale, height / scale];
    return {
      x: right - left < across ? (left + right) / 2 : within(current.x, left, right, across),
      y: within(current.step.depth * this.#rowHeight - down / 6, top, bottom, down),
      scale,
    };
  }

  /**
   * Eases toward the target, and jumps if the current node would be out of view.
   * @param {PlacedNode} current
   * @returns {boolean} Whether the camera has further to go.
   */
  #moveCamera(current) {
    if (this.#isPanned) return false;
    const [camera, target] = [this.#camera, this.#targetCamera(current)];
    const distance = Math.hypot(target.x - camera.x, target.y - camera.y) * target.scale;
    const isNear = distance < 0.5 && Math.abs(target.scale - camera.scale) < 0.002;
    const isFar = distance > this.#size.height / 2;
    const share = isNear || isFar || camera.scale === 0 || prefersReducedMotion() ? 1 : 0.18;
    for (const key of /** @type {const} */ (["x", "y", "scale"])) {
      camera[key] += share * (target[key] - camera[key]);
    }
    // After a jump the rows are still those of the old scale.
    if (share === 1) Object.assign(camera, this.#targetCamera(current));
    return share < 1;
  }

  #paint() {
    cancelAnimationFrame(this.#frame);
    const [{ width, height }, context] = [this.#size, this.#canvas.getContext("2d")];
    const now = this.#recording.at(this.#position);
    const current = this.#nodes.find(({ step }) => step === now.node);
    if (!context || !current || width === 0) return;
    if (this.#moveCamera(current)) this.#frame = requestAnimationFrame(() => this.#paint());

    const { x, y, scale } = this.#camera;
    context.reset();
    context.scale(devicePixelRatio, devicePixelRatio);
    context.transform(scale, 0, 0, scale, width / 2 - x * scale, height / 2 - y * scale);
    const [palette, rowHeight] = [this.#palette, this.#rowHeight];
    const painter = new TreePainter(context, palette, rowHeight, scale > 0.55);
    const inRows = this.#nodes.filter(
      ({ step }) => Math.abs(step.depth * rowHeight - y) < height / 2 / scale + rowHeight,
    );
    painter.edges(inRows);
    for (const node of inRows) {
      if (Math.abs(node.x - x) < width / 2 / scale + MARGIN) painter.node(node);
    }
    for (const { step, status } of inRows) {
      if (status === "open") this.#annotate(painter, step);
    }
    const { accent, infer, danger, warning, success } = palette;
    const rings = { choose: accent, infer, reject: danger, unchoose: warning, solution: success };
    painter.ring(current, rings[now.action]);
  }

  /**
   * Notes at the edges of the canvas what a level of the path decides, and what followed from it.
   * @param {TreePainter} painter
   * @param {RecordedStep} step
   */
  #annotate(painter, step) {
    const [{ x, scale }, y] = [this.#camera, step.depth * this.#rowHeight];
    const reach = this.#size.width / 2 / scale - 4;
    const name = step.parent ? variableName(this.#recording.problem, step) : "start";
    const { inferences } = this.#recording.subtreeAt(step, this.#position);
    painter.note(name, x - reach, y, this.#palette.muted, "left");
    painter.note(
      inferences ? `${inferences} inferred` : "",
      x + reach,
      y,
      this.#palette.infer,
      "right",
    );
  }

  /** @param {PointerEvent} event */
  #stepAt({ offsetX, offsetY }) {
    const { x, y, scale } = this.#camera;
    const across = x + (offsetX - this.#size.width / 2) / scale;
    const depth = Math.round(
      (y + (offsetY - this.#size.height / 2) / scale) / this.#rowHeight - 0.1,
    );
    const isHit = (/** @type {PlacedNode} */ node) =>
      node.step.depth === depth && Math.abs(node.x - across) < node.width / 2 + 3;
    return this.#nodes.find(isHit)?.step;
  }

  /**
   * @param {PointerEvent} event
   * @param {{x: number, y: number, hasMoved: boolean}} from
   */
  #pan({ offsetX: x, offsetY: y }, from) {
    if (!from.hasMoved && Math.hypot(x - from.x, y - from.y) < 5) return;
    this.#camera.x -= (x - from.x) / this.#camera.scale;
    this.#camera.y -= (y - from.y) / this.#camera.scale;
    [this.#drag, this.#isPanned] = [{ x, y, hasMoved: true }, true];
    this.#paint();
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const { node } = this.#recording.at(this.#position);
    const siblings = node.parent?.children ?? [];
    const index = partitionPoint(siblings, ({ position }) => position < node.position);
    /** @type {Record<string, RecordedStep | undefined>} */
    const targets = {
      ArrowUp: node.parent,
      ArrowDown: node.children[0],
      ArrowLeft: siblings[index - 1],
      ArrowRight: siblings[index + 1],
    };
    if (!(event.key in targets) || event.altKey) return;
    event.preventDefault();
    // At once, so that a second key before the next frame starts from the new node.
    this.#position = (targets[event.key] ?? node).position;
    this.#onSeek(this.#position);
  }
}
