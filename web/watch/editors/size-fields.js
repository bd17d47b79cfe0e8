import { h } from "../../lib/dom.js";
import { resizeTiles } from "../../problems/grid.js";
import { numberField } from "../../ui/controls.js";

/**
 * Fields for the rows and the columns of a board.
 * @param {() => string[][]} getTiles
 * @param {(tiles: string[][]) => void} setTiles
 * @param {number} max
 */
export function sizeFields(getTiles, setTiles, max) {
  const size = () => ({ rows: getTiles().length, columns: getTiles()[0]?.length ?? 0 });
  /** @param {{rows: number, columns: number}} size */
  const resize = ({ rows, columns }) => setTiles(resizeTiles(getTiles(), rows, columns, "."));
  const range = { min: 2, max };
  return h(
    "div",
    { class: "fields" },
    numberField("Rows", size().rows, range, (rows) => resize({ ...size(), rows })),
    numberField("Columns", size().columns, range, (columns) => resize({ ...size(), columns })),
  );
}
