//! Makes the models in `assets/models`. `make models` runs the trainers in order, and `docs/models.md` lists their data.

pub mod encoder;
mod holdout;
pub mod lexicon;
pub mod mapper;
pub mod popularity;
pub mod prior;
pub mod tagger;
