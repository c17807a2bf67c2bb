//! The five publishers: where their files are, and on what terms.

use chrono::Datelike;
use serde::{Deserialize, Serialize};

use crate::vocabulary::{CHV_SOURCE, FactKind, Record};

/// A part of the standard vocabulary.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    utoipa::ToSchema,
    clap::ValueEnum,
    strum::Display,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[schema(as = StandardSource)]
pub enum Source {
    Chv,
    Rxnorm,
    Mesh,
    Mondo,
    Hpo,
}

/// The CHV's own site is gone. This copy of the official zip is pinned by its commit and by its checksum.
const CHV_URL: &str =
    "https://github.com/joaopalotti/logAnalysis/raw/288131b9acabb7c3cf8ce1ed69a82dea6e3581b9/chv/CHV_flatfiles_all.zip";
const CHV_SHA256: &str = "2ac5764668950b99dfe0a3350998df8936ef29f1d71a673771fcd8b55d4ac7ea";
const MESH_FOLDER: &str = "https://nlmpubs.nlm.nih.gov/projects/mesh";
/// How old a MeSH a mirror may hold.
const MIRRORED_YEARS: i32 = 10;

impl Source {
    /// The vocabulary first, and then its references.
    pub const ALL: [Source; 5] = [Source::Chv, Source::Rxnorm, Source::Mesh, Source::Mondo, Source::Hpo];

    pub fn title(self) -> &'static str {
        match self {
            Source::Chv => "the Consumer Health Vocabulary",
            Source::Rxnorm => "RxNorm's prescribable content",
            Source::Mesh => "MeSH",
            Source::Mondo => "the Mondo Disease Ontology",
            Source::Hpo => "the Human Phenotype Ontology",
        }
    }

    pub fn terms_of_use(self) -> &'static str {
        match self {
            Source::Chv => "Open access, with no formal licence. By the University of Utah and its partners.",
            Source::Rxnorm => {
                "Public domain. Courtesy of the U.S. National Library of Medicine, which does not endorse this product: \
                 https://www.nlm.nih.gov/research/umls/rxnorm/docs/prescribe.html"
            }
            Source::Mesh => {
                "Courtesy of the U.S. National Library of Medicine. Acknowledge it, and state the release: \
                 https://www.nlm.nih.gov/databases/download/terms_and_conditions_mesh.html"
            }
            Source::Mondo => "CC BY 4.0, by the Monarch Initiative: https://mondo.monarchinitiative.org",
            Source::Hpo => {
                "Cite the HPO, show its release, and do not alter its content: https://hpo.jax.org/app/license"
            }
        }
    }

    /// Where the publisher may have the file, newest release first.
    pub(super) fn urls(self) -> Vec<String> {
        let year = chrono::Utc::now().year();
        let current = |year| format!("{MESH_FOLDER}/MESH_FILES/xmlmesh/desc{year}.gz");
        let archived = |year| format!("{MESH_FOLDER}/{year}/xmlmesh/desc{year}.gz");
        match self {
            Source::Chv => vec![CHV_URL.into()],
            Source::Rxnorm => vec!["https://download.nlm.nih.gov/rxnorm/RxNorm_full_prescribe_current.zip".into()],
            // A year's MeSH comes out late in the year before, and moves to an archive when the next one does.
            Source::Mesh => {
                vec![current(year + 1), current(year), current(year - 1), archived(year), archived(year - 1)]
            }
            Source::Mondo => vec![
                "https://purl.obolibrary.org/obo/mondo.obo".into(),
                "https://github.com/monarch-initiative/mondo/releases/latest/download/mondo.obo".into(),
            ],
            Source::Hpo => vec!["https://purl.obolibrary.org/obo/hp.obo".into()],
        }
    }

    /// The address to give someone who will download the file by hand.
    pub(super) fn home(self) -> String {
        match self {
            Source::Mesh => format!("descYEAR.gz from {MESH_FOLDER}/MESH_FILES/xmlmesh/"),
            _ => self.urls().swap_remove(0),
        }
    }

    /// What a mirror may call the file, newest release first.
    pub(super) fn file_names(self) -> Vec<String> {
        let year = chrono::Utc::now().year();
        let name = super::file_name(&self.urls()[0]).to_owned();
        match self {
            Source::Chv | Source::Rxnorm => vec![name],
            Source::Mesh => (year - MIRRORED_YEARS..=year + 1).rev().map(|year| format!("desc{year}.gz")).collect(),
            Source::Mondo | Source::Hpo => vec![name.clone(), name + ".gz"],
        }
    }

    /// The checksum of the publisher's file, for the one source that no longer changes.
    pub(super) fn pinned_checksum(self) -> Option<&'static str> {
        (self == Source::Chv).then_some(CHV_SHA256)
    }

    /// Whether a record is one that only this source's file, in its known layout, gives.
    pub(super) fn is_shown_by(self, record: &Record) -> bool {
        match (self, record) {
            // It takes both of RxNorm's files.
            (Source::Rxnorm, Record::Fact { cui, kind: FactKind::Ingredient, .. }) => cui.starts_with("RXNORM:"),
            (Source::Chv, Record::Entry(entry)) => entry.source == CHV_SOURCE,
            (Source::Mesh, Record::Entry(entry)) => entry.source == "MSH",
            (Source::Mondo, Record::Entry(entry)) => entry.source == "MONDO",
            (Source::Hpo, Record::Entry(entry)) => entry.source == "HP",
            _ => false,
        }
    }
}
