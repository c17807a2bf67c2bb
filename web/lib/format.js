// Numbers, dates and errors as people read them.

/** @param {number} value */
export const number = (value) => value.toLocaleString("en");

/** @param {number} value @param {string} one */
export const count = (value, one, many = `${one}s`) => `${number(value)} ${value === 1 ? one : many}`;

/** @param {number} share */
export const percent = (share) => `${Math.round(share * 100)}%`;

/** @param {string} time */
export const date = (time) => new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

const MAX_QUOTED = 5;

/** The first few of some terms, in quotes. @param {string[]} terms */
export function quoteSome(terms) {
  const quoted = terms.slice(0, MAX_QUOTED).map((term) => `“${term}”`);
  return quoted.join(", ") + (terms.length > MAX_QUOTED ? ` and ${number(terms.length - MAX_QUOTED)} more` : "");
}

/** @param {unknown} error */
export const explain = (error) => capital(error instanceof Error ? error.message : String(error)).replace(/\.?$/, ".");
