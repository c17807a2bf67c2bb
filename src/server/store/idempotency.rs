//! Remembers the answers to requests that carry an `Idempotency-Key`, in the transaction that does their work.

use sqlx::PgConnection;
use sqlx::types::Json;
use uuid::Uuid;

use crate::server::problem::{Code, Result};

pub struct Claim {
    pub key_id: Uuid,
    pub idempotency_key: String,
    /// A hash of the request.
    pub fingerprint: [u8; 32],
}

impl Claim {
    /// The answer to an earlier request with this key. One that is still under way is waited for.
    pub async fn earlier_answer(&self, transaction: &mut PgConnection) -> Result<Option<serde_json::Value>> {
        let expire = "DELETE FROM idempotent_requests WHERE ctid IN (
            SELECT ctid FROM idempotent_requests WHERE created_at < now() - interval '24 hours' FOR UPDATE SKIP LOCKED)";
        sqlx::query(expire).execute(&mut *transaction).await?;
        let claim = "INSERT INTO idempotent_requests (key_id, idempotency_key, fingerprint) VALUES ($1, $2, $3)
            ON CONFLICT (key_id, idempotency_key) DO UPDATE SET key_id = $1 RETURNING fingerprint = $3, response";
        let query = sqlx::query_as(claim).bind(self.key_id).bind(&self.idempotency_key).bind(self.fingerprint);
        match query.fetch_one(transaction).await? {
            (true, answer) => Ok(answer),
            (false, _) => {
                Err(Code::IdempotencyKeyReused.because("this Idempotency-Key came with another request; use a new one"))
            }
        }
    }

    pub async fn remember(
        &self,
        transaction: &mut PgConnection,
        answer: &(impl serde::Serialize + Sync),
    ) -> Result<()> {
        let query = "UPDATE idempotent_requests SET response = $3 WHERE key_id = $1 AND idempotency_key = $2";
        sqlx::query(query)
            .bind(self.key_id)
            .bind(&self.idempotency_key)
            .bind(Json(answer))
            .execute(transaction)
            .await?;
        Ok(())
    }
}
