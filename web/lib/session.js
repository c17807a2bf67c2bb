// Who is signed in. The key is sent once, in exchange for a cookie that scripts cannot read.

import { ApiError, call, get } from "./api.js";
/** @import {Caller, Role} from "./types.js" */

const ROLES = ["app", "reader", "curator", "admin"];

/** @type {Caller | null} */
export let caller = null;

/** @param {Role} role */
export const may = (role) => caller !== null && ROLES.indexOf(caller.role) >= ROLES.indexOf(role);

/** Whatever holds one person's terms listens for the event, and hides them from the next. @param {Caller | null} next */
function become(next) {
  caller = next;
  dispatchEvent(new Event("caller-changed"));
}

export async function resume() {
  const found = await get("/v1/session").catch((error) => {
    if (error instanceof ApiError && error.status === 401) return null;
    throw error;
  });
  become(found);
}

/** @param {string} key */
export async function signIn(key) {
  // Anything else cannot go in a header, and would be reported as a network failure.
  if (!/^[ -~]+$/.test(key)) throw new Error("that is not a key; paste it again");
  become(await call("POST", "/v1/session", undefined, { Authorization: `Bearer ${key}` }));
}

export async function signOut() {
  await call("DELETE", "/v1/session");
  forget();
}

export function forget() {
  become(null);
}
