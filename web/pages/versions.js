// Publishing, the quorum, and each version's changes and exports.

import { href, refresh } from "../lib/address.js";
import { call, get, getAll, post, vocabularyPath, withQuery } from "../lib/api.js";
import { button, checkbox, field, form, group, select, submit } from "../lib/controls.js";
import { confirmThen, openDialog } from "../lib/dialog.js";
import { fill, h } from "../lib/dom.js";
import { count, date, number } from "../lib/format.js";
import { paged, region } from "../lib/loading.js";
import { may } from "../lib/session.js";
import { toast } from "../lib/toast.js";
import { badge, card, disclosure, download, hint, row, stats, table, tableRow } from "../lib/widgets.js";
import { flush } from "../parts/outbox.js";
import { conceptName } from "../parts/review-card.js";
import { aboutVocabulary, vocabularyNames } from "../parts/scope.js";
/** @import {Change, ReviewState, Version} from "../lib/types.js" */

const FORMATS = [
  ["csv", "CSV", "A table, for spreadsheets"],
  ["chv", "CHV", "The CHV’s flat file"],
  ["sssom", "SSSOM", "Mappings from terms to concepts"],
  ["synonyms", "Synonyms", "A list for search engines"],
  ["skos", "SKOS", "Concepts and labels, as linked data"],
  ["fhir", "FHIR", "For terminology servers"],
];

/** @param {string} nameOrId @param {string} title @param {string} contents */
function askToPublish(nameOrId, title, contents) {
  confirmThen(
    title,
    `${contents} Apps get it at once, and it can never be changed.`,
    "Publish",
    async () => {
      const { version } = await post(`${vocabularyPath(nameOrId)}/versions`);
      toast(`Published version ${version}.`);
      refresh();
    },
    "primary",
  );
}

/** @param {Version} version The latest. */
async function askForReferences({ name, references }) {
  /** @type {Version[]} */
  const all = await getAll("/v1/vocabularies");
  const others = vocabularyNames(all.filter((other) => other.published_at && other.name !== name));
  /** A reference that stays attached keeps its release. @param {string} other */
  function choice(other) {
    const attached = references.find((reference) => reference.name === other);
    return checkbox(other, { name: "references", value: attached?.id ?? other, checked: Boolean(attached) });
  }
  openDialog("Change the references", () =>
    form(
      async (data) => {
        const { version } = await post(`${vocabularyPath(name)}/versions`, { references: data.getAll("references") });
        toast(`Published version ${version}.`);
        refresh();
      },
      others.length ? group("Attached", others.map(choice)) : hint("There is no other vocabulary to attach."),
      hint("This publishes the next version, with every decision so far. Apps get it at once."),
      row(submit("Publish")),
    ),
  );
}

/** @param {string} vocabulary */
async function nextVersion(vocabulary) {
  const path = `${vocabularyPath(vocabulary)}/review`;
  await flush();
  /** @type {ReviewState} */
  const state = await get(path);
  const tab = (/** @type {"open" | "disputed" | "accepted" | "rejected"} */ status) =>
    h("a", { href: href("disputes", { vocabulary, status }) }, number(state[status]));
  const news = `${count(state.decided_since, "decision is", "decisions are")} newer than the latest version.`;
  const publish = () =>
    askToPublish(vocabulary, "Publish the next version?", `${news} Disputed and undecided terms are left out.`);
  const quorumForm = () =>
    form(
      async (data) => {
        await call("PATCH", path, { quorum: Number(data.get("quorum")) });
        toast("The quorum is set, and undecided terms were counted again.");
        refresh();
      },
      field(
        "Votes needed",
        h("input", { name: "quorum", type: "number", min: 1, max: 255, required: true, value: state.quorum }),
        "Lowering it can decide terms at once.",
      ),
      row(submit("Set the quorum", "")),
    );
  return h(
    "div",
    { class: "atlas" },
    card(
      "The next version",
      stats([
        ["Accepted", tab("accepted")],
        ["Rejected", tab("rejected")],
        ["Disputed", tab("disputed")],
        ["Short of a quorum", tab("open")],
      ]),
      row(may("admin") && button("Publish…", publish, { class: "primary" }), hint(news)),
    ),
    card(
      "Quorum",
      may("admin") ? quorumForm() : hint(`A term is decided by ${count(state.quorum, "unanimous vote")}.`),
    ),
  );
}

/** @param {Version} version */
function offerExports({ id, name, version }) {
  const list = h("ul", { class: "items" });
  const draw = (additions = false) =>
    fill(
      list,
      FORMATS.map(([format, label, about]) =>
        h(
          "li",
          {},
          hint(about),
          download(label, withQuery(`${vocabularyPath(id)}/export`, { format, additions: additions || null })),
        ),
      ),
    );
  draw();
  openDialog(`Download ${name}, version ${version}`, () => [
    checkbox("Only what curators added", { onchange: (event) => draw(event.target.checked) }),
    list,
  ]);
}

/** @param {Version} version @param {Version[]} earlier @param {boolean} isOpen */
function changes({ id, name }, earlier, isOpen) {
  const list = region();
  const since = select(
    earlier.map((other) => [other.id, `Version ${other.version}`]),
    null,
    { onchange: load },
  );
  function load() {
    // The changes from the version before are stored, and any others have to be worked out.
    list.show(() =>
      paged(
        `${vocabularyPath(id)}/changes`,
        { since: since.selectedIndex ? since.value : null, limit: 20 },
        {
          item: (/** @type {Change} */ { change, term, cui, relation, source, provenance }) =>
            tableRow(
              badge(change),
              h("strong", {}, term),
              [
                may("curator") && change === "added" ? conceptName(name, cui) : cui,
                relation !== "exact" && ` (${relation})`,
              ],
              [source === "LOCAL" ? badge("local") : source, " ", h("small", {}, provenance)],
            ),
          frame: (rows) =>
            table(`Changes since ${since.selectedOptions[0].text}`, ["Change", "Term", "Concept", "Source"], rows),
          none: hint("No row differs."),
        },
      ),
    );
  }
  const element = disclosure(
    "Changes",
    h("div", { class: "stack" }, earlier.length > 1 && row(field("Since", since)), list.element),
  );
  element.addEventListener("toggle", load, { once: true });
  element.open = isOpen;
  return element;
}

/** @param {Version} version @param {Version[]} published Newest first. */
function versionCard(version, published) {
  const { id, terms, concepts, published_at, published_by } = version;
  const earlier = published.filter((other) => !published_at || other.version < version.version);
  const isLatest = version === published[0];
  const publish = () =>
    askToPublish(id, "Publish this draft?", "It replaces the imported terms, and every decision is applied to it.");
  const discard = () =>
    confirmThen("Discard this draft?", "Published versions and decisions stay.", "Discard", () =>
      call("DELETE", vocabularyPath(id)).then(refresh),
    );
  return h(
    "article",
    { class: "card version" },
    h(
      "header",
      {},
      row(
        h("h2", {}, published_at ? `Version ${version.version}` : "New import"),
        isLatest && badge("latest"),
        !published_at && badge("draft"),
      ),
      published_at
        ? row(
            isLatest && may("admin") && button("References…", () => askForReferences(version)),
            button("Download…", () => offerExports(version)),
          )
        : may("admin") &&
            row(
              button("Publish the draft…", publish, { class: "primary" }),
              button("Discard", discard, { class: "quiet" }),
            ),
    ),
    hint(
      `${count(terms, "term")} · ${count(concepts, "concept")} · `,
      published_at ? `published by ${published_by}, ${date(published_at)}` : `uploaded ${date(version.created_at)}`,
    ),
    earlier.length > 0 && changes(version, earlier, isLatest),
  );
}

export const versionsPage = aboutVocabulary(async (vocabulary, _, versions) => {
  const published = versions.filter((version) => version.published_at).sort((a, b) => b.version - a.version);
  const drafts = versions.filter((version) => !version.published_at && may("curator"));
  return [
    may("curator") && (await nextVersion(vocabulary)),
    [...drafts, ...published].map((version) => versionCard(version, published)),
  ];
});
