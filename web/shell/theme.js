// The switch between the light and the dark theme. Until it is used, the system's theme applies.

import { loadDraft, saveDraft } from "../lib/drafts.js";
import { button, relabel } from "../ui/controls.js";

/** Also sends `themechange` to the window, for drawings that CSS does not reach. */
export function themeButton() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  let chosen = loadDraft("theme", "");
  const isDark = () => (chosen ? chosen === "dark" : system.matches);
  const element = button("", () => {
    chosen = isDark() ? "light" : "dark";
    saveDraft("theme", chosen);
    apply();
  });

  function apply() {
    document.documentElement.dataset.theme = chosen;
    const label = `Use the ${isDark() ? "light" : "dark"} theme`;
    relabel(element, label, { icon: isDark() ? "sun" : "moon", kind: "quiet", iconOnly: true });
    dispatchEvent(new Event("themechange"));
  }

  system.addEventListener("change", apply);
  apply();
  return element;
}
