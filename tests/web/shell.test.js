import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, describe } from "node:test";

import { linkTo } from "./boards.js";
import { assertAccessible, browserSuite, press, see } from "./suite.js";

describe("the shell", () => {
  const test = browserSuite();

  test(
    "every area fits a phone, and is legible in the dark theme",
    async ({ page }) => {
      const pages = {
        watch: "Eight queens",
        "watch/search?sample=maze": "0 of 75",
        "play/setter": "More than one solution",
        crossword: "Set a crossword",
        jobs: "Jobs",
      };
      for (const [path, text] of Object.entries(pages)) {
        await page.goto(`/#/${path}`);
        await see(page.getByRole("main"), text);
        await assertAccessible(page);
        // With reduced motion, a replay does not start by itself.
        assert.equal(await page.getByRole("button", { name: "Pause" }).count(), 0);
      }
      await press(page, "Use the light theme");
      await page.reload();
      await page.getByRole("button", { name: "Use the dark theme" }).waitFor();
    },
    { viewport: { width: 360, height: 740 }, colorScheme: "dark", reducedMotion: "reduce" },
  );

  test("a damaged link says so", async ({ page }) => {
    const cutShort = linkTo("watch/search?", { nQueens: { n: 4 } }).slice(0, -6);
    for (const link of [cutShort, linkTo("play/game?", 7), "/#/watch/search?sample=none"]) {
      await page.goto(link);
      await see(page, "This link is damaged.");
      await page.getByRole("link", { name: "Start afresh" }).click();
      await page.locator(".cards").first().waitFor();
    }
  });

  test("a lost connection says what to do", async ({ page, daemon, allowConsoleError }) => {
    allowConsoleError(/net::ERR_/);
    await page.goto(linkTo("watch/search?view=live&goal=count&", { nQueens: { n: 30 } }));
    await see(page, /% done/);
    await daemon.restart();
    await see(page.getByRole("alert"), "Check that the daemon is running");
    await press(page, "Try again");
    await press(page, "Stop");
    await see(page, "Stopped");
  });
});

describe("a daemon with tokens", () => {
  const folder = mkdtempSync(join(tmpdir(), "backtrack-tokens-"));
  writeFileSync(join(folder, "tokens"), "a-token-for-the-test\n");
  after(() => rmSync(folder, { recursive: true }));
  const test = browserSuite(["--token-file", join(folder, "tokens")]);

  test("the app asks for a token, and keeps it for the tab", async ({
    page,
    allowConsoleError,
  }) => {
    allowConsoleError(/status of 401/);
    await page.goto("/");
    await page.getByRole("dialog").waitFor();
    await page.keyboard.press("Escape");
    await see(page, "This server needs an access token.");
    await press(page, "Try again");
    await page.getByLabel("Access token").fill("another-token");
    await press(page, "Continue");
    await see(page, "That token was not accepted.");
    await page.getByLabel("Access token").fill("a-token-for-the-test");
    await press(page, "Continue");
    await see(page, "Eight queens");
    await page.reload();
    await see(page, "Eight queens");
    assert.doesNotMatch(page.url(), /token/);
  });
});
