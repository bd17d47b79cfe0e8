// The editor's state: the puzzle and its history, the cursor, and what the daemon has found.

import { UndoHistory } from "../lib/undo.js";
import { allCells } from "../problems/grid.js";
import { BLOCK, OPEN, sizeOf, tileAt, toGridMessage, toWordList } from "./puzzle.js";
import { Layout } from "./slots.js";

/** @import { Point } from "../problems/grid.js" */
/** @import { Placement } from "./edits.js" */
/** @import { Puzzle, Settings } from "./puzzle.js" */
/** @import { Slot } from "./slots.js" */
/** @typedef {Pick<Editor, "cursor" | "down" | "anchor" | "counts" | "preview" | "conflict">} View */

export class Editor {
  /** @type {Point} */
  cursor = { row: 0, column: 0 };
  down = false;
  /** @type {Point | undefined} The corner of the selection that is opposite the cursor. */
  anchor;
  /** What propagation leaves: the number of words by slot key, and the letters of each cell. */
  counts = {
    /** @type {Map<string, number>} */
    words: new Map(),
    /** @type {{cell: Point, letters: string[]}[]} */
    cells: [],
  };
  /** @type {Placement[]} Letters that are shown, but are not in the puzzle. */
  preview = [];
  /** @type {Point[]} The cells that made the last fill impossible. */
  conflict = [];
  /** Changes exactly when the problem to fill does, and not with a clue or the cursor. */
  problemKey = "";
  /** Counts the uploads, since one can replace a word list without changing its name. */
  listVersion = 0;

  /** @type {Set<() => void>} */
  #watchers = new Set();
  #shapeKey = "";
  /** @type {unknown} */
  #lastEditKind;

  /** @param {Puzzle} puzzle */
  constructor(puzzle) {
    this.history = new UndoHistory(puzzle);
    this.layout = new Layout(puzzle);
    this.refresh();
  }

  get puzzle() {
    return this.history.state;
  }

  /**
   * The slot at the cursor. If the cell has only one, the direction does not matter.
   * @returns {Slot | undefined}
   */
  get slot() {
    const slots = this.layout.through(this.cursor);
    return slots.find((slot) => slot.down === this.down) ?? slots[0];
  }

  /** The selected rectangle's cells, or none. */
  get selection() {
    const { cursor, anchor } = this;
    if (!anchor) return [];
    const [top, left] = [Math.min(cursor.row, anchor.row), Math.min(cursor.column, anchor.column)];
    const [rows, columns] = [cursor.row - anchor.row, cursor.column - anchor.column].map(Math.abs);
    const cells = allCells(rows + 1, columns + 1);
    return cells.map(({ row, column }) => ({ row: top + row, column: left + column }));
  }

  /**
   * Calls `listener` now, and whenever one of the values that `select` returns has changed.
   * @param {() => unknown[]} select
   * @param {() => void} listener
   */
  watch(select, listener) {
    /** @type {unknown[] | undefined} */
    let seen;
    const check = () => {
      const values = select();
      if (values.every((value, index) => seen && value === seen[index])) return;
      seen = values;
      listener();
    };
    this.#watchers.add(check);
    check();
  }

  /** @param {Partial<View>} change */
  update(change) {
    Object.assign(this, change);
    for (const check of this.#watchers) check();
  }

  /**
   * Moves the cursor, within the grid, and drops the selection.
   * @param {Point} cell
   * @param {boolean} [down]
   */
  moveTo(cell, down = this.down) {
    const { rows, columns } = sizeOf(this.puzzle);
    const row = Math.max(0, Math.min(rows - 1, cell.row));
    const column = Math.max(0, Math.min(columns - 1, cell.column));
    this.update({ cursor: { row, column }, down, anchor: undefined });
  }

  /**
   * @param {Puzzle} puzzle
   * @param {unknown} [kind] Consecutive edits of one kind are undone together.
   */
  edit(puzzle, kind) {
    if (JSON.stringify(puzzle) === JSON.stringify(this.puzzle)) return;
    if (kind && kind === this.#lastEditKind) this.history.state = puzzle;
    else this.history.push(puzzle);
    this.refresh(kind);
  }

  /** @param {Partial<Settings>} change */
  configure(change) {
    const settings = { ...this.puzzle.settings, ...change };
    this.edit({ ...this.puzzle, settings }, Object.keys(change).join());
  }

  /**
   * Brings the rest up to date after the history has changed.
   * @param {unknown} [editKind]
   */
  refresh(editKind) {
    const { puzzle } = this;
    this.#lastEditKind = editKind;
    const blocks = puzzle.tiles.map((row) => row.map((tile) => Number(tile === BLOCK)));
    const shapeKey = JSON.stringify([blocks, puzzle.barsRight, puzzle.barsBelow]);
    if (shapeKey !== this.#shapeKey) this.layout = new Layout(puzzle);
    this.#shapeKey = shapeKey;
    const problemKey = JSON.stringify([this.toCrossword(puzzle), this.listVersion]);
    const outdated = problemKey === this.problemKey ? {} : { preview: [], conflict: [] };
    this.problemKey = problemKey;
    this.update(outdated);
  }

  /**
   * The problem of filling a puzzle that has the current layout.
   * @param {Puzzle} puzzle
   * @returns {Api.Crossword}
   */
  toCrossword(puzzle) {
    // The daemon refuses an empty cell that is in no slot, which is common while blocks are placed.
    /** @param {Point} cell */
    const isStranded = (cell) => tileAt(puzzle, cell) === OPEN && !this.layout.through(cell).length;
    const tiles = puzzle.tiles.map((tiles, row) =>
      tiles.map((tile, column) => (isStranded({ row, column }) ? BLOCK : tile)),
    );
    const { allowRepeats, maxSharedSubstring } = puzzle.settings;
    const wordList = toWordList(puzzle.settings);
    return { ...toGridMessage({ ...puzzle, tiles }), wordList, allowRepeats, maxSharedSubstring };
  }
}
