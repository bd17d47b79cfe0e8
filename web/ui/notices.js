// Messages that appear beside their cause: errors, and the results of searches.

import { ApiError, Code, isAbort } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { asSentence, capitalise, formatSeconds, plural, toSeconds } from "../lib/format.js";
import { button } from "./controls.js";
import { icon } from "./icons.js";

/** @import { Child } from "../lib/dom.js" */
/** @typedef {keyof typeof TONE_ICONS} Tone */

/** Each tone has an icon of its own, so that colour is not the only signal. */
const TONE_ICONS = /** @type {const} */ ({
  info: "info",
  success: "check",
  warning: "caution",
  impossible: "none",
  error: "alert",
  hint: "bulb",
});

/**
 * @param {Tone} tone
 * @param {string} title
 * @param {Child[]} details
 */
export function notice(tone, title, ...details) {
  return h(
    "div",
    { class: `notice ${tone}` },
    icon(TONE_ICONS[tone]),
    h("div", {}, h("strong", {}, title), ...details.map((part) => part && h("div", {}, part))),
  );
}

/**
 * What went wrong and what to do next, in the user's terms.
 * @param {unknown} error
 * @returns {[title: string, advice: string]}
 */
export function describeError(error) {
  const message = error instanceof Error ? error.message : String(error);
  const cause = asSentence(withoutFieldPath(message));
  switch (error instanceof ApiError && error.code) {
    case Code.UNAVAILABLE:
      return [
        "The connection to Backtrack was lost.",
        "Check that the daemon is running, then try again. Your work is kept.",
      ];
    case Code.UNAUTHENTICATED:
      return ["This server needs an access token.", "Ask whoever runs it for one, then try again."];
    case Code.RESOURCE_EXHAUSTED:
      return ["The server is at one of its limits.", `${cause} Try again in a moment.`];
    case Code.DEADLINE_EXCEEDED:
      return ["That took too long.", "Try again, or try a smaller problem."];
    case Code.OUT_OF_RANGE:
      return ["That is too large to send.", "The limit is 4 MB."];
    default:
      return [cause, ""];
  }
}

/**
 * The daemon starts a message with a path such as `problem.maze.start`, which means nothing to a
 * user. Where the path is the subject of the sentence, its last name takes its place.
 * @param {string} message
 */
function withoutFieldPath(message) {
  const [, path, rest] = /^([a-z_]+(?:\.\w+|\[\d+\])*): (.*)$/s.exec(message) ?? [];
  if (!path) return message;
  const name = path.replace(/^.*\.|\[\d+\]/g, "").replaceAll("_", " ");
  return /^(is|are|has|have|must|may|needs|cannot) /.test(rest)
    ? `“${capitalise(name)}” ${rest}`
    : rest;
}

/** A place for an error. Put it next to the control that can cause the error. */
export function errorSlot() {
  const element = h("div", { class: "error-slot", role: "alert" });
  const slot = {
    element,
    clear: () => fill(element),
    /**
     * Ignores a call that was cancelled. `retry` is offered only if the input was not at fault.
     * @param {unknown} error
     * @param {{retry?: () => void, advice?: string}} [options] `advice` is for refused input.
     */
    show(error, { retry, advice } = {}) {
      if (isAbort(error)) return;
      const [title, remedy] = describeError(error);
      const again = remedy && retry && button("Try again", retry, { icon: "restart" });
      fill(element, notice("error", title, remedy || advice, again));
    },
    /**
     * Runs an action, and shows its error with the offer to run it again.
     * @param {() => Promise<unknown>} action
     * @param {string} [advice]
     */
    async run(action, advice) {
      slot.clear();
      try {
        await action();
      } catch (error) {
        slot.show(error, { retry: () => slot.run(action, advice), advice });
      }
    },
  };
  return slot;
}

/** @type {Partial<Record<Api.StopReason, string>>} */
const STOP_CAUSES = {
  STOP_REASON_TIME_LIMIT: "The time ran out",
  STOP_REASON_NODE_LIMIT: "The limit on choices was reached",
  STOP_REASON_SIZE_LIMIT: "The size limit was reached",
  STOP_REASON_IDLE: "The page stopped reading",
  STOP_REASON_CANCELLED: "The search was stopped",
  STOP_REASON_SHUTDOWN: "The daemon shut down",
};

/**
 * The result of a search. "No solution" is a proof, and looks nothing like "Stopped".
 * @param {Api.Summary} summary
 * @param {{isBest?: boolean}} [options] `isBest` if each solution improved on the last.
 */
export function summaryNotice(summary, { isBest = false } = {}) {
  const { outcome, stopReason, solutionCount, explanation, nodes, elapsed } = summary;
  const time = elapsed ? ` in ${formatSeconds(toSeconds(elapsed))}` : "";
  const work = `It made ${plural(nodes, "choice")}${time}.`;
  const found = plural(solutionCount, "solution");
  if (outcome === "OUTCOME_UNSOLVABLE") {
    const proof = asSentence(explanation || "every possibility was ruled out");
    return notice("impossible", "No solution", `This is proven. ${proof} ${work}`);
  }
  if (stopReason === "STOP_REASON_EXHAUSTED") {
    const title = isBest ? "Best solution found" : `Exactly ${found}`;
    return notice("success", title, `The search is complete. ${work}`);
  }
  if (stopReason === "STOP_REASON_SOLUTION_LIMIT") {
    return notice("success", Number(solutionCount) === 1 ? "Solved" : `Found ${found}`, work);
  }
  const cause = (stopReason && STOP_CAUSES[stopReason]) ?? "The search ended early";
  const rest = isBest ? "A better one may exist." : "There may be more.";
  const known = Number(solutionCount)
    ? `${cause} after ${found}. ${rest}`
    : `${cause} before any solution was found. One may still exist.`;
  return notice("warning", "Stopped", `${known} ${work}`);
}
