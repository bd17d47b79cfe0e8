// Watch a search: the gallery, and the page of one problem.

import { galleryPage } from "./gallery.js";

/**
 * @param {HTMLElement} root
 * @param {import("../lib/router.js").Route} route
 */
export async function mount(root, route) {
  // The gallery is the first screen, and does not wait for the modules of the other page.
  const searchModule = import("./search-page.js");
  if (route.page === "search") return (await searchModule).searchPage(root, route);
  searchModule.catch(() => {});
  galleryPage(root, route);
}
