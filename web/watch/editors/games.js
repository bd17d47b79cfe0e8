// The editors of chess and draughts positions.

import { h } from "../../lib/dom.js";
import { capitalise } from "../../lib/format.js";
import { DARK_SQUARES, readCheckers, writeCheckers } from "../../problems/checkers.js";
import { PIECE_NAMES, isWhite, readFen, writeFen } from "../../problems/chess.js";
import { hasCell, withTile } from "../../problems/grid.js";
import { field, numberField, select, textInput } from "../../ui/controls.js";

/** @import { Point } from "../../problems/grid.js" */
/** @import { EditContext, Editor } from "./index.js" */
/** @typedef {{squares: string[][], whiteToMove: boolean}} Position */

/** @type {(context: EditContext<Api.ChessMate>) => Editor} */
export function chessEditor(context) {
  const { get, set } = context;
  const pieces = [..."KQRBNPkqrbnp"].map((piece) => [
    piece,
    `${isWhite(piece) ? "white" : "black"} ${PIECE_NAMES[piece.toLowerCase()]}`,
  ]);
  return positionEditor(context, {
    read: readFen,
    write: writeFen,
    pieces: Object.fromEntries(pieces),
    isPlayable: () => true,
    depthField: () =>
      numberField("Mate in", get().mateIn ?? 0, { min: 1, max: 20 }, (mateIn) =>
        set({ ...get(), mateIn }),
      ),
  });
}

/** @type {(context: EditContext<Api.Checkers>) => Editor} */
export function checkersEditor(context) {
  const { get, set } = context;
  return positionEditor(context, {
    read: readCheckers,
    write: writeCheckers,
    pieces: { b: "black man", B: "black king", w: "white man", W: "white king" },
    isPlayable: (cell) => hasCell(DARK_SQUARES, cell),
    depthField: () =>
      numberField("Plies", get().plies ?? 0, { min: 1, max: 40 }, (plies) =>
        set({ ...get(), plies }),
      ),
  });
}

/**
 * @param {EditContext<{fen?: string}>} context
 * @param {object} game
 * @param {(fen?: string) => Position} game.read
 * @param {(position: Position) => string} game.write
 * @param {Record<string, string>} game.pieces The name of each piece, by its letter.
 * @param {(cell: Point) => boolean} game.isPlayable
 * @param {() => HTMLElement} game.depthField
 * @returns {Editor}
 */
function positionEditor({ get, set }, { read, write, pieces, isPlayable, depthField }) {
  let [brush] = Object.keys(pieces);
  const position = () => read(get().fen);
  const fen = textInput("", (fen) => set({ ...get(), fen }), { class: "mono" });

  /** @param {Partial<Position>} changes */
  function update(changes) {
    fen.value = write({ ...position(), ...changes });
    set({ ...get(), fen: fen.value });
  }
  /** @type {(cell: Point, piece: string) => void} */
  const put = (cell, piece) => {
    if (isPlayable(cell)) update({ squares: withTile(position().squares, cell, piece) });
  };

  function fields() {
    fen.value = get().fen || write(position());
    const brushes = Object.entries(pieces).map(
      ([piece, name]) => /** @type {const} */ ([piece, capitalise(name)]),
    );
    const sides = /** @type {const} */ ([
      ["w", "White"],
      ["b", "Black"],
    ]);
    const side = select(sides, position().whiteToMove ? "w" : "b", (side) =>
      update({ whiteToMove: side === "w" }),
    );
    return [
      field(
        "Piece to place",
        select(brushes, brush, (piece) => (brush = piece)),
      ),
      h("div", { class: "fields" }, field("To move", side), depthField()),
      field("Position (FEN)", fen),
    ];
  }

  return {
    help: "Press a square to place the chosen piece, or to remove the piece that is there.",
    fields,
    handlers: {
      describe: ({ row, column }) => pieces[position().squares[row][column]] ?? "empty",
      onPress: (cell) => put(cell, position().squares[cell.row][cell.column] === "." ? brush : "."),
      onText: (cell, text) => (text === "" || text in pieces) && put(cell, text || "."),
    },
  };
}
