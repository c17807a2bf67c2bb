// The review queue. A vote shows the next term at once, and is sent behind it.

import { href, refresh } from "../lib/address.js";
import { get, vocabularyPath } from "../lib/api.js";
import { button, checkbox } from "../lib/controls.js";
import { fill, h } from "../lib/dom.js";
import { count, number, quoteSome } from "../lib/format.js";
import { loaded } from "../lib/loading.js";
import { inPlace } from "../lib/memory.js";
import { FIELD_NAMES } from "../lib/problems.js";
import { may } from "../lib/session.js";
import { keycap, pressShortcut } from "../lib/shortcuts.js";
import { dismissToast } from "../lib/toast.js";
import { empty, hint, linkButton, row, unseen } from "../lib/widgets.js";
import { plainName } from "../parts/concepts.js";
import { showCriteria } from "../parts/criteria.js";
import { evidenceView, facts } from "../parts/evidence.js";
import { draftInGroup, groupPicker } from "../parts/group.js";
import { draftOf, forgetDraft, judgementEditor } from "../parts/judgement.js";
import { caughtUp, recall, send, stateOf, termsInTransit } from "../parts/outbox.js";
import { Queue } from "../parts/queue.js";
import { aboutJob, goneComparison } from "../parts/scope.js";
/** @import {Letter} from "../parts/outbox.js" */
/** @import {Entry} from "../parts/queue.js" */
/** @import {Verdict} from "../lib/types.js" */
/**
 * A term with what the curator has entered for it, which undoing brings back.
 * @typedef {{entry: Entry, editor: ReturnType<typeof judgementEditor>, synonyms?: ReturnType<typeof groupPicker>}} Open
 */

/** @param {string} label @param {string} key @param {() => unknown} action */
const keyButton = (label, key, action, kind = "") =>
  button([label, keycap(key)], action, { class: kind, "aria-keyshortcuts": key });

/** What the bar says of a letter that is waiting, and of one that is saved. */
const NEWS = {
  accept: ["Accepting", "Accepted"],
  reject: ["Rejecting", "Rejected"],
};

/** It claims nothing that the server has not confirmed. @param {Letter} letter */
function newsOf(letter) {
  const [{ term, verdict }, ...others] = letter.casting.items;
  const what = `“${term}”${others.length ? ` and ${others.length} more` : ""}`;
  const [doing, done] = NEWS[verdict];
  const state = stateOf(letter);
  if (state === "failed") return `Not saved: ${what}.`;
  if (letter.recalls) return state === "saved" ? "Your vote is taken back." : "Taking your vote back…";
  return state === "saved" ? `${done} ${what}.` : `${doing} ${what}…`;
}

/** @param {(Letter | undefined)[]} letters One for each term that was passed, and none for a skip. */
function tallyOf(letters) {
  const outcomes = letters.flatMap((letter) => {
    if (!letter) return "skipped";
    return letter.casting.items.map(({ verdict }) => (stateOf(letter) === "saved" ? `${verdict}ed` : "unsent"));
  });
  const total = (/** @type {string} */ wanted) => outcomes.filter((outcome) => outcome === wanted).length;
  const parts = ["accepted", "rejected", "skipped", ...(total("unsent") ? ["unsent"] : [])];
  return parts.map((outcome) => `${total(outcome)} ${outcome}`).join(" · ");
}

export const reviewPage = aboutJob(async (job, { params, signal }, otherJobs) => {
  const vocabulary = job.vocabulary_name;
  const filter = Object.fromEntries([...params].filter(([name]) => name !== "job"));
  const comparison = goneComparison(params, otherJobs, href("review", { ...filter, job: job.id, new_since: null }));
  if (comparison) return comparison;
  await caughtUp();
  const queue = new Queue(job, filter, termsInTransit(vocabulary));
  const [{ quorum }] = await Promise.all([get(`${vocabularyPath(vocabulary)}/review`), queue.extend()]);
  const [first] = queue.entries;
  if (first && first.suggestion.group_id !== null) await queue.evidence(first);

  const stage = h("div", { class: "stage", onchosen: showMeaning, onchange: showMeaning });
  const meaning = h("p", { class: "meaning hint" });
  const [happening, now, tally] = [h("span"), unseen(""), hint()];
  /** @type {(Open & {letter?: Letter, shared: string[], withdrawn: Entry[]})[]} */
  const done = [];
  /** @type {Open | undefined} */
  let current;
  /** What happened last. @type {string | Letter} */
  let latest = "";
  const mode = inPlace("mode", () => ({ isDeciding: false }));

  /** A group joins the card only if its evidence has come, so that no key votes on terms that were not on show. @param {Entry} entry @returns {Open} */
  function open(entry) {
    const { suggestion, evidence } = entry;
    const group = evidence?.group;
    const isSplitOff = done.some((step) => step.synonyms?.unticked().includes(suggestion.term));
    if (!group || isSplitOff) return { entry, editor: judgementEditor(vocabulary, draftOf(suggestion)) };
    const passed = new Set([...queue.voted, ...done.map((step) => step.entry.suggestion.term)]);
    const synonyms = groupPicker(suggestion, group, passed);
    return { entry, editor: judgementEditor(vocabulary, draftInGroup(suggestion, group)), synonyms };
  }

  /** @param {Open} open */
  function termView({ entry, editor, synonyms }) {
    const { suggestion, evidence } = entry;
    return [
      h(
        "article",
        { class: "card evidence" },
        h(
          "p",
          { class: "eyebrow" },
          `Rank ${number(suggestion.rank)}`,
          job.summary && ` of ${number(job.summary.suggestions)}`,
        ),
        h("h2", { class: "term" }, suggestion.term),
        facts(suggestion),
        synonyms?.element,
        evidence
          ? evidenceView(suggestion, evidence)
          : loaded(async () => evidenceView(suggestion, await queue.evidence(entry))),
      ),
      h("section", { class: "card" }, h("h3", {}, "What it means"), editor.element),
    ];
  }

  /** On a phone the concepts are below the fold, so the bar says what Accept would do. */
  function showMeaning() {
    const shared = current?.synonyms?.terms() ?? [];
    fill(
      meaning,
      current && [
        "Accepts as ",
        h("strong", {}, current.editor.concepts().map(plainName).join(" and ") || "a concept of its own"),
        shared.length > 0 && `, with ${quoteSome(shared)}`,
      ],
    );
  }

  function endView() {
    const skipped = done.filter((step) => !step.letter).length;
    return empty(
      "You have reached the end",
      skipped ? `You skipped ${count(skipped, "term")}.` : "No open term here is waiting for your vote.",
      skipped > 0 && button("Review the skipped terms", refresh, { class: "primary" }),
      linkButton("See the disputes", href("disputes")),
      linkButton("See the versions", href("versions")),
    );
  }

  function showNews() {
    const text = typeof latest === "string" ? latest : newsOf(latest);
    // Screen readers would hear it again.
    if (happening.textContent !== text) fill(happening, text);
    fill(tally, tallyOf(done.map((step) => step.letter)));
  }

  /** @param {string | Letter} happened @param {Open} [restored] */
  function show(happened, restored) {
    latest = happened;
    const [entry] = queue.entries;
    current = restored ?? (entry && open(entry));
    if (current) fill(stage, termView(current));
    else if (queue.isComplete) fill(stage, endView());
    else
      fill(
        stage,
        loaded(() =>
          queue
            .extend()
            .then(() => current || show(latest))
            .then(() => null),
        ),
      );
    showNews();
    fill(now, current && ` Now: ${entry.suggestion.term}`);
    forward.forEach((control) => (control.disabled = !current));
    back.setAttribute("aria-disabled", String(!done.length));
    showMeaning();
    scrollTo(0, 0);
    queue.readAhead();
  }

  /** @param {Verdict} [verdict] None skips. */
  function advance(verdict) {
    if (!current) return;
    const { term } = current.entry.suggestion;
    const judgement = verdict && current.editor.read(verdict);
    const votes = judgement && (current.synonyms?.widen(judgement) ?? { items: [judgement] });
    const letter = votes && send({ vocabulary, ...votes, isDecision: mode.isDeciding });
    const shared = votes?.items.slice(1).map((item) => item.term) ?? [];
    if (letter) forgetDraft(vocabulary, term);
    queue.entries.shift();
    done.push({ ...current, letter, shared, withdrawn: queue.withdraw(shared) });
    dismissToast();
    show(letter ?? `Skipped “${term}”.`);
  }

  function goBack() {
    const step = done.pop();
    if (!step) return;
    queue.restore(step.shared, step.withdrawn);
    queue.entries.unshift(step.entry);
    show(step.letter ? (recall(step.letter) ?? "Your vote is taken back.") : "Back to the skipped term.", step);
  }

  const forward = [
    keyButton("Accept", "A", () => advance("accept"), "primary"),
    keyButton("Reject", "R", () => advance("reject"), "reject"),
    keyButton("Skip", "S", () => advance()),
  ];
  const back = keyButton("Undo", "U", goBack);
  addEventListener("keydown", pressShortcut, { signal });
  addEventListener("outbox-changed", showNews, { signal });
  show(quorum > 1 ? `${quorum} votes that agree decide a term.` : "One vote decides a term.");
  const filters = Object.entries(filter).map(([name, value]) =>
    name === "new_since"
      ? "new since an earlier job"
      : `${FIELD_NAMES[name]?.toLowerCase() ?? name.replaceAll("_", " ")} ${value}`,
  );
  return [
    filters.length > 0 &&
      row(hint(`Filtered: ${filters.join("; ")}.`), h("a", { href: href("review", { job: job.id }) }, "Review all")),
    stage,
    h(
      "div",
      { class: "actions" },
      meaning,
      h("div", { class: "row verdicts" }, forward, back),
      h("div", { class: "news" }, h("p", { role: "status" }, happening, now), tally),
      row(
        may("admin") &&
          checkbox("Decide alone", {
            title: "Make each verdict an admin’s decision, which needs no quorum",
            checked: mode.isDeciding,
            onchange: (event) => (mode.isDeciding = event.target.checked),
          }),
        keyButton("Criteria", "?", showCriteria, "quiet"),
      ),
    ),
  ];
});
