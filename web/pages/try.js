// Trying the routes that apps call, on a text of one's own. The text is not stored, and never enters the address.

import { ask, get, vocabularyPath, withQuery } from "../lib/api.js";
import { button, copyButton, field } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { region } from "../lib/loading.js";
import { remembered } from "../lib/memory.js";
import { debounced } from "../lib/time.js";
import { badge, card, disclosure, empty, hint, row, table, tableRow } from "../lib/widgets.js";
import { aboutVocabulary } from "../parts/scope.js";
import { openTerm } from "./terms.js";
/** @import {Child} from "../lib/dom.js" */
/** @import {Completion, Gloss, Match} from "../lib/types.js" */

const EXAMPLES = {
  "A diary line": "I cant sleep and my tummy hurts, no fever though. My mom had a stroke.",
  "A search": "hart atack",
  "A clinician’s note": "Reports melena and dyspnea on exertion. Bibasilar atelectasis, no pleural effusion.",
};
/** A longer text is no search, so it is not completed. */
const MAX_SEARCH_WORDS = 6;
const MAX_SEARCH_CHARACTERS = 250;

/** @param {string} word */
const quoted = (word) => `'${word.replaceAll("'", `'\\''`)}'`;

/** The call as a shell command. @param {string} path @param {object} [body] */
function request(path, body) {
  const parts = [`curl ${quoted(location.origin + path)}`, `-H "Authorization: Bearer $KEY"`];
  if (body) parts.push(`-d ${quoted(JSON.stringify(body))}`);
  const command = parts.join(" \\\n  ");
  const shown = h("pre", { class: "request" }, command);
  return disclosure("The request", shown, copyButton("Copy", shown));
}

/** A text with some spans redrawn. @template {{start: number, end: number}} T @param {string} text @param {T[]} spans @param {(span: T) => Child} draw */
function passage(text, spans, draw) {
  const parts = spans.map((span, at) => [text.slice(spans[at - 1]?.end ?? 0, span.start), draw(span)]);
  return h("p", { class: "passage" }, parts, text.slice(spans.at(-1)?.end ?? 0));
}

/** @param {string} vocabulary @param {Match} match */
function matchRow(vocabulary, { text, concepts: [first, ...others], negated, other_person, method, confidence }) {
  return tableRow(
    button(text, () => openTerm(vocabulary, text), { class: "link", title: "Open it under Terms" }),
    [h("strong", {}, first.consumer_name), " ", h("small", {}, first.cui), others.length > 0 && alternatives(others)],
    row(negated && badge("negated"), other_person && badge("other person")),
    `${method.replace("_", " ")}, ${confidence}`,
  );
}

/** @param {Match["concepts"]} concepts */
const alternatives = (concepts) => hint(`or ${concepts.map(({ consumer_name }) => consumer_name).join("; ")}`);

/** @param {string} vocabulary @param {string} text */
async function matches(vocabulary, text) {
  const path = `${vocabularyPath(vocabulary)}/annotate`;
  const body = { text, offsets: "utf16" };
  /** @type {Match[]} */
  const found = (await ask(path, body)).matches;
  const rows = found.map((match) => matchRow(vocabulary, match));
  return card(
    "Matches",
    found.length
      ? [
          passage(text, found, (match) => h("mark", { class: match.negated && "negated" }, match.text)),
          table("Matches", ["Words", "Meaning", "Context", "Found by"], rows),
        ]
      : hint("Nothing about health was found."),
    request(path, body),
  );
}

/** @param {string} vocabulary @param {string} q */
async function completions(vocabulary, q) {
  if (q.split(/\s+/).length > MAX_SEARCH_WORDS || q.length > MAX_SEARCH_CHARACTERS) return null;
  const path = withQuery(`${vocabularyPath(vocabulary)}/complete`, { q, limit: 5 });
  /** @type {Completion[]} */
  const items = (await get(path)).items;
  const chips = items.map(({ term }) => button(term, () => openTerm(vocabulary, term), { class: "chip" }));
  return card("Completions", items.length ? row(chips) : hint("No term is like this."), request(path));
}

/** @param {string} vocabulary @param {string} text */
async function glosses(vocabulary, text) {
  const path = `${vocabularyPath(vocabulary)}/simplify`;
  const body = { text, style: "gloss", offsets: "utf16" };
  /** @type {Gloss[]} */
  const found = (await ask(path, body)).replacements;
  return card(
    "Glosses",
    found.length
      ? [
          passage(text, found, ({ original, gloss }) => [original, " ", h("mark", {}, `(${gloss})`)]),
          hint("The glosses are model-written, and no clinician has checked them."),
        ]
      : hint("No jargon was found."),
    request(path, body),
  );
}

export const tryPage = aboutVocabulary((vocabulary) => {
  const results = region();
  const typed = remembered("tried", () => ({ text: "" }));
  const input = h("textarea", { rows: 4, spellcheck: "false", oninput: debounced(() => read()) });

  function read(text = input.value) {
    typed.text = text;
    if (input.value !== text) input.value = text;
    results.show(() =>
      text.trim()
        ? Promise.all([completions(vocabulary, text.trim()), matches(vocabulary, text), glosses(vocabulary, text)])
        : empty("Type or paste a text", "See what an app would get for it. Nothing is stored."),
    );
  }

  read(typed.text);
  const examples = Object.entries(EXAMPLES).map(([label, text]) => button(label, () => read(text), { class: "chip" }));
  return [field("Text", input), row(hint("Examples:"), examples), results.element];
});
