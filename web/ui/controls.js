// The controls of styles/components.css, each with an accessible name.

import { fill, h, setText, uniqueId } from "../lib/dom.js";
import { currentUrl } from "../lib/router.js";
import { icon } from "./icons.js";

/** @import { Attributes, Child } from "../lib/dom.js" */
/** @import { IconName } from "./icons.js" */

/**
 * @typedef {object} ButtonOptions
 * @property {IconName} [icon]
 * @property {"primary" | "quiet" | "danger"} [kind]
 * @property {boolean} [iconOnly] Hides the label, which remains the name and the tooltip.
 * @property {string} [shortcut] Shown in the tooltip.
 */

/**
 * @param {string} label
 * @param {(() => void) | "submit"} action
 * @param {ButtonOptions} [options]
 */
export function button(label, action, options = {}) {
  const isSubmit = action === "submit";
  const element = h("button", {
    type: isSubmit ? "submit" : "button",
    onclick: isSubmit ? undefined : () => action(),
  });
  relabel(element, label, options);
  return element;
}

/**
 * Changes a button in place, so that it keeps the focus.
 * @param {HTMLElement} element
 * @param {string} label
 * @param {ButtonOptions} options
 */
export function relabel(element, label, { icon: name, kind, iconOnly, shortcut }) {
  element.className = ["button", kind, iconOnly && "icon-only"].filter(Boolean).join(" ");
  if (iconOnly || shortcut) element.title = shortcut ? `${label} (${shortcut})` : label;
  fill(element, name && icon(name), h("span", { class: iconOnly && "visually-hidden" }, label));
}

/**
 * A link that looks like a button.
 * @param {string} label
 * @param {string} href
 * @param {ButtonOptions} [options]
 */
export function linkButton(label, href, options = {}) {
  const element = h("a", { href });
  relabel(element, label, options);
  return element;
}

/**
 * Puts a label above a control.
 * @param {string} label
 * @param {HTMLElement} control
 * @param {string} [hint]
 */
export function field(label, control, hint) {
  control.id ||= uniqueId();
  const hintId = hint && uniqueId();
  if (hintId) control.setAttribute("aria-describedby", hintId);
  return h(
    "div",
    { class: "field" },
    h("label", { for: control.id }, label),
    control,
    hint && h("small", { id: hintId }, hint),
  );
}

/**
 * @template {string} Value
 * @param {readonly (readonly [Value, string])[]} choices Each value with its label.
 * @param {string} selected
 * @param {(value: Value) => void} [onChange]
 */
export function select(choices, selected, onChange) {
  const element = h(
    "select",
    { onchange: () => onChange?.(choices[element.selectedIndex][0]) },
    choices.map(([value, label]) => h("option", { value, selected: value === selected }, label)),
  );
  return element;
}

/**
 * Radio buttons in one strip.
 * @template {string} Value
 * @param {string} label
 * @param {readonly (readonly [Value, string, IconName?])[]} choices
 * @param {string} selected
 * @param {(value: Value) => void} onChange
 */
export function segmented(label, choices, selected, onChange) {
  const name = uniqueId();
  const options = choices.map(([value, text, iconName]) => {
    const onchange = () => onChange(value);
    const input = h("input", { type: "radio", name, value, checked: value === selected, onchange });
    return h("label", {}, input, iconName && icon(iconName), h("span", {}, text));
  });
  return h("div", { class: "segmented", role: "radiogroup", "aria-label": label }, options);
}

/**
 * @param {string} label
 * @param {boolean} checked
 * @param {(checked: boolean) => void} onChange
 */
export function checkbox(label, checked, onChange) {
  const input = h("input", { type: "checkbox", checked, onchange: () => onChange(input.checked) });
  return h("label", { class: "checkbox" }, input, label);
}

/**
 * A field for a whole number. One that is out of range is reported beside it, and not passed on.
 * @param {string} label
 * @param {number} value
 * @param {{min: number, max: number, step?: number}} range
 * @param {(value: number) => void} onChange
 */
export function numberField(label, value, range, onChange) {
  const error = h("small", { class: "field-error", role: "alert" });
  const input = h("input", { type: "number", required: true, value, ...range });
  input.addEventListener("change", () => {
    const { valid } = input.validity;
    const noun = range.step === 2 ? "an odd number" : "a whole number";
    input.setAttribute("aria-invalid", String(!valid));
    setText(error, valid ? "" : `Enter ${noun} from ${range.min} to ${range.max}.`);
    if (valid) onChange(input.valueAsNumber);
  });
  const element = field(label, input);
  element.append(error);
  return element;
}

/**
 * A text box, with several lines if `attributes` has `rows`.
 * @param {string} value
 * @param {(value: string) => void} onInput
 * @param {Attributes} [attributes]
 */
export function textInput(value, onInput, attributes = {}) {
  const plain = { spellcheck: "false", autocomplete: "off", ...attributes };
  const input = attributes.rows ? h("textarea", plain) : h("input", { type: "text", ...plain });
  input.value = value;
  input.addEventListener("input", () => onInput(input.value));
  return input;
}

/**
 * A card with a heading.
 * @param {string} title
 * @param {{class?: string, actions?: Child}} options `actions` go beside the heading.
 * @param {Child[]} children
 */
export function panel(title, options, ...children) {
  return h(
    "section",
    { class: `panel ${options.class ?? ""}` },
    h("header", {}, h("h2", {}, title), options.actions),
    ...children,
  );
}

/**
 * The top of a page.
 * @param {string} title
 * @param {{lead?: string, back?: [label: string, href: string], actions?: Child}} [options]
 */
export function pageHeader(title, { lead, back, actions } = {}) {
  return h(
    "header",
    { class: "page-header" },
    back && linkButton(...back, { icon: "back", kind: "quiet", iconOnly: true }),
    h("div", { class: "page-title" }, h("h1", {}, title), lead && h("p", {}, lead)),
    actions && h("div", { class: "row" }, actions),
  );
}

/**
 * Labelled figures. `set` takes their values in the order of the labels.
 * @param {string[]} labels
 */
export function stats(labels) {
  const values = labels.map(() => h("dd", {}, "–"));
  const items = labels.map((label, index) => h("div", {}, h("dt", {}, label), values[index]));
  return {
    element: h("dl", { class: "stats" }, items),
    /** @param {string[]} texts */
    set: (texts) => texts.forEach((text, index) => setText(values[index], text)),
  };
}

/**
 * Opens a modal dialog, which removes itself when it closes.
 * @param {string} title
 * @param {Child[]} children
 */
export function openDialog(title, ...children) {
  const id = uniqueId();
  const close = button("Close", () => dialog.close(), {
    icon: "close",
    kind: "quiet",
    iconOnly: true,
  });
  const dialog = h(
    "dialog",
    { "aria-labelledby": id, onclose: () => dialog.remove() },
    h("header", {}, h("h2", { id }, title), close),
    ...children,
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * Confirms an action that has no other visible effect.
 * @param {string} text
 */
export function toast(text) {
  const element = h("div", { class: "toast", role: "status" }, text);
  document.body.append(element);
  setTimeout(() => element.remove(), 2500);
}

/** Copies the page's URL, or shows it where the clipboard is not available, as on plain HTTP. */
export function copyLinkButton() {
  const copy = async () => {
    const url = await currentUrl();
    try {
      await navigator.clipboard.writeText(url);
      toast("Link copied");
    } catch {
      const input = h("input", { type: "text", readonly: true, value: url });
      openDialog("Share this page", field("Copy this link", input));
      input.select();
    }
  };
  return button("Copy link", copy, { icon: "link" });
}
