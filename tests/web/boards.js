// Reads and operates the boards of a page, as a user sees them.

/** @import { Locator, Page } from "playwright-core" */

import { deflateSync } from "node:zlib";

/**
 * A link with data, as the app writes it.
 * @param {string} path It ends in "?" or "&".
 * @param {unknown} data
 */
export const linkTo = (path, data) =>
  `/#/${path}data=${deflateSync(JSON.stringify(data)).toString("base64url")}`;

/**
 * The place on the screen of a cell's centre, on the board that takes input.
 * @param {Page} page
 * @param {number} row
 * @param {number} column
 */
function centreOf(page, row, column) {
  return page.locator(".board-input svg").evaluate(
    (board, [x, y]) => {
      const matrix = /** @type {SVGSVGElement} */ (board).getScreenCTM() ?? undefined;
      const point = new DOMPoint(x, y).matrixTransform(matrix);
      return { x: point.x, y: point.y };
    },
    [column + 0.5, row + 0.5],
  );
}

/**
 * Drags through cells. With one cell it is a click.
 * @param {Page} page
 * @param {[row: number, column: number][]} cells
 */
export async function drag(page, ...cells) {
  for (const [index, cell] of cells.entries()) {
    const { x, y } = await centreOf(page, ...cell);
    await page.mouse.move(x, y);
    if (index === 0) await page.mouse.down();
  }
  await page.mouse.up();
}

/**
 * @param {Page} page
 * @param {string} keys Separated by spaces.
 */
export async function pressKeys(page, keys) {
  for (const key of keys.split(" ")) await page.keyboard.press(key);
}

/**
 * Waits until a locator has exactly this many matches.
 * @param {Locator} locator
 * @param {number} count
 */
export async function waitForCount(locator, count) {
  if (count > 0) await locator.nth(count - 1).waitFor({ state: "attached" });
  await locator.nth(count).waitFor({ state: "detached" });
}

/**
 * The figure under a label.
 * @param {Page | Locator} scope
 * @param {string} label
 */
export const figure = (scope, label) => scope.locator(`dt:text-is("${label}") + dd`);
