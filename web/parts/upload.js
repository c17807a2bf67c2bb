// Takes files, shows what the server reads in them, and only then stores them.

import { refresh } from "../lib/address.js";
import { post, withQuery } from "../lib/api.js";
import { button, checkbox, field, fieldGrid, form, group, select, submit } from "../lib/controls.js";
import { openDialog } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { count, number } from "../lib/format.js";
import { region } from "../lib/loading.js";
import { toast } from "../lib/toast.js";
import { hint, linkButton, row, stats, table, tableRow } from "../lib/widgets.js";
/** @import {Query} from "../lib/api.js" */
/** @import {Child} from "../lib/dom.js" */
/** @import {Definition, Skipped} from "../lib/types.js" */
/** @typedef {{noun: string, path: string, formats: string, fields: () => Child, preview: (read: any) => Child}} Kind */

/** @param {string} label @param {string} name @param {string} help */
const option = (label, name, help) => field(label, h("input", { name, "data-rereads": true }), help);

/** @type {Kind} */
export const CORPUS = {
  noun: "corpus",
  path: "/v1/corpora",
  formats: "JSON Lines, JSON, CSV, TSV, xlsx or text, zipped or not",
  fields: () => [
    field(
      "It holds",
      select(
        [
          ["posts", "Posts"],
          ["queries", "Search queries"],
        ],
        null,
        { name: "kind" },
      ),
    ),
    option("Text fields", "text_field", "Found unaided if blank. Separate several with commas."),
    option("Author field", "author_field", "Stored only as a keyed hash."),
    option("Time field", "time_field", "Optional."),
  ],
  /** @param {{documents: number, words: number, with_author: number, text_fields: string[], author_field?: string, time_field?: string, preview: string[]}} read */
  preview: (read) => [
    stats([
      ["Documents", number(read.documents)],
      ["Words", number(read.words)],
      ["With an author", number(read.with_author)],
    ]),
    hint(
      `Text: ${read.text_fields.join(", ") || "all of it"} · Author: ${read.author_field ?? "none"} · Time: ${read.time_field ?? "none"}`,
    ),
    h(
      "ul",
      { class: "examples" },
      read.preview.map((text) => h("li", {}, text)),
    ),
  ],
};

/** @param {string[]} attachable The names of the vocabularies that exist. @returns {Kind} */
export const vocabularyKind = (attachable) => ({
  noun: "vocabulary",
  path: "/v1/vocabularies",
  formats: "The CHV, UMLS, RxNorm, MeSH, OBO, SNOMED CT, MedDRA, Athena, or a table",
  fields: () => [
    option("Sources", "source", "Optional. Of the UMLS or Athena, keeps only these, such as CHV."),
    attachable.length > 0 &&
      group(
        "References to attach",
        attachable.map((name) => checkbox(name, { name: "reference", value: name })),
      ),
  ],
  /** @param {{terms: number, concepts: number, preview: Definition[]}} read */
  preview: (read) => [
    stats([
      ["Terms", number(read.terms)],
      ["Concepts", number(read.concepts)],
    ]),
    table(
      "The first rows",
      ["Term", "Concept", "Professional name", "Lay name"],
      read.preview.map((entry) => tableRow(entry.term, entry.cui, entry.name, entry.consumer_name)),
    ),
    hint("Under a new name it is published at once. Under an existing name it needs an admin, and makes a draft."),
  ],
});

/** @param {Skipped} skipped */
const skippedNotice = ({ reason, count: lines, first_lines }) =>
  h(
    "p",
    { class: "notice warn" },
    `${count(lines, "record")} skipped: ${reason}`,
    first_lines.length > 0 && ` (first at ${first_lines.join(", ")})`,
  );

/** @param {Kind} kind @param {File[]} files */
function confirmUpload(kind, files) {
  const body = new FormData();
  files.forEach((file) => body.append("file", file));
  /** @param {FormData} data @param {Query} [more] */
  function send(data, more) {
    const given = Object.fromEntries([...data].map(([name, value]) => [name, String(value).trim()]));
    const lists = { text_field: given.text_field?.split(/\s*,\s*/), reference: data.getAll("reference").map(String) };
    return post(withQuery(kind.path, { ...given, ...lists, ...more }), body);
  }
  openDialog(`Upload ${files.map((file) => file.name).join(", ")}`, (close) => {
    const preview = region();
    const element = form(
      async (data) => {
        const stored = await send(data);
        refresh();
        if (stored.published_at === null)
          toast(`Stored a draft of “${stored.name}”.`, {
            action: linkButton("See its changes", withQuery("#/versions", { vocabulary: stored.name })),
          });
        else toast(`Stored the ${kind.noun} “${stored.name}”.`);
      },
      fieldGrid(
        field(
          "Name",
          h("input", { name: "name", required: true, autofocus: true, value: files[0].name.split(".")[0] }),
        ),
        kind.fields(),
      ),
      row(submit(`Store the ${kind.noun}`), button("Cancel", close)),
    );
    const read = () =>
      preview.show(async () => {
        const seen = await send(new FormData(element), { dry_run: true });
        return [seen.skipped.map(skippedNotice), kind.preview(seen)];
      }, "Reading the file…");
    element.querySelectorAll("[data-rereads]").forEach((input) => input.addEventListener("change", read));
    read();
    return h(
      "div",
      { class: "columns upload" },
      element,
      h("section", { class: "stack" }, h("h3", {}, "What was read"), preview.element),
    );
  });
}

/** @param {Kind} kind */
export function dropZone(kind) {
  const take = (/** @type {FileList | null} */ files) => files?.length && confirmUpload(kind, [...files]);
  const input = h("input", { type: "file", multiple: true, class: "unseen" });
  input.addEventListener("change", () => {
    take(input.files);
    // Otherwise the same file could not be chosen twice.
    input.value = "";
  });
  /** @param {DragEvent} event */
  function drag(event) {
    event.preventDefault();
    zone.classList.toggle("over", event.type === "dragover");
    if (event.type === "drop") take(event.dataTransfer?.files ?? null);
  }
  const zone = h(
    "label",
    { class: "drop", ondragover: drag, ondragleave: drag, ondrop: drag },
    input,
    h("strong", {}, `Drop a ${kind.noun} here, or `, h("u", {}, "choose files")),
    h("small", {}, kind.formats),
  );
  return zone;
}
