//! How are results written out?
//!
//! `chv` and `table` copy a version's rows, one at a time. The other formats say what apps are told, concept by concept.

pub mod chv;
pub mod concept_cells;
pub mod fhir;
mod scope;
pub mod skos;
pub mod spreadsheet;
pub mod sssom;
pub mod synonyms;
pub mod table;

pub use scope::{ExportScope, vocabulary_name};
