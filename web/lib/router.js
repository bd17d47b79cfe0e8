// Keeps the app's state in the URL's fragment: `#/AREA/PAGE?name=value&data=...`. The fragment is
// never sent to the daemon, so it can hold a whole problem. `data` is JSON, deflated, in base64.

import { fromBase64, toBase64 } from "./base64.js";

/**
 * What a page keeps in the URL. Empty parameters are left out.
 * @typedef {{params?: Record<string, string>, data?: unknown}} PageState
 */
/**
 * One visit to a page. The URL is untrusted: if `mount` throws, the shell reports a damaged link.
 * @typedef {object} Route
 * @property {string} area
 * @property {string} page The rest of the path, or "" on the area's first page.
 * @property {Record<string, string | undefined>} params
 * @property {unknown} data
 * @property {AbortSignal} signal Aborted when the user leaves the page.
 * @property {(state: PageState, options?: {push?: boolean}) => Promise<void>} save Rewrites the URL
 *   without mounting the page again. With `push`, Back returns to the previous state.
 */

const MAX_DATA_BYTES = 16 << 20;

/** @type {(route: Promise<Route>, signal: AbortSignal) => void} */
let onVisit = () => {};
let visit = new AbortController();
let urlUpdates = Promise.resolve();

/**
 * Calls `listener` for the current URL, and after each navigation.
 * @param {typeof onVisit} listener
 */
export function startRouter(listener) {
  onVisit = listener;
  addEventListener("popstate", revisit);
  revisit();
}

/** Mounts the page of the current URL again. */
export function revisit() {
  visit.abort();
  visit = new AbortController();
  onVisit(readRoute(visit.signal), visit.signal);
}

/**
 * The address of a page, for a link.
 * @param {string} path Such as "watch/search".
 * @param {Record<string, string>} [params]
 */
export function href(path, params = {}) {
  const query = new URLSearchParams(Object.entries(params).filter(([, value]) => value));
  return `#/${path}${query.size ? `?${query}` : ""}`;
}

/**
 * Goes to a page.
 * @param {string} path
 * @param {PageState} [state]
 */
export async function navigate(path, state = {}) {
  await updateUrl(path, state, true, visit.signal);
  revisit();
}

/** The page's URL, once every pending `save` is in it. */
export async function currentUrl() {
  await urlUpdates;
  return location.href;
}

/** The area that the URL names, which is known even if the rest of the URL is damaged. */
export const currentArea = () => location.hash.split(/[/?]/)[1] ?? "";

/**
 * @param {AbortSignal} signal
 * @returns {Promise<Route>}
 */
async function readRoute(signal) {
  const [path, query] = location.hash.slice(2).split("?");
  const { data, ...params } = Object.fromEntries(new URLSearchParams(query));
  return {
    area: currentArea(),
    page: path.split("/").slice(1).join("/"),
    params,
    data: data ? await unpack(data) : undefined,
    signal,
    save: (state, { push = false } = {}) => updateUrl(path, state, push, signal),
  };
}

/**
 * Compression is asynchronous, so the updates are queued to keep their order.
 * @param {string} path
 * @param {PageState} state
 * @param {boolean} push
 * @param {AbortSignal} signal
 */
function updateUrl(path, { params, data }, push, signal) {
  const packed = data === undefined ? "" : pack(data);
  const update = async () => {
    const url = href(path, { ...params, data: await packed });
    if (signal.aborted || url === location.hash) return;
    history[push ? "pushState" : "replaceState"](null, "", url);
  };
  // Safari throws when updates are too frequent. The next one repairs the URL.
  urlUpdates = urlUpdates.then(update).catch(() => {});
  return urlUpdates;
}

/** @param {unknown} data */
async function pack(data) {
  const json = new Blob([JSON.stringify(data)]).stream();
  const deflated = new Response(json.pipeThrough(new CompressionStream("deflate")));
  const text = toBase64(new Uint8Array(await deflated.arrayBuffer()));
  return text.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** @param {string} text */
async function unpack(text) {
  let size = 0;
  const limit = new TransformStream({
    transform(chunk, output) {
      size += chunk.length;
      if (size > MAX_DATA_BYTES) throw new RangeError("the link holds too much data");
      output.enqueue(chunk);
    },
  });
  const deflated = new Blob([fromBase64(text)]).stream();
  const json = deflated.pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit);
  return new Response(json).json();
}
