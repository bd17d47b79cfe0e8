// Drives the app in Chromium against a real daemon.
//
// BACKTRACKD names the daemon (default: target/debug/backtrackd), and CHROMIUM the browser
// (default: `chromium` on the PATH). With WEB_FROM_DISK=1 the page's files come from web/ instead
// of the binary, so that an edit needs no build.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** @typedef {Awaited<ReturnType<typeof startDaemon>>} Daemon */

/**
 * Starts a daemon on free ports, with a data folder of its own.
 * @param {string[]} [flags]
 * @param {string} [profile] The build to use unless BACKTRACKD is set.
 */
export async function startDaemon(flags = [], profile = "debug") {
  const program = process.env.BACKTRACKD ?? join(ROOT, "target", profile, "backtrackd");
  const folder = mkdtempSync(join(tmpdir(), "backtrack-web-"));

  /** @param {string} address */
  async function launch(address) {
    const ports = ["--listen", "127.0.0.1:0", "--web-listen", address];
    const child = spawn(program, [...ports, "--data-dir", folder, ...flags]);
    let log = "";
    child.stderr.on("data", (text) => (log = (log + text).slice(-4000)));
    await once(child, "spawn");
    for await (const line of createInterface(child.stdout)) {
      const url = /^web on (\S+)/.exec(line)?.[1];
      if (url) return { child, url };
    }
    throw new Error(`${program} did not start:\n${log}`);
  }

  let running = await launch("127.0.0.1:0");
  const daemon = {
    url: running.url,
    /** Ends the process at once, as a crash would. */
    async kill() {
      if (running.child.kill("SIGKILL")) await once(running.child, "exit");
    },
    /** Starts it again, on the same port and with the same data. */
    async restart() {
      await daemon.kill();
      running = await launch(new URL(daemon.url).host);
    },
    async stop() {
      await daemon.kill();
      rmSync(folder, { recursive: true, force: true });
    },
  };
  return daemon;
}

export function launchBrowser() {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((dir) => join(dir, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  assert(executablePath, "Chromium was not found: install it, or set CHROMIUM");
  // Chromium would otherwise spend a second on the address bar's popups for each new context.
  const features = "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup";
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic", features] });
}

/**
 * Opens a tab with empty storage. `problems` collects its console errors, its uncaught exceptions
 * and its requests to other hosts.
 * @param {import("playwright-core").Browser} browser
 * @param {Daemon} daemon
 * @param {import("playwright-core").BrowserContextOptions} [options]
 */
export async function openPage(browser, daemon, options = {}) {
  const viewport = { width: 1366, height: 800 };
  const context = await browser.newContext({ baseURL: daemon.url, viewport, ...options });
  context.setDefaultTimeout(60_000);
  if (process.env.WEB_FROM_DISK) await serveFromDisk(context);
  /** @type {string[]} */
  const problems = [];
  context.on("console", (message) => {
    if (message.type() === "error") problems.push(message.text());
  });
  context.on("weberror", (event) => problems.push(event.error().stack ?? String(event.error())));
  context.on("request", (request) => {
    const { origin } = new URL(request.url());
    if (origin !== new URL(daemon.url).origin) problems.push(`a request to ${origin}`);
  });
  return { page: await context.newPage(), problems };
}

/** @param {import("playwright-core").BrowserContext} context */
function serveFromDisk(context) {
  return context.route(/^[^?#]*(\/|\.(js|css|svg))([?#].*)?$/, (route) => {
    const file = new URL(route.request().url()).pathname.replace(/\/$/, "/index.html");
    const headers = { "Content-Security-Policy": "default-src 'self'" };
    return route.fulfill({ path: join(ROOT, "web", file), headers });
  });
}
