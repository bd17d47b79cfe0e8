import assert from "node:assert/strict";

import { drag, figure, linkTo, pressKeys, waitForCount } from "./boards.js";
import { assertAccessible, browserSuite, press, see } from "./suite.js";

const test = browserSuite();
const REFUSED = /status of 400/;
const FOUR_QUEENS = { nQueens: { n: 4 } };

test("every sample has a board, a sentence and a result", async ({ page }) => {
  await page.goto("/");
  await see(page, "Eight queens");
  const links = await page
    .locator("a.card")
    .evaluateAll((all) => all.map((a) => a.getAttribute("href")));
  assert(links.length >= 23);
  for (const link of links) {
    await page.goto(`/${link}&step=999999`);
    await page.locator(".side .notice").waitFor();
    assert.match(
      await page.locator(".side .notice").innerText(),
      /Solved|Exactly|Best|No solution/,
    );
    await pressKeys(page, "Home ArrowRight");
    await see(page.locator(".sentence"), /^(Chose|Inferred|Rejected) /);
    assert.doesNotMatch(
      await page.locator("main").innerText(),
      /undefined|NaN|\[object/,
      `${link}`,
    );
  }
});

test("a replay steps both ways, with the reason, the cells and the line of code", async ({
  page,
}) => {
  await page.goto(linkTo("watch/search?step=0&", FOUR_QUEENS));
  await see(page, "0 of 31");
  await press(page, "Step forward");
  await see(page, "Chose a queen at row 1, column 1.");
  await pressKeys(page, "ArrowRight ArrowRight");
  await see(
    page,
    "Rejected a queen at row 2, column 2. The queen at row 1, column 1 attacks it along a diagonal.",
  );
  assert.equal(await page.locator(".board .cause").count(), 1);
  assert.match(await page.locator(".pseudocode [aria-current]").innerText(), /reject/);
  await assertAccessible(page);

  await page.getByRole("slider", { name: "Step" }).fill("9");
  await see(page, "Undid a queen at row 3, column 2. It led to no solution.");
  await press(page, "Step back");
  await see(page, "8 of 31");
  await press(page, "Next solution");
  await see(page, "Solution 1.");
  await waitForCount(page.locator(".board.solved .piece"), 4);

  await page.getByRole("combobox", { name: "Speed" }).selectOption("60");
  await press(page, "Play");
  await page.locator(".side .notice").waitFor({ state: "detached" });
  await see(page, "It made 8 choices.");
});

test("choosing a node of the tree shows the board at that moment", async ({ page }) => {
  await page.goto(linkTo("watch/search?step=31&", FOUR_QUEENS));
  await see(page, "31 of 31");
  const tree = page.getByRole("application", { name: "Search tree" });
  const { x = 0, y = 0, width = 0 } = (await tree.boundingBox()) ?? {};
  // The tooltip names the node under the pointer. The first on level 1 is the failed subtree.
  for (let across = 0; !(await tree.getAttribute("title")); across += 16) {
    assert(across < width, "level 1 has no node");
    await page.mouse.move(x + across, y + 122);
  }
  await page.mouse.down();
  await page.mouse.up();
  await see(page, "Chose a queen at row 1, column 1.");
  await waitForCount(page.locator(".board .piece"), 1);
  await pressKeys(page, "ArrowRight");
  await see(page, "Chose a queen at row 2, column 1.");
  await pressKeys(page, "ArrowDown");
  await see(page, "Rejected a queen at row 1, column 2.");
});

test("the strategies run side by side, and Back and a reload keep the place", async ({ page }) => {
  await page.goto("/#/watch/search?sample=queens&step=100");
  await see(page, "100 of 982");
  await page.getByRole("radio", { name: "Compare" }).check();
  await see(
    page,
    /The textbook search takes 982 steps, with 113 choices\. The automatic one takes \d+ steps/,
  );
  await press(page, "Go to the end");
  await page.waitForURL(/step=982/);
  await page.reload();
  await see(figure(page.locator(".lane").first(), "Rejected"), "763");
  await assertAccessible(page);
  await page.goBack();
  await see(page, "100 of 982");
});

test("a search that is stopped is not reported as having no solution", async ({ page }) => {
  await page.goto(linkTo("watch/search?view=live&goal=count&", { nQueens: { n: 40 } }));
  await see(page, /% done/);
  await see(figure(page, "Choices a second"), /[1-9]/);
  await page.locator(".live-path li").first().waitFor();
  await press(page, "Stop");
  await see(page, "before any solution was found. One may still exist.");
  await assertAccessible(page);

  await page.goto(linkTo("watch/search?view=live&", { nQueens: { n: 3 } }));
  await see(page, "No solution");
  await see(page, "This is proven.");
});

test("an edit on the board is checked, undone, shared and watched", async ({ page }) => {
  await page.goto("/#/watch/search?sample=queens&view=edit");
  await see(page, "It has a solution");
  await drag(page, [0, 0]);
  await pressKeys(page, "ArrowDown ArrowRight Space");
  await see(page, "It has no solution");
  await waitForCount(page.locator(".board .cause"), 2);
  await pressKeys(page, "Control+z");
  await see(page, "It has a solution");
  await assertAccessible(page);
  await page.reload();
  await waitForCount(page.locator(".board .piece.black"), 1);
  await press(page, "Watch the search");
  await press(page, "Go to the end");
  await see(page, "Solution 1.");
});

test("each kind of editor changes its problem", async ({ page, allowConsoleError }) => {
  allowConsoleError(REFUSED);
  /** @param {string} sample */
  const edit = async (sample) => {
    await page.goto(`/#/watch/search?sample=${sample}&view=edit`);
    await see(page, /It has (a|no) solution/);
  };
  await edit("sudoku");
  await drag(page, [0, 0]);
  await press(page, "7");
  await see(page, "It has no solution");

  await edit("maze");
  await drag(page, [1, 2], [3, 2]);
  await see(page, "It has no solution");

  await edit("word-search");
  await page.getByLabel("Word to find").fill("QTARE");
  await see(page, "It has no solution");
  await drag(page, [0, 0]);
  await page.keyboard.type("q");
  await see(page, "It has a solution");

  await edit("chess-mate");
  await drag(page, [0, 7]);
  await see(page.getByRole("alert"), /king/);

  await edit("flatzinc");
  await page
    .getByLabel("Source")
    .fill("var 1..2: x :: output_var;\nconstraint int_lt(x, 1);\nsolve satisfy;");
  await page.reload();
  await press(page, "Apply the changes");
  await see(page, "It has no solution");
});

test("a file is pasted or dropped, and a refused one says why", async ({
  page,
  allowConsoleError,
}) => {
  allowConsoleError(REFUSED);
  await page.goto("/");
  await page.getByLabel("Text of the problem").fill("12345");
  await page.reload();
  await press(page, "Read the text");
  await see(page.getByRole("alert"), "Correct it, or choose another kind.");
  await page
    .getByLabel("Text of the problem")
    .fill('{"grid": ["1x|x4", "xx|1x", "x1|xx", "4x|xx"]}');
  await press(page, "Read the text");
  await see(page, "Each row, column and box holds 1 to 4 once.");
  assert.deepEqual(await page.locator(".board .given").allTextContents(), [..."14114"]);
  await page.goBack();

  // The file has no word, so it opens in the editor.
  await page.getByLabel("Kind of problem").selectOption("wordSearch");
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(["AB\nCD\n"], "tiles.txt"));
    return transfer;
  });
  await page.dispatchEvent("h1", "drop", { dataTransfer });
  await page.getByLabel("Word to find").fill("ABD");
  await see(page, "It has a solution");
  assert.equal(await page.locator("h1").innerText(), "tiles.txt");
});

test("a user's text is never markup", async ({ page }) => {
  const item = "<b>bold</b>";
  await page.goto(
    linkTo(`watch/search?step=1&title=${item}&`, { permutations: { items: [item] } }),
  );
  await see(page, `Chose “${item}” for place 1.`);
  assert.equal(await page.locator("h1").innerText(), item);
  assert.equal(await page.locator("main b").count(), 0);
});
