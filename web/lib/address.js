// Pages live in the address's fragment, which holds ids and choices, and never a term.

import { withQuery } from "./api.js";
/** @import {Query} from "./api.js" */

/** @param {string} page @param {Query} [query] */
export const href = (page, query) => withQuery(`#/${page}`, query);

export function here() {
  const [page, query] = location.hash.slice(2).split("?");
  return { page, params: new URLSearchParams(query) };
}

/** @param {string} page @param {Query} [query] */
export function go(page, query) {
  location.hash = href(page, query);
}

/** Changes the address without drawing anything, or adding to the history. @param {string} page @param {Query} query */
export const amendAddress = (page, query) => history.replaceState(history.state, "", href(page, query));

/** Draws the page again, from fresh data. The reader keeps their place. */
export const refresh = () => dispatchEvent(new Event("refresh"));
