// "Set a crossword", used as a setter would.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import { assertAccessible, browserSuite, press, see } from "./suite.js";

/** @import { Page } from "playwright-core" */

const test = browserSuite();

/** @param {Page} page */
const grid = (page) => page.getByRole("textbox", { name: "Crossword grid" });

/**
 * Waits until the entries, across and then down, have these letters.
 * @param {Page} page
 * @param {RegExp} expected Matches their patterns, joined by spaces.
 */
async function seeEntries(page, expected) {
  const read = async () => (await page.locator(".pattern").allTextContents()).join(" ");
  for (let tries = 0; tries < 600 && !expected.test(await read()); tries++)
    await page.waitForTimeout(50);
  assert.match(await read(), expected);
}

/**
 * @param {Page} page
 * @param {string} name
 * @param {string | Buffer} content
 */
async function chooseFile(page, name, content) {
  await press(page, "Open");
  const file = { name, mimeType: "text/plain", buffer: Buffer.from(content) };
  await page.locator("dialog input[type=file]").setInputFiles(file);
}

/**
 * Opens the editor on a grid in text.
 * @param {Page} page
 * @param {string[]} rows
 */
async function openGrid(page, rows) {
  await page.goto("/#/crossword");
  await chooseFile(page, "draft.txt", rows.join("\n"));
  await see(page, `Untitled · ${rows.length} × ${rows[0].length}`);
}

/**
 * @param {Page} page
 * @param {string[]} keys
 */
async function pressKeys(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

/**
 * @param {Page} page
 * @param {string} name
 */
const choose = (page, name) => page.getByRole("radio", { name }).check();

/**
 * Uploads a list, which becomes the puzzle's.
 * @param {Page} page
 * @param {string} words
 */
async function uploadWords(page, words) {
  await choose(page, "Settings");
  const file = { name: "my words.dict", mimeType: "text/plain", buffer: Buffer.from(words) };
  await page.locator(".tabs-panel input[type=file]").setInputFiles(file);
  await press(page, "Upload");
}

/**
 * @param {Page} page
 * @param {string} format
 */
async function exportAs(page, format) {
  await press(page, "Export");
  const [saved] = await Promise.all([
    page.waitForEvent("download"),
    press(page, `Save as .${format}`),
  ]);
  return { name: saved.suggestedFilename(), bytes: readFileSync(await saved.path()) };
}

test("keys place letters, symmetric blocks and bars, which renumber the grid", async ({ page }) => {
  await openGrid(page, [".....", ".....", ".....", ".....", "....."]);
  await page.keyboard.type(".cats");
  await seeEntries(page, /^CATS ····· ····· ····· ···· C···· A···· T···· S··· ····$/);
  await pressKeys(page, "Enter", "ArrowRight", "|");
  await seeEntries(page, /^CATS ·· ··· ····· ··· ·· ···· /);
  assert.deepEqual((await page.locator(".clue-row b").allTextContents()).slice(0, 4), [
    "1",
    "5",
    "6",
    "7",
  ]);
  await pressKeys(page, "Control+z", "Control+z");
  await seeEntries(page, /^CAT· ····· /);
  await pressKeys(page, "Control+y", "Space", "Home", "Backspace");
  await seeEntries(page, /^·ATS ····· /);

  await page.keyboard.press("+");
  await page.getByLabel("Letters of this square").fill("star");
  await page.keyboard.press("Enter");
  await seeEntries(page, /^STARATS .* STAR···· /);
});

test("the pointer paints blocks, and puts a bar on the nearest side", async ({ page }) => {
  await openGrid(page, ["....", "....", "....", "...."]);
  const box = await page.locator(".grid-panel .cell").boundingBox();
  assert(box);
  /** @type {(row: number, column: number) => [number, number]} */
  const at = (row, column) => [box.x + (box.width * column) / 4, box.y + (box.height * row) / 4];
  await choose(page, "Blocks");
  await page.mouse.move(...at(0.5, 0.5));
  await page.mouse.down();
  await page.mouse.move(...at(0.5, 1.5));
  await page.mouse.up();
  await seeEntries(page, /^·· ···· ···· ·· /);
  await press(page, "Undo");
  await choose(page, "Bars");
  await page.mouse.click(...at(0.5, 2.1));
  await seeEntries(page, /^·· ·· ···· ···· ·· ·· /);
});

test("an uploaded list gives live counts, verdicts and a proof of no fill", async ({ page }) => {
  await openGrid(page, ["C..", "##.", "##."]);
  await uploadWords(page, "cab;90\nc-at;60\ncot;40\nten;30\n");
  await see(page, "Uploaded 4 words");
  await see(page, "3 squares · 2 words left");
  await see(page, "The grid fills with 2 of 3 matches.");
  assert.deepEqual(await page.getByRole("listbox").getByRole("option").allTextContents(), [
    "c-at60Fills",
    "cot40Fills",
    "cab90No fill",
  ]);

  await grid(page).focus();
  await pressKeys(page, "/", "ArrowDown", "Delete");
  await see(page, "The grid fills with 1 of 2 matches.");
  await pressKeys(page, "Home", "Enter");
  await seeEntries(page, /^CAT T··$/);

  // A full entry still offers its alternatives.
  await page.getByRole("option", { name: "cab" }).click();
  await seeEntries(page, /^CAB B··$/);
  await page.keyboard.press("Control+Enter");
  await see(page, "No solution");
  await choose(page, "Check");
  await press(page, "1 entry that no word fits");
  await see(page, "No word on the list matches.");
  await assertAccessible(page);
});

test("autofill writes in pencil, in the selection or the whole grid", async ({ page }) => {
  await openGrid(page, ["Q..#...", "...#...", "...#..."]);
  await pressKeys(page, "Shift+ArrowDown", "Shift+ArrowRight", "Shift+ArrowRight");
  await press(page, "Fill the selection");
  await seeEntries(page, /^Q\w\w ··· \w{3} ··· \w{3} ··· /);
  await press(page, "Erase it");
  await seeEntries(page, /^Q·· [· ]+ Q·· [· ]+$/);

  await grid(page).press("Escape");
  await press(page, "Fill the grid");
  await see(page, "Filled 12 entries");
  await seeEntries(page, /^Q[A-Z ]+$/);
  await press(page, "Keep the fill");
  await press(page, "Fill the grid");
  await see(page, "Nothing to fill");
});

test("a fill that is stopped is not called impossible", async ({ page }) => {
  await openGrid(page, Array(9).fill("........."));
  await press(page, "Fill the grid");
  await see(page, /Searching… [\d,]+ choices?/);
  await press(page, "Stop");
  await see(page, "A fill may still exist.");
  await seeEntries(page, /^[· ]+$/);
});

test("a theme gives a filled grid, and Back returns to the puzzle before", async ({
  page,
  allowConsoleError,
}) => {
  allowConsoleError(/status of 400/);
  await openGrid(page, ["OLD", "...", "..."]);
  await press(page, "New");
  await page.getByLabel("Rows").fill("5");
  await page.getByLabel("Columns").fill("5");
  await page.getByLabel("Theme entries").fill("far too long");
  await press(page, "Design the grid");
  await see(page.getByRole("dialog").getByRole("alert"), "Change the theme or the size.");
  await assertAccessible(page);
  await page.getByLabel("Theme entries").fill("hello");
  await press(page, "Design the grid");
  await seeEntries(page, /^[A-Z ]+HELLO[A-Z ]+$/);
  await page.goBack();
  await seeEntries(page, /^OLD /);
});

test("clues stay text, and survive a reload, a link and both file formats", async ({ page }) => {
  const markup = "<img src=x onerror=alert(1)> & é";
  await openGrid(page, ["CAT", "##E", "##N"]);
  await pressKeys(page, "*", "?");
  await page.keyboard.insertText(markup);
  await page.keyboard.press("Enter");
  await page.keyboard.type("Decade");
  await choose(page, "Settings");
  await page.getByLabel("Title").fill("<b>Hook</b>");

  async function seeEverything() {
    await see(page, "<b>Hook</b> · 3 × 3");
    await seeEntries(page, /^CAT TEN$/);
    assert.equal(await page.getByLabel("Clue for 1 Across").inputValue(), markup);
    assert.equal(await page.getByLabel("Clue for 2 Down").inputValue(), "Decade");
    assert.equal(await page.locator(".grid-panel .circle").count(), 1);
  }
  for (const format of ["puz", "ipuz"]) {
    const { name, bytes } = await exportAs(page, format);
    assert.equal(name, `b-Hook-b.${format}`);
    const before = page.url();
    await chooseFile(page, name, bytes);
    await page.waitForURL((url) => url.href !== before);
    await page.getByRole("dialog").waitFor({ state: "detached" });
    await seeEverything();
  }
  const link = page.url();
  await page.goto("/");
  await page.getByRole("link", { name: "Set a crossword" }).click();
  await seeEverything();
  await page.evaluate(() => localStorage.clear());
  await page.goto(link);
  await page.reload();
  await seeEverything();

  await page.emulateMedia({ media: "print" });
  await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
  await see(page, `1 ${markup}`);
  const letters = (/** @type {number} */ sheet) =>
    page.locator(".crossword-sheets section").nth(sheet).locator(".given").allTextContents();
  assert.deepEqual([await letters(0), await letters(1)], [[], [..."CATEN"]]);
});

test("refused files and a lost connection say what to do", async ({
  page,
  daemon,
  allowConsoleError,
}) => {
  allowConsoleError(/status of 400|net::ERR_/);
  await openGrid(page, ["....", "...."]);
  await pressKeys(page, "ArrowRight", "|");
  await press(page, "Export");
  await press(page, "Save as .puz");
  await see(page.getByRole("dialog"), "Only an .ipuz file can hold bars.");
  await page.keyboard.press("Escape");
  await chooseFile(page, "broken.puz", "not a puzzle");
  await see(page.getByRole("dialog"), "Your puzzle is unchanged.");
  await assertAccessible(page);
  await page.keyboard.press("Escape");

  await daemon.kill();
  await grid(page).press("q");
  await see(page, "The connection to Backtrack was lost.");
  await daemon.restart();
  await press(page, "Try again");
  await see(page, /The grid fills with|No word on the list/);
  await see(page, /\d words? left/);
  await seeEntries(page, /^·Q /);
});

test(
  "the first grid fits a phone, in the dark theme",
  async ({ page }) => {
    await page.goto("/#/crossword");
    await see(page, /\d words left/);
    await assertAccessible(page);
    await choose(page, "Check");
    assert.deepEqual(await page.locator(".findings button").allTextContents(), [
      "78 entries still to fill",
      "78 entries without a clue",
    ]);
    await choose(page, "Settings");
    await assertAccessible(page);
  },
  { viewport: { width: 375, height: 700 }, isMobile: true, hasTouch: true, colorScheme: "dark" },
);
