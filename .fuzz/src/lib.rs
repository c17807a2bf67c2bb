//! What the targets share.

pub mod upload;
