// The first screen: the samples, and a way in for the user's own problem.

import { createBoard, drawProblem } from "../boards/index.js";
import { call } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { loadDraft } from "../lib/drafts.js";
import { kindOf } from "../lib/kinds.js";
import { listSamples } from "../lib/problem-sources.js";
import { href, navigate } from "../lib/router.js";
import { solutionPath } from "../problems/solutions.js";
import { button, pageHeader, panel } from "../ui/controls.js";
import { errorSlot } from "../ui/notices.js";
import { problemPicker } from "../ui/problem-picker.js";

/** @import { Sample } from "../lib/problem-sources.js" */
/** @import { Picked } from "../ui/problem-picker.js" */

/** Each with its samples in teaching order. The last takes those that no section names. */
const SECTIONS = [
  { title: "Start here", names: ["queens", "sudoku", "maze", "word-search"] },
  {
    title: "Classic exercises",
    names: [
      "permutations",
      "combinations",
      "subset-sum",
      "map-colouring",
      "knights-tour",
      "exact-cover",
      "magic-square",
      "send-more-money",
    ],
  },
  {
    title: "Puzzles",
    names: [
      "region-queens",
      "killer",
      "kenken",
      "kakuro",
      "nonogram",
      "zebra",
      "crossword",
      "word-hunt",
    ],
  },
  { title: "Games and models", names: ["chess-mate", "checkers", "flatzinc"] },
];

/** These models are small enough to watch under the textbook strategy. */
const TEXTBOOK_MODELS = ["subset-sum", "map-colouring"];

/**
 * The promise resolves when the samples are shown.
 * @param {HTMLElement} root
 * @param {import("../lib/router.js").Route} route
 */
export function galleryPage(root, { signal }) {
  const [sections, errors] = [h("div", { class: "gallery" }), errorSlot()];
  /** @param {Picked} picked */
  const open = ({ problem, title }) =>
    navigate("watch/search", { params: { title }, data: problem });
  const last = loadDraft("watch.last", /** @type {Picked | undefined} */ (undefined));
  const picker = problemPicker({
    draft: "watch.paste",
    onPick: open,
    signal,
    withSamples: false,
    dropTarget: root,
  });
  fill(
    root,
    pageHeader("Watch a search", {
      lead: "Choose, explore, unchoose. Pick a problem, and follow every step on its board and in its tree.",
    }),
    h(
      "div",
      { class: "with-sidebar" },
      h("div", { class: "stack" }, errors.element, sections),
      h(
        "div",
        { class: "stack own-problem" },
        panel("Your own problem", {}, picker),
        last &&
          panel(
            "Last edited",
            {},
            h("div", { class: "card-picture" }, drawProblem(last.problem)),
            button(`Continue with ${last.title}`, () => open(last)),
          ),
      ),
    ),
  );

  return errors.run(async () => {
    const samples = await listSamples(signal);
    const cards = samples.map(sampleCard);
    fill(sections, arrange(cards));
    await addPreviews(cards, signal);
  });
}

/** @param {Sample} sample */
function sampleCard(sample) {
  const { name, title, description, problem } = sample;
  const strategy = TEXTBOOK_MODELS.includes(name) ? "textbook" : "";
  const board = createBoard(problem);
  const element = h(
    "a",
    { class: "card", href: href("watch/search", { sample: name, strategy }) },
    h("div", { class: "card-picture" }, board.element),
    h("strong", {}, title),
    h("span", {}, description),
  );
  return { name, problem, board, element };
}

/** @param {ReturnType<typeof sampleCard>[]} cards */
function arrange(cards) {
  const unnamed = cards.filter(({ name }) => !SECTIONS.some(({ names }) => names.includes(name)));
  return SECTIONS.map(({ title, names }, index) => {
    const members = names.flatMap((name) => cards.filter((card) => card.name === name));
    if (index === SECTIONS.length - 1) members.push(...unnamed);
    const elements = members.map(({ element }) => element);
    return h("section", {}, h("h2", {}, title), h("div", { class: "cards" }, elements));
  });
}

/**
 * Shows each board part of the way to its solution.
 * @param {ReturnType<typeof sampleCard>[]} cards
 * @param {AbortSignal} signal
 */
async function addPreviews(cards, signal) {
  const shown = cards.filter(({ problem }) => !["chessMate", "checkers"].includes(kindOf(problem)));
  const problems = shown.map(({ problem }) => problem);
  const options = { maxSolutions: "1", timeLimit: "2s" };
  const { answers = [] } = await call("SolverService/BatchSolve", { problems, options }, signal);
  shown.forEach(({ problem, board }, index) => {
    const [solution] = answers[index].solutions ?? [];
    const path = solution ? solutionPath(problem, solution) : [];
    board.show({ path: path.slice(0, Math.ceil(0.7 * path.length)) });
  });
}
