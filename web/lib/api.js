// Calls the API with the session's cookie.

/** @import {Page} from "./types.js" */
/** @typedef {Record<string, string | number | boolean | string[] | null | undefined>} Query */

export class ApiError extends Error {
  /** @param {string} detail @param {number} status 0 if there was no answer. */
  constructor(detail, status) {
    super(detail);
    this.status = status;
  }

  /** Whether the request is sure to have changed nothing, and would fail again as it is. */
  get isRefusal() {
    return this.status >= 400 && this.status < 500 && ![401, 408, 429].includes(this.status);
  }
}

/** Leaves out empty values. @param {string} path @param {Query} query */
export function withQuery(path, query = {}) {
  const pairs = Object.entries(query).flatMap(([name, values]) =>
    [values]
      .flat()
      .filter((value) => value != null && value !== "")
      .map((value) => [name, String(value)]),
  );
  return pairs.length ? `${path}?${new URLSearchParams(pairs)}` : path;
}

/** @param {string} nameOrId */
export const vocabularyPath = (nameOrId) => `/v1/vocabularies/${encodeURIComponent(nameOrId)}`;

/** @param {string} method @param {string} path @param {object} [body] @param {Record<string, string>} [headers] @returns {Promise<any>} */
export async function call(method, path, body, headers) {
  const isJson = body && !(body instanceof FormData);
  const response = await fetch(path, {
    method,
    headers: { "X-Requested-With": "layterm", ...(isJson && { "Content-Type": "application/json" }), ...headers },
    body: isJson ? JSON.stringify(body) : body,
  }).catch(() => {
    throw new ApiError("the server cannot be reached; check the connection", 0);
  });
  if (response.ok) return response.status === 204 ? null : response.json();
  if (response.status === 401 && path !== "/v1/session") dispatchEvent(new Event("session-ended"));
  const problem = await response.json().catch(() => ({}));
  throw new ApiError(problem.detail ?? `the server answered with status ${response.status}`, response.status);
}

/** @param {string} path @param {Query} [query] */
export const get = (path, query) => call("GET", withQuery(path, query));

/** @param {string} path @param {object} [body] */
export const post = (path, body) => call("POST", path, body);

/** Reads a list to its end. @param {string} path @param {Query} [query] */
export async function getAll(path, query) {
  const items = [];
  let cursor = null;
  do {
    /** @type {Page<any>} */
    const page = await get(path, { ...query, limit: 200, cursor });
    items.push(...page.items);
    cursor = page.next_cursor;
  } while (cursor);
  return items;
}
