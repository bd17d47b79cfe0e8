// Runs the browser's example of docs/clients.md, as a page of another origin.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";

import { ROOT, launchBrowser, startDaemon } from "./harness.js";

test("the documented fetch streams from an allowed origin, and from no other", async (context) => {
  const manual = readFileSync(join(ROOT, "docs", "clients.md"), "utf8");
  const example = /```js\n(.*?)```/s.exec(manual)?.[1] ?? "";
  const site = createServer((_, response) => response.end("A page")).listen(0, "127.0.0.1");
  await once(site, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (site.address());
  const daemon = await startDaemon(["--web-origin", `http://127.0.0.1:${port}`]);
  const browser = await launchBrowser();
  context.after(() => Promise.all([browser.close(), daemon.stop(), site.close()]));

  const page = await browser.newPage();
  const script = `(async () => {
    const lines = [], console = { log: (line) => lines.push(line) };
    ${example.replace("http://localhost:50052", daemon.url)}
    return lines.sort();
  })()`;
  await page.goto(`http://127.0.0.1:${port}`);
  assert.deepEqual(await page.evaluate(script), [
    "1 3 5 0 2 4",
    "2 5 1 4 0 3",
    "3 0 4 1 5 2",
    "4 2 0 5 3 1",
  ]);
  await page.goto(`http://localhost:${port}`);
  await assert.rejects(page.evaluate(script), /Failed to fetch/);
});
