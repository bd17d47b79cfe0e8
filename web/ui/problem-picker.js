// Lets the user choose a problem: a sample, pasted text, or a file.

import { fill, h } from "../lib/dom.js";
import { loadDraft, saveDraft } from "../lib/drafts.js";
import { formatCount, plural } from "../lib/format.js";
import { ALL_KINDS, KINDS, kindOf } from "../lib/kinds.js";
import { listSamples, readProblems } from "../lib/problem-sources.js";
import { button, field, numberField, select, textInput } from "./controls.js";
import { errorSlot, notice } from "./notices.js";
import { readingForm } from "./reading-options.js";

/** @import { Kind } from "../lib/kinds.js" */
/** @typedef {{problem: Api.Problem, title: string}} Picked */

/**
 * Calls `onFile` for a file that is dropped on the element.
 * @param {HTMLElement} element
 * @param {(file: File) => void} onFile
 * @param {AbortSignal} [signal]
 */
export function acceptDrops(element, onFile, signal) {
  /** @param {DragEvent} event */
  const handle = (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    element.classList.toggle("dropping", event.type === "dragover");
    const [file] = event.dataTransfer.files;
    if (event.type === "drop" && file) onFile(file);
  };
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    element.addEventListener(type, handle, { signal });
  }
}

/**
 * A button that opens the browser's file chooser.
 * @param {string} label
 * @param {(file: File) => void} onFile
 */
export function fileButton(label, onFile) {
  const input = h("input", { type: "file", hidden: true });
  input.addEventListener("change", () => {
    if (input.files?.[0]) onFile(input.files[0]);
    // Otherwise choosing the same file again, after fixing it, would do nothing.
    input.value = "";
  });
  return h(
    "span",
    {},
    input,
    button(label, () => input.click(), { icon: "upload" }),
  );
}

/**
 * @param {object} options
 * @param {string} options.draft The name under which the pasted text survives a reload.
 * @param {(picked: Picked) => void} options.onPick
 * @param {AbortSignal} options.signal
 * @param {Kind[]} [options.kinds] The kinds to offer. The default is all.
 * @param {boolean} [options.withSamples] Whether to offer the samples too. The default is true.
 * @param {HTMLElement} [options.dropTarget] Where files may be dropped, if not on the picker.
 */
export function problemPicker(options) {
  const { draft: draftName, onPick, signal, kinds = ALL_KINDS, withSamples = true } = options;
  const fileKinds = kinds.filter((kind) => KINDS[kind].file);
  const draft = loadDraft(draftName, { kind: fileKinds[0], text: "" });
  const [errors, outcome] = [errorSlot(), h("div", { class: "stack" })];
  /** @type {File | undefined} */
  let refusedFile;

  /**
   * @param {File} file
   * @param {import("./reading-options.js").Reading} [reading]
   */
  async function read(file, reading = {}) {
    /** @param {string} messages */
    const otherReadings = (messages) => readingForm(messages, reading, (next) => read(file, next));
    /** @param {Api.Problem} problem */
    const open = (problem) => onPick({ problem, title: file.name || KINDS[draft.kind].title });
    errors.clear();
    fill(outcome);
    refusedFile = undefined;
    try {
      const { encoding, ...options } = reading;
      const { problems, notes } = await readProblems(
        draft.kind,
        file,
        { options, encoding },
        signal,
      );
      if (problems.length === 1 && notes.length === 0) return open(problems[0]);
      fill(outcome, review(problems, notes, open), otherReadings(notes.join()));
      outcome.scrollIntoView({ block: "nearest" });
    } catch (error) {
      refusedFile = file;
      const advice = `It was read as “${KINDS[draft.kind].title}”. Correct it, or choose another kind.`;
      errors.show(error, { retry: () => read(file, reading), advice });
      fill(outcome, otherReadings(String(error)));
      errors.element.scrollIntoView({ block: "nearest" });
    }
  }

  /** @param {Partial<typeof draft>} change */
  const remember = (change) => saveDraft(draftName, Object.assign(draft, change));
  const kindChoices = fileKinds.map((kind) => /** @type {const} */ ([kind, KINDS[kind].title]));
  const kindSelect = select(kindChoices, draft.kind, (kind) => {
    remember({ kind });
    if (refusedFile) read(refusedFile);
  });
  const text = textInput(draft.text, (text) => remember({ text }), {
    rows: 5,
    class: "mono",
    placeholder: "Paste a puzzle here, or drop a file",
  });
  const element = h(
    "div",
    { class: "stack picker" },
    withSamples && sampleSelect(kinds, onPick, signal),
    fileKinds.length > 1 && field("Kind of problem", kindSelect),
    field("Text of the problem", text),
    h(
      "div",
      { class: "row" },
      button("Read the text", () => read(new File([text.value], ""))),
      fileButton("Open a file", read),
    ),
    errors.element,
    outcome,
  );
  acceptDrops(options.dropTarget ?? element, read, signal);
  return element;
}

/**
 * @param {Kind[]} kinds
 * @param {(picked: Picked) => void} onPick
 * @param {AbortSignal} signal
 */
function sampleSelect(kinds, onPick, signal) {
  const [errors, holder] = [errorSlot(), h("div")];
  errors.run(async () => {
    const samples = (await listSamples(signal)).filter((s) => kinds.includes(kindOf(s.problem)));
    const choices = samples.map(({ name, title }) => /** @type {const} */ ([name, title]));
    const control = select([["", "Choose…"], ...choices], "", (name) => {
      const sample = samples.find((sample) => sample.name === name);
      if (sample) onPick({ problem: structuredClone(sample.problem), title: sample.title });
    });
    fill(holder, field("Sample", control));
  });
  return [holder, errors.element];
}

/**
 * Shows what the reader skipped or assumed before the problem is used, so that none is misread
 * in silence.
 * @param {Api.Problem[]} problems
 * @param {string[]} notes
 * @param {(problem: Api.Problem) => void} onOpen
 */
function review(problems, notes, onOpen) {
  const [shown, max] = [notes.slice(0, 8), problems.length];
  if (notes.length > 8) shown.push(`and ${formatCount(notes.length - 8)} more notes`);
  const list = h(
    "ul",
    {},
    shown.map((note) => h("li", {}, note)),
  );
  let number = 1;
  return [
    notice("info", `Found ${plural(max, "problem")}`, shown.length > 0 && list),
    max > 1 && numberField("Which one", 1, { min: 1, max }, (value) => (number = value)),
    max > 0 && button("Use this problem", () => onOpen(problems[number - 1]), { kind: "primary" }),
  ];
}
