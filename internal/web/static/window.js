// Only a window of a conversation is in the page. It grows at the end that the reader nears, and shrinks at the other.
import { childrenOf, firstInView, load, need, painted, report } from "./dom.js";

const mostBlocks = 320;
const lookAhead = 1500; // pixels

/** @typedef {"before" | "after"} Side */

export class EntryWindow {
  list = need(".entries");
  /** The links that stand for what is not loaded. They are hidden at the conversation's ends. */
  edges = { before: need(".edge.before"), after: need(".edge.after") };
  #loading = false;
  #changed;

  /** @param {() => void} changed */
  constructor(changed) {
    this.#changed = changed;
  }

  /** The first and last blocks. An empty id stands for the conversation's own start or end. */
  range() {
    return { from: this.#outermost("before"), to: this.#outermost("after") };
  }

  /** @param {Side} side */
  #outermost(side) {
    if (this.edges[side].hidden) return "";
    return childrenOf(this.list).at(side === "before" ? 0 : -1)?.dataset.block ?? "";
  }

  /** @param {Side} side */
  #isNear(side) {
    const { top, bottom } = this.edges[side].getBoundingClientRect();
    return !this.edges[side].hidden && bottom > -lookAhead && top < innerHeight + lookAhead;
  }

  /** Loads blocks until neither edge is near the screen. */
  async fill() {
    if (this.#loading) return;
    this.#loading = true;
    try {
      await painted;
      while (this.#isNear("after") || this.#isNear("before")) {
        await this.#extend(this.#isNear("after") ? "after" : "before");
      }
    } catch (error) {
      report(error);
    } finally {
      this.#loading = false;
    }
  }

  /** @param {Side} side */
  async #extend(side) {
    const outermost = this.#outermost(side);
    const { elements, more } = await load(`${this.list.dataset.window}&${side}=${encodeURIComponent(outermost)}`);
    if (outermost !== this.#outermost(side)) return; // a patch moved the edge meanwhile
    const present = new Set(childrenOf(this.list).map((block) => block.dataset.block));
    const fresh = elements.filter((block) => !present.has(block.dataset.block));
    this.keepPlace(() => {
      this.list[side === "before" ? "prepend" : "append"](...fresh);
      this.edges[side].hidden = !more || fresh.length === 0;
    });
    this.trim(side === "before" ? "after" : "before");
    this.#changed();
  }

  /**
   * Drops the surplus from one side, as far as it lies well off the screen.
   * @param {Side} side
   */
  trim(side) {
    const blocks = childrenOf(this.list);
    if (side === "after") blocks.reverse();
    const surplus = blocks.slice(0, Math.max(blocks.length - mostBlocks, 0)).filter((block) => {
      const { top, bottom } = block.getBoundingClientRect();
      return side === "before" ? bottom < -2 * lookAhead : top > innerHeight + 2 * lookAhead;
    });
    if (surplus.length === 0) return false;
    this.keepPlace(() => {
      for (const block of surplus) block.remove();
      this.edges[side].hidden = false;
    });
    return true;
  }

  /**
   * Makes a change without moving what the reader is looking at.
   * @param {() => void} change
   */
  keepPlace(change) {
    const anchor = firstInView(childrenOf(this.list));
    const top = anchor?.getBoundingClientRect().top ?? 0;
    change();
    if (anchor?.isConnected) scrollBy(0, anchor.getBoundingClientRect().top - top);
  }
}
