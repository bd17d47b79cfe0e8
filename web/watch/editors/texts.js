// The editors of the problems that are written, not drawn: lists of items, and models.

import { fill, h } from "../../lib/dom.js";
import { loadDraft, saveDraft } from "../../lib/drafts.js";
import { readProblems } from "../../lib/problem-sources.js";
import { button, field, numberField, textInput } from "../../ui/controls.js";
import { notice } from "../../ui/notices.js";

/** @import { EditContext, Editor } from "./index.js" */

/** @type {(context: EditContext<Api.Permutations>) => Editor} */
export const permutationsEditor = (context) => itemsEditor(context, "length", "Length (0 for all)");

/** @type {(context: EditContext<Api.Combinations>) => Editor} */
export const combinationsEditor = (context) => itemsEditor(context, "size", "How many to choose");

/**
 * @param {EditContext<Api.Permutations & Api.Combinations>} context
 * @param {"length" | "size"} key
 * @param {string} label
 * @returns {Editor}
 */
function itemsEditor({ get, set }, key, label) {
  /** @param {string} text */
  const setItems = (text) => set({ ...get(), items: text.split(/\s+/).filter(Boolean) });
  return {
    help: "List the items, with spaces between them. Equal items are interchangeable.",
    fields: () => [
      field("Items", textInput((get().items ?? []).join(" "), setItems)),
      numberField(label, get()[key] ?? 0, { min: 0, max: 1000 }, (count) =>
        set({ ...get(), [key]: count }),
      ),
    ],
  };
}

/** @type {(context: EditContext<Api.ExactCover>) => Editor} */
export const exactCoverEditor = (context) =>
  sourceEditor(context, "exactCover", {
    help: "The first line lists the items, with | before the secondary ones. Each other line is a subset.",
    write({ primary = [], secondary = [], subsets = [] }) {
      const items = secondary.length > 0 ? [...primary, "|", ...secondary] : primary;
      return [items, ...subsets.map(({ items = [] }) => items)]
        .map((line) => line.join(" "))
        .join("\n");
    },
  });

/** @type {(context: EditContext<Api.Constraints>) => Editor} */
export const constraintsEditor = (context) =>
  sourceEditor(context, "constraints", {
    help: "The model is the JSON of a Constraints message. A variable with a cell is drawn on a board.",
    write(model) {
      const parts = Object.entries(model).map(([name, value]) => {
        const lines = Array.isArray(value) && value.map((item) => `  ${JSON.stringify(item)}`);
        return `"${name}": ${lines ? `[\n${lines.join(",\n")}\n]` : JSON.stringify(value)}`;
      });
      return `{${parts.join(",\n")}}`;
    },
  });

/** @type {(context: EditContext<Api.FlatZinc>) => Editor} */
export const flatzincEditor = (context) =>
  sourceEditor(context, "flatzinc", {
    help: "The model is integer and Boolean FlatZinc, as MiniZinc compiles it.",
    write: ({ model = "" }) => model,
  });

/**
 * Edits the text of a file, which the daemon reads. Text that has not been applied yet is kept as
 * a draft, together with the text that it started from.
 * @template {"exactCover" | "constraints" | "flatzinc"} Kind
 * @param {EditContext<NonNullable<Api.Problem[Kind]>>} context
 * @param {Kind} kind
 * @param {{help: string, write: (value: NonNullable<Api.Problem[Kind]>) => string}} format
 * @returns {Editor}
 */
function sourceEditor({ get, set, errors, signal }, kind, { help, write }) {
  function fields() {
    const draft = loadDraft("watch.source", { base: "", text: "" });
    const source = textInput(
      draft.base === write(get()) ? draft.text : write(get()),
      (text) => saveDraft("watch.source", { base: write(get()), text }),
      { rows: 12, class: "mono small", wrap: "off" },
    );
    const remarks = h("div", { class: "stack" });
    const apply = async () => {
      const { problems, notes } = await readProblems(
        kind,
        new File([source.value], ""),
        {},
        signal,
      );
      const value = problems[0]?.[kind];
      fill(remarks, notes.length > 0 && notice("info", "Notes", ...notes.slice(0, 5)));
      saveDraft("watch.source", undefined);
      if (value) set(value);
    };
    return [field("Source", source), button("Apply the changes", () => errors.run(apply)), remarks];
  }
  return { help, fields };
}
