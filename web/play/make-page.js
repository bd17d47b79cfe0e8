// Chooses a kind of puzzle and its settings, then makes one to play or several to print.

import { drawProblem } from "../boards/index.js";
import { fill, h } from "../lib/dom.js";
import { loadDraft, saveDraft } from "../lib/drafts.js";
import { href, navigate } from "../lib/router.js";
import {
  button,
  field,
  numberField,
  pageHeader,
  panel,
  select,
  textInput,
} from "../ui/controls.js";
import { errorSlot, notice } from "../ui/notices.js";
import { PICTURES, SETTER_PICTURE } from "./pictures.js";
import { describePuzzle, generatePuzzles, randomSeed } from "./puzzles.js";
import { RECIPES, completeSettings } from "./recipes.js";
import { savedGames } from "./saved-games.js";

/** @import { Setting, Settings } from "./recipes.js" */

/**
 * @param {HTMLElement} root
 * @param {import("../lib/router.js").Route} route
 */
export function makePage(root, route) {
  /** @type {{kind: string, byKind: Record<string, Settings>}} */
  const draft = loadDraft("play.settings", { kind: "sudoku", byKind: {} });
  let settings = completeSettings(
    route.params.kind ? route.params : { ...draft.byKind[draft.kind], kind: draft.kind },
  );
  let making = new AbortController();
  const [form, errors] = [h("form", { class: "stack", onsubmit }), errorSlot()];
  const status = h("div", { class: "stack", role: "status" });

  /** @param {Settings} next */
  function update(next) {
    settings = completeSettings(next);
    draft.byKind[settings.kind] = settings;
    saveDraft("play.settings", { ...draft, kind: settings.kind });
    route.save({ params: settings });
    making.abort();
    errors.clear();
  }

  async function make() {
    making.abort();
    const own = (making = new AbortController());
    const signal = AbortSignal.any([route.signal, own.signal]);
    fill(
      status,
      notice(
        "info",
        "Making the puzzle…",
        button("Cancel", () => own.abort()),
      ),
    );
    try {
      for await (const puzzle of generatePuzzles(
        settings,
        { seed: randomSeed(), count: 1 },
        signal,
      )) {
        return await navigate("play/game", {
          params: { level: puzzle.level },
          data: puzzle.problem,
        });
      }
    } finally {
      if (own === making) fill(status);
    }
  }

  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    errors.run(make, "Change the settings, and try again.");
  }

  function print() {
    if (form.reportValidity())
      navigate("play/print", { params: { ...settings, seed: randomSeed() } });
  }

  function drawForm() {
    const recipe = RECIPES[settings.kind];
    const fields = recipe.settings.map((setting) =>
      settingField(setting, settings[setting.name], (value) =>
        update({ ...settings, [setting.name]: value }),
      ),
    );
    fill(
      form,
      h("h3", {}, recipe.title),
      h("div", { class: "fields recipe-fields" }, fields),
      button("Make and play", "submit", { icon: "sparkle", kind: "primary" }),
      button("Make sheets to print", print, { icon: "print" }),
    );
  }

  const kinds = Object.entries(RECIPES).map(([kind, { title, description }]) => {
    const onchange = () => {
      update({ ...draft.byKind[kind], kind });
      drawForm();
    };
    const radio = h("input", {
      type: "radio",
      name: "kind",
      checked: kind === settings.kind,
      onchange,
    });
    return h("label", { class: "card" }, radio, cardContent(PICTURES[kind], title, description));
  });
  drawForm();
  fill(
    root,
    pageHeader("Make and play puzzles", {
      lead: "Every puzzle is new, and has exactly one solution.",
    }),
    h(
      "div",
      { class: "with-sidebar" },
      h("div", { class: "cards kinds", role: "radiogroup", "aria-label": "Kind of puzzle" }, kinds),
      h(
        "div",
        { class: "stack" },
        panel("New puzzle", {}, form, status, errors.element),
        h(
          "a",
          { class: "card setter-card", href: href("play/setter") },
          cardContent(
            SETTER_PICTURE,
            "Set your own Sudoku",
            "Draw cages, thermometers, arrows and more, and see at once whether the solution is unique",
          ),
        ),
      ),
    ),
    recentGames(),
  );
}

/**
 * @param {Api.Problem} problem
 * @param {string} title
 * @param {string} description
 */
const cardContent = (problem, title, description) => [
  h("div", { class: "card-picture" }, drawProblem(problem)),
  h("strong", {}, title),
  h("span", {}, description),
];

/**
 * @param {Setting} setting
 * @param {string} value
 * @param {(value: string) => void} onChange
 */
function settingField({ label, choices, range, hint }, value, onChange) {
  if (choices) return field(label, select(choices, value, onChange));
  if (range) return numberField(label, Number(value), range, (number) => onChange(String(number)));
  return field(label, textInput(value, onChange, { rows: 3 }), hint);
}

function recentGames() {
  const cards = savedGames()
    .slice(0, 6)
    .map(({ problem, params, progress }) =>
      h(
        "button",
        {
          class: "card",
          type: "button",
          onclick: () => navigate("play/game", { params, data: problem }),
        },
        cardContent(problem, describePuzzle(problem).title, progress),
      ),
    );
  return cards.length > 0 && [h("h2", {}, "Your games"), h("div", { class: "cards" }, cards)];
}
