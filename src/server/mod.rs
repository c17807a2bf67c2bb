//! The service: its routes, its jobs and its database. No other module knows axum, sqlx or tokio, apart from the
//! commands that start it.

pub mod background;
pub mod http;
pub mod jobs;
mod memory;
pub mod problem;
pub mod service;
pub mod settings;
pub mod store;
pub mod versions;
