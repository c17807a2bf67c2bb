// Who is signed in. The key is sent once, in exchange for a cookie that scripts cannot read.

import { ApiError, expectKey, get, request } from "./api.js";
/** @import {Caller, Role} from "./types.js" */

/** @type {Role[]} */
const ROLES = ["app", "reader", "curator", "admin"];
const TIMEOUT_MS = 15_000;

/** @type {Caller | null} */
export let caller = null;

/** @param {Role} role */
export const may = (role) => caller !== null && ROLES.indexOf(caller.role) >= ROLES.indexOf(role);

/** Whatever holds one person's terms listens for the event, and hides them from the next. @param {Caller | null} next */
function become(next) {
  caller = next;
  expectKey(next?.id ?? "");
  dispatchEvent(new Event("caller-changed"));
}

/** @param {unknown} error */
function unlessEnded(error) {
  if (error instanceof ApiError && error.endsSession) return null;
  throw error;
}

export async function resume() {
  become(await get("/v1/session").catch(unlessEnded));
}

/** @param {string} key */
export async function signIn(key) {
  // Anything else cannot go in a header, and would be reported as a network failure.
  if (!/^[ -~]+$/.test(key)) throw new Error("that is not a key; paste it again");
  become(await request("POST", "/v1/session", { headers: { Authorization: `Bearer ${key}` }, timeout: TIMEOUT_MS }));
}

/** The tab forgets the caller at once. It rejects if the server may still hold their session. */
export async function signOut() {
  const ending = request("DELETE", "/v1/session", { timeout: TIMEOUT_MS });
  forget();
  await ending.catch(unlessEnded);
}

export function forget() {
  become(null);
}
