//! Casting votes and decisions, and taking them back.

use std::sync::Arc;

use axum::extract::State;
use axum::http::StatusCode;
use axum::response::Response;
use serde::{Deserialize, Serialize};
use sqlx::PgConnection;
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use uuid::Uuid;

use super::App;
use super::access::Caller;
use super::extract::{Json, Path};
use super::idempotency::{IdempotencyKey, Once, begin_once};
use crate::review::{self, CheckedJudgement, Imported, Judgement, Refusal, Relation, Sense, Verdict};
use crate::server::problem::{Code, Result};
use crate::server::store::ballots;
use crate::server::store::own_concepts::{self, OwnConcept};
use crate::server::store::reviews::{self, Review, ReviewFilter};
use crate::server::store::vocabularies::Version;
use crate::server::versions::Loaded;

const MAX_VOTES: usize = 50;
const MAX_DECISIONS: usize = 5000;

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(cast_vote))
        .routes(routes!(cast_votes))
        .routes(routes!(make_decisions))
        .routes(routes!(undo))
}

#[derive(Serialize, ToSchema)]
struct Voted {
    /// What `undo` takes.
    action: Uuid,
    #[serde(flatten)]
    review: Review,
}

#[derive(Serialize, ToSchema)]
struct Action {
    /// What `undo` takes.
    action: Uuid,
    /// The reviews that it touched, as they now stand.
    items: Vec<Review>,
}

/// Judgements that may be cast on a version.
struct Checked {
    version: Version,
    judgements: Vec<CheckedJudgement>,
    loaded: Arc<Loaded>,
}

async fn check(app: &App, vocabulary: &str, mut judgements: Vec<Judgement>) -> Result<Checked> {
    let version = app.store.vocabulary(vocabulary).await?;
    let loaded = app.versions.load(&version).await?;
    for sense in judgements.iter_mut().flat_map(|judgement| &mut judgement.concepts) {
        sense.cui = loaded.vocabulary.current_cui(sense.cui.trim()).to_owned();
    }
    let imported = Imported { vocabulary: &loaded.vocabulary, retired: &loaded.retired };
    let is_bulk = judgements.len() > 1;
    let refuse = |Refusal { place, term, reason }| {
        let which = if is_bulk { format!("`{term}`, items[{place}]: ") } else { String::new() };
        Code::InvalidRequest.because(which + reason)
    };
    let judgements = review::check_all(judgements, &imported).map_err(refuse)?;
    Ok(Checked { version, judgements, loaded })
}

async fn describe(
    transaction: &mut PgConnection,
    version: &Version,
    caller: &Caller,
    (action, ids): (Uuid, Vec<i64>),
) -> Result<Action> {
    let filter = ReviewFilter { ids: Some(ids), ..ReviewFilter::default() };
    Ok(Action { action, items: reviews::list(transaction, version, caller, &filter, 0, i64::MAX).await? })
}

/// Accepting a retired term with no concept gives it one of its own, as it would a new term. That must be spelled out,
/// or the decision would only replace the one that retired it, and so bring its old meanings back.
async fn name_own_concepts(transaction: &mut PgConnection, holder: &str, checked: &mut Checked) -> Result<()> {
    let Checked { version, judgements, loaded } = checked;
    let imported = Imported { vocabulary: &loaded.vocabulary, retired: &loaded.retired };
    for CheckedJudgement { judgement, key, entry } in judgements {
        if judgement.verdict == Verdict::Accept && judgement.concepts.is_empty() && imported.has_retired(key, entry) {
            let cui = reviews::local_ids(&mut *transaction, &version.name).await?.cui(&judgement.term);
            let concept = OwnConcept::local(cui, &judgement.term, holder);
            own_concepts::create(transaction, &version.name, &concept).await?;
            judgement.concepts.push(Sense { cui: concept.cui, relation: Relation::Exact });
        }
    }
    Ok(())
}

/// Makes sure that the vocabulary can name every concept of the judgements.
async fn adopt_concepts(transaction: &mut PgConnection, holder: &str, checked: &Checked) -> Result<()> {
    let Checked { version, judgements, loaded } = checked;
    let mut judgements = judgements.iter().map(|checked| &checked.judgement);
    let cuis: Vec<&str> =
        judgements.clone().flat_map(|judgement| &judgement.concepts).map(|sense| sense.cui.as_str()).collect();
    // The store knows an attached concept only as its sources have it, and perhaps by other ids.
    for concept in cuis.iter().filter_map(|cui| OwnConcept::attached(&loaded.vocabulary, cui, holder)) {
        own_concepts::create(transaction, &version.name, &concept).await?;
    }
    let Some(cui) = own_concepts::adopt(transaction, version, &cuis, holder).await?.pop() else { return Ok(()) };
    let naming = judgements.find(|judgement| judgement.concepts.iter().any(|sense| sense.cui == cui));
    Err(Code::InvalidRequest.because(format!(
        "`{}`: neither this version nor another vocabulary has the concept `{cui}`; choose another, or make a local one \
         with POST /v1/vocabularies/{}/local-concepts",
        naming.map_or("", |judgement| &judgement.term),
        version.name
    )))
}

async fn cast(
    transaction: &mut PgConnection,
    caller: &Caller,
    is_decision: bool,
    mut checked: Checked,
    seen: Option<&[String]>,
) -> Result<Action> {
    name_own_concepts(transaction, &caller.name, &mut checked).await?;
    adopt_concepts(transaction, &caller.name, &checked).await?;
    let Checked { version, judgements, .. } = checked;
    let cast = ballots::cast(transaction, &version.name, &caller.name, is_decision, &judgements, seen).await?;
    describe(transaction, &version, caller, cast).await
}

/// Vote on a term.
///
/// Any term can be judged, so this also adds one by hand, and retires or remaps one that the vocabulary has.
/// A second vote replaces its holder's first.
#[utoipa::path(
    post, path = "/v1/vocabularies/{vocabulary}/votes", tag = "Review", security(("key" = ["curator"])), params(IdempotencyKey),
    request_body = Judgement, responses((status = CREATED, description = "The term's review", body = Voted))
)]
async fn cast_vote(
    State(app): State<App>,
    caller: Caller,
    Path(vocabulary): Path<String>,
    once: Once,
    Json(vote): Json<Judgement>,
) -> Result<Response> {
    let checked = check(&app, &vocabulary, vec![vote.clone()]).await?;
    let mut work = begin_once!(once, &app, StatusCode::CREATED, &vote);
    let Action { action, mut items } = cast(&mut work.transaction, &caller, false, checked, None).await?;
    work.commit(&Voted { action, review: items.remove(0) }).await
}

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Votes {
    #[schema(min_items = 1, max_items = 50)]
    items: Vec<Judgement>,
}

/// Vote on several terms, such as a group's.
///
/// All are stored, or none, and one undo takes them all back.
#[utoipa::path(
    post, path = "/v1/vocabularies/{vocabulary}/votes/batch", tag = "Review", security(("key" = ["curator"])), params(IdempotencyKey),
    request_body = Votes, responses((status = CREATED, description = "The terms' reviews", body = Action))
)]
async fn cast_votes(
    State(app): State<App>,
    caller: Caller,
    Path(vocabulary): Path<String>,
    once: Once,
    Json(votes): Json<Votes>,
) -> Result<Response> {
    if !(1..=MAX_VOTES).contains(&votes.items.len()) {
        return Err(Code::InvalidRequest.because(format!("items must hold 1 to {MAX_VOTES} votes")));
    }
    let checked = check(&app, &vocabulary, votes.items.clone()).await?;
    let mut work = begin_once!(once, &app, StatusCode::CREATED, &votes);
    let action = cast(&mut work.transaction, &caller, false, checked, None).await?;
    work.commit(&action).await
}

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Decisions {
    #[schema(min_items = 1, max_items = 5000)]
    items: Vec<Judgement>,
    /// The `revision` of each decided term that you mean to overrule. If it is given, even empty, the answer is 409
    /// where a term has a decision that is not among them.
    #[serde(skip_serializing_if = "Option::is_none")]
    seen: Option<Vec<String>>,
}

/// Make master votes.
///
/// All are stored, or none. They stand whatever curators vote.
#[utoipa::path(
    post, path = "/v1/vocabularies/{vocabulary}/decisions", tag = "Review", security(("key" = ["admin"])), params(IdempotencyKey),
    request_body = Decisions, responses((status = CREATED, description = "The terms' reviews", body = Action))
)]
async fn make_decisions(
    State(app): State<App>,
    caller: Caller,
    Path(vocabulary): Path<String>,
    once: Once,
    Json(decisions): Json<Decisions>,
) -> Result<Response> {
    if !(1..=MAX_DECISIONS).contains(&decisions.items.len()) {
        return Err(Code::InvalidRequest.because(format!("items must hold 1 to {MAX_DECISIONS} decisions")));
    }
    let checked = check(&app, &vocabulary, decisions.items.clone()).await?;
    let mut work = begin_once!(once, &app, StatusCode::CREATED, &decisions);
    let action = cast(&mut work.transaction, &caller, true, checked, decisions.seen.as_deref()).await?;
    work.commit(&action).await
}

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Undo {
    /// Without it, the caller's latest. An admin may name anyone's.
    action: Option<Uuid>,
}

/// Take back a vote, or a batch of decisions.
///
/// It stays in the history, and whatever it replaced stands again.
#[utoipa::path(
    post, path = "/v1/vocabularies/{vocabulary}/undo", tag = "Review", security(("key" = ["curator"])), params(IdempotencyKey),
    request_body = Undo, responses((status = OK, description = "What was taken back", body = Action))
)]
async fn undo(
    State(app): State<App>,
    caller: Caller,
    Path(vocabulary): Path<String>,
    once: Once,
    Json(request): Json<Undo>,
) -> Result<Response> {
    let version = app.store.vocabulary(&vocabulary).await?;
    let mut work = begin_once!(once, &app, StatusCode::OK, &request);
    let undone = ballots::undo(&mut work.transaction, &version.name, &caller, request.action).await?;
    let action = describe(&mut work.transaction, &version, &caller, undone).await?;
    work.commit(&action).await
}
