// The form that starts a job. It is kept in the URL, so that it can be shared.

import { drawProblem } from "../boards/index.js";
import { ApiError, Code, call } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { loadDraft, saveDraft } from "../lib/drafts.js";
import { ALL_KINDS, KINDS, kindOf } from "../lib/kinds.js";
import { navigate } from "../lib/router.js";
import { hasObjective } from "../problems/solutions.js";
import {
  button,
  field,
  numberField,
  openDialog,
  panel,
  segmented,
  textInput,
} from "../ui/controls.js";
import { errorSlot } from "../ui/notices.js";
import { problemPicker } from "../ui/problem-picker.js";

/** @typedef {typeof DEFAULTS} Form */

const DRAFT = "jobs.new";

const DEFAULTS = {
  /** @type {Api.Problem} */
  problem: { nQueens: { n: 18 } },
  title: "Queens",
  /** @type {Api.Goal} */
  goal: "GOAL_COUNT",
  maxSolutions: 100_000,
  name: "",
};

/** A game has one answer, so there is nothing to count. */
const COUNTABLE_KINDS = ALL_KINDS.filter((kind) => kind !== "chessMate" && kind !== "checkers");

const GOALS = /** @type {const} */ ([
  ["GOAL_COUNT", "Count"],
  ["GOAL_ALL", "List"],
  ["GOAL_BEST", "Find the best"],
]);

/** @type {Partial<Record<Api.Goal, string>>} */
const GOAL_HINTS = {
  GOAL_COUNT: "A count is the fastest, but it stores no solutions.",
  GOAL_ALL: "A list stores its solutions, so you can look at them and download them.",
  GOAL_BEST: "Each solution that is stored is better than the last.",
};

/** @param {import("../lib/router.js").Route} route */
export function newJobPanel(route) {
  const given = /** @type {Partial<Form>} */ (route.data ?? loadDraft(DRAFT, {}));
  const form = { ...DEFAULTS, ...given };
  const [errors, picture, goalFields] = [
    errorSlot(),
    h("div", { class: "job-picture" }),
    h("div", { class: "stack" }),
  ];
  const problemFields = h("div", { class: "stack" });
  const name = textInput(form.name, (name) => change({ name }), {
    maxlength: 128,
    pattern: "[A-Za-z0-9._\\-]*",
    title: "Letters, digits, “.”, “_” and “-”",
  });

  /** @param {Partial<Form>} fields */
  function change(fields) {
    saveDraft(DRAFT, Object.assign(form, fields));
    route.save({ data: form });
    errors.clear();
  }

  function showPicture() {
    fill(picture, drawProblem(form.problem));
    name.placeholder = defaultName(form);
  }

  function showProblem() {
    const { nQueens, crossword } = form.problem;
    const goals = GOALS.slice(0, crossword || hasObjective(form.problem) ? 3 : 2);
    if (!goals.some(([goal]) => goal === form.goal)) form.goal = DEFAULTS.goal;
    /** @param {number} n */
    const resize = (n) => {
      change({ problem: { nQueens: { ...nQueens, n } }, title: KINDS.nQueens.title });
      showPicture();
    };
    /** @param {Api.Goal} goal */
    const chooseGoal = (goal) => {
      change({ goal });
      showGoal();
    };
    fill(title, form.title);
    fill(
      problemFields,
      nQueens && numberField("Side of the board", nQueens.n ?? 0, { min: 1, max: 64 }, resize),
      segmented("Goal", goals, form.goal, chooseGoal),
    );
    showPicture();
    showGoal();
  }

  function showGoal() {
    const range = { min: 0, max: 1e12 };
    fill(
      goalFields,
      h("p", { class: "muted small" }, GOAL_HINTS[form.goal]),
      form.goal === "GOAL_ALL" &&
        numberField("Most solutions (0: all)", form.maxSolutions, range, (maxSolutions) =>
          change({ maxSolutions }),
        ),
    );
  }

  function pickProblem() {
    const picker = problemPicker({
      draft: "jobs.text",
      kinds: COUNTABLE_KINDS,
      signal: route.signal,
      onPick(picked) {
        dialog.close();
        change(picked);
        showProblem();
      },
    });
    const dialog = openDialog("Choose a problem", picker);
  }

  const title = h("strong");
  const start = async () =>
    navigate("jobs/job", { params: { id: await createJob(form, route.signal) } });
  const fields = h(
    "form",
    {
      class: "stack",
      onsubmit(event) {
        event.preventDefault();
        errors.run(start, "Change that, and start the job again.");
      },
    },
    picture,
    h("div", { class: "row job-problem" }, title, button("Choose a problem", pickProblem)),
    problemFields,
    goalFields,
    field("Name", name, "Optional: letters, digits, “.”, “_” and “-”."),
    errors.element,
    button("Start the job", "submit", { kind: "primary", icon: "play" }),
  );
  showProblem();
  return panel("New job", {}, fields);
}

/** @param {Form} form */
function defaultName({ problem, title }) {
  if (problem.nQueens) return `queens-${problem.nQueens.n}`;
  const words = `${title}`.toLowerCase().match(/[a-z0-9]+/g) ?? [kindOf(problem)];
  return words.join("-").slice(0, 100);
}

/**
 * Returns the job's id. The daemon returns an existing job if it has the same request, so a second
 * click starts nothing. A default name is numbered until it is free, or belongs to such a job that
 * was not cancelled.
 * @param {Form} form
 * @param {AbortSignal} signal
 */
async function createJob(form, signal) {
  const { problem, goal, name } = form;
  const maxSolutions = goal === "GOAL_ALL" ? `${form.maxSolutions}` : "0";
  const options = { goal, maxSolutions, pictures: goal !== "GOAL_COUNT" };
  for (let number = 1; ; number++) {
    const id = name || defaultName(form) + (number > 1 ? `-${number}` : "");
    try {
      const { job } = await call("JobService/CreateJob", { id, problem, options }, signal);
      if (name || job?.summary?.stopReason !== "STOP_REASON_CANCELLED") return id;
    } catch (error) {
      if (name || !(error instanceof ApiError && error.code === Code.ALREADY_EXISTS)) throw error;
    }
  }
}
