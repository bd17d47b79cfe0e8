// Asks for the access token when the daemon refuses a call. The token stays out of the URL, and
// lasts only as long as the tab.

import { h } from "../lib/dom.js";
import { button, field, openDialog } from "../ui/controls.js";
import { notice } from "../ui/notices.js";

const KEY = "backtrack.token";

/** @type {Promise<boolean> | undefined} Calls that are refused together share one prompt. */
let pending;
let current = "";

try {
  current = sessionStorage.getItem(KEY) ?? "";
  addEventListener("pagehide", () => sessionStorage.setItem(KEY, current));
} catch {
  // Storage is turned off, so a reload asks again.
}

export const token = () => current;

/** Resolves to whether the user entered a token. */
export function askForToken() {
  pending ??= new Promise((resolve) => {
    const input = h("input", {
      type: "password",
      required: true,
      autofocus: true,
      autocomplete: "off",
      pattern: "\\s*[!-~]+\\s*",
      title: "A token has only ASCII letters, digits and punctuation.",
    });
    const form = h(
      "form",
      { class: "stack", method: "dialog", onsubmit: () => (current = input.value.trim()) },
      current && notice("error", "That token was not accepted.", "Check it, and enter it again."),
      h("p", {}, "Ask whoever runs this server for a token. It is a line of its --token-file."),
      field("Access token", input),
      button("Continue", "submit", { kind: "primary" }),
    );
    current = "";
    openDialog("This server needs a token", form).addEventListener("close", () => {
      pending = undefined;
      resolve(current !== "");
    });
  });
  return pending;
}
