//! The routes that apps call. They are answered from memory.

use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::App;
use super::access::Caller;
use super::extract::{Json, Path, Query};
use super::shares::Share;
use super::vocabularies::{VersionName, visible};
use crate::apps::{
    Annotation, Completion, ConceptView, Definition, Expansion, Index, Selection, Simplified, Style, Unit,
};
use crate::server::problem::{Code, Result};
use crate::server::store::keys::Role;
use crate::server::store::vocabularies::Version;
use crate::server::versions::{Need, Served};
use crate::vocabulary::SemanticGroup;

pub const MAX_QUERY_CHARACTERS: usize = 250;
/// A text up to this size is read in a few milliseconds.
const SHORT_TEXT: usize = 8 << 10;
/// What a match takes in an answer. It tells when there are too many, before they fill the memory.
const USUAL_MATCH_BYTES: usize = 200;

pub fn routes() -> OpenApiRouter<App> {
    let reads = OpenApiRouter::new().routes(routes!(lookup)).routes(routes!(complete)).routes(routes!(get_concept));
    reads.routes(routes!(annotate)).routes(routes!(expand)).routes(routes!(simplify))
}

/// A version in memory. While a new one loads, curators wait for it, and others get the one before.
pub async fn open(app: &App, caller: &Caller, vocabulary: &str, need: Need) -> Result<Served> {
    if caller.role < Role::Curator
        && let Some(served) = app.versions.switched_in(vocabulary)
    {
        return Ok(served);
    }
    let version = visible(app, caller, vocabulary).await?;
    let is_pinned = version.name != vocabulary;
    app.versions.serve(version, caller.id, is_pinned, need).await
}

/// Answers a GET with an ETag. The answer at one address changes only with the version, the build and the settings.
pub async fn tagged(
    app: &App,
    version: &Version,
    request: &HeaderMap,
    answer: impl Future<Output = Result<Response>>,
) -> Result<Response> {
    let tag = format!(
        "\"{}-{}-{}\"",
        version.id.simple(),
        env!("CARGO_PKG_VERSION"),
        u8::from(app.settings.allow_restricted)
    );
    let held = request
        .get_all(header::IF_NONE_MATCH)
        .iter()
        .filter_map(|line| line.to_str().ok())
        .flat_map(|line| line.split(','));
    let is_held = held.map(|held| held.trim().trim_start_matches("W/")).any(|held| held == tag || held == "*");
    let response = if is_held { StatusCode::NOT_MODIFIED.into_response() } else { answer.await? };
    // It is weak, since it stands for the compressed answer too.
    Ok(([(header::ETAG, format!("W/{tag}"))], [(header::CACHE_CONTROL, "private, no-cache")], response).into_response())
}

/// Answers a GET from a version's index.
async fn read_index(
    (app, caller, vocabulary): (&App, &Caller, &str),
    need: Need,
    request: &HeaderMap,
    answer: impl FnOnce(&Share, &Index, VersionName) -> Result<Response> + Send + 'static,
) -> Result<Response> {
    let Served { version, loaded } = open(app, caller, vocabulary, need).await?;
    let (share, name) = (app.shares.of(caller), VersionName::from(&*version));
    tagged(app, &version, request, share.run_short(move |share| answer(share, &loaded.index, name))).await
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Typed {
    /// What the person typed.
    #[param(max_length = 250)]
    q: String,
}

impl Typed {
    fn checked(self) -> Result<String> {
        let too_long = || {
            Code::TooLarge
                .because(format!("q may have at most {MAX_QUERY_CHARACTERS} characters; `annotate` reads whole texts"))
        };
        Some(self.q).filter(|q| q.chars().count() <= MAX_QUERY_CHARACTERS).ok_or_else(too_long)
    }
}

#[derive(Serialize, ToSchema)]
struct Definitions<'a> {
    vocabulary: VersionName,
    /// Those of the exact spelling first, and then by CUI.
    concepts: Vec<Definition<'a>>,
}

/// Look up every sense of a term.
///
/// Case, accents, hyphens, possessives and inflection are ignored.
#[utoipa::path(
    get, path = "/v1/vocabularies/{vocabulary}/lookup", tag = "Apps", security(("key" = ["app"])), params(Typed),
    responses((status = OK, description = "Its senses, which may be none", body = Definitions), (status = NOT_MODIFIED, description = "The ETag holds"))
)]
async fn lookup(
    State(app): State<App>,
    caller: Caller,
    Path(vocabulary): Path<String>,
    Query(typed): Query<Typed>,
    headers: HeaderMap,
) -> Result<Response> {
    let q = typed.checked()?;
    let answer = move |share: &Share, index: &Index, vocabulary| {
        share.answer(Definitions { vocabulary, concepts: index.lookup(&q) })
    };
    read_index((&app, &caller, &vocabulary), Need::Terms, &headers, answer).await
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Limit {
    #[param(minimum = 1, maximum = 200, default = 10)]
    limit: Option<u32>,
}

#[derive(Serialize, ToSchema)]
struct Completions<'a> {
    vocabulary: VersionName,
    items: Vec<Completion<'a>>,
}

/// Complete what a person has typed.
///
/// What most people mean comes first, with one row for each concept. Typos and lay phrasing are allowed for.
#[utoipa::path(
    get, path = "/v1/vocabularies/{vocabulary}/complete", tag = "Apps", security(("key" = ["app"])), params(Typed, Limit),
    responses((status = OK, description = "The completions", body = Completions), (status = NOT_MODIFIED, description = "The ETag holds"))
)]
async fn complete(
    State(app): State<App>,
    caller: Caller,
    Path(vocabulary): Path<String>,
    Query(typed): Query<Typed>,
    Query(Limit { limit }): Query<Limit>,
    headers: HeaderMap,
) -> Result<Response> {
    let (q, limit) = (typed.checked()?, super::paging::limit(limit, 10)?);
    let answer = move |share: &Share, index: &Index, vocabulary| {
        share.answer(Completions { vocabulary, items: index.complete(&q, limit) })
    };
    read_index((&app, &caller, &vocabulary), Need::Index, &headers, answer).await
}

#[derive(Serialize, ToSchema)]
struct ConceptAnswer<'a> {
    vocabulary: VersionName,
    #[serde(flatten)]
    concept: ConceptView<'a>,
}

/// Read a concept with its terms.
#[utoipa::path(
    get, path = "/v1/vocabularies/{vocabulary}/concepts/{cui}", tag = "Apps", security(("key" = ["app"])),
    responses((status = OK, description = "The concept", body = ConceptAnswer), (status = NOT_MODIFIED, description = "The ETag holds"))
)]
async fn get_concept(
    State(app): State<App>,
    caller: Caller,
    Path((vocabulary, cui)): Path<(String, String)>,
    headers: HeaderMap,
) -> Result<Response> {
    let answer = move |share: &Share, index: &Index, vocabulary| {
        let unknown = || Code::NotFound.because("this version has no such concept; `lookup` finds a term's");
        share.answer(ConceptAnswer { vocabulary, concept: index.concept(&cui).ok_or_else(unknown)? })
    };
    read_index((&app, &caller, &vocabulary), Need::Terms, &headers, answer).await
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Offsets {
    /// The unit of `start` and `end`. The body may give it too.
    #[param(inline)]
    offsets: Option<Unit>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Text {
    /// Up to 8 KiB. It is not stored.
    text: String,
    offsets: Option<Unit>,
}

/// Does the work on a text, in the background if it is long.
async fn read_text(
    (app, caller, vocabulary): (&App, &Caller, &str),
    text: String,
    answer: impl FnOnce(&Share, &Index, &str, VersionName) -> Result<Response> + Send + 'static,
) -> Result<Response> {
    let most = app.settings.max_text_bytes;
    if text.len() > most {
        return Err(Code::TooLarge.because(format!(
            "the text is longer than {most} bytes; split it, or raise max_text_bytes (LAYTERM_MAX_TEXT_BYTES)"
        )));
    }
    let share = app.shares.of(caller);
    // The turn comes first, since work that waited with its version would keep that in memory.
    let turn = if text.len() > SHORT_TEXT { Some(share.turn(1).await?) } else { None };
    let Served { version, loaded } = open(app, caller, vocabulary, Need::Index).await?;
    let work = move |share: &Share| answer(share, &loaded.index, &text, (&*version).into());
    match turn {
        Some(turn) => turn.run(move || work(&share)).await,
        None => share.run_short(work).await,
    }
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct AnnotateRequest {
    /// Up to 1 MiB. It is not stored.
    text: String,
    offsets: Option<Unit>,
    /// Also give the terms that lie inside longer ones.
    #[serde(default)]
    overlaps: bool,
    /// Give only the vocabulary's terms as they are written, with every sense by CUI, and without reading their context.
    #[serde(default)]
    exact: bool,
    /// As `exact`, and also give everyday words that the vocabulary lists, and acronyms that are not in capitals.
    #[serde(default)]
    everything: bool,
    /// Give only the matches whose first concept is of one of these groups, or with `exact`, any concept.
    #[serde(default)]
    groups: Vec<SemanticGroup>,
}

#[derive(Serialize, ToSchema)]
struct Annotations<'a> {
    vocabulary: VersionName,
    /// By start, and then the longest first.
    matches: Vec<Annotation<'a>>,
}

/// Find what a text says about health.
///
/// It reads everyday phrasing, typos and shorthand, and says what is denied and what is somebody else's. It misses
/// things and makes mistakes, so it is no triage tool.
#[utoipa::path(
    post, path = "/v1/vocabularies/{vocabulary}/annotate", tag = "Apps", security(("key" = ["app"])), params(Offsets), request_body = AnnotateRequest,
    responses((status = OK, description = "The matches", body = Annotations))
)]
async fn annotate(
    State(app): State<App>,
    caller: Caller,
    Path(name): Path<String>,
    Query(query): Query<Offsets>,
    Json(body): Json<AnnotateRequest>,
) -> Result<Response> {
    let unit = body.offsets.or(query.offsets).unwrap_or_default();
    let AnnotateRequest { text, overlaps, exact, everything, mut groups, .. } = body;
    let answer = move |share: &Share, index: &Index, text: &str, vocabulary| {
        groups.sort_unstable();
        groups.dedup();
        let most = share.max_answer_bytes / USUAL_MATCH_BYTES;
        let selection = Selection { overlaps, exact, everything, groups: &groups };
        let matches = index.annotate_up_to(most + 1, text, selection, unit);
        if matches.len() > most {
            return Err(share.answer_is_too_large());
        }
        share.answer(Annotations { vocabulary, matches })
    };
    read_text((&app, &caller, &name), text, answer).await
}

#[derive(Serialize, ToSchema)]
struct Expansions<'a> {
    vocabulary: VersionName,
    terms: Vec<Expansion<'a>>,
}

/// Give a search query's terms their lay and professional synonyms.
#[utoipa::path(
    post, path = "/v1/vocabularies/{vocabulary}/expand", tag = "Apps", security(("key" = ["app"])), params(Offsets), request_body = Text,
    responses((status = OK, description = "The query's terms", body = Expansions))
)]
async fn expand(
    State(app): State<App>,
    caller: Caller,
    Path(name): Path<String>,
    Query(query): Query<Offsets>,
    Json(body): Json<Text>,
) -> Result<Response> {
    if body.text.len() > SHORT_TEXT {
        return Err(Code::TooLarge
            .because(format!("a query may have at most {SHORT_TEXT} bytes; `annotate` reads whole texts")));
    }
    let unit = body.offsets.or(query.offsets).unwrap_or_default();
    let answer = move |share: &Share, index: &Index, text: &str, vocabulary| {
        share.answer(Expansions { vocabulary, terms: index.expand(text, unit) })
    };
    read_text((&app, &caller, &name), body.text, answer).await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct SimplifyRequest {
    /// Up to 1 MiB. It is not stored.
    text: String,
    offsets: Option<Unit>,
    #[serde(default)]
    style: Style,
}

#[derive(Serialize, ToSchema)]
struct SimplifyAnswer<'a> {
    vocabulary: VersionName,
    #[serde(flatten)]
    simplified: Simplified<'a>,
}

/// Explain a text's jargon, or put it into lay words.
///
/// The shipped glosses are model-written, and no clinician has checked them.
#[utoipa::path(
    post, path = "/v1/vocabularies/{vocabulary}/simplify", tag = "Apps", security(("key" = ["app"])), params(Offsets), request_body = SimplifyRequest,
    responses((status = OK, description = "The new text, and what was replaced", body = SimplifyAnswer))
)]
async fn simplify(
    State(app): State<App>,
    caller: Caller,
    Path(name): Path<String>,
    Query(query): Query<Offsets>,
    Json(body): Json<SimplifyRequest>,
) -> Result<Response> {
    let unit = body.offsets.or(query.offsets).unwrap_or_default();
    let style = body.style;
    let answer = move |share: &Share, index: &Index, text: &str, vocabulary| {
        share.answer(SimplifyAnswer { vocabulary, simplified: index.simplify(text, style, unit) })
    };
    read_text((&app, &caller, &name), body.text, answer).await
}
