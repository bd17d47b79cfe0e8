// Watch a search: the gallery, and the page of one problem.

import { ApiError } from "../lib/api.js";
import { galleryPage } from "./gallery.js";

/** The gallery is the first screen, and does not wait for the modules of the other page. */
const loadSearchPage = () => import("./search-page.js").catch(() => undefined);

/**
 * @param {HTMLElement} root
 * @param {import("../lib/router.js").Route} route
 */
export async function mount(root, route) {
  if (route.page !== "search") {
    galleryPage(root, route).then(loadSearchPage);
    return;
  }
  const module = await loadSearchPage();
  if (!module) throw ApiError.lostConnection();
  await module.searchPage(root, route);
}
