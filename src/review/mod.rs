//! What do these votes decide? Zeng et al.'s collaborative review.

pub mod agreement;
mod edits;
mod entry;
mod local_ids;
mod validation;

use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr};
use utoipa::ToSchema;

pub use edits::{Edits, ImportedRow, Settled};
pub use entry::{Imported, RetiredRow, RetiredRows};
pub use local_ids::{LocalId, LocalIds, cui_of_key};
pub use validation::{CheckedJudgement, Refusal, check_all, check_concept, check_wording};

pub use crate::vocabulary::Relation;

/// Where the review of a term stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, IntoStaticStr, EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Status {
    Open,
    Disputed,
    Accepted,
    Rejected,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Accept,
    Reject,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Label {
    /// A kind of information, such as `picture`.
    Meta,
    /// It qualifies other terms, such as `sexually`.
    Modifier,
    /// It links concepts, such as `caused by`. That is never a term.
    Relation,
    /// A misspelling or an improper form. Apps recognise it, but never offer it.
    Disparaged,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Sense {
    pub cui: String,
    #[serde(default)]
    pub relation: Relation,
}

/// One person's view of a term.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Judgement {
    #[schema(min_length = 1, max_length = 200)]
    pub term: String,
    pub verdict: Verdict,
    /// To accept: all that the term means; with none, it gets a local concept. To reject a term that the vocabulary
    /// has: the senses to retire; with none, all of them.
    #[serde(default)]
    #[schema(max_items = 20)]
    pub concepts: Vec<Sense>,
    #[serde(default)]
    pub labels: Vec<Label>,
    #[serde(default)]
    #[schema(max_length = 2000)]
    pub comment: Option<String>,
}

impl Judgement {
    /// What voters must agree on.
    fn view(&self, own_cui: Option<&str>) -> (Verdict, &[Sense]) {
        match (self.verdict, &self.concepts[..]) {
            (Verdict::Accept, [Sense { cui, relation: Relation::Exact }]) if Some(cui.as_str()) == own_cui => {
                (Verdict::Accept, &[])
            }
            view => view,
        }
    }
}

/// A vote or an admin's decision that has not been undone.
#[derive(Deserialize)]
pub struct Ballot {
    pub holder: String,
    pub is_decision: bool,
    pub judgement: Judgement,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct MasterVote {
    pub verdict: Verdict,
    pub concepts: Vec<Sense>,
    /// Those that most of the voters gave.
    pub labels: Vec<Label>,
    /// The unanimous voters, or the admin who settled it.
    pub by: Vec<String>,
}

/// Each holder's latest vote, of ballots that are oldest first.
fn standing_votes(ballots: &[Ballot]) -> Vec<&Ballot> {
    let latest_first = ballots.iter().rev().filter(|ballot| !ballot.is_decision);
    let mut votes: Vec<&Ballot> = latest_first.collect();
    votes.sort_by_key(|vote| &vote.holder);
    votes.dedup_by_key(|vote| &vote.holder);
    votes
}

/// The spelling that was judged: the deciding admin's, or else the first voter's, who may have mended it.
pub fn spelling(ballots: &[Ballot]) -> Option<&str> {
    let firsts = ballots.iter().take_while(|ballot| ballot.holder == ballots[0].holder);
    Some(&ballots.iter().rfind(|ballot| ballot.is_decision).or(firsts.last())?.judgement.term)
}

/// An admin's latest decision stands. Without one, a quorum decides if it is unanimous.
///
/// `own_cui` is the local concept that a new term gets if it is accepted with none. Naming it says the same.
pub fn decide(ballots: &[Ballot], quorum: usize, own_cui: Option<&str>) -> (Status, Option<MasterVote>) {
    let decision = ballots.iter().rfind(|ballot| ballot.is_decision);
    let votes = decision.map_or_else(|| standing_votes(ballots), |decision| vec![decision]);
    let Some(first) = votes.first().filter(|_| decision.is_some() || votes.len() >= quorum) else {
        return (Status::Open, None);
    };
    if votes.iter().any(|vote| vote.judgement.view(own_cui) != first.judgement.view(own_cui)) {
        return (Status::Disputed, None);
    }
    let fullest = votes.iter().find(|vote| !vote.judgement.concepts.is_empty()).unwrap_or(first);
    let Judgement { verdict, concepts, .. } = &fullest.judgement;
    let mut given: Vec<Label> = votes.iter().flat_map(|vote| vote.judgement.labels.clone()).collect();
    given.sort();
    let labels =
        given.chunk_by(PartialEq::eq).filter(|same| 2 * same.len() > votes.len()).map(|same| same[0]).collect();
    let by = votes.iter().map(|vote| vote.holder.clone()).collect();
    let status = if *verdict == Verdict::Accept { Status::Accepted } else { Status::Rejected };
    (status, Some(MasterVote { verdict: *verdict, concepts: concepts.clone(), labels, by }))
}

#[test]
fn a_unanimous_quorum_decides_and_an_admin_overrules() {
    // Each ballot is a holder and the CUI that they accept, or `-` to reject. An admin's decision is `!`.
    let status = |ballots: &str, quorum| {
        let ballot = |text: &str| {
            let (holder, cui) = text.split_at(1);
            let (verdict, concepts) = match cui {
                "-" => (Verdict::Reject, vec![]),
                "" => (Verdict::Accept, vec![]),
                cui => (Verdict::Accept, vec![Sense { cui: cui.into(), relation: Relation::Exact }]),
            };
            let judgement = Judgement { term: "fog".into(), verdict, concepts, labels: vec![], comment: None };
            Ballot { holder: holder.into(), is_decision: holder == "!", judgement }
        };
        decide(&ballots.split(' ').map(ballot).collect::<Vec<_>>(), quorum, Some("0")).0
    };
    assert_eq!(status("a1 b1", 3), Status::Open);
    assert_eq!(status("a1 a1 b1", 3), Status::Open);
    assert_eq!(status("a1 b1 c1", 3), Status::Accepted);
    assert_eq!(status("a1 b1 c2", 3), Status::Disputed);
    assert_eq!(status("a1 b- c1 b1", 3), Status::Accepted);
    assert_eq!(status("a1 b1 c1 d-", 3), Status::Disputed);
    assert_eq!(status("!1 !- a1 b1 c1", 3), Status::Rejected);
    assert_eq!(status("a b c0", 3), Status::Accepted);
    assert_eq!(status("a b c1", 3), Status::Disputed);
    assert_eq!(status("a-", 1), Status::Rejected);
}
