// The shell: the app bar, and the area that the URL names.

import { ApiError, useCredentials } from "./lib/api.js";
import { fill, h } from "./lib/dom.js";
import { currentArea, href, startRouter } from "./lib/router.js";
import { themeButton } from "./shell/theme.js";
import { askForToken, token } from "./shell/token.js";
import { linkButton, pageHeader } from "./ui/controls.js";
import { icon } from "./ui/icons.js";
import { errorSlot, notice } from "./ui/notices.js";

/** @import { Route } from "./lib/router.js" */
/** @typedef {{mount: (root: HTMLElement, route: Route) => void | Promise<void>}} AreaModule */

/** An area is the folder of its name, with `index.js` and `NAME.css`. It loads on first use. */
const AREAS = /** @type {const} */ ([
  { name: "watch", title: "Watch a search", short: "Watch", icon: "tree" },
  { name: "play", title: "Make and play", short: "Play", icon: "puzzle" },
  { name: "crossword", title: "Set a crossword", short: "Crossword", icon: "grid" },
  { name: "jobs", title: "Jobs", short: "Jobs", icon: "clock" },
]);

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const nav = /** @type {HTMLElement} */ (document.querySelector("nav"));
const links = AREAS.map((area) =>
  h(
    "a",
    { href: href(area.name) },
    icon(area.icon),
    h("span", { class: "wide-only" }, area.title),
    h("span", { class: "narrow-only" }, area.short),
  ),
);

/** @type {Map<string, {link: HTMLLinkElement, loaded: Promise<unknown>}>} */
const stylesheets = new Map();
let isFirstVisit = true;

/**
 * @param {string} name
 * @returns {Promise<AreaModule>}
 */
async function loadArea(name) {
  if (!stylesheets.has(name)) {
    const link = h("link", { rel: "stylesheet", href: `${name}/${name}.css` });
    stylesheets.set(name, {
      link,
      loaded: new Promise((done) => (link.onload = link.onerror = done)),
    });
    document.head.append(link);
  }
  const [module] = await Promise.all([import(`./${name}/index.js`), stylesheets.get(name)?.loaded]);
  return module;
}

/**
 * @param {Promise<Route>} pendingRoute
 * @param {AbortSignal} signal
 */
async function visit(pendingRoute, signal) {
  const area = AREAS.find(({ name }) => name === currentArea()) ?? AREAS[0];
  links.forEach((link, index) => (link.ariaCurrent = AREAS[index] === area ? "page" : null));
  const [route, module] = await Promise.allSettled([pendingRoute, loadArea(area.name)]);
  if (signal.aborted) return;

  const root = h("div", { class: `page area-${area.name}` });
  document.querySelectorAll("dialog").forEach((dialog) => dialog.close());
  // Only the current area's styles apply, so two areas may use the same class name.
  for (const [name, { link }] of stylesheets) link.media = name === area.name ? "all" : "not all";
  fill(main, root);
  scrollTo(0, 0);
  if (!isFirstVisit) main.focus({ preventScroll: true });
  isFirstVisit = false;

  const errors = errorSlot();
  try {
    if (route.status === "rejected") throw route.reason;
    if (module.status === "rejected") throw ApiError.lostConnection();
    await module.value.mount(root, route.value);
  } catch (error) {
    const isLink = !(error instanceof ApiError);
    fill(root, pageHeader(area.title), isLink ? damagedLink(area.name) : errors.element);
    // A browser does not fetch a failed module again until the page is reloaded.
    errors.show(error, { retry: () => location.reload() });
  }
  if (signal.aborted) return;
  document.title = `${root.querySelector("h1")?.textContent ?? area.title} · Backtrack`;
}

/** @param {string} area */
const damagedLink = (area) =>
  notice(
    "error",
    "This link is damaged.",
    "It may have been cut short when it was copied. Ask for it again, or start afresh.",
    linkButton("Start afresh", href(area)),
  );

useCredentials({ token, askForToken });
fill(nav, links);
nav.after(themeButton());
startRouter(visit);
