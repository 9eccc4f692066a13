/**
 * @param {string} selector
 * @param {ParentNode} root
 * @returns {HTMLElement | null}
 */
export const find = (selector, root = document) => root.querySelector(selector);

/**
 * @param {string} selector
 * @param {ParentNode} root
 * @returns {HTMLElement[]}
 */
export const findAll = (selector, root = document) =>
  /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]);

/**
 * Finds an element that the page always has.
 * @param {string} selector
 */
export function need(selector) {
  const element = find(selector);
  if (!element) throw new Error(`The page has no ${selector}`);
  return element;
}

/** @param {ParentNode} parent */
export const childrenOf = (parent) => /** @type {HTMLElement[]} */ ([...parent.children]);

/** @param {string} html as the server rendered it */
export function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return childrenOf(template.content);
}

/**
 * Fetches a piece of a page.
 * @param {string} url
 */
export async function load(url) {
  const response = await fetch(url, { headers: { Accept: "text/plain" } });
  const text = await response.text();
  if (!response.ok) throw new Error(text);
  return { elements: parse(text), more: response.headers.has("Quoth-More") };
}

/**
 * Handles clicks on what matches a selector, now or later.
 * @param {string} selector
 * @param {(element: HTMLElement, event: MouseEvent) => unknown} handle
 */
export function onClick(selector, handle) {
  document.addEventListener("click", async (event) => {
    const element = event.target instanceof Element && event.target.closest(selector);
    if (!element) return;
    try {
      await handle(/** @type {HTMLElement} */ (element), event);
    } catch (error) {
      report(error);
    }
  });
}

let toastTimer = 0;

/**
 * Shows a short message, which screen readers also speak.
 * @param {string} text
 */
export function toast(text) {
  const element = need("#toast");
  element.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => element.replaceChildren(), 4000);
}

/** @param {unknown} error */
export function report(error) {
  toast(`That did not work: ${error instanceof Error ? error.message : error}`);
}

/** Resolves once the page is on screen, so that what can wait does not compete with that. A hidden page has no frames. */
export const painted = new Promise((resolve) => {
  requestAnimationFrame(() => setTimeout(resolve));
  setTimeout(resolve, 500);
});

/** The height of the bars that stay at the top of the window. */
export const topEdge = () => need(".top").offsetHeight + (find(".toolbar")?.offsetHeight ?? 0);

/** @param {HTMLElement[]} elements in page order */
export function firstInView(elements) {
  const edge = topEdge() + 12;
  return elements.find((element) => element.getBoundingClientRect().bottom > edge);
}
