// Uploading, listing and deleting corpora and vocabularies.

import { href, refresh } from "../lib/address.js";
import { getAll, vocabularyPath } from "../lib/api.js";
import { button } from "../lib/controls.js";
import { confirmThen } from "../lib/dialog.js";
import { fill, h } from "../lib/dom.js";
import { count, date } from "../lib/format.js";
import { may } from "../lib/session.js";
import { card, disclosure, empty, hint, linkButton } from "../lib/widgets.js";
import { remove } from "../lib/writing.js";
import { vocabularyNames } from "../parts/scope.js";
import { latestImport, standardImport } from "../parts/standard.js";
import { CORPUS, dropZone, vocabularyKind } from "../parts/upload.js";
/** @import {Corpus, Version, Visit} from "../lib/types.js" */

/** @param {Corpus} corpus */
function corpusItem({ id, name, kind, documents, words, created_at }) {
  const consequence =
    "Its text and every example sentence from it go for good. Finished jobs keep their terms, and decisions stay.";
  const ask = () =>
    confirmThen(`Delete “${name}”?`, consequence, "Delete the corpus", () => remove(`/v1/corpora/${id}`).then(refresh));
  const size = kind === "queries" ? count(documents, "query", "queries") : count(documents, "post");
  return h(
    "li",
    {},
    h("div", {}, h("strong", {}, name), hint(`${size} · ${count(words, "word")} · ${date(created_at)}`)),
    may("admin") && button("Delete…", ask, { class: "quiet", "aria-label": `Delete ${name}` }),
  );
}

/** @param {string} name @param {Version[]} all Of every vocabulary, newest first. */
function askToDeleteVocabulary(name, all) {
  const user = all.find((version) => version.references.some((reference) => reference.name === name));
  if (user)
    throw new Error(`version ${user.version} of “${user.name}” has it as a reference; delete that version first`);
  const versions = all.filter((version) => version.name === name);
  const consequence = `Its ${count(versions.length, "version goes", "versions go")} for good, and apps that use it stop working. Votes and decisions stay with its name.`;
  confirmThen(`Delete “${name}”?`, consequence, "Delete the vocabulary", async () => {
    // The newest goes last, so that apps never fall back to an older one.
    for (const { id } of versions.toReversed()) await remove(vocabularyPath(id));
    refresh();
  });
}

/** @param {Version} latest @param {Version[]} all */
const vocabularyItem = ({ name, version, terms, concepts, references, origin }, all) =>
  h(
    "li",
    {},
    h(
      "div",
      {},
      h("strong", {}, name),
      hint(`Version ${version} · ${count(terms, "term")} · ${count(concepts, "concept")}`),
      references.length > 0 && hint(`With ${references.map((reference) => reference.name).join(", ")}`),
      origin && disclosure(`Release ${origin.release ?? "unstated"}, and its terms of use`, hint(origin.terms_of_use)),
    ),
    h("a", { href: href("versions", { vocabulary: name }), "aria-label": `Versions of ${name}` }, "Versions"),
    may("admin") &&
      button("Delete…", () => askToDeleteVocabulary(name, all), { class: "quiet", "aria-label": `Delete ${name}` }),
  );

/** @param {Visit} visit */
export async function dataPage({ tools, signal }) {
  // First, or an import that ended in between would be neither under way nor listed.
  const lastImport = await latestImport();
  /** @type {[Corpus[], Version[]]} */
  const [corpora, versions] = await Promise.all([getAll("/v1/corpora"), getAll("/v1/vocabularies")]);
  const latest = vocabularyNames(versions).flatMap(
    (name) => versions.find((version) => version.name === name && version.published_at) ?? [],
  );
  const hasChv = latest.some(({ name }) => name === "chv");
  // A file that misses a drop zone would replace the page.
  for (const type of ["dragover", "drop"]) addEventListener(type, (event) => event.preventDefault(), { signal });
  fill(
    tools,
    may("curator") && corpora.length > 0 && latest.length > 0 && linkButton("Start a job", href("jobs"), "primary"),
  );
  return h(
    "div",
    { class: "columns" },
    card(
      "Corpora",
      may("curator") && dropZone(CORPUS),
      corpora.length
        ? h("ul", { class: "items" }, corpora.map(corpusItem))
        : empty("No corpora yet", "A corpus is forum posts or search queries."),
    ),
    card(
      "Vocabularies",
      may("curator") && standardImport(lastImport, hasChv, signal),
      may("curator") && dropZone(vocabularyKind(latest.map(({ name }) => name))),
      latest.length
        ? h(
            "ul",
            { class: "items" },
            latest.map((version) => vocabularyItem(version, versions)),
          )
        : empty("No vocabularies yet", "Mining finds the terms that a vocabulary lacks."),
    ),
  );
}
