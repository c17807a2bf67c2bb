// Calls the API with the session's cookie. Whatever changes something goes through writing.js.

import { inPlainWords } from "./problems.js";
/** @import {Page} from "./types.js" */
/** @typedef {Record<string, string | number | boolean | string[] | null | undefined>} Query */

/** A large vocabulary takes a while to load on its first use. */
const READ_TIMEOUT_MS = 90_000;
/** For work that grows with the data: storing a file, publishing, deleting. */
export const LONG_TIMEOUT_MS = 30 * 60_000;

/** The id of the key that this tab signed in with. Tabs share the cookie, so the server checks it. */
let expectedKey = "";

/** @param {string} id */
export function expectKey(id) {
  expectedKey = id;
}

export class ApiError extends Error {
  /** @param {{detail: string, status: number, code?: string, columns?: string[]}} problem The status is 0 if there was no answer. */
  constructor({ detail, status, code, columns = [] }) {
    super(inPlainWords(detail));
    this.status = status;
    this.code = code;
    this.columns = columns;
  }

  /** Whether the tab has to sign in again. */
  get endsSession() {
    return this.status === 401 || this.code === "wrong_caller";
  }

  /** Whether the request is sure to have changed nothing, and would fail again as it is. */
  get isRefusal() {
    return this.status >= 400 && this.status < 500 && ![408, 429].includes(this.status) && !this.endsSession;
  }
}

/** @param {unknown} error @param {string} code */
export const hasCode = (error, code) => error instanceof ApiError && error.code === code;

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

/** @param {Error} cause @returns {never} */
function unanswered(cause) {
  const detail =
    cause.name === "TimeoutError"
      ? "the server has not answered"
      : "the server cannot be reached; check the connection";
  throw new ApiError({ detail, status: 0 });
}

/**
 * @param {string} method @param {string} path
 * @param {{body?: object, headers?: Record<string, string>, timeout?: number, signal?: AbortSignal}} options
 * @returns {Promise<any>}
 */
export async function request(method, path, { body, headers, timeout = READ_TIMEOUT_MS, signal } = {}) {
  const sender = expectedKey;
  const isJson = body && !(body instanceof FormData);
  const response = await fetch(path, {
    method,
    headers: {
      "X-Requested-With": "layterm",
      ...(sender && { "X-Expected-Key": sender }),
      ...(isJson && { "Content-Type": "application/json" }),
      ...headers,
    },
    body: isJson ? JSON.stringify(body) : body,
    signal: AbortSignal.any([AbortSignal.timeout(timeout), ...(signal ? [signal] : [])]),
  }).catch(unanswered);
  if (response.ok) return response.status === 204 ? null : response.json().catch(unanswered);
  const { status } = response;
  const problem = await response.json().catch(() => ({}));
  const error = new ApiError({ detail: `the server answered with status ${status}`, ...problem, status });
  if (error.endsSession && sender && sender === expectedKey)
    dispatchEvent(new CustomEvent("session-ended", { detail: error }));
  throw error;
}

/** @param {string} path @param {Query} [query] */
export const get = (path, query) => request("GET", withQuery(path, query));

/** A POST that only reads. @param {string} path @param {object} body */
export const ask = (path, body) => request("POST", path, { body });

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
