// Judging one term outside the queue, where an admin decides and a curator votes.

import { button, form } from "../lib/controls.js";
import { openDialog } from "../lib/dialog.js";
import { fill, h } from "../lib/dom.js";
import { quoteSome } from "../lib/format.js";
import { loaded } from "../lib/loading.js";
import { may } from "../lib/session.js";
import { pause } from "../lib/time.js";
import { row } from "../lib/widgets.js";
import { castWithUndo } from "./ballots.js";
import { conceptById, conceptsByMeaning, plainName } from "./concepts.js";
import { ownJudgement, readEntry, standingNotice, standingVotes } from "./entry.js";
import { forgetDraft, judgementEditor } from "./judgement.js";
import { askToRetire } from "./retire.js";
/** @import {Choice} from "./concept-picker.js" */
/** @import {Entry, Meaning} from "./entry.js" */
/** @import {Draft} from "./judgement.js" */
/**
 * `proposal` is the miner's. `onCard` has the concepts that the caller was looking at, if the term has more.
 * `change` starts from the proposal for a listed term too: beside its meanings, or in their place.
 * @typedef {{vocabulary: string, term: string, changed: () => unknown, proposal?: Draft, onCard?: string[],
 *   change?: "add" | "remap"}} Subject
 */

/** A vocabulary's first mapping can take minutes, and the picker works without it. */
const PROPOSAL_WAIT_MS = 1500;

/** @param {string} vocabulary @param {string} term */
const nearConcepts = (vocabulary, term) =>
  Promise.race([conceptsByMeaning(vocabulary, term).catch(() => []), pause(PROPOSAL_WAIT_MS).then(() => [])]);

/**
 * Starts from the caller's own vote or the decision, else from what the term means today, else from the proposal.
 * @param {Subject} subject @param {Entry} entry @returns {Promise<Draft>}
 */
async function startingDraft({ vocabulary, term, proposal, onCard, change }, { meanings, review }) {
  const own = ownJudgement(review);
  const earlier = may("admin") ? (review?.decision ?? own) : (own ?? review?.decision);
  const isPresent = (/** @type {{cui: string}} */ { cui }) => !review?.missing_concepts.includes(cui);
  const isListed = meanings.length > 0;
  const accepted = earlier?.verdict === "accept" && (earlier.concepts.length || !isListed) ? earlier.concepts : null;
  const retired = earlier?.verdict === "reject" ? earlier.concepts.map(({ cui }) => cui) : [];
  const senses = accepted ?? meanings.filter(({ cui }) => !retired.includes(cui));
  const voted = [...standingVotes(review).values()].flatMap((ballot) => ballot.judgement.concepts);
  /** @param {{cui: string, relation: string}} sense @returns {Promise<Choice>} */
  const choice = async ({ cui, relation }) => ({
    concept: await conceptById(vocabulary, cui),
    relation,
    isPinned: onCard && !onCard.includes(cui),
  });
  const [chosen, offered, near] = await Promise.all([
    Promise.all(senses.filter(isPresent).map(choice)),
    Promise.all(voted.filter(isPresent).map(({ cui }) => conceptById(vocabulary, cui))),
    proposal?.proposed ?? nearConcepts(vocabulary, term),
  ]);
  const kept = change === "remap" ? [] : chosen;
  const isNew = (/** @type {Choice} */ { concept }) => !kept.some((other) => other.concept.cui === concept.cui);
  const added = change || !(accepted || isListed) ? (proposal?.chosen ?? []).filter(isNew) : [];
  const isDisparaged = isListed && meanings.every((meaning) => meaning.disparaged);
  return {
    term,
    longForm: proposal?.longForm,
    proposed: [...chosen.map(({ concept }) => concept), ...meanings, ...offered, ...near],
    chosen: [...kept, ...added],
    labels: earlier?.labels ?? (isDisparaged ? ["disparaged"] : (proposal?.labels ?? [])),
    comment: own?.comment,
    ifNone: meanings.some((meaning) => !meaning.decided) ? "Choose a meaning, or retire the term." : undefined,
  };
}

/** @param {Meaning[]} lost */
function lossNotice(lost) {
  const describe = (/** @type {Meaning} */ meaning) =>
    plainName(meaning) +
    (meaning.alsoWritten.length ? ` (which ${quoteSome(meaning.alsoWritten)} would lose too)` : "");
  return lost.length > 0 && h("p", { class: "notice warn" }, `Accepting retires: ${lost.map(describe).join("; ")}.`);
}

/** @param {Subject} subject @param {() => void} close */
async function content(subject, close) {
  const { vocabulary, term, changed, onCard } = subject;
  const entry = await readEntry(vocabulary, term);
  const editor = judgementEditor(vocabulary, await startingDraft(subject, entry));
  const isImported = entry.meanings.some((meaning) => !meaning.decided);
  const losses = h("div", { "aria-live": "polite" });
  function showLosses() {
    const kept = editor.concepts().map(({ cui }) => cui);
    fill(losses, lossNotice(entry.meanings.filter(({ cui }) => kept.length && !kept.includes(cui))));
  }
  showLosses();
  editor.element.addEventListener("chosen", showLosses);
  // Enter in a field would press Accept, whatever verdict was meant.
  editor.element.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.target instanceof HTMLInputElement) event.preventDefault();
  });
  const retire = () => {
    close();
    askToRetire(vocabulary, term, changed, onCard);
  };
  return form(
    async (_, submitter) => {
      const verdict = submitter?.matches(".reject") ? "reject" : "accept";
      if (verdict === "accept" && isImported && !editor.concepts().length)
        throw new Error("choose a meaning, or retire the term");
      const items = [editor.read(verdict)];
      await castWithUndo({ vocabulary, items, isDecision: may("admin"), seen: entry.seen }, changed);
      close();
    },
    editor.element,
    losses,
    standingNotice(vocabulary, entry.review),
    row(
      h("button", { class: "primary" }, "Accept"),
      isImported ? button("Retire…", retire, { class: "reject" }) : h("button", { class: "reject" }, "Reject"),
    ),
  );
}

/** @param {string} title @param {Subject} subject @param {Element} [beside] Shown next to the form. */
export function askForJudgement(title, subject, beside) {
  openDialog(
    title,
    (close) =>
      h(
        "div",
        { class: "columns" },
        beside,
        loaded(() => content(subject, close)),
      ),
    () => forgetDraft(subject.vocabulary, subject.term),
  );
}
