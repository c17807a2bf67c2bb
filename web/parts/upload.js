// Takes files, shows what the server reads in them, and only then stores them.

import { href, refresh } from "../lib/address.js";
import { ApiError, LONG_TIMEOUT_MS, request, withQuery } from "../lib/api.js";
import { button, checkbox, field, fieldGrid, form, group, select, submit } from "../lib/controls.js";
import { cancelButton, openDialog } from "../lib/dialog.js";
import { fill, h } from "../lib/dom.js";
import { count, number } from "../lib/format.js";
import { region } from "../lib/loading.js";
import { inPlainWords } from "../lib/problems.js";
import { toast } from "../lib/toast.js";
import { failure, hint, linkButton, row, stats, table, tableRow } from "../lib/widgets.js";
import { post } from "../lib/writing.js";
import { KeptUpload } from "./kept-upload.js";
/** @import {Query} from "../lib/api.js" */
/** @import {Child} from "../lib/dom.js" */
/** @import {Definition, Skipped} from "../lib/types.js" */
/** @typedef {{noun: string, path: string, formats: string, fields: () => Child, preview: (read: any) => Child}} Kind */

/** Until one is changed, the server finds them unaided. @param {{columns: string[], text_fields?: string[]}} read */
function columnChoices({ columns, text_fields = [] }) {
  const options = [["", "Find it unaided"], ...columns];
  const box = (/** @type {string} */ column) =>
    checkbox(column, { value: column, checked: text_fields.includes(column) });
  const texts = group("Text", columns.map(box));
  texts.addEventListener("change", () =>
    texts.querySelectorAll("input").forEach((input) => (input.name = "text_field")),
  );
  return [
    texts,
    field("Author", select(options, null, { name: "author_field" }), "Stored only as a keyed hash."),
    field("Time", select(options, null, { name: "time_field" })),
    field(
      "Count",
      select([["", "None"], ...columns], null, { name: "count_field" }),
      "For search queries: how many times each was made.",
    ),
  ];
}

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
        { name: "kind", "data-rereads": true },
      ),
    ),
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
    field(
      "Sources",
      h("input", { name: "source", "data-rereads": true }),
      "Optional. Of the UMLS or Athena, keeps only these, such as CHV.",
    ),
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
    `${count(lines, "record")} skipped: ${inPlainWords(reason)}`,
    first_lines.length > 0 && ` (first at ${first_lines.join(", ")})`,
  );

/** @param {Kind} kind @param {{name: string, published_at?: string | null}} stored */
function announce(kind, { name, published_at }) {
  const action = linkButton("See its changes", href("versions", { vocabulary: name }));
  if (published_at === null) toast(`Stored a draft of “${name}”.`, { action });
  else toast(`Stored the ${kind.noun} “${name}”.`);
}

/** @param {Kind} kind @param {File[]} files @param {() => void} chooseAgain */
function confirmUpload(kind, files, chooseAgain) {
  const upload = new KeptUpload(files);
  const preview = region();
  const columns = h("div", { class: "stack", "data-rereads": true });

  /** @param {FormData} data @param {Query} more */
  function address(data, more) {
    const given = [...new Set(data.keys())].map((name) => [
      name,
      data.getAll(name).map((value) => String(value).trim()),
    ]);
    return withQuery(kind.path, { ...Object.fromEntries(given), ...more });
  }

  /** @param {{columns?: string[], text_fields?: string[]}} read */
  function offerColumns({ columns: names = [], text_fields }) {
    if (names.length && !columns.firstChild) fill(columns, columnChoices({ columns: names, text_fields }));
  }

  /** @param {() => void} close */
  function content(close) {
    /** @param {FormData} data */
    async function store(data) {
      const stored = await upload.use((id) => post(address(data, { upload: id }), undefined, { isLong: true }));
      close();
      refresh();
      announce(kind, stored);
    }
    const name = h("input", { name: "name", required: true, autofocus: true, value: files[0].name.split(".")[0] });
    const element = form(
      store,
      fieldGrid(field("Name", name), kind.fields()),
      columns,
      row(submit(`Store the ${kind.noun}`), cancelButton()),
    );

    /** @param {unknown} error */
    function refusal(error) {
      if (error instanceof ApiError && error.columns.length) {
        offerColumns(error);
        return failure(error);
      }
      const chooseAnother = () => {
        close();
        chooseAgain();
      };
      // The server would refuse the same bytes again, and the browser will not read mended ones without being asked.
      const mayPass = error instanceof ApiError && !error.isRefusal;
      return failure(error, mayPass ? button("Try again", read) : button("Choose the file again", chooseAnother));
    }

    async function dryRun() {
      const data = new FormData(element);
      const seen = await upload.use((id) =>
        request("POST", address(data, { upload: id, dry_run: true }), { timeout: LONG_TIMEOUT_MS }),
      );
      offerColumns(seen);
      return [seen.skipped.map(skippedNotice), kind.preview(seen)];
    }

    function read() {
      preview.show(() => dryRun().catch(refusal), "Reading the file…");
    }

    element.querySelectorAll("[data-rereads]").forEach((input) => input.addEventListener("change", read));
    read();
    return h(
      "div",
      { class: "columns upload" },
      element,
      h("section", { class: "stack" }, h("h3", {}, "What was read"), preview.element),
    );
  }
  openDialog(`Upload ${files.map((file) => file.name).join(", ")}`, content, () => upload.drop());
}

/** @param {Kind} kind */
export function dropZone(kind) {
  /** @param {FileList | null} files */
  function take(files) {
    if (files?.length) confirmUpload(kind, [...files], () => input.click());
  }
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
