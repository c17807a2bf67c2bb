// The API's errors speak to programmers. This puts them in the pages' words.

/** What the pages call the API's fields. @type {Record<string, string>} */
export const FIELD_NAMES = {
  text_field: "Text",
  author_field: "Author",
  time_field: "Time",
  count_field: "Count",
  min_frequency: "Fewest uses",
  min_authors: "Fewest authors",
  max_words: "Most words",
};

/** In order. Each sees the message without the user's own words. @type {[RegExp, string][]} */
const REWRITES = [
  [/; (GET|POST) \/v1\/.*$| with POST \/v1\/.*$/, ""],
  [/there is none with that id among the (\w+)/, "that is no longer among the $1; someone may have deleted it"],
  [/no vocabulary has that id.*/, "that vocabulary or draft is gone; someone may have published or deleted it"],
  [/job [\da-f-]{36}/, "a job"],
  [/, items\[\d+\]/, ""],
  [/name (one or more|it|its header) with text_field/, "choose it under text_field"],
  [/raise \w+ \((LAYTERM_\w+)\)/, "ask whoever runs this server to raise the limit"],
  [/the key's rate_limit/, "your limit"],
  [/the key is unknown or revoked, or the session has ended/, "that key is unknown, or has been removed"],
];

/** @param {string} detail */
export function inPlainWords(detail) {
  // What stands in backticks is the user's own, such as a term or a column, and must come through as it is.
  /** @type {string[]} */
  const quoted = [];
  const frame = detail.replace(/`([^`]*)`/g, (_, words) => `\uE000${quoted.push(words) - 1}\uE000`);
  return REWRITES.reduce((text, [pattern, plain]) => text.replace(pattern, plain), frame)
    .replace(/\b[a-z]+(_[a-z]+)+\b/g, (name) => (FIELD_NAMES[name] ? `“${FIELD_NAMES[name]}”` : name))
    .replace(/\uE000(\d+)\uE000/g, (_, place) => `“${quoted[place]}”`);
}
