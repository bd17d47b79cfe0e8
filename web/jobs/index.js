// "Jobs": searches that run on the server, with or without this page.

import { fill, h } from "../lib/dom.js";
import { pageHeader } from "../ui/controls.js";
import { jobList } from "./job-list.js";
import { mountJobPage } from "./job-page.js";
import { newJobPanel } from "./new-job.js";

/**
 * @param {HTMLElement} root
 * @param {import("../lib/router.js").Route} route
 */
export async function mount(root, route) {
  if (route.page === "job") return mountJobPage(root, route.params.id ?? "", route.signal);
  const form = newJobPanel(route);
  fill(
    root,
    pageHeader("Jobs", { lead: "Long searches that go on after you close this page." }),
    h("div", { class: "with-sidebar" }, jobList(route.signal), form),
  );
}
