import assert from "node:assert/strict";

import { drag, linkTo, pressKeys, waitForCount } from "./boards.js";
import { assertAccessible, browserSuite, press, see } from "./suite.js";

const test = browserSuite();
const SOLVED = "Solved. Well done!";

/** Its solution is 1234, 3412, 2143, 4321. */
const SMALL_SUDOKU = { sudoku: { grid: ["..34", "3412", ".143", "4321"] } };

/** @param {import("playwright-core").Page} page */
async function followHint(page) {
  await press(page, "Hint");
  const next = page.locator(".notice.hint button");
  while ((await next.innerText()) === "Next step") await next.click();
  await next.click();
}

test("each kind is generated, and a hint makes a correct move", async ({ page }) => {
  const sizes = {
    "Sudoku Classic": "6",
    Killer: "6",
    Region: "6",
    "Word search": "",
    Maze: "",
    "Fill-in": "5",
  };
  for (const [name, size] of Object.entries(sizes)) {
    await page.goto("/#/play");
    await page.getByRole("radio", { name }).check();
    if (size) await page.getByLabel("Size").selectOption(size);
    if (size === "6") await page.getByLabel("Difficulty").selectOption("easy");
    await press(page, "Make and play");
    const before = await page.locator(".workspace .badge").innerText();
    await followHint(page);
    assert.notEqual(await page.locator(".workspace .badge").innerText(), before, name);
    await press(page, "Check");
    await see(page, /No mistakes so far|Well done/);
  }
  await page.goto("/#/play");
  await waitForCount(page.locator("button.card"), 6);
  await assertAccessible(page);
});

test("a Sudoku has pencil marks, undo, a check and hints, and survives a reload", async ({
  page,
}) => {
  await page.goto(linkTo("play/game?", SMALL_SUDOKU));
  await page.getByRole("textbox", { name: "Board" }).focus();
  await pressKeys(page, "/ 1 2 / ArrowRight 1");
  assert.deepEqual(await page.locator(".board .pencil").allTextContents(), ["2"]);
  await press(page, "Check");
  await see(page, "1 mistake");
  await see(page, "row 1, column 2.");
  await assertAccessible(page);
  await press(page, "Undo");
  await page.reload();
  await waitForCount(page.locator(".board .pencil"), 2);

  await press(page, "Hint");
  await see(page, "Hidden single");
  await drag(page, [0, 0]);
  await pressKeys(page, "1 ArrowRight 2 ArrowLeft ArrowDown ArrowDown");
  await press(page, "2");
  await see(page, SOLVED);
});

test("region queens, a word search, a maze and a fill-in are played to the end", async ({
  page,
}) => {
  await page.goto(
    linkTo("play/game?", { regionQueens: { regions: ["AAAB", "CAAB", "CCDB", "CCDD"] } }),
  );
  await press(page, "Pencil");
  await drag(page, [0, 0], [0, 1]);
  await press(page, "Check");
  await see(page, "row 1, column 2.");
  await press(page, "Pencil");
  for (const [column, row] of [2, 0, 3, 1].entries()) await drag(page, [row, column]);
  await see(page, SOLVED);

  const wordList = { words: ["cat", "cow"] };
  const wordHunt = { board: ["CAT", "XOX", "XXW"], wordList, adjacency: "ADJACENCY_STRAIGHT" };
  await page.goto(linkTo("play/game?", { wordHunt }));
  await see(page, "2 words to go");
  await drag(page, [1, 0], [1, 2]);
  await see(page, "“XOX” is not one of the words");
  await drag(page, [2, 2], [0, 0]);
  await pressKeys(page, "Space ArrowRight ArrowRight Space");
  await see(page, SOLVED);

  await page.goto(linkTo("play/game?", { maze: { grid: ["S..", ".#.", ".#G"] } }));
  await see(page, "0 moves so far");
  await drag(page, [2, 0]);
  await press(page, "Check");
  await see(page, "2 mistakes");
  await drag(page, [0, 0]);
  await pressKeys(page, "ArrowRight ArrowDown ArrowRight ArrowDown ArrowDown");
  await see(page, SOLVED);

  const words = ["CAT", "ORE", "WET", "COW", "ARE", "TET"];
  const crossword = { grid: ["CAT", "...", "..."], wordList: { words }, allowRepeats: false };
  await page.goto(linkTo("play/game?", { crossword }));
  await see(page, "5 words to go");
  await drag(page, [1, 0]);
  await page.keyboard.type("ore");
  await drag(page, [2, 0]);
  await page.keyboard.type("wet");
  await see(page, SOLVED);
});

test("an impossible recipe says why, beside its settings", async ({ page }) => {
  await page.goto("/#/play?kind=words&words=Constantinople&rows=4&columns=4");
  await press(page, "Make and play");
  await see(page.getByRole("alert"), /Constantinople/i);
  await page.getByLabel("Rows").fill("0");
  await page.keyboard.press("Tab");
  await see(page, "Enter a whole number from 2 to 40.");
});

test("sheets print with their answers, and their link gives the same puzzles", async ({ page }) => {
  await page.goto("/#/play?kind=sudoku&size=4&difficulty=easy");
  await press(page, "Make sheets to print");
  await see(page, "Sudoku: answers");
  await page.getByLabel("On each page").selectOption("2");
  await waitForCount(page.locator(".sheet"), 3);
  assert.equal(await page.locator(".sheet").last().locator(".given, .entry").count(), 4 * 16);
  const digits = await page.locator(".sheet .given").allTextContents();
  await page.waitForURL(/perPage=2/);
  await page.reload();
  await waitForCount(page.locator(".sheet"), 3);
  assert.deepEqual(await page.locator(".sheet .given").allTextContents(), digits);
  const pdf = await page.pdf({ format: "Letter" });
  assert.equal(pdf.toString("latin1").match(/\/Type \/Page\b/g)?.length, 3);
});

test("the setter shows at once what the drawn rules allow", async ({ page }) => {
  await page.goto("/#/play/setter");
  await page.getByLabel("Size").selectOption("4");
  await see(page, "More than one solution");
  await page.getByRole("radio", { name: "Thermo" }).check();
  await drag(page, [0, 0], [0, 3]);
  await waitForCount(page.locator(".board-input .forced"), 4);
  assert.deepEqual(await page.locator(".forced").allTextContents(), ["1", "2", "3", "4"]);

  await page.getByRole("radio", { name: "Cage" }).check();
  await page.getByRole("textbox", { name: "Board" }).focus();
  await pressKeys(page, "ArrowDown Shift+ArrowLeft Enter 7");
  await see(page, "No solution");
  await pressKeys(page, "Backspace 3");
  await see(page, "More than one solution");
  await assertAccessible(page);

  await page.reload();
  await waitForCount(page.locator(".board-input :is(.thermometer, .cage)"), 2);
  await press(page, "Add givens until unique");
  await see(page, /Exactly one solution · \w+/);
  await press(page, "Play it");
  await see(page, "Digits increase along a thermometer");
});
