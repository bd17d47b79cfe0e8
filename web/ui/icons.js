// Line icons on a grid of 24 units.

import { svg } from "../lib/dom.js";

const RING = "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18z";

const PATHS = {
  alert: "M12 4 2.5 20h19zM12 10v4.5M12 17.3v.2",
  back: "M19 12H5M11 6l-6 6 6 6",
  bulb: "M9.5 18h5M10.5 21h3M9.5 15c0-2-3.5-3-3.5-6.5a6 5.5 0 0 1 12 0c0 3.5-3.5 4.5-3.5 6.5z",
  caution: `${RING}M12 7.5V13M12 16.3v.2`,
  check: "M4.5 12.5l5 5 10-11",
  clock: `${RING}M12 7v5l3.5 2`,
  close: "M6 6l12 12M18 6 6 18",
  columns: "M4 5h6.5v14H4zM13.5 5H20v14h-6.5z",
  download: "M12 4v11M7.5 10.5 12 15l4.5-4.5M4 16v4h16v-4",
  erase: "M9 5h12v14H9l-6.5-7zM12 9.5l5 5M17 9.5l-5 5",
  fast: "M13 3 5 13.5h6L10 21l9-11h-6.5z",
  first: "M6 5v14M18 6l-7 6 7 6",
  flag: "M6 21V4h12l-3 4.5 3 4.5H6",
  grid: "M4 4h16v16H4zM4 9.3h16M4 14.7h16M9.3 4v16M14.7 4v16",
  info: `${RING}M12 11v5.5M12 7.5v.2`,
  key: "M8 11a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zM11.3 12.2 20 3.5M16.5 7l3 3",
  last: "M18 5v14M6 6l7 6-7 6",
  link: "M9.5 14.5l5-5M11 6.5l1.5-1.5a4.6 4.6 0 0 1 6.5 6.5L17.5 13M13 17.5 11.5 19A4.6 4.6 0 0 1 5 12.5L6.5 11",
  minus: "M5 12h14",
  moon: "M20 14.5A8.5 8.5 0 0 1 9.5 4 8.5 8.5 0 1 0 20 14.5z",
  next: "M9 6l7 6-7 6",
  none: `${RING}M5.7 18.3 18.3 5.7`,
  pause: "M8.5 5v14M15.5 5v14",
  pencil: "M4 20l1-4.5L16.5 4 20 7.5 8.5 19zM14 6.5l3.5 3.5",
  play: "M7.5 4.5v15l12-7.5z",
  plus: "M5 12h14M12 5v14",
  previous: "M15 6l-7 6 7 6",
  print: "M7 9V3.5h10V9M7 17H3.5V9h17v8H17M7 14h10v6.5H7z",
  puzzle: "M4 8h4.5a2.8 2.8 0 1 1 3 0H16v4.5a2.8 2.8 0 1 1 0 3V20H4z",
  redo: "M15 5l5 5-5 5M20 10H9a5 5 0 0 0 0 10h3",
  restart: "M4.5 4v5h5M4.8 9A8 8 0 1 1 4 13",
  sparkle: "M11 4l2 6 6 2-6 2-2 6-2-6-6-2 6-2zM19 3v4M17 5h4",
  stop: "M6.5 6.5h11v11h-11z",
  sun: "M12 8a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM12 2.5v2M12 19.5v2M2.5 12h2M19.5 12h2M5.3 5.3l1.4 1.4M17.3 17.3l1.4 1.4M5.3 18.7l1.4-1.4M17.3 6.7l1.4-1.4",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5",
  tree: "M12 3a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5zM5.5 16a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5zM18.5 16a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5zM10.8 8l-4.2 8M13.2 8l4.2 8",
  undo: "M9 5l-5 5 5 5M4 10h11a5 5 0 0 1 0 10h-3",
  upload: "M12 15V4M7.5 8.5 12 4l4.5 4.5M4 16v4h16v-4",
};

/** @typedef {keyof typeof PATHS} IconName */

/**
 * An icon is decoration: the control that holds it supplies the name.
 * @param {IconName} name
 */
export const icon = (name) =>
  svg(
    "svg",
    { class: "icon", viewBox: "0 0 24 24", "aria-hidden": true },
    svg("path", { d: PATHS[name] }),
  );
