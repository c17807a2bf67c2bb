// The one way to change something on the server. A write ends in time, says so while it waits, and is safe to repeat.

import { ApiError, LONG_TIMEOUT_MS, hasCode, request } from "./api.js";
import { randomId } from "./random.js";
import { toast } from "./toast.js";

const TIMEOUT_MS = 15_000;
/** A write that takes longer is said to be waiting. */
export const PATIENCE_MS = 2000;

/** The last write, if it got no clear answer. Trying it again uses its key, so that it is not done twice. */
let unanswered = { signature: "", key: "" };

/** One attempt, for a caller that keeps the key and shows the wait itself. @param {string} method @param {string} path @param {object | undefined} body @param {string} key */
export const attempt = (method, path, body, key, timeout = TIMEOUT_MS) =>
  request(method, path, { body, headers: { "Idempotency-Key": key }, timeout });

/** @param {string} method @param {string} path @param {object} [body] @param {{isLong?: boolean}} options */
export async function write(method, path, body, { isLong } = {}) {
  const signature = JSON.stringify([method, path, body]);
  const key = unanswered.signature === signature ? unanswered.key : randomId();
  let dismiss = () => {};
  const timer = setTimeout(
    () => (dismiss = toast("Not saved yet. Waiting for the server…", { stays: true })),
    PATIENCE_MS,
  );
  try {
    const answer = await attempt(method, path, body, key, isLong ? LONG_TIMEOUT_MS : TIMEOUT_MS);
    unanswered = { signature: "", key: "" };
    return answer;
  } catch (error) {
    if (error instanceof ApiError && (error.status === 0 || error.status >= 500)) {
      unanswered = { signature, key };
      error.message += ". It may not be saved. Trying again is safe: nothing is done twice";
    }
    throw error;
  } finally {
    clearTimeout(timer);
    dismiss();
  }
}

/** @param {string} path @param {object} [body] @param {{isLong?: boolean}} [options] */
export const post = (path, body, options) => write("POST", path, body, options);

/** For removing or undoing: what another tab or a lost answer has dealt with counts as done. @param {unknown} error */
export function unlessGone(error) {
  if (!hasCode(error, "not_found")) throw error;
}

/** @param {string} path */
export const remove = (path) => write("DELETE", path, undefined, { isLong: true }).catch(unlessGone);
