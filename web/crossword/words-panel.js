// The words that match the entry at the cursor, each with its verdict. This panel also
// keeps the editor's word counts up to date, since both fail for the same causes.

import { isAbort } from "../lib/api.js";
import { fill, h, setText, uniqueId } from "../lib/dom.js";
import { formatCount, plural } from "../lib/format.js";
import { button } from "../ui/controls.js";
import { icon } from "../ui/icons.js";
import { errorSlot } from "../ui/notices.js";
import { lettersOf, place, reopen, spell } from "./edits.js";
import { latestOnly } from "./latest.js";
import { linesOf } from "./puzzle.js";
import { countWords, listWords } from "./service.js";
import { isFull, patternOf } from "./slots.js";

/** @import { Editor } from "./editor.js" */

const FIRST_WORDS = 100;
const MAX_WORDS = 2500;
const ENOUGH_FILLABLE = 10;
const MAX_SHOWN_UNFILLABLE = 100;
const LONG_CHECK_SECONDS = 30;

/** In the order of the list. */
const VERDICTS = /** @type {const} */ ([
  { verdict: "VERDICT_FILLABLE", label: "Fills", tone: "success", sign: "check" },
  { verdict: "VERDICT_UNKNOWN", label: "Unknown", tone: "", sign: "clock" },
  { verdict: "VERDICT_UNFILLABLE", label: "No fill", tone: "impossible", sign: "none" },
]);

/** @param {Api.WordOption} option */
const rankOf = (option) => VERDICTS.findIndex(({ verdict }) => verdict === option.verdict);

/**
 * @param {Editor} editor
 * @param {() => void} focusGrid
 * @param {AbortSignal} signal
 */
export function wordsPanel(editor, focusGrid, signal) {
  const [errors, requests, listId] = [errorSlot(), latestOnly(signal, 120), uniqueId()];
  const countRequests = latestOnly(signal, 30);
  let counting = Promise.resolve();
  const [heading, status] = [h("h2"), h("p", { class: "muted small", role: "status" })];
  /** @type {Api.WordOption[]} */
  let words = [];
  let [activeWord, maxWords] = ["", FIRST_WORDS];

  const list = h("div", {
    class: "word-list",
    role: "listbox",
    tabindex: 0,
    "aria-label": "Matching words",
    onkeydown: onKey,
    onfocus: () => activate(Math.max(0, activeIndex())),
    onblur: () => preview(""),
    onpointerleave: () => preview(""),
  });
  const showMore = button("More words", () => load(5 * maxWords));
  const checkLonger = button("Check longer", () => load(maxWords, [LONG_CHECK_SECONDS]));
  const exclude = button("Exclude", excludeActive, {
    shortcut: "Delete",
    kind: "quiet",
    icon: "none",
  });

  const activeIndex = () => words.findIndex(({ word }) => word === activeWord);

  /** @param {string} word */
  function placements(word) {
    const { puzzle, layout, slot } = editor;
    return slot && word ? spell(reopen(puzzle, layout, slot), slot, word) : [];
  }

  /** @param {string} word */
  const preview = (word) => editor.update({ preview: placements(word) });

  /** @param {string} word */
  function choose(word) {
    editor.edit(place(editor.puzzle, placements(word)));
    focusGrid();
  }

  function excludeActive() {
    const excluded = [...linesOf(editor.puzzle.settings.excludedWords), activeWord];
    const settings = { ...editor.puzzle.settings, excludedWords: excluded.join("\n") };
    if (activeIndex() >= 0) editor.edit({ ...editor.puzzle, settings });
  }

  /** @param {number} index */
  function activate(index) {
    activeWord = words[Math.max(0, Math.min(words.length - 1, index))]?.word ?? "";
    markActive();
    list.children[activeIndex()]?.scrollIntoView({ block: "nearest" });
    preview(activeWord);
  }

  function markActive() {
    const option = list.children[activeIndex()];
    list.querySelector("[aria-selected=true]")?.setAttribute("aria-selected", "false");
    option?.setAttribute("aria-selected", "true");
    list.setAttribute("aria-activedescendant", option?.id ?? "");
    exclude.hidden = !option;
    setText(/** @type {Element} */ (exclude.lastChild), `Exclude ${activeWord.toUpperCase()}`);
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    /** @type {Record<string, number>} */
    const steps = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: 10,
      PageUp: -10,
      End: Infinity,
      Home: -Infinity,
    };
    if (event.ctrlKey || event.metaKey) return;
    if (event.key in steps) activate(activeIndex() + steps[event.key]);
    else if (event.key === "Enter" || event.key === " ") choose(activeWord);
    else if (event.key === "Delete") excludeActive();
    else if (event.key === "Escape") focusGrid();
    else return;
    event.preventDefault();
  }

  /** @param {Api.WordOption[]} options */
  function show(options) {
    words = options.toSorted((one, other) => rankOf(one) - rankOf(other));
    const firstUnfillable = words.findIndex(({ verdict }) => verdict === "VERDICT_UNFILLABLE");
    if (firstUnfillable >= 0) words = words.slice(0, firstUnfillable + MAX_SHOWN_UNFILLABLE);
    const pattern = editor.slot && patternOf(editor.puzzle, editor.slot);
    activeWord ||= words.find(({ word = "" }) => lettersOf(word).join("") === pattern)?.word ?? "";
    fill(
      list,
      words.map((option, index) => {
        const { word = "", score = 0 } = option;
        const { label, tone, sign } = VERDICTS[rankOf(option)];
        return h(
          "div",
          {
            id: `${listId}-${index}`,
            role: "option",
            "aria-selected": false,
            class: tone,
            // Taking the focus would scroll the list to its first word before the click ends.
            onmousedown: (event) => event.preventDefault(),
            onclick: () => choose(word),
            onpointerenter: () => preview(word),
          },
          h("span", { class: "word" }, word),
          h("span", { class: "muted small", title: "Score" }, score),
          h("span", { class: `badge ${tone}` }, icon(sign), label),
        );
      }),
    );
    markActive();
    if (document.activeElement === list) activate(Math.max(0, activeIndex()));
  }

  /**
   * @param {number} count
   * @param {number[]} [seconds]
   */
  function load(count, seconds) {
    const { puzzle, layout, slot } = editor;
    maxWords = count;
    if (document.activeElement === showMore || document.activeElement === checkLonger) list.focus();
    showMore.hidden = checkLonger.hidden = true;
    setText(status, slot ? "Checking…" : "Put the cursor in an entry to see its words.");
    errors.clear();
    const listSlotWords = requests.start(async (signal) => {
      if (!slot) return;
      // The counts have a long time limit, so they wait for a dictionary that is being indexed.
      await counting;
      const crossword = editor.toCrossword(reopen(puzzle, layout, slot));
      for await (const reply of listWords(crossword, slot, { maxWords, seconds }, signal)) {
        show(reply.words);
        const obstacle = deadSlotBesides(editor, slot);
        const cause = obstacle && `Nothing fills the grid, because no word fits ${obstacle.name}.`;
        const isBlocked = cause && reply.complete && words.length > 0 && rankOf(words[0]) > 0;
        setText(status, isBlocked ? cause : describe(reply, maxWords));
        showMore.hidden = reply.words.length < maxWords || maxWords >= MAX_WORDS;
        checkLonger.hidden = !reply.isLast || reply.complete;
        // Where the crossings are tight, the few words that fill may be far down the list.
        const isScarce = words.filter((word) => rankOf(word) === 0).length < ENOUGH_FILLABLE;
        if (reply.complete && isScarce && !isBlocked && !showMore.hidden) return load(5 * maxWords);
      }
    });
    listSlotWords.catch(showError);
  }

  function recount() {
    const counted = countRequests.start(async (signal) => {
      editor.update({ counts: await countWords(editor.toCrossword(editor.puzzle), signal) });
    });
    counting = counted.catch(showError);
  }

  /** @param {unknown} error */
  function showError(error) {
    if (isAbort(error)) return;
    const retry = () => {
      recount();
      load(maxWords);
    };
    setText(status, "");
    errors.show(error, { retry, advice: "Check the grid, and the word list under Settings." });
    editor.update({ counts: { words: new Map(), cells: [] } });
  }

  editor.watch(() => [editor.problemKey], recount);

  editor.watch(
    () => [editor.problemKey, editor.slot],
    () => {
      setText(heading, editor.slot ? `Words for ${editor.slot.name}` : "Words");
      activeWord = "";
      show([]);
      load(FIRST_WORDS);
    },
  );
  const element = h(
    "section",
    { class: "panel words-panel" },
    h("header", {}, heading),
    status,
    errors.element,
    list,
    h("div", { class: "row" }, showMore, checkLonger, exclude),
  );
  return { element, focus: () => list.focus() };
}

/**
 * @param {{words: Api.WordOption[], complete: boolean, isLast: boolean}} reply
 * @param {number} maxWords
 */
function describe({ words, complete, isLast }, maxWords) {
  if (words.length === 0) return complete ? "No word on the list matches." : "The time ran out.";
  const [fillable, unknown] = [0, 1].map(
    (rank) => words.filter((word) => rankOf(word) === rank).length,
  );
  const total =
    words.length < maxWords
      ? plural(words.length, "match", "matches")
      : `the best ${formatCount(maxWords)}`;
  const rest = isLast ? `; ${formatCount(unknown)} not settled in time.` : ". Checking…";
  return `The grid fills with ${formatCount(fillable)} of ${total}${complete ? "." : rest}`;
}

/**
 * An unfinished entry that no word fits, and that does not cross `slot`.
 * @param {Editor} editor
 * @param {import("./slots.js").Slot} slot
 */
function deadSlotBesides({ puzzle, layout, counts }, slot) {
  const touched = new Set(slot.cells.flatMap((cell) => layout.through(cell)));
  return layout.slots.find(
    (other) => !touched.has(other) && counts.words.get(other.key) === 0 && !isFull(puzzle, other),
  );
}
