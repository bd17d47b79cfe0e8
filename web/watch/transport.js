// The controls of a replay, and their shortcuts.

import { h, isTyping, setText } from "../lib/dom.js";
import { formatCount } from "../lib/format.js";
import { button, relabel, select } from "../ui/controls.js";
import { SPEEDS } from "./player.js";

/**
 * @param {import("./player.js").Player} player
 * @param {AbortSignal} signal
 */
export function transport(player, signal) {
  /** @type {Record<string, () => void>} */
  const actions = {
    Home: () => player.seek(0),
    ArrowLeft: () => player.skip(-1),
    " ": () => player.toggle(),
    ArrowRight: () => player.skip(1),
    End: () => player.seek(Infinity),
  };
  /** @type {(label: string, icon: import("../ui/icons.js").IconName, key: string, shortcut: string) => HTMLElement} */
  const control = (label, icon, key, shortcut) =>
    button(label, actions[key], { icon, iconOnly: true, shortcut });
  const play = button("", actions[" "]);
  const scrubber = h("input", {
    type: "range",
    "aria-label": "Step",
    oninput: () => player.seek(scrubber.valueAsNumber),
  });
  const counter = h("span", { class: "counter" });
  const speeds = SPEEDS.map(
    (speed) => /** @type {const} */ ([`${speed}`, `${formatCount(speed)} / s`]),
  );
  const speed = select(speeds, String(player.speed), (value) => {
    player.speed = Number(value);
    player.redraw();
  });
  speed.ariaLabel = speed.title = "Speed, in steps a second";

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const { key, target, ctrlKey, metaKey, altKey } = event;
    const ownsKey = key === " " ? "button, summary, [type=checkbox]" : "input";
    const isOwned = target instanceof Element && target.closest(ownsKey);
    if (!actions[key] || event.defaultPrevented || isOwned || isTyping(event)) return;
    if (ctrlKey || metaKey || altKey) return;
    event.preventDefault();
    actions[key]();
  }

  addEventListener("keydown", onKey, { signal });
  /** @type {boolean | undefined} */
  let wasPlaying;
  return {
    element: h(
      "div",
      { class: "transport", role: "group", "aria-label": "Playback" },
      control("Go to the start", "first", "Home", "Home"),
      control("Step back", "previous", "ArrowLeft", "←"),
      play,
      control("Step forward", "next", "ArrowRight", "→"),
      control("Go to the end", "last", "End", "End"),
      button("Next solution", () => player.nextSolution(), { icon: "flag", iconOnly: true }),
      h("div", { class: "scrubber" }, scrubber, counter),
      speed,
    ),
    refresh() {
      const { isPlaying, length, isLoading } = player;
      const position = Math.min(player.position, length);
      if (isPlaying !== wasPlaying) {
        const look = /** @type {const} */ ({ kind: "primary", iconOnly: true, shortcut: "Space" });
        relabel(play, isPlaying ? "Pause" : "Play", {
          ...look,
          icon: isPlaying ? "pause" : "play",
        });
        wasPlaying = isPlaying;
      }
      if (scrubber.max !== String(length)) scrubber.max = String(length);
      scrubber.valueAsNumber = position;
      setText(counter, `${formatCount(position)} of ${formatCount(length)}${isLoading ? "…" : ""}`);
    },
  };
}
