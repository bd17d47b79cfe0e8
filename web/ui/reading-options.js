// The choices between the readings of an ambiguous file. The daemon's errors and notes name them
// as flags of the command line, so each flag that is named gets a control.

import { h } from "../lib/dom.js";
import { button, field, select, textInput } from "./controls.js";

/** @typedef {Api.ReadOptions & {encoding?: string}} Reading */

const YES_OR_NO = { yes: true, no: false };

/**
 * An option without `values` takes text.
 * @type {{flag: string, name: keyof Reading, label: string, values?: Record<string, unknown>}[]}
 */
const OPTIONS = [
  { flag: "--side", name: "side", label: "Side of the Sudoku", values: { 4: 4, 16: 16 } },
  { flag: "--symbols", name: "symbols", label: "Symbols, in ascending order" },
  { flag: "--walls", name: "walls", label: "Characters that are walls" },
  { flag: "--blocks", name: "blocks", label: "Characters that are blocks" },
  { flag: "--encoding", name: "encoding", label: "Encoding, such as latin1" },
  { flag: "--header", name: "header", label: "The first row is a header", values: YES_OR_NO },
  { flag: "--spaced", name: "spaced", label: "A space follows each cell", values: YES_OR_NO },
  { flag: "--open-ends", name: "openEnds", label: "Short rows end open", values: YES_OR_NO },
  {
    flag: "--boards",
    name: "boards",
    label: "Grids to read",
    values: {
      all: "BOARD_SELECTION_ALL",
      first: "BOARD_SELECTION_FIRST",
      joined: "BOARD_SELECTION_JOINED",
    },
  },
];

/**
 * A form for the options that `messages` names or that are already set, if there are any.
 * @param {string} messages
 * @param {Reading} current
 * @param {(reading: Reading) => void} onSubmit
 */
export function readingForm(messages, current, onSubmit) {
  /** @type {Record<string, unknown>} */
  const reading = { ...current };
  const relevant = OPTIONS.filter(({ flag, name }) => messages.includes(flag) || name in current);
  const fields = relevant.map(({ flag, name, label, values }) => {
    const keys = Object.keys(values ?? {});
    const control = values
      ? select(
          [["", "Decide for me"], ...keys.map((key) => /** @type {const} */ ([key, key]))],
          keys.find((key) => values[key] === reading[name]) ?? "",
          (key) => (reading[name] = values[key]),
        )
      : textInput(String(reading[name] ?? ""), (text) => (reading[name] = text));
    return field(`${label} (${flag})`, control);
  });
  const again = button("Read it again", () => onSubmit(reading));
  return fields.length > 0 && h("div", { class: "stack" }, fields, again);
}
