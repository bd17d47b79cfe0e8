// Steps through a job's stored solutions, and downloads them.

import { download, h, setText } from "../lib/dom.js";
import { formatCount } from "../lib/format.js";
import { button, field, panel } from "../ui/controls.js";
import { errorSlot } from "../ui/notices.js";
import { readSolutions } from "./service.js";

/** @type {Record<string, (solution: Api.Solution) => string>} By the extension of the file. */
const FORMATS = {
  jsonl: (solution) => `${JSON.stringify({ index: "0", ...solution, picture: undefined })}\n`,
  txt: ({ picture = [] }) => picture.join("\n") + (picture.length > 1 ? "\n\n" : "\n"),
};

/**
 * @param {{id: string, hasPictures: boolean}} job
 * @param {(solution: Api.Solution) => void} onShow
 * @param {AbortSignal} signal
 */
export function solutionsPanel({ id, hasPictures }, onShow, signal) {
  const errors = errorSlot();
  let [count, viewing, saving] = [0, new AbortController(), new AbortController()];
  signal.addEventListener("abort", () => [viewing, saving].forEach((call) => call.abort()));

  const number = h("input", {
    type: "number",
    min: 1,
    placeholder: "1",
    onchange: () => view(number.valueAsNumber),
  });
  const total = h("span", { class: "muted" });

  /** @param {number} wanted Counted from 1. */
  function view(wanted) {
    const to = Math.max(1, Math.min(count, Math.round(wanted) || 1));
    number.value = `${to}`;
    viewing.abort();
    const { signal } = (viewing = new AbortController());
    errors.run(async () => {
      for await (const batch of readSolutions(id, { from: to - 1, to }, signal))
        batch.forEach(onShow);
    });
  }

  const bar = h("progress", { "aria-label": "Progress of the download" });
  const stop = button("Stop the download", () => saving.abort(), { icon: "stop" });
  const busy = h("div", { class: "stack", hidden: true }, bar, stop);

  /** @param {string} extension */
  async function save(extension) {
    // A browser can keep a blob on disk, so the solutions do not pile up in the page's memory.
    /** @type {Blob[]} */
    const parts = [];
    [bar.value, bar.max, busy.hidden, saving] = [0, count, false, new AbortController()];
    try {
      for await (const batch of readSolutions(id, { from: 0, to: count }, saving.signal)) {
        parts.push(new Blob([batch.map(FORMATS[extension]).join("")]));
        bar.value += batch.length;
      }
      download(`${id}.${extension}`, new Blob(parts));
    } finally {
      busy.hidden = true;
    }
  }

  /** @type {(label: string, extension: string) => HTMLElement} */
  const saveButton = (label, extension) =>
    button(label, () => busy.hidden && errors.run(() => save(extension)), { icon: "download" });
  /** @type {(label: string, icon: "previous" | "next", step: number) => HTMLElement} */
  const stepButton = (label, icon, step) =>
    button(label, () => view(Number(number.value) + step), { icon, iconOnly: true });
  const element = panel(
    "Solutions",
    { actions: total },
    h(
      "div",
      { class: "solution-stepper" },
      stepButton("Previous solution", "previous", -1),
      field("Show number", number),
      stepButton("Next solution", "next", 1),
    ),
    h(
      "div",
      { class: "row" },
      hasPictures && saveButton("Download text", "txt"),
      saveButton("Download JSON", "jsonl"),
    ),
    busy,
    errors.element,
  );
  element.hidden = true;
  return {
    element,
    view,
    /** @param {number} stored */
    setCount(stored) {
      count = stored;
      element.hidden = count === 0;
      setText(total, `${formatCount(count)} stored`);
    },
  };
}
