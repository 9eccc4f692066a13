// Raw records, the insides of folds and the ends of long texts are fetched when they are opened.
import { find, findAll, load, onClick, report } from "./dom.js";

export function startDisclosure() {
  document.addEventListener("toggle", (event) => fill(event.target).catch(report), true);

  onClick("[data-continue]", async (button) => {
    button.toggleAttribute("disabled", true);
    const { elements } = await load(button.dataset.continue ?? "").finally(() => button.removeAttribute("disabled"));
    button.replaceWith(...elements);
    elements.find((element) => element.matches(".card"))?.focus({ preventScroll: true });
  });

  onClick("[data-whole]", async (button) => {
    const [whole] = (await load(button.dataset.whole ?? "")).elements;
    const [card, body] = [button.closest(".card"), find(".body", whole)];
    if (!(card instanceof HTMLElement) || !body) return;
    for (const details of findAll(".rest, .aside", body)) details.setAttribute("open", "");
    find(".body", card)?.replaceWith(body);
    card.focus({ preventScroll: true });
  });
}

/**
 * Fetches the content of an open details element, once.
 * @param {EventTarget | null} details
 */
export async function fill(details) {
  if (!(details instanceof HTMLDetailsElement) || !details.open || !details.dataset.load) return;
  const url = details.dataset.load;
  delete details.dataset.load;
  try {
    details.lastElementChild?.append(...(await load(url)).elements);
  } catch (error) {
    details.dataset.load = url;
    throw error;
  }
}
