//! Cursor paging. A cursor is the sort key of the last item given, so the last page costs what the first does.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::extract::Json;
use crate::server::problem::{Code, Result};
use crate::server::store::Window;

const DEFAULT_LIMIT: u32 = 50;
const MAX_ITEMS: u32 = 200;

#[derive(Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Paging {
    /// How many items to give.
    #[param(minimum = 1, maximum = 200, default = 50)]
    limit: Option<u32>,
    /// The `next_cursor` of the page before.
    cursor: Option<String>,
}

#[derive(Serialize, utoipa::ToSchema)]
pub struct Page<T> {
    items: Vec<T>,
    /// Null on the last page.
    #[schema(required)]
    next_cursor: Option<String>,
}

/// Checks a `limit` parameter.
pub fn limit(asked: Option<u32>, default: u32) -> Result<usize> {
    match asked.unwrap_or(default) {
        limit @ 1..=MAX_ITEMS => Ok(limit as usize),
        _ => Err(Code::BadRequest.because(format!("limit must be from 1 to {MAX_ITEMS}"))),
    }
}

impl Paging {
    /// How many rows to fetch: one more than the page holds, to tell whether it is the last.
    pub fn rows(&self) -> Result<i64> {
        Ok(limit(self.limit, DEFAULT_LIMIT)? as i64 + 1)
    }

    pub fn after<T: FromStr>(&self, start: T) -> Result<T> {
        let bad =
            |_| Code::BadRequest.because("the cursor is not one of this list's; pass `next_cursor` unchanged, or none");
        self.cursor.as_ref().map_or(Ok(start), |cursor| cursor.parse().map_err(bad))
    }

    pub fn window(&self) -> Result<Window> {
        Ok(Window { before: self.after(Uuid::max())?, limit: self.rows()? })
    }

    pub fn page<T, K: ToString>(&self, mut items: Vec<T>, sort_key: impl Fn(&T) -> K) -> Json<Page<T>> {
        let limit = self.limit.unwrap_or(DEFAULT_LIMIT) as usize;
        let next_cursor = (items.len() > limit).then(|| sort_key(&items[limit - 1]).to_string());
        items.truncate(limit);
        Json(Page { items, next_cursor })
    }
}
