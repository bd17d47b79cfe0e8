// "Jobs": starting, following, downloading, cancelling and deleting.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import { assertAccessible, browserSuite, press, see } from "./suite.js";

/** @import { Page } from "playwright-core" */

const test = browserSuite(["--threads", "1"]);

/**
 * @param {Page} page
 * @param {number} side
 * @param {string} goal
 */
async function startQueens(page, side, goal) {
  await page.goto("/#/jobs");
  await page.getByLabel("Side of the board").fill(`${side}`);
  await page.getByRole("radio", { name: goal }).check();
  await press(page, "Start the job");
}

/**
 * @param {Page} page
 * @param {string} button
 */
async function downloaded(page, button) {
  const [saved] = await Promise.all([page.waitForEvent("download"), press(page, button)]);
  return readFileSync(await saved.path(), "utf8").trim();
}

test("a long count shows its time left, outlives a crash, and is cancelled and deleted", async ({
  page,
  daemon,
  allowConsoleError,
}) => {
  allowConsoleError(/net::ERR_|status of 404/);
  await startQueens(page, 19, "Count");
  await see(page, /^about \d/);
  await assertAccessible(page);
  const link = page.url();

  await page.getByRole("link", { name: "All jobs" }).click();
  await see(page, / done · about .* left/);
  await daemon.kill();
  await see(page, "The connection to Backtrack was lost.");
  await daemon.restart();
  await page.getByText("The connection to Backtrack was lost.").waitFor({ state: "detached" });
  await press(page, "Cancel queens-19");
  await press(page, "Cancel the job");
  await see(page, "Cancelled");

  await page.goto(link);
  await see(page, "The search was stopped");
  await press(page, "Delete");
  await press(page, "Delete the job");
  await see(page, "No jobs yet");
  await page.goBack();
  await see(page, "There is no such job.");
});

test("a list's solutions are shown one by one, and downloaded", async ({ page }) => {
  await startQueens(page, 8, "List");
  await see(page, "Exactly 92 solutions");
  await see(page, /^Solution 1$/);
  await page.getByLabel("Show number").fill("500");
  await page.keyboard.press("Enter");
  await see(page, /^Solution 92$/);
  await press(page, "Previous solution");
  await see(page, /^Solution 91$/);

  const lines = (await downloaded(page, "Download JSON"))
    .split("\n")
    .map((line) => JSON.parse(line));
  assert.deepEqual(
    lines.map(({ index }) => Number(index)),
    [...Array(92).keys()],
  );
  assert.equal(new Set(lines.map(({ nQueens }) => `${nQueens.rows}`)).size, 92);
  assert.equal(new Set((await downloaded(page, "Download text")).split("\n\n")).size, 92);
});

test("no solution is told apart, and a name that is taken is refused in the form", async ({
  page,
  allowConsoleError,
}) => {
  allowConsoleError(/status of 409/);
  await startQueens(page, 3, "Count");
  await see(page, "This is proven.");
  await page.goBack();
  await see(page.getByRole("listitem").filter({ hasText: "queens-3" }), "No solution");
  await page.getByRole("radio", { name: "List" }).check();
  await press(page, "Start the job");
  await page.getByRole("heading", { name: "queens-3-2" }).waitFor();

  await page.goBack();
  await page.getByLabel("Name").fill("queens-3");
  await press(page, "Start the job");
  await see(page.locator("form"), "already exists with a different request");
  await page.reload();
  assert.equal(await page.getByLabel("Name").inputValue(), "queens-3");
});

test(
  "a pasted problem runs as a job on a phone, in the dark theme",
  async ({ page }) => {
    await page.goto("/#/jobs");
    await press(page, "Choose a problem");
    await page.getByLabel("Text of the problem").fill("....\n....\n....\n....");
    await press(page, "Read the text");
    await page.getByRole("dialog").waitFor({ state: "detached" });
    await assertAccessible(page);
    await press(page, "Start the job");
    await see(page, "Exactly 288 solutions");
    await assertAccessible(page);
  },
  { viewport: { width: 375, height: 700 }, isMobile: true, hasTouch: true, colorScheme: "dark" },
);
