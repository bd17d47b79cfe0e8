// Declares browser tests. The tests of one file share a browser and a daemon.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import axe from "axe-core";

import { launchBrowser, openPage, startDaemon } from "./harness.js";

/** @import { Browser, BrowserContextOptions, Locator, Page } from "playwright-core" */
/** @import { Daemon } from "./harness.js" */
/**
 * @typedef {object} Fixture
 * @property {Page} page A blank tab. `page.goto("/#/jobs")` opens the app.
 * @property {Daemon} daemon
 * @property {(pattern: RegExp) => void} allowConsoleError Chromium logs an error for each failed
 *   request, so a test that causes one names it here.
 */

/**
 * Returns a `test` function whose tests fail on any console error.
 * @param {string[]} [daemonFlags]
 */
export function browserSuite(daemonFlags = []) {
  /** @type {Browser} */
  let browser;
  /** @type {Daemon} */
  let daemon;
  before(async () => {
    daemon = await startDaemon(daemonFlags);
    browser = await launchBrowser();
  });
  after(() => Promise.all([browser?.close(), daemon?.stop()]));

  /**
   * @param {string} name
   * @param {(fixture: Fixture) => Promise<void>} body
   * @param {BrowserContextOptions} [options]
   */
  return (name, body, options) =>
    test(name, async () => {
      const { page, problems } = await openPage(browser, daemon, options);
      /** @type {RegExp[]} */
      const allowed = [];
      try {
        await body({ page, daemon, allowConsoleError: (pattern) => allowed.push(pattern) });
      } finally {
        await page.context().close();
        // Even if the body failed, since a console error is the likelier cause.
        const unexpected = problems.filter((text) => !allowed.some((rule) => rule.test(text)));
        assert.deepEqual(unexpected, []);
      }
    });
}

/**
 * Waits until the text is visible in the page or in a part of it.
 * @param {Page | Locator} scope
 * @param {string | RegExp} text
 */
export const see = (scope, text) =>
  scope.getByText(text).filter({ visible: true }).first().waitFor();

/**
 * Clicks the button that has exactly this name.
 * @param {Page | Locator} scope
 * @param {string} name
 */
export const press = (scope, name) => scope.getByRole("button", { name, exact: true }).click();

/**
 * Checks the page with axe's rules for WCAG 2.1 AA, such as names and contrast, and checks that
 * it does not scroll sideways.
 * @param {Page} page
 */
export async function assertAccessible(page) {
  await page.evaluate(axe.source);
  /** @type {axe.AxeResults} */
  const { violations } = await page.evaluate(
    `axe.run({ runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"], resultTypes: ["violations"] })`,
  );
  const found = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
  assert.deepEqual(found, []);
  const overflow = await page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
  assert(overflow <= 0, `the page is ${overflow} px too wide`);
}
