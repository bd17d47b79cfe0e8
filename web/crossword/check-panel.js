// The grid's figures, and what is left to put right.

import { fill, h } from "../lib/dom.js";
import { button, stats } from "../ui/controls.js";
import { notice } from "../ui/notices.js";
import { findFaults, measure } from "./checks.js";

/**
 * @param {import("./editor.js").Editor} editor
 * @param {() => void} focusGrid
 */
export function checkPanel(editor, focusGrid) {
  const figures = stats(["Entries", "Blocks", "Mean length"]);
  const [findings, lengths] = [h("div", { class: "findings" }), h("div", { class: "lengths" })];
  editor.watch(
    () => [editor.puzzle, editor.counts],
    () => {
      const { puzzle, layout, counts } = editor;
      const { blocks, blockShare, meanLength, slotsByLength } = measure(puzzle, layout);
      const share = Math.round(100 * blockShare);
      figures.set([`${layout.slots.length}`, `${blocks} (${share}%)`, meanLength.toFixed(2)]);

      const links = findFaults(puzzle, layout, counts.words).map(({ text, cell, down }) => {
        const go = () => {
          editor.moveTo(cell, down);
          focusGrid();
        };
        return button(text, go, { icon: "flag", kind: "quiet" });
      });
      fill(findings, links.length > 0 ? links : notice("success", "Ready to export"));

      const max = Math.max(...slotsByLength.values());
      const bars = [...slotsByLength].map(([length, value]) => [
        h("span", {}, `${length} letters`),
        h("progress", { value, max, "aria-hidden": true }),
        h("b", {}, value),
      ]);
      fill(lengths, bars);
    },
  );
  return h(
    "div",
    { class: "stack" },
    figures.element,
    h("h3", {}, "To look at"),
    findings,
    h("h3", {}, "Lengths of the entries"),
    lengths,
  );
}
