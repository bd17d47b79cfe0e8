// The puzzle's credits, its symmetry, and the words that it may use.

import { fill, h } from "../lib/dom.js";
import { plural } from "../lib/format.js";
import {
  button,
  checkbox,
  field,
  numberField,
  openDialog,
  select,
  textInput,
} from "../ui/controls.js";
import { errorSlot, notice } from "../ui/notices.js";
import { fileButton } from "../ui/problem-picker.js";
import { SYMMETRIES } from "./edits.js";
import { notesList } from "./file-dialogs.js";
import { listDictionaries, uploadWordList } from "./service.js";

/** @import { Editor } from "./editor.js" */
/** @import { Credits, Settings } from "./puzzle.js" */

/**
 * @param {Editor} editor
 * @param {AbortSignal} signal
 */
export function settingsPanel(editor, signal) {
  const [errors, uploaded, form] = [
    errorSlot(),
    h("div", { class: "stack", role: "status" }),
    h("div", { class: "stack" }),
  ];
  /** @type {Api.Dictionary[]} */
  let dictionaries = [];
  let isOwnEdit = false;

  /**
   * The form is built again after an undo, but not while it is being typed in.
   * @param {() => void} edit
   */
  function ownEdit(edit) {
    isOwnEdit = true;
    edit();
    isOwnEdit = false;
  }

  /** @param {Partial<Settings>} change */
  const set = (change) => ownEdit(() => editor.configure(change));

  /** @type {(label: string, name: keyof Credits, rows?: number) => HTMLElement} */
  const credit = (label, name, rows) => {
    /** @param {string} text */
    const change = (text) => {
      const credits = { ...editor.puzzle.credits, [name]: text };
      ownEdit(() => editor.edit({ ...editor.puzzle, credits }, name));
    };
    return field(label, textInput(editor.puzzle.credits[name], change, { rows, maxlength: 5000 }));
  };

  /** @param {File} file */
  const upload = (file) =>
    askToUpload(file, dictionaries, signal, async ({ dictionary = {}, notes = [] }) => {
      const title = `Uploaded ${plural(dictionary.wordCount, "word")}`;
      fill(uploaded, notice("success", title, notesList(notes)));
      editor.listVersion++;
      editor.configure({ dictionary: dictionary.name });
      editor.refresh();
      await loadDictionaries();
    });

  const listField = h("div");
  function showDictionaries() {
    const { dictionary: chosen } = editor.puzzle.settings;
    /** @type {[string, string][]} */
    const choices = dictionaries.map(({ name = "", wordCount }) => [
      name,
      `${name} (${plural(wordCount, "word")})`,
    ]);
    if (!choices.some(([name]) => name === chosen)) choices.push([chosen, chosen]);
    fill(
      listField,
      field(
        "Word list",
        select(choices, chosen, (dictionary) => set({ dictionary })),
      ),
    );
  }

  const loadDictionaries = () =>
    errors.run(async () => {
      dictionaries = await listDictionaries(signal);
      showDictionaries();
    });

  function build() {
    const { settings } = editor.puzzle;
    /** @type {(name: "extraWords" | "excludedWords") => HTMLElement} */
    const wordsInput = (name) =>
      textInput(settings[name], (text) => set({ [name]: text }), { rows: 3 });
    showDictionaries();
    fill(
      form,
      credit("Title", "title"),
      h("div", { class: "fields" }, credit("Author", "author"), credit("Copyright", "copyright")),
      credit("Notes for the solver", "notes", 2),
      field(
        "Symmetry of new blocks and bars",
        select(SYMMETRIES, settings.symmetry, (symmetry) => set({ symmetry })),
      ),
      h("h3", {}, "Words"),
      listField,
      errors.element,
      uploadButton,
      uploaded,
      numberField("Lowest score", settings.minScore, { min: 0, max: 1_000_000 }, (minScore) =>
        set({ minScore }),
      ),
      numberField(
        "Most letters in a row that two entries share (0: any)",
        settings.maxSharedSubstring,
        { min: 0, max: 50 },
        (maxSharedSubstring) => set({ maxSharedSubstring }),
      ),
      checkbox("Allow a word twice", settings.allowRepeats, (allowRepeats) =>
        set({ allowRepeats }),
      ),
      field("Extra words", wordsInput("extraWords"), "One on each line, as WORD or WORD;SCORE."),
      field("Excluded words", wordsInput("excludedWords")),
    );
  }

  const uploadButton = fileButton("Upload a word list", upload);
  editor.watch(
    () => [editor.puzzle.settings, editor.puzzle.credits],
    () => isOwnEdit || build(),
  );
  loadDictionaries();
  return form;
}

/**
 * Asks for the list's name first, because an upload replaces any list of that name.
 * @param {File} file
 * @param {Api.Dictionary[]} existing
 * @param {AbortSignal} signal
 * @param {(reply: Awaited<ReturnType<typeof uploadWordList>>) => Promise<void>} onDone
 */
function askToUpload(file, existing, signal, onDone) {
  const stem = file.name
    .replace(/\.[^.]*$/, "")
    .replace(/[^\w.-]+/g, "-")
    .slice(0, 128);
  const header = { name: stem || "words", encoding: "" };
  const [errors, warning, closed] = [
    errorSlot(),
    h("div", { class: "stack" }),
    new AbortController(),
  ];
  const submit = button("Upload", "submit", { kind: "primary", icon: "upload" });

  /** @param {string} name */
  function rename(name) {
    header.name = name;
    const isTaken = existing.some((dictionary) => dictionary.name === name);
    fill(warning, isTaken && notice("info", "This replaces the server’s list of that name."));
  }

  async function send() {
    submit.ariaDisabled = "true";
    const reply = await uploadWordList(
      file,
      header,
      AbortSignal.any([signal, closed.signal]),
    ).finally(() => (submit.ariaDisabled = null));
    dialog.close();
    await onDone(reply);
  }

  const form = h(
    "form",
    {
      class: "stack",
      onsubmit(event) {
        event.preventDefault();
        errors.run(
          send,
          "Correct that, and upload the file again. Each line is WORD or WORD;SCORE.",
        );
      },
    },
    field(
      "Name",
      textInput(header.name, rename, { required: true, autofocus: true }),
      "Everyone who uses this server can use the list.",
    ),
    warning,
    field(
      "Encoding",
      textInput("", (text) => (header.encoding = text), { placeholder: "UTF-8" }),
      "Such as latin1.",
    ),
    errors.element,
    submit,
  );
  rename(header.name);
  const dialog = openDialog("Upload a word list", form);
  dialog.addEventListener("close", () => closed.abort());
}
