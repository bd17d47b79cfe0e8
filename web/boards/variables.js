// A model without a board: a row for each variable, with its values.

import { fill } from "../lib/dom.js";
import { createFrame } from "./frame.js";
import { cross, group, offset, square, text } from "./shapes.js";

/** @import { Domain } from "../problems/model.js" */
/** @import { Move } from "../problems/move.js" */

const MAX_ROWS = 60;

/**
 * A variable that is not in `known` gets a row when a step first names it.
 * @param {Domain[]} known
 * @returns {import("./frame.js").Board}
 */
export function variablesBoard(known) {
  const domains = new Map(known.slice(0, MAX_ROWS).map((domain) => [domain.name, domain]));
  const frame = createFrame(1, 1);
  /** @type {Map<string, {row: number, column: number}>} Where each row's values start. */
  const origins = new Map();
  let valuesWidth = 0;

  function layOut() {
    const all = [...domains.values()];
    const nameWidth = 0.4 + 0.28 * Math.min(14, Math.max(1, ...all.map(({ name }) => name.length)));
    valuesWidth = Math.max(1, ...all.map(({ values }) => values.length || 4));
    const width = nameWidth + valuesWidth + 0.5;
    const columns = Math.max(1, Math.round(Math.sqrt(all.length / width)));
    const rows = Math.ceil(all.length / columns);
    all.forEach(({ name }, index) =>
      origins.set(name, {
        row: index % rows,
        column: Math.floor(index / rows) * width + nameWidth,
      }),
    );
    frame.element.setAttribute("viewBox", `0 0 ${columns * width - 0.4} ${Math.max(rows, 1)}`);
    fill(
      frame.ground,
      all.map(({ name, values, summary }) => {
        const end = offset(origins.get(name) ?? { row: 0, column: 0 }, 0, -0.7);
        return [
          text("given end", end, name, { size: 0.42, width: nameWidth - 0.2 }),
          values.length > 0
            ? values.map((value) => chip("open", name, value))
            : chip("open", name, summary),
        ];
      }),
    );
  }

  /**
   * @param {string} className
   * @param {string} name
   * @param {string} value
   */
  function chip(className, name, value) {
    const [origin, values] = [origins.get(name), domains.get(name)?.values ?? []];
    if (!origin) return undefined;
    const index = values.indexOf(value);
    const [cell, width] = index < 0 ? [origin, valuesWidth] : [offset(origin, 0, index), 1];
    const centre = offset(cell, 0, (width - 1) / 2);
    return group(
      className,
      square("tile", cell, { width, inset: 0.07, radius: 0.18 }),
      text("entry", centre, value, { size: 0.44, width: width - 0.3 }),
      className.includes("reject") && cross("strike", centre, 0.3),
    );
  }

  /** @param {Move} move */
  function learn({ label: name }) {
    if (!name || domains.has(name) || domains.size >= MAX_ROWS) return false;
    domains.set(name, { name, values: [], summary: "?" });
    return true;
  }

  layOut();
  return {
    ...frame,
    show({ path, step, isSolved = false }) {
      frame.element.classList.toggle("solved", isSolved);
      if ([...path, ...(step ? [step] : [])].filter(learn).length > 0) layOut();
      const isGone = step?.action === "unchoose" || step?.action === "reject";
      fill(
        frame.pieces,
        path.map((move) => chip(`filled ${move.action}`, move.label, move.value)),
        isGone && chip(`filled ghost ${step.action}`, step.label, step.value),
      );
    },
  };
}
