// Content that has to be fetched, with its loading, empty and error states.

import { get, withQuery } from "./api.js";
import { button } from "./controls.js";
import { fill, h } from "./dom.js";
import { inPlace } from "./memory.js";
import { failure, row, spinner } from "./widgets.js";
/** @import {Query} from "./api.js" */
/** @import {Child} from "./dom.js" */
/** @import {Page} from "./types.js" */
/** @typedef {() => Promise<Child> | Child} Producer */
/** @template T @typedef {{item: (item: T) => Element, frame: (items: Element[]) => Child, none: Child}} ListView */

const MAX_PAGE = 200;

/** A place for content. Of overlapping loads, only the last is shown. */
export function region() {
  const element = h("div", { class: "stack" });
  let latest = 0;

  /** What is there stays until the new content is ready, so the reader keeps their place. @param {Producer} produce */
  async function update(produce) {
    const turn = ++latest;
    element.classList.add("updating");
    let content;
    try {
      content = await produce();
    } catch (error) {
      content = failure(
        error,
        button("Try again", () => show(produce)),
      );
    }
    if (turn !== latest) return;
    // A control that has `data-focus` hands the focus to its successor.
    const focused = element.querySelector(":focus")?.getAttribute("data-focus");
    const top = scrollY;
    element.classList.remove("updating");
    fill(element, content);
    const successor = focused && element.querySelector(`[data-focus="${CSS.escape(focused)}"]`);
    if (successor instanceof HTMLElement) successor.focus({ preventScroll: true });
    if (element.isConnected) scrollTo({ top });
  }

  /** @param {Producer} produce @param {string} [waiting] */
  function show(produce, waiting) {
    fill(element, spinner(waiting));
    return update(produce);
  }
  return { element, show, update };
}

/** @param {Producer} produce */
export function loaded(produce) {
  const { element, show } = region();
  show(produce);
  return element;
}

/**
 * A page of a list, and a button that adds the next.
 * @template T
 * @param {Page<T>} page @param {(cursor: string | null) => Promise<Page<T>>} next @param {ListView<T>} view
 */
export function listFrom(page, next, { item, frame, none }) {
  if (!page.items.length) return none;
  let items = page.items.map(item);
  const more = row(
    button("Show more", async () => {
      page = await next(page.next_cursor);
      const last = items.at(-1);
      items = page.items.map(item);
      last?.after(...items);
      if (!page.next_cursor) more.remove();
    }),
  );
  return [frame(items), page.next_cursor && more];
}

/**
 * The first page of a list, or as much of it as was on show here before.
 * @template T
 * @param {string} path @param {Query} query @param {ListView<T>} view
 */
export async function paged(path, query, view) {
  const opened = inPlace(withQuery(path, query), () => ({ items: 0 }));
  /** @type {Page<T>} */
  let page = await get(path, query);
  while (page.next_cursor && page.items.length < opened.items) {
    const limit = Math.min(MAX_PAGE, opened.items - page.items.length);
    const rest = await get(path, { ...query, limit, cursor: page.next_cursor });
    page = { ...rest, items: [...page.items, ...rest.items] };
  }
  opened.items = page.items.length;
  /** @param {string | null} cursor */
  async function next(cursor) {
    const more = await get(path, { ...query, cursor });
    opened.items += more.items.length;
    return more;
  }
  return listFrom(page, next, view);
}
