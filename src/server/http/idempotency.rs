//! `Idempotency-Key`: a repeated request gets the first one's answer, and does nothing.

use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use sha2::{Digest, Sha256};

use super::App;
use super::extract::Json;
use crate::server::problem::{Code, Problem, Result};
use crate::server::store::Transaction;
use crate::server::store::idempotency::Claim;
use crate::server::store::keys::Key;

/// The right to do a request's work once. Its transaction holds the work and the record of it together.
pub struct Once {
    claim: Option<Claim>,
    uri: String,
}

pub enum Turn {
    First(Work),
    Repeat(Response),
}

pub struct Work {
    pub transaction: Transaction,
    claim: Option<Claim>,
    status: StatusCode,
}

/// The header, for the OpenAPI document.
#[derive(utoipa::IntoParams)]
#[into_params(parameter_in = Header)]
pub struct IdempotencyKey {
    /// Makes the request safe to repeat for 24 hours: a repeat gets the first answer, and creates nothing.
    #[param(rename = "Idempotency-Key", min_length = 1, max_length = 255, nullable = false)]
    #[expect(dead_code, reason = "it only describes the header")]
    key: Option<String>,
}

impl FromRequestParts<App> for Once {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &App) -> Result<Self> {
        let claim =
            parts.headers.get("idempotency-key").zip(parts.extensions.get::<Arc<Key>>()).map(|(value, caller)| {
                let text = value.to_str().ok().filter(|text| (1..=255).contains(&text.len()));
                let text =
                    text.ok_or_else(|| Code::BadRequest.because("Idempotency-Key must be 1 to 255 ASCII characters"))?;
                Result::<_>::Ok(Claim { key_id: caller.id, idempotency_key: text.to_owned(), fingerprint: [0; 32] })
            });
        Ok(Once { claim: claim.transpose()?, uri: parts.uri.to_string() })
    }
}

impl Once {
    /// `body` stands for the request's body, and `status` is that of a success.
    pub async fn begin(mut self, app: &App, status: StatusCode, body: &(impl Serialize + Sync)) -> Result<Turn> {
        let mut transaction = app.store.begin().await?;
        if let Some(claim) = &mut self.claim {
            claim.fingerprint =
                Sha256::digest(serde_json::to_vec(&(self.uri, body)).map_err(Problem::internal)?).into();
            if let Some(answer) = claim.earlier_answer(&mut transaction).await? {
                return Ok(Turn::Repeat((status, Json(answer)).into_response()));
            }
        }
        Ok(Turn::First(Work { transaction, claim: self.claim, status }))
    }
}

impl Work {
    pub async fn commit(mut self, answer: &(impl Serialize + Sync)) -> Result<Response> {
        if let Some(claim) = self.claim {
            claim.remember(&mut self.transaction, answer).await?;
        }
        self.transaction.commit().await?;
        Ok((self.status, Json(answer)).into_response())
    }
}

/// Begins the work of a request, or returns from the handler with the answer that it had before.
macro_rules! begin_once {
    ($once:expr, $app:expr, $status:expr, $body:expr) => {
        match $once.begin($app, $status, $body).await? {
            $crate::server::http::idempotency::Turn::First(work) => work,
            $crate::server::http::idempotency::Turn::Repeat(response) => return Ok(response),
        }
    };
}
pub(super) use begin_once;
