// One term's review: its decision, each standing vote, and its history.

import { button } from "../lib/controls.js";
import { confirmThen } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { count, date } from "../lib/format.js";
import { caller, may } from "../lib/session.js";
import { badge, disclosure, hint, row } from "../lib/widgets.js";
import { castWithUndo, undo } from "./ballots.js";
import { conceptName } from "./concepts.js";
import { opinion, standingVotes } from "./entry.js";
import { examplesOnDemand } from "./evidence.js";
import { askForJudgement } from "./judgement-form.js";
/** @import {Ballot, Review} from "../lib/types.js" */

/** @param {string} vocabulary @param {Ballot} ballot @param {() => unknown} changed */
function undoButton(vocabulary, { action, holder, batch_size, cast_at }, changed) {
  const takeBack = () => undo(vocabulary, action).then(changed);
  if (batch_size === 1) return button("Undo", takeBack, { class: "quiet" });
  const all = count(batch_size, "decision");
  const consequence = `${holder} decided ${count(batch_size, "term")} together, on ${date(cast_at)}. They can only be undone together.`;
  const ask = () => confirmThen(`Undo ${all}?`, consequence, `Undo ${all}`, takeBack);
  return button(`Undo all ${batch_size} of its batch…`, ask, { class: "quiet" });
}

/** @param {Review} review @param {(cui: string) => Element} name */
function flagNotice({ missing_concepts: missing, is_settled }, name) {
  const remedy =
    is_settled && !may("admin")
      ? "An admin made this decision, so only an admin can mend it."
      : "Choose another concept to mend it.";
  return h(
    "p",
    { class: "notice warn" },
    h(
      "span",
      {},
      "This import lacks ",
      missing.map((cui, at) => [at > 0 && " and ", name(cui)]),
      `, so apps do not get that meaning from it. ${remedy}`,
    ),
  );
}

/**
 * @param {string} vocabulary A name, or a draft's id. @param {Review} review @param {() => unknown} changed
 * @param {string} [published] For a draft, the vocabulary's name. Its latest version can name what the draft lacks.
 */
export function reviewCard(vocabulary, review, changed, published = vocabulary) {
  const { term, status, decision, history, revision, missing_concepts: missing } = review;
  const standing = standingVotes(review);
  const name = (/** @type {string} */ cui) => conceptName(missing.includes(cui) ? published : vocabulary, cui);

  /** @param {Ballot} ballot */
  function vote({ holder, judgement }) {
    const items = [{ ...judgement, comment: null }];
    const settle = () => castWithUndo({ vocabulary, items, isDecision: true, seen: [revision] }, changed);
    return h(
      "li",
      {},
      h("strong", {}, holder),
      opinion(vocabulary, judgement, name),
      may("admin") &&
        !decision &&
        button("Settle this way", settle, { "aria-label": `Settle this way, as ${holder} voted` }),
    );
  }

  /** @param {Ballot} ballot */
  function event(ballot) {
    const { holder, is_decision, judgement, cast_at, undone_by, undone_at } = ballot;
    const mayUndo = may("admin") || (holder === caller?.name && !is_decision);
    return h(
      "li",
      {},
      h("span", {}, `${holder} ${is_decision ? "decided" : "voted"}`, hint(date(cast_at))),
      opinion(vocabulary, judgement, name),
      undone_at
        ? hint(`Undone by ${undone_by}, ${date(undone_at)}`)
        : mayUndo && undoButton(vocabulary, ballot, changed),
    );
  }

  const hidden = review.votes - standing.size;
  const voteLabel = standing.has(caller?.name ?? "") ? "Change my vote…" : "Vote…";
  return h(
    "article",
    { class: "card review" },
    h(
      "header",
      {},
      row(
        h("h2", {}, term),
        badge(status),
        missing.length > 0 && badge("flagged"),
        review.was_listed && badge("existing entry"),
      ),
      button(may("admin") ? "Decide…" : voteLabel, () => askForJudgement(term, { vocabulary, term, changed })),
    ),
    missing.length > 0 && flagNotice(review, name),
    h(
      "ul",
      { class: "votes" },
      decision &&
        h(
          "li",
          { class: "decision" },
          h("span", {}, h("strong", {}, "Decision"), hint(`by ${decision.by.join(", ")}`)),
          opinion(vocabulary, decision, name),
        ),
      [...standing.values()].map(vote),
    ),
    hidden > 0 && hint(`${count(hidden, "vote is", "votes are")} hidden until you cast yours.`),
    !review.was_listed && examplesOnDemand(published, term),
    history.length > 0 && disclosure(`History (${history.length})`, h("ol", { class: "votes" }, history.map(event))),
  );
}
