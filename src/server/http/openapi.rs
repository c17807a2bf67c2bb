//! The OpenAPI document, and the page that shows it.

use std::sync::LazyLock;

use axum::Router;
use axum::http::header;
use axum::routing::get;
use utoipa::OpenApi;
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityScheme};
use utoipa::openapi::{self, Content, Ref, ResponseBuilder};
use utoipa_swagger_ui::{Config, SwaggerUi};

use super::App;
use super::problem::{MEDIA_TYPE, ProblemBody};
use crate::formats::write::fhir;

#[derive(OpenApi)]
#[openapi(
    info(
        title = "layterm",
        description = "Mines the health words that people really use, and serves them as a vocabulary.\n\n\
            Each operation's security requirement names the least role that may call it: `app`, `reader`, `curator` or \
            `admin`. Unknown parameters and fields are errors."
    ),
    components(schemas(ProblemBody))
)]
struct Base;

pub fn document() -> openapi::OpenApi {
    let mut document = Base::openapi().merge_from(super::api().into_openapi());
    let components = document.components.get_or_insert_default();
    components.add_security_scheme("key", SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer)));
    for (name, media_type, schema) in
        [("Problem", MEDIA_TYPE, "Problem"), ("OperationOutcome", fhir::MEDIA_TYPE, "FhirResource")]
    {
        let content = Content::new(Some(Ref::from_schema_name(schema)));
        let response =
            ResponseBuilder::new().description("What went wrong, and what to change").content(media_type, content);
        components.responses.insert(name.into(), response.build().into());
    }
    for (path, item) in &mut document.paths.paths {
        let error = if path.starts_with("/fhir/") { "OperationOutcome" } else { "Problem" };
        for operation in
            [&mut item.get, &mut item.post, &mut item.put, &mut item.patch, &mut item.delete].into_iter().flatten()
        {
            for statuses in ["4XX", "5XX"] {
                operation.responses.responses.entry(statuses.into()).or_insert(Ref::from_response_name(error).into());
            }
        }
    }
    document
}

pub fn yaml() -> &'static str {
    static YAML: LazyLock<String> = LazyLock::new(|| document().to_yaml().expect("the document serialises"));
    &YAML
}

pub fn routes() -> Router<App> {
    // Swagger UI would otherwise send the document's address to its makers' validator.
    let page = SwaggerUi::new("/docs").config(Config::from("/openapi.yaml").validator_url("none"));
    Router::from(page).route("/openapi.yaml", get(async || ([(header::CONTENT_TYPE, "application/yaml")], yaml())))
}
