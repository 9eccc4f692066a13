import { childrenOf, find, firstInView, need, onClick, report, topEdge } from "./dom.js";
import { markHits } from "./highlight.js";
import { Outline } from "./outline.js";
import { EntryWindow } from "./window.js";

/** @param {import("./live.js").Live} live */
export function startConversation(live) {
  const entries = new EntryWindow(() => live.watch());
  const outline = new Outline();
  const latest = need(".latest");
  const { conversation, start, address } = entries.list.dataset;
  const root = document.documentElement;
  const atEnd = () => entries.edges.after.hidden && root.scrollHeight - scrollY - innerHeight < 40;
  const topBlock = () => firstInView(childrenOf(entries.list));

  history.replaceState(null, "", address);
  showStart(start ?? "");

  // Following is the reader's choice, so only their scrolling ends it, never the page's growth.
  let following = atEnd();
  let lastY = scrollY;
  const settle = () => {
    following = atEnd() || (following && scrollY >= lastY);
    lastY = scrollY;
    latest.hidden = following;
    if (following) latest.classList.remove("news");
    outline.mark((following && scrollY > 0 ? find(":scope > :last-child", entries.list) : topBlock())?.dataset.turn);
    return entries.fill();
  };
  addEventListener("scroll", settle, { passive: true });
  addEventListener("click", () => {
    following &&= !find(".entries summary:hover, .entries summary:focus");
  });
  settle();

  live.range = () => ({ conversation, ...entries.range() });
  live.around = (list, patch, apply) => {
    const last = entries.list.lastElementChild;
    following &&= scrollY >= lastY;
    entries.keepPlace(apply);
    if (list === entries.list) {
      // A reader who follows stays at the open end, and is sent the rest once the start is trimmed.
      entries.edges.after.hidden = following || !patch.more;
      if (last !== list.lastElementChild) announceNews(latest, following);
      outline.refreshSoon();
    }
    if (following) scrollTo(0, root.scrollHeight);
    if (list === entries.list && (entries.trim("before") || patch.more)) live.watch();
    lastY = scrollY;
  };

  onClick(".latest", (_link, event) => {
    if (!entries.edges.after.hidden) return;
    event.preventDefault();
    scrollTo(0, root.scrollHeight);
  });
  onClick("a[data-keep-place]", (link) => {
    const url = new URL(/** @type {HTMLAnchorElement} */ (link).href);
    if (scrollY > 0) url.searchParams.set("near", following ? "end" : (topBlock()?.dataset.block ?? ""));
    link.setAttribute("href", url.href);
  });
  onClick(".turns [data-turn]", (link, event) => {
    const block = find(`:scope > [data-turn="${link.dataset.turn}"]`, entries.list);
    const startIsLoaded = block?.previousElementSibling || entries.edges.before.hidden;
    if (!block || !startIsLoaded || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    history.replaceState(null, "", link.getAttribute("href"));
    outline.closeDrawer();
    scrollToTop(block);
  });
}

/** @param {HTMLElement} element */
const scrollToTop = (element, gap = 8) => scrollBy(0, element.getBoundingClientRect().top - topEdge() - gap);

/**
 * Scrolls to where the address points.
 * @param {string} start "end", the id of a card or block, or nothing
 */
function showStart(start) {
  const query = new URLSearchParams(location.search);
  const card = find(`.card[data-id="${CSS.escape(start)}"]`);
  const place = card ?? find(`[data-block="${CSS.escape(start)}"]`);
  // A fresh window is not the one that the browser's remembered position belongs to.
  if (start) history.scrollRestoration = "manual";
  if (start === "end") scrollTo(0, document.documentElement.scrollHeight);
  if (!place) return;
  scrollToTop(place);
  if (!card || !query.has("at")) return;
  card.classList.add("target");
  card.focus({ preventScroll: true });
  scrollToTop(card, innerHeight / 6);
  markHits(card, query.getAll("mark")).then((hit) => hit?.scrollIntoView({ block: "center" }), report);
}

/**
 * @param {HTMLElement} latest
 * @param {boolean} following
 */
function announceNews(latest, following) {
  latest.classList.toggle("news", !following);
  latest.hidden = following;
  const card = find(".entries > :last-child > .card");
  if (card) need("#news").textContent = `New entry: ${card.getAttribute("aria-label")}`;
}
