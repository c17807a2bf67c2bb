// Publishing, the quorum, and each version's changes and exports.

import { href, refresh } from "../lib/address.js";
import { get, getAll, vocabularyPath, withQuery } from "../lib/api.js";
import { button, checkbox, download, field, form, group, select, submit } from "../lib/controls.js";
import { cancelButton, confirmThen, openDialog } from "../lib/dialog.js";
import { fill, h } from "../lib/dom.js";
import { count, date, number } from "../lib/format.js";
import { loaded, paged, region } from "../lib/loading.js";
import { may } from "../lib/session.js";
import { toast } from "../lib/toast.js";
import { badge, card, disclosure, hint, row, stats } from "../lib/widgets.js";
import { remove, write } from "../lib/writing.js";
import { changeCount, changesView, totalsView } from "../parts/changes.js";
import { flaggedDecisions } from "../parts/flagged.js";
import { caughtUp } from "../parts/outbox.js";
import { askToPublish, pendingList, readPending } from "../parts/publishing.js";
import { aboutVocabulary, vocabularyNames } from "../parts/scope.js";
/** @import {ReviewState, Version} from "../lib/types.js" */

const FORMATS = [
  ["csv", "CSV", "A table, for spreadsheets"],
  ["chv", "CHV", "The CHV’s flat file"],
  ["sssom", "SSSOM", "Mappings from terms to concepts"],
  ["synonyms", "Synonyms", "A list for search engines"],
  ["skos", "SKOS", "Concepts and labels, as linked data"],
  ["fhir", "FHIR", "For terminology servers"],
];

/** @param {Version} version */
const size = ({ terms, concepts }) => `${count(terms, "term")} · ${count(concepts, "concept")}`;

/** @param {string[]} names */
const listed = (names) => names.join(", ") || "none";

/** @param {Version} version */
const referenceNames = ({ references }) => listed(references.map(({ name, version }) => `${name} version ${version}`));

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
  /** @param {FormData} data @param {() => void} close */
  function preview(data, close) {
    const chosen = data.getAll("references").map(String);
    const after = chosen.map((value) => references.find(({ id }) => id === value)?.name ?? value).sort();
    const before = references.map((reference) => reference.name).sort();
    const isNews = listed(before) !== listed(after);
    close();
    const about = h("p", {}, `Its references were ${listed(before)}, and will be ${listed(after)}.`);
    askToPublish({ name, base: name, about, isNews, references: isNews ? chosen : undefined });
  }
  openDialog("Change the references", (close) =>
    form(
      (data) => preview(data, close),
      others.length ? group("Attached", others.map(choice)) : hint("There is no other vocabulary to attach."),
      hint("They change with the next version, which also has every decision so far."),
      row(submit("Preview and publish…"), cancelButton()),
    ),
  );
}

/** @param {string} base A name, or a draft's id. */
const pendingChanges = (base) =>
  loaded(async () => {
    const pending = await readPending(base);
    const total = changeCount(pending.totals);
    if (!total) return hint("No row would change.");
    return [totalsView(pending.totals), disclosure(`Pending changes (${number(total)})`, pendingList(base, pending))];
  });

/** @param {Version} latest @param {number} drafts */
async function nextVersion(latest, drafts) {
  const vocabulary = latest.name;
  const path = `${vocabularyPath(vocabulary)}/review`;
  /** @type {ReviewState} */
  const state = await get(path);
  const tab = (/** @type {"open" | "disputed" | "accepted" | "rejected"} */ status) =>
    h("a", { href: href("disputes", { vocabulary, status }) }, number(state[status]));
  const about = () => [
    h("p", {}, `It keeps the import of version ${latest.version}, and applies every decision so far.`),
    drafts > 0 &&
      h(
        "p",
        { class: "notice warn" },
        `It uses no draft. To publish ${drafts > 1 ? "one" : "the draft"}, use its own button.`,
      ),
  ];
  const publish = () => askToPublish({ name: vocabulary, base: vocabulary, about: about() });
  const quorumForm = () =>
    form(
      async (data) => {
        await write("PATCH", path, { quorum: Number(data.get("quorum")) });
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
      pendingChanges(vocabulary),
      may("admin") && row(button("Publish…", publish, { class: "primary" })),
    ),
    card(
      "The review so far",
      stats([
        ["Accepted", tab("accepted")],
        ["Rejected", tab("rejected")],
        ["Disputed", tab("disputed")],
        ["Short of a quorum", tab("open")],
      ]),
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
function changes({ id }, earlier, isOpen) {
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
        changesView(`Changes since ${since.selectedOptions[0].text}`),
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
  const { id, name, published_at, published_by } = version;
  const earlier = published.filter((other) => other.version < version.version);
  const isLatest = version === published[0];
  const fallBack = earlier.length ? `go back to version ${earlier[0].version}` : "find no vocabulary";
  const consequence = `Apps that pinned it stop working${isLatest ? `, and those that use the name ${fallBack}` : ""}. Decisions stay.`;
  const askToDelete = () =>
    confirmThen(`Delete version ${version.version} of “${name}”?`, consequence, "Delete the version", () =>
      remove(vocabularyPath(id)).then(refresh),
    );
  return h(
    "article",
    { class: "card version" },
    h(
      "header",
      {},
      row(h("h2", {}, `Version ${version.version}`), isLatest && badge("latest")),
      row(
        isLatest && may("admin") && button("References…", () => askForReferences(version)),
        button("Download…", () => offerExports(version)),
        may("admin") &&
          button("Delete…", askToDelete, { class: "quiet", "aria-label": `Delete version ${version.version}` }),
      ),
    ),
    hint(`${size(version)} · published by ${published_by}, ${date(published_at ?? "")}`),
    earlier.length > 0 && changes(version, earlier, isLatest),
  );
}

/** @param {Version} draft @param {string} title @param {Version} latest */
async function draftCard(draft, title, latest) {
  const { id, name } = draft;
  const description = `${size(draft)} · imported ${date(draft.created_at)}`;
  const about = () => [
    h(
      "p",
      {},
      `${title} (${description}) replaces the import of version ${latest.version}, and gets every decision so far.`,
    ),
    referenceNames(draft) !== referenceNames(latest) &&
      h("p", {}, `Its references were ${referenceNames(latest)}, and will be ${referenceNames(draft)}.`),
  ];
  const publish = () => askToPublish({ name, base: id, about: about(), isNews: true });
  const discard = () =>
    confirmThen(`Discard ${title.toLowerCase()}?`, "Published versions and decisions stay.", "Discard", () =>
      remove(vocabularyPath(id)).then(refresh),
    );
  return h(
    "article",
    { class: "card version" },
    h(
      "header",
      {},
      row(h("h2", {}, title), badge("draft")),
      may("admin") &&
        row(
          button("Publish the draft…", publish, { class: "primary" }),
          button("Discard…", discard, { class: "quiet" }),
        ),
    ),
    hint(description),
    pendingChanges(id),
    await flaggedDecisions(name, id, refresh),
  );
}

export const versionsPage = aboutVocabulary(async (_, __, versions) => {
  const published = versions.filter((version) => version.published_at).sort((a, b) => b.version - a.version);
  const [latest] = published;
  const cards = published.map((version) => versionCard(version, published));
  if (!may("curator")) return cards;
  await caughtUp();
  const drafts = versions.filter((version) => !version.published_at);
  const draftCards = drafts.map((draft, at) => draftCard(draft, `Draft ${drafts.length - at}`, latest));
  return [await Promise.all([nextVersion(latest, drafts.length), ...draftCards]), cards];
});
