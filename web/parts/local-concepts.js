// Making and editing the concepts that a vocabulary lacks.

import { get, vocabularyPath } from "../lib/api.js";
import { field, form, submit } from "../lib/controls.js";
import { cancelButton, openDialog } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { toast } from "../lib/toast.js";
import { hint, row } from "../lib/widgets.js";
import { post, write } from "../lib/writing.js";
import { forgetConcepts } from "./concepts.js";
/** @import {Code, Concept} from "../lib/types.js" */
/** @typedef {{name: string, consumer_name: string, explanation?: string | null, codes?: Code[]}} Texts */

/** The prefix alone does not tell, since the NCI Metathesaurus uses it too. @param {{cui: string}} concept */
export const isLocalConcept = ({ cui }) => /^CL\d{12}$/.test(cui);

/** @param {string} text CURIEs, with commas between them. */
function parseCodes(text) {
  const curies = text.split(",").filter((curie) => curie.trim());
  return curies.map((curie) => {
    const [system, ...code] = curie.split(":");
    return { system: system.trim(), code: code.join(":").trim() };
  });
}

/** @param {Texts} concept @param {string} about @param {string} verb @param {(texts: Texts) => Promise<unknown>} save */
function conceptForm({ name, consumer_name, explanation, codes = [] }, about, verb, save) {
  const input = (/** @type {string} */ name, /** @type {string | null | undefined} */ value, more = {}) =>
    h("input", { name, value, ...more });
  return form(
    (data) => {
      const text = (/** @type {string} */ name) => String(data.get(name)).trim();
      return save({
        name: text("name"),
        consumer_name: text("consumer_name") || text("name"),
        explanation: text("explanation"),
        codes: parseCodes(text("codes")),
      });
    },
    hint(about),
    field("Professional name", input("name", name, { required: true, maxlength: 200, autofocus: true })),
    field(
      "Lay name",
      input("consumer_name", consumer_name === name ? "" : consumer_name, { maxlength: 200 }),
      "If it differs.",
    ),
    field("Explanation", input("explanation", explanation, { maxlength: 2000 })),
    field(
      "Codes",
      input("codes", codes.map(({ system, code }) => `${system}:${code}`).join(", ")),
      "Optional, such as SNOMEDCT:12345, ICD10CM:R51.9",
    ),
    row(submit(verb), cancelButton()),
  );
}

/** @param {string} vocabulary @param {string} name @param {(concept: Concept) => void} made */
export function askForLocalConcept(vocabulary, name, made) {
  const about = "For a meaning that the vocabulary lacks. It is marked as local, and other curators can find it.";
  openDialog("New local concept", (close) =>
    conceptForm({ name, consumer_name: name }, about, "Make the concept", async (texts) => {
      const concept = await post(`${vocabularyPath(vocabulary)}/local-concepts`, texts);
      close();
      made(concept);
    }),
  );
}

/** @param {string} vocabulary @param {Concept & Texts} published @param {() => unknown} changed */
export async function askToEditConcept(vocabulary, published, changed) {
  const { cui } = published;
  const path = vocabularyPath(vocabulary);
  const [own, wordings] = await Promise.all([
    get(`${path}/local-concepts`, { q: cui }),
    get(`${path}/wordings`, { cui }),
  ]);
  const stored = own.items[0] ?? published;
  const [wording] = wordings.items;
  const current = {
    ...stored,
    consumer_name: wording?.consumer_name ?? stored.consumer_name,
    explanation: wording?.explanation ?? stored.explanation,
  };
  openDialog(`Edit “${current.name}”`, (close) =>
    conceptForm(current, `It stays ${cui}, with all its terms.`, "Save", async (texts) => {
      await write("PATCH", `${path}/local-concepts/${encodeURIComponent(cui)}`, texts);
      close();
      forgetConcepts();
      toast("Saved. Apps get it with the next version.");
      changed();
    }),
  );
}
