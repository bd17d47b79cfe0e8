// The page of one problem: its options, and the view that they select.

import { ApiError, Code, solve } from "../lib/api.js";
import { fill, h, setText } from "../lib/dom.js";
import { saveDraft } from "../lib/drafts.js";
import { href } from "../lib/router.js";
import { copyLinkButton, pageHeader, segmented, select } from "../ui/controls.js";
import { errorSlot } from "../ui/notices.js";
import { editView } from "./edit-view.js";
import { liveView } from "./live-view.js";
import { compareView, stepsView } from "./replay-views.js";
import { choicesFor, readSearch, toPageState, withValidOptions } from "./search.js";

/** @import { Search } from "./search.js" */
/**
 * @typedef {object} ViewContext
 * @property {Search} search
 * @property {(changes: Partial<Search>) => void} change Starts again with these, as a new entry
 *   of the browser's history.
 * @property {(changes: Partial<Search>) => void} remember Only records these in the URL.
 * @property {AbortSignal} signal Aborted when the view is replaced.
 */

const VIEWS = /** @type {const} */ ({
  steps: { label: "Steps", icon: "tree", mount: stepsView },
  compare: { label: "Compare", icon: "columns", mount: compareView },
  live: { label: "Full speed", icon: "fast", mount: liveView },
  edit: { label: "Edit", icon: "pencil", mount: editView },
});

const GOAL_LABELS = {
  first: "First solution",
  all: "All solutions",
  count: "Count them",
  best: "Best solution",
};

const STRATEGY_LABELS = { textbook: "Textbook", auto: "Automatic" };

/**
 * @param {HTMLElement} root
 * @param {import("../lib/router.js").Route} route
 */
export async function searchPage(root, route) {
  let search = await readSearch(route);
  let viewLifetime = new AbortController();
  let saveTimer = 0;
  const [options, body] = [h("div", { class: "row options" }), h("div", { class: "view" })];
  const header = pageHeader(search.title, {
    back: ["All samples", href("watch")],
    actions: [options, copyLinkButton()],
  });

  /** @type {ViewContext["remember"]} */
  function remember(changes) {
    const keys = /** @type {(keyof Search)[]} */ (Object.keys(changes));
    if (keys.every((key) => changes[key] === search[key])) return;
    search = { ...search, ...changes };
    setText(header.querySelector("h1") ?? header, search.title);
    if (changes.problem) saveDraft("watch.last", { title: search.title, problem: search.problem });
    // Scrubbing changes the step on every frame, which is more often than browsers allow.
    clearTimeout(saveTimer);
    saveTimer = window.setTimeout(() => route.save(toPageState(search)), changes.problem ? 0 : 120);
  }

  /** @type {ViewContext["change"]} */
  function change(changes) {
    clearTimeout(saveTimer);
    route.save(toPageState(search));
    search = withValidOptions({ ...search, step: undefined, ...changes });
    route.save(toPageState(search), { push: true });
    render();
  }

  function renderOptions() {
    const { view, strategy, goal } = search;
    const { views, strategies, goals } = choicesFor(search.problem, view);
    // After a click the tabs give up the focus, so that the arrow keys step through the search.
    const focused = [...options.children].findIndex((child) =>
      child.matches(":focus-visible, :has(:focus-visible)"),
    );
    const strategySelect = select(
      strategies.map((value) => [value, STRATEGY_LABELS[value]]),
      strategy,
      (strategy) => change({ strategy }),
    );
    const goalSelect = select(
      goals.map((value) => [value, GOAL_LABELS[value]]),
      goal,
      (goal) => change({ goal }),
    );
    [strategySelect.ariaLabel, goalSelect.ariaLabel] = ["Strategy", "Goal"];
    // Disabled rather than removed, so that the tabs stay where they are.
    strategySelect.disabled = view === "compare" || strategies.length === 1;
    const tabs = segmented(
      "View",
      views.map((value) => [value, VIEWS[value].label, VIEWS[value].icon]),
      view,
      (view) => change({ view }),
    );
    fill(options, tabs, strategySelect, goalSelect);
    [tabs.querySelector("input:checked"), strategySelect, goalSelect].forEach((control, index) => {
      if (index === focused && control instanceof HTMLElement) control.focus();
    });
  }

  async function render() {
    viewLifetime.abort();
    viewLifetime = new AbortController();
    const signal = AbortSignal.any([route.signal, viewLifetime.signal]);
    renderOptions();
    try {
      if (search.view !== "edit" && !search.sample && (await isRefused(search.problem, signal))) {
        search = { ...search, view: "edit" };
        renderOptions();
      }
    } catch (error) {
      const errors = errorSlot();
      errors.show(error, { retry: render });
      if (!signal.aborted) fill(body, errors.element);
      return;
    }
    VIEWS[search.view].mount(body, { search, change, remember, signal });
  }

  root.classList.add("search-page");
  fill(root, header, body);
  await render();
}

/**
 * A problem that the daemon refuses opens in the editor, where the error is beside its cause.
 * @param {Api.Problem} problem
 * @param {AbortSignal} signal
 */
async function isRefused(problem, signal) {
  try {
    await solve(problem, { nodeLimit: "1", timeLimit: "0.05s", maxSolutions: "1" }, signal);
    return false;
  } catch (error) {
    const codes = [Code.INVALID_ARGUMENT, Code.NOT_FOUND];
    if (error instanceof ApiError && codes.includes(error.code)) return true;
    throw error;
  }
}
