import { isTyping } from "../lib/dom.js";
import { button } from "./controls.js";

/**
 * Undo and Redo, with their usual shortcuts. Call `refresh` after each change of the history.
 * @param {import("../lib/undo.js").UndoHistory<unknown>} history
 * @param {() => void} onChange
 * @param {AbortSignal} signal Ends the shortcuts.
 */
export function undoButtons(history, onChange, signal) {
  /** @param {"undo" | "redo"} direction */
  const go = (direction) => {
    history[direction]();
    onChange();
  };
  const undo = button("Undo", () => go("undo"), {
    icon: "undo",
    iconOnly: true,
    shortcut: "Ctrl+Z",
  });
  const redo = button("Redo", () => go("redo"), {
    icon: "redo",
    iconOnly: true,
    shortcut: "Ctrl+Y",
  });

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const key = event.key.toLowerCase();
    if (!(event.ctrlKey || event.metaKey) || !/^[zy]$/.test(key) || isTyping(event)) return;
    event.preventDefault();
    go(key === "y" || event.shiftKey ? "redo" : "undo");
  }

  addEventListener("keydown", onKey, { signal });
  return {
    buttons: [undo, redo],
    refresh() {
      // A disabled button would lose the focus.
      undo.ariaDisabled = String(!history.canUndo);
      redo.ariaDisabled = String(!history.canRedo);
    },
  };
}
