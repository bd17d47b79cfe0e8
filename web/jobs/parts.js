// What the list of jobs and a job's own page both show.

import { call } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { button, openDialog } from "../ui/controls.js";
import { icon } from "../ui/icons.js";
import { errorSlot } from "../ui/notices.js";
import { isActive, stateOf } from "./status.js";

const dateFormat = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @param {Api.Job} job */
export const startTime = ({ createTime = "" }) => dateFormat.format(new Date(createTime));

export function stateBadge() {
  const element = h("span");
  return {
    element,
    /** @param {Api.Job} job */
    show(job) {
      const { label, tone, sign } = stateOf(job);
      if (element.textContent === label) return;
      element.className = `badge ${tone}`;
      fill(element, icon(sign), label);
    },
  };
}

/**
 * Shows a share, or that it is unknown.
 * @param {HTMLProgressElement} bar
 * @param {number | undefined} fraction
 */
export function setProgress(bar, fraction) {
  if (fraction === undefined) bar.removeAttribute("value");
  else bar.value = fraction;
}

/**
 * Asks first, and then cancels a job that is active or deletes one that is not.
 * @param {Api.Job} job
 * @param {(wasDeleted: boolean) => void} onDone
 * @param {AbortSignal} signal
 */
export function askToEnd(job, onDone, signal) {
  const [{ id }, errors, isDeleting] = [job, errorSlot(), !isActive(job)];
  const [verb, effect] = isDeleting
    ? ["Delete", "Its result and its solutions are removed from the server for good."]
    : ["Cancel", "The search ends, and what it has found is kept."];
  async function end() {
    await call(isDeleting ? "JobService/DeleteJob" : "JobService/CancelJob", { id }, signal);
    dialog.close();
    onDone(isDeleting);
  }
  const dialog = openDialog(
    `${verb} this job?`,
    h(
      "div",
      { class: "stack job-question" },
      h("p", {}, h("strong", {}, id)),
      h("p", {}, effect),
      errors.element,
      h(
        "div",
        { class: "row" },
        button(`${verb} the job`, () => errors.run(end), {
          kind: "danger",
          icon: isDeleting ? "trash" : "stop",
        }),
        button("Keep it", () => dialog.close()),
      ),
    ),
  );
}
