//! An operation's input, from a query string or from a Parameters resource.

use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::{HeaderMap, Method};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use utoipa::IntoParams;

use crate::server::http::App;
use crate::server::http::extract::{Query, parse, read_json};
use crate::server::problem::{Code, Problem, Result};

/// As much as an address can hold. Parsed, such JSON can take twenty times its size.
const MAX_PARAMETERS_BYTES: usize = 64 << 10;

/// What clients add to any request.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[expect(dead_code, reason = "most are only accepted")]
pub struct General {
    /// Only JSON is served.
    #[serde(rename = "_format")]
    format: Option<String>,
    /// Ignored.
    #[serde(rename = "_pretty")]
    pretty: Option<String>,
    /// Ignored.
    #[serde(rename = "_summary")]
    summary: Option<String>,
    /// Ignored.
    #[serde(rename = "_elements")]
    elements: Option<String>,
}

pub struct Input<T> {
    pub asked: T,
    /// None for a POST.
    pub get_headers: Option<HeaderMap>,
}

#[derive(Deserialize)]
enum ResourceType {
    Parameters,
}

#[derive(Deserialize)]
struct Parameters {
    #[serde(rename = "resourceType")]
    _kind: ResourceType,
    #[serde(default)]
    parameter: Vec<Parameter>,
}

#[derive(Deserialize)]
struct Parameter {
    name: String,
    #[serde(flatten)]
    rest: Map<String, Value>,
}

impl Parameter {
    /// Its `value[x]` as a query string would give it, with a complex one as JSON.
    fn into_pair(self, known: &[String]) -> Result<(String, String)> {
        let Parameter { name, rest } = self;
        if !known.contains(&name) {
            let known = known.join(", ");
            return Err(
                Code::UnknownParameter.because(format!("unknown parameter `{name}`; this operation takes {known}"))
            );
        }
        match rest.into_iter().find(|(key, _)| key.starts_with("value")) {
            Some((_, Value::String(text))) => Ok((name, text)),
            Some((_, other)) => Ok((name, other.to_string())),
            None => {
                Err(Code::BadRequest.because(format!("the parameter `{name}` needs a value, such as `valueString`")))
            }
        }
    }
}

impl<T: DeserializeOwned + IntoParams + Send> FromRequest<App> for Input<T> {
    type Rejection = Problem;

    async fn from_request(request: Request, app: &App) -> Result<Self> {
        let (mut parts, body) = request.into_parts();
        let Query(general) = Query::<General>::from_request_parts(&mut parts, app).await?;
        if general.format.is_some_and(|format| !format.is_empty() && !format.contains("json")) {
            return Err(Code::BadRequest.because("only JSON is served; send `_format=json`, or none"));
        }
        if parts.method != Method::POST {
            let Query(asked) = Query::from_request_parts(&mut parts, app).await?;
            return Ok(Input { asked, get_headers: Some(parts.headers) });
        }
        let posted: Parameters = read_json(Request::from_parts(parts, body), app, MAX_PARAMETERS_BYTES, parse).await?;
        let known: Vec<String> = T::into_params(|| None).into_iter().map(|parameter| parameter.name).collect();
        let pairs = posted.parameter.into_iter().map(|parameter| parameter.into_pair(&known));
        let query = serde_html_form::to_string(pairs.collect::<Result<Vec<_>>>()?).map_err(Problem::internal)?;
        let asked = serde_path_to_error::deserialize(serde_html_form::Deserializer::from_bytes(query.as_bytes()));
        let asked = asked.map_err(|error| Code::BadRequest.because(format!("bad parameter: {error}")))?;
        Ok(Input { asked, get_headers: None })
    }
}
