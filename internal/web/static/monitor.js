import { findAll } from "./dom.js";

/**
 * Each feed follows its end unless the reader has scrolled it up.
 * @param {import("./live.js").Live} live
 */
export function startMonitor(live) {
  /** @param {HTMLElement[]} feeds */
  const follow = (feeds) => {
    for (const feed of feeds) feed.scrollTop = feed.scrollHeight;
  };
  follow(findAll(".feed"));
  live.around = (_list, _patch, apply) => {
    const held = findAll(".feed").filter((feed) => feed.scrollHeight - feed.scrollTop - feed.clientHeight > 40);
    apply();
    follow(findAll(".feed").filter((feed) => !held.includes(feed)));
  };
}
