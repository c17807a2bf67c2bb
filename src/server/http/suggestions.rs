use std::collections::BTreeMap;
use std::sync::Arc;

use axum::body::Body;
use axum::extract::State;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::App;
use super::access::Caller;
use super::extract::{Json, Path, Query};
use super::jobs::succeeded_job;
use super::paging::{Page, Paging};
use super::upkeep::{UseOverTime, groups_for, use_over_time};
use crate::discovery::ranking::Method;
use crate::discovery::suggestions::Kind;
use crate::discovery::suggestions::csv;
use crate::discovery::suggestions::{ClusterSummary, Example, Group, Seed, Suggestion, find_example};
use crate::review::Status;
use crate::server::problem::{Code, Result};
use crate::server::store::jobs::Job;
use crate::server::store::keys::Role;
use crate::server::store::suggestions::Filter;

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(list_suggestions))
        .routes(routes!(get_suggestion))
        .routes(routes!(list_clusters))
        .routes(routes!(list_seeds))
        .routes(routes!(export_suggestions))
}

fn shown_to(app: &App, role: Role, mut suggestion: Suggestion) -> Suggestion {
    // A decision names its voters, as the reviews do.
    suggestion.decision.take_if(|_| role < Role::Curator);
    if !app.shows_restricted_to(role) {
        suggestion.description.withhold_restricted();
    }
    suggestion
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct MethodChoice {
    /// One of the job's methods. Without it: `default`, or the job's first if it did not run that one.
    #[param(inline)]
    method: Option<Method>,
}

impl MethodChoice {
    /// The method's place among the job's.
    fn place(&self, job: &Job) -> Result<usize> {
        let methods = &job.plan.methods;
        let place = methods.iter().position(|&method| method == self.method.unwrap_or(Method::Default));
        place.or(self.method.is_none().then_some(0)).ok_or_else(|| {
            let names: Vec<&str> = methods.iter().map(Into::into).collect();
            Code::InvalidRequest.because(format!(
                "the job ran only {}; choose among those, or submit one with this method",
                names.join(", ")
            ))
        })
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct SuggestionFilter {
    /// Text that the term contains, in any case, or whole words in any inflection.
    q: Option<String>,
    /// The number of words in the term.
    #[param(maximum = 255)]
    words: Option<u8>,
    #[param(format = Int64, maximum = 4_294_967_295u32)]
    min_frequency: Option<u32>,
    #[param(inline)]
    kind: Option<Kind>,
    /// The id of one of the method's clusters.
    #[param(format = Int64, maximum = 4_294_967_295u32)]
    cluster: Option<u32>,
    #[param(inline)]
    status: Option<Status>,
    /// Leave out the terms that the caller has voted on. With `status=open`, this is the caller's review queue.
    unvoted: Option<bool>,
    /// The id of another job, whose suggestions are left out.
    new_since: Option<String>,
    /// Whether a reference vocabulary has the term.
    in_references: Option<bool>,
    /// A semantic type's identifier, such as `T184`, or its name.
    semantic_type: Option<String>,
}

impl SuggestionFilter {
    async fn resolve(self, app: &App, caller: &Caller) -> Result<Filter> {
        let SuggestionFilter {
            q,
            words,
            min_frequency,
            kind,
            cluster,
            status,
            unvoted,
            new_since,
            in_references,
            semantic_type,
        } = self;
        let unvoted_by = (unvoted == Some(true)).then(|| caller.name.clone());
        let new_since = match new_since {
            Some(id) => succeeded_job(app, &id).await?.attempt,
            None => None,
        };
        Ok(Filter {
            text: q,
            words,
            min_frequency,
            kind,
            cluster,
            status,
            unvoted_by,
            new_since,
            in_references,
            semantic_type,
        })
    }
}

/// List a job's suggestions, best first.
#[utoipa::path(
    get, path = "/v1/jobs/{id}/suggestions", tag = "Suggestions", security(("key" = ["reader"])),
    params(MethodChoice, SuggestionFilter, Paging),
    responses((status = OK, description = "A page of suggestions", body = Page<Suggestion>))
)]
async fn list_suggestions(
    State(app): State<App>,
    caller: Caller,
    Path(id): Path<String>,
    Query(choice): Query<MethodChoice>,
    Query(filter): Query<SuggestionFilter>,
    Query(paging): Query<Paging>,
) -> Result<Json<Page<Suggestion>>> {
    let job = succeeded_job(&app, &id).await?;
    let filter = filter.resolve(&app, &caller).await?;
    let suggestions =
        app.store.suggestions(&job, choice.place(&job)?, &filter, paging.after(0)?, paging.rows()?).await?;
    let suggestions = suggestions.into_iter().map(|suggestion| shown_to(&app, caller.role, suggestion)).collect();
    Ok(paging.page(suggestions, |suggestion: &Suggestion| suggestion.rank))
}

/// Download a job's suggestions as CSV, best first.
#[utoipa::path(
    get, path = "/v1/jobs/{id}/export", tag = "Suggestions", security(("key" = ["reader"])), params(MethodChoice, SuggestionFilter),
    responses((status = OK, description = "The CSV, streamed", content_type = "text/csv", body = String))
)]
async fn export_suggestions(
    State(app): State<App>,
    caller: Caller,
    Path(id): Path<String>,
    Query(choice): Query<MethodChoice>,
    Query(filter): Query<SuggestionFilter>,
) -> Result<Response> {
    const PAGE: usize = 5000;
    let job = succeeded_job(&app, &id).await?;
    let (method, filter) = (choice.place(&job)?, filter.resolve(&app, &caller).await?);
    // A filter that Postgres refuses must be refused here, while the status can still say so.
    app.store.suggestions(&job, method, &filter, 0, 1).await?;
    let disposition = format!("attachment; filename=\"suggestions-{}.csv\"", job.id);
    let shared = Arc::new((app, job, filter));
    let pages = futures_util::stream::try_unfold(Some(0), move |after: Option<i32>| {
        let shared = shared.clone();
        async move {
            let (Some(after), (app, job, filter)) = (after, &*shared) else { return Result::<_>::Ok(None) };
            let page = app.store.suggestions(job, method, filter, after, PAGE as i64).await?;
            // A job that is deleted meanwhile must break the download, and not just shorten it.
            app.store.job(false, &job.id.to_string()).await?;
            let next = page.get(PAGE - 1).map(|last| last.rank as i32);
            let open = page.into_iter().map(|suggestion| shown_to(app, Role::Reader, suggestion));
            Ok(Some((csv::write(open, after == 0), next)))
        }
    });
    Ok((
        [(header::CONTENT_TYPE, "text/csv; charset=utf-8")],
        [(header::CONTENT_DISPOSITION, disposition)],
        Body::from_stream(pages),
    )
        .into_response())
}

#[derive(Serialize, ToSchema)]
struct Placing {
    rank: i32,
    score: f32,
}

#[derive(Serialize, ToSchema)]
struct SuggestionDetail {
    #[serde(flatten)]
    suggestion: Suggestion,
    /// Its rank and score by each of the job's methods.
    ranks: BTreeMap<String, Placing>,
    /// Why it ranks where it does under `default`, if the job ran that.
    reasons: Vec<String>,
    /// Before capping and scaling. Only the affixes that it has are listed.
    features: BTreeMap<String, f32>,
    /// Only curators and admins get any, and only while the corpus exists.
    examples: Vec<Example>,
    /// It and the suggestions that mean the same, if there are any.
    #[schema(required)]
    group: Option<Group>,
    /// Null if the documents have no times, or it is unlike a health term.
    #[schema(required)]
    timeline: Option<UseOverTime>,
}

/// A term's use in some of a job's documents. Only curators and admins get any.
pub async fn examples_for(
    app: &App,
    caller: &Caller,
    job: &Job,
    key: String,
    documents: &[i64],
) -> Result<Vec<Example>> {
    if caller.role < Role::Curator {
        return Ok(Vec::new());
    }
    let texts = app.store.document_texts(&job.plan.corpora, documents).await?;
    let private_words = app.store.private_words(job).await?;
    let find = move || texts.iter().filter_map(|text| find_example(text, &key, private_words.as_ref())).collect();
    Ok(tokio::task::spawn_blocking(find).await?)
}

/// Read a suggestion with its evidence.
#[utoipa::path(
    get, path = "/v1/jobs/{id}/suggestions/{suggestion}", tag = "Suggestions", security(("key" = ["reader"])), params(MethodChoice),
    responses((status = OK, description = "The suggestion", body = SuggestionDetail))
)]
async fn get_suggestion(
    State(app): State<App>,
    caller: Caller,
    Path((id, suggestion)): Path<(String, String)>,
    Query(choice): Query<MethodChoice>,
) -> Result<Json<SuggestionDetail>> {
    let job = succeeded_job(&app, &id).await?;
    let method = choice.place(&job)?;
    let row = app.store.suggestion(&job, method, &suggestion).await?;
    let examples = examples_for(&app, &caller, &job, row.key.clone(), &row.examples).await?;
    let placings = row.ranks.iter().zip(&row.scores).map(|(&rank, &score)| Placing { rank, score });
    let affixes = row.affixes.iter().map(|affix| (format!("affix {affix}"), 1.0));
    let ranks = job.plan.methods.iter().map(Method::to_string).zip(placings).collect();
    let features = job.feature_names.iter().cloned().zip(row.features.iter().copied()).chain(affixes).collect();
    let suggestion = shown_to(&app, caller.role, row.ranked_by(method));
    let reasons = crate::discovery::ranking::default::reasons(&features, suggestion.description.authors);
    let group = match suggestion.description.group_id {
        Some(id) => groups_for(&app, &caller, &job, id as i32 - 1, 1).await?.pop(),
        None => None,
    };
    let timeline = use_over_time(&app, &job, &suggestion.description.term).await?;
    Ok(Json(SuggestionDetail { suggestion, ranks, reasons, features, examples, group, timeline }))
}

/// List a job's clusters, most used first.
///
/// Those of `default` are topics, by meaning. Those of the other methods are simiTerm's, by form.
#[utoipa::path(
    get, path = "/v1/jobs/{id}/clusters", tag = "Suggestions", security(("key" = ["reader"])), params(MethodChoice, Paging),
    responses((status = OK, description = "A page of clusters", body = Page<ClusterSummary>))
)]
async fn list_clusters(
    State(app): State<App>,
    Path(id): Path<String>,
    Query(choice): Query<MethodChoice>,
    Query(paging): Query<Paging>,
) -> Result<Json<Page<ClusterSummary>>> {
    let job = succeeded_job(&app, &id).await?;
    let clusters = app.store.clusters(&job, choice.place(&job)?, paging.after(-1)?, paging.rows()?).await?;
    Ok(paging.page(clusters, |cluster| cluster.id))
}

/// List a job's seeds, most frequent first, with their places among a method's clusters.
#[utoipa::path(
    get, path = "/v1/jobs/{id}/seeds", tag = "Suggestions", security(("key" = ["reader"])), params(MethodChoice, Paging),
    responses((status = OK, description = "A page of seeds", body = Page<Seed>))
)]
async fn list_seeds(
    State(app): State<App>,
    Path(id): Path<String>,
    Query(choice): Query<MethodChoice>,
    Query(paging): Query<Paging>,
) -> Result<Json<Page<Seed>>> {
    let job = succeeded_job(&app, &id).await?;
    let seeds = app.store.seeds(&job, choice.place(&job)?, paging.after(-1)?, paging.rows()?).await?;
    Ok(paging.page(seeds, |seed| seed.id))
}
