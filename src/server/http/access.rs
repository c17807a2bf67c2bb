//! Who may call what. Each operation's role and parameters are read from the OpenAPI document, so they cannot differ
//! from what is documented, and a route that declares no role is for admins.

use std::num::NonZeroU32;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use axum::extract::{MatchedPath, Request, State};
use axum::http::{HeaderMap, Method, header};
use axum::middleware::Next;
use axum::response::Response;
use foldhash::HashMap;
use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use serde_json::Value;
use tokio::sync::{Semaphore, SemaphorePermit};
use uuid::Uuid;

use super::App;
use super::fhir::KeyInUrl;
use crate::server::problem::{Code, Result};
use crate::server::store::keys::{Key, Role, Secret, SecretHash};

/// A key that is revoked through another process works here for at most this long.
const TRUST_KEY_FOR: Duration = Duration::from_secs(2);
/// A key that was valid this recently is checked again ahead of strangers.
const REMEMBER_KEY_FOR: Duration = Duration::from_secs(3600);
/// Unknown keys that are looked up at once. Anyone can send those, so they must not take every connection.
const STRANGERS_AT_ONCE: usize = 2;
const STRANGERS_PATIENCE: Duration = Duration::from_secs(5);

/// The key that a request came with.
pub type Caller = axum::Extension<Arc<Key>>;

struct Rule {
    method: Method,
    /// None if it is open to all.
    role: Option<Role>,
    /// Each name, and whether it is free text, which alone may be empty.
    query_parameters: Vec<(String, bool)>,
}

fn is_text(schema: &Value) -> bool {
    schema["type"] == "string" && schema["enum"].is_null() || schema["type"] == "array" && is_text(&schema["items"])
}

/// By path pattern.
static RULES: LazyLock<HashMap<String, Vec<Rule>>> = LazyLock::new(|| {
    let rule = |(method, operation): (&String, &Value)| {
        let in_query =
            operation["parameters"].as_array().into_iter().flatten().filter(|parameter| parameter["in"] == "query");
        let role = operation["security"][0]["key"][0].as_str().and_then(|role| role.parse().ok());
        let is_open = operation["security"][0].as_object().is_some_and(|schemes| schemes.is_empty());
        Some(Rule {
            method: method.to_uppercase().parse().ok()?,
            role: (!is_open).then(|| role.unwrap_or(Role::Admin)),
            query_parameters: in_query
                .filter_map(|parameter| Some((parameter["name"].as_str()?.to_owned(), is_text(&parameter["schema"]))))
                .collect(),
        })
    };
    let paths = serde_json::to_value(super::openapi::document().paths).expect("the document serialises");
    let rules = |operations: &Value| operations.as_object().into_iter().flatten().filter_map(rule).collect();
    paths.as_object().into_iter().flatten().map(|(path, operations)| (path.clone(), rules(operations))).collect()
});

#[derive(Default)]
struct Known {
    /// By the hash of a key or of a session's token, and whether it is the latter.
    keys: HashMap<(SecretHash, bool), (Arc<Key>, Instant)>,
    limiters: HashMap<Uuid, DefaultDirectRateLimiter>,
}

pub struct Gate {
    known: Mutex<Known>,
    strangers: Semaphore,
}

impl Default for Gate {
    fn default() -> Self {
        Gate { known: Mutex::default(), strangers: Semaphore::new(STRANGERS_AT_ONCE) }
    }
}

impl Gate {
    fn known(&self) -> MutexGuard<'_, Known> {
        self.known.lock().expect("the cache does not panic")
    }

    async fn turn_of_a_stranger(&self) -> Result<SemaphorePermit<'_>> {
        let turn = tokio::time::timeout(STRANGERS_PATIENCE, self.strangers.acquire()).await;
        let overloaded = || Code::Overloaded.because("too many keys are waiting to be checked; try again shortly");
        turn.ok().and_then(Result::ok).ok_or_else(overloaded)
    }

    /// The documented pattern that equals this one.
    pub fn pattern(&self, path: &str) -> Option<&'static str> {
        RULES.get_key_value(path).map(|(pattern, _)| pattern.as_str())
    }

    /// Makes a revocation take effect at once in this process.
    pub fn forget_keys(&self) {
        self.known().keys.clear();
    }
}

/// Another site's form cannot set a header, its scripts are not allowed to send the cookie with one, and the browser
/// says where either came from.
fn is_from_own_page(headers: &HeaderMap) -> bool {
    let text = |name| headers.get(name).and_then(|value| value.to_str().ok());
    let origin_host = text("origin").and_then(|origin| Some(origin.split_once("://")?.1));
    // Browsers send `Sec-Fetch-Site` only over HTTPS, or to the same machine.
    let is_same_origin = match text("sec-fetch-site") {
        Some(site) => site == "same-origin",
        None => origin_host.is_some() && origin_host == text("host"),
    };
    is_same_origin || headers.contains_key("x-requested-with")
}

/// A browser's tabs share one cookie, so a tab says whose key it believes to be behind it.
fn check_expected_caller(headers: &HeaderMap, key: &Key) -> Result<()> {
    match headers.get("x-expected-key") {
        Some(expected) if *expected != key.id.to_string() => {
            Err(Code::WrongCaller.because(format!("{} has since signed in to this browser, in another tab", key.name)))
        }
        _ => Ok(()),
    }
}

async fn authenticate(app: &App, method: &Method, headers: &HeaderMap) -> Result<Arc<Key>> {
    let bearer = headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
    let credential =
        match (bearer.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")), super::session::token(headers)) {
            (Some((_, secret)), _) => (Secret::from(secret).hash(), false),
            (None, Some(_)) if method != Method::GET && !is_from_own_page(headers) => {
                return Err(Code::Forbidden
                    .because("with a session cookie, this request also needs an X-Requested-With header"));
            }
            (None, Some(token)) => (token.hash(), true),
            (None, None) => {
                return Err(Code::Unauthenticated
                    .because("send the header `Authorization: Bearer KEY`; `layterm key create` makes a key"));
            }
        };
    let remembered = app.gate.known().keys.get(&credential).cloned();
    let _turn = match remembered {
        Some((key, checked)) if checked.elapsed() < TRUST_KEY_FOR => return Ok(key),
        Some(_) => None,
        None => Some(app.gate.turn_of_a_stranger().await?),
    };
    let (checked, key) = (Instant::now(), app.store.valid_key(credential.0, credential.1).await?);
    let mut known = app.gate.known();
    known.keys.retain(|other, (_, checked)| *other != credential && checked.elapsed() < REMEMBER_KEY_FOR);
    let key = Arc::new(
        key.ok_or_else(|| Code::Unauthenticated.because("the key is unknown or revoked, or the session has ended"))?,
    );
    known.keys.insert(credential, (key.clone(), checked));
    Ok(key)
}

fn check_rate(app: &App, key: &Key) -> Result<()> {
    let by_role = if key.role == Role::App { app.settings.app_rate_limit } else { app.settings.rate_limit };
    let Some(rate) = NonZeroU32::new(key.rate_limit.map_or(by_role, |own| own as u32)) else { return Ok(()) };
    let allowed =
        app.gate.known().limiters.entry(key.id).or_insert_with(|| RateLimiter::direct(Quota::per_second(rate))).check();
    allowed.map_err(|_| {
        Code::RateLimited
            .because(format!("the key's rate_limit is {rate} requests a second; slow down, or ask for a key with more"))
    })
}

pub async fn admit(State(app): State<App>, path: MatchedPath, mut request: Request, next: Next) -> Result<Response> {
    let method = if request.method() == Method::HEAD { &Method::GET } else { request.method() };
    let Some(rule) = RULES.get(path.as_str()).and_then(|rules| rules.iter().find(|rule| rule.method == method)) else {
        // Every handler is in the document, so this reaches only the answer that lists the allowed methods.
        return Ok(next.run(request).await);
    };
    let mut admission = None;
    if let Some(needed) = rule.role {
        let key = authenticate(&app, method, request.headers()).await?;
        check_expected_caller(request.headers(), &key)?;
        check_rate(&app, &key)?;
        if key.role < needed {
            return Err(
                Code::Forbidden.because(format!("this needs the role `{needed}`, and the key's is `{}`", key.role))
            );
        }
        if key.role > Role::App && request.extensions().get::<KeyInUrl>().is_some() {
            return Err(Code::Forbidden.because("only an `app` key may be part of an address, which others may see"));
        }
        let admitted = admission.insert(Arc::new(app.shares.of(&key).admit()?));
        request.extensions_mut().insert(admitted.clone());
        request.extensions_mut().insert(key);
    }
    rule.check_query(request.uri().query().unwrap_or_default())?;
    Ok(next.run(request).await)
}

impl Rule {
    fn check_query(&self, query: &str) -> Result<()> {
        for (name, value) in
            query.split('&').filter(|pair| !pair.is_empty()).map(|pair| pair.split_once('=').unwrap_or((pair, "")))
        {
            let Some((_, is_text)) = self.query_parameters.iter().find(|(known, _)| known == name) else {
                let known: Vec<&str> = self.query_parameters.iter().map(|(known, _)| known.as_str()).collect();
                let known = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
                return Err(
                    Code::UnknownParameter.because(format!("unknown parameter `{name}`; this route takes {known}"))
                );
            };
            // A bare `dry_run` must not be read as no `dry_run`.
            if value.is_empty() && !is_text {
                return Err(Code::BadRequest
                    .because(format!("the parameter `{name}` has no value; give it one, or leave it out")));
            }
        }
        Ok(())
    }
}
