// Make and play puzzles.

import { gamePage } from "./game-page.js";
import { makePage } from "./make-page.js";
import { printPage } from "./print-page.js";
import { setterPage } from "./setter/page.js";

const PAGES = new Map([
  ["game", gamePage],
  ["print", printPage],
  ["setter", setterPage],
]);

/**
 * @param {HTMLElement} root
 * @param {import("../lib/router.js").Route} route
 */
export function mount(root, route) {
  (PAGES.get(route.page) ?? makePage)(root, route);
}
