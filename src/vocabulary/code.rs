//! The codes by which other terminologies know a concept.

use std::fmt;

use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};
use utoipa::ToSchema;

/// A terminology whose codes health records use. Its name is also the prefix of its CURIEs.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    ToSchema,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "UPPERCASE")]
#[strum(serialize_all = "UPPERCASE")]
pub enum CodeSystem {
    Umls,
    RxNorm,
    Mondo,
    Mesh,
    Hp,
    SnomedCt,
    Icd10Cm,
    Icd10,
    Icd9Cm,
    Meddra,
    Loinc,
    Ncit,
    Omim,
    Orphanet,
    Doid,
    Omop,
}

/// How others name a code system.
struct Naming {
    /// Its prefixes in OBO files, its source abbreviations in the UMLS and its ids in Athena, besides our own.
    aliases: &'static [&'static str],
    fhir_uri: &'static str,
    /// What stands before a code's local part in its IRI.
    namespace: &'static str,
}

impl CodeSystem {
    fn naming(self) -> Naming {
        use CodeSystem::*;
        let (aliases, fhir_uri, namespace): (&[&str], _, _) = match self {
            Umls => {
                (&["UMLS_CUI"], "http://www.nlm.nih.gov/research/umls", "https://uts.nlm.nih.gov/uts/umls/concept/")
            }
            RxNorm => (
                &["RXCUI"],
                "http://www.nlm.nih.gov/research/umls/rxnorm",
                "http://purl.bioontology.org/ontology/RXNORM/",
            ),
            Mondo => (&[], "http://purl.obolibrary.org/obo/mondo.owl", "http://purl.obolibrary.org/obo/MONDO_"),
            Mesh => (&["MSH"], "https://www.nlm.nih.gov/mesh", "http://id.nlm.nih.gov/mesh/"),
            Hp => (&["HPO"], "http://human-phenotype-ontology.org", "http://purl.obolibrary.org/obo/HP_"),
            SnomedCt => (&["SCTID", "SNOMED", "SNOMEDCT_US"], "http://snomed.info/sct", "http://snomed.info/id/"),
            Icd10Cm => {
                (&["ICD-10-CM"], "http://hl7.org/fhir/sid/icd-10-cm", "http://purl.bioontology.org/ontology/ICD10CM/")
            }
            Icd10 => {
                (&["ICD-10", "ICD10WHO"], "http://hl7.org/fhir/sid/icd-10", "https://icd.who.int/browse10/2019/en#/")
            }
            Icd9Cm => (&[], "http://hl7.org/fhir/sid/icd-9-cm", "http://purl.bioontology.org/ontology/ICD9CM/"),
            Meddra => {
                (&["MDR"], "http://terminology.hl7.org/CodeSystem/mdr", "http://purl.bioontology.org/ontology/MEDDRA/")
            }
            Loinc => (&["LNC"], "http://loinc.org", "https://loinc.org/"),
            Ncit => {
                (&["NCI"], "http://ncicb.nci.nih.gov/xml/owl/EVS/Thesaurus.owl", "http://purl.obolibrary.org/obo/NCIT_")
            }
            Omim => (&["MIM"], "http://www.omim.org", "https://omim.org/entry/"),
            Orphanet => (&["ORPHA", "ORDO"], "https://www.orpha.net", "http://www.orpha.net/ORDO/Orphanet_"),
            Doid => (&[], "http://purl.obolibrary.org/obo/doid.owl", "http://purl.obolibrary.org/obo/DOID_"),
            Omop => (&[], "https://fhir-terminology.ohdsi.org", "https://athena.ohdsi.org/search-terms/terms/"),
        };
        Naming { aliases, fhir_uri, namespace }
    }

    /// The system with this prefix, in any letter case, or with this FHIR URI.
    pub fn named(name: &str) -> Option<CodeSystem> {
        // The Disease Ontology puts the release into the prefix, as in `SNOMEDCT_US_2023_03_01`.
        let name = name.split_once("_20").map_or(name, |(prefix, _)| prefix);
        let is_called = |system: &CodeSystem| {
            let Naming { aliases, fhir_uri, .. } = system.naming();
            let mut names = aliases.iter().copied().chain([system.prefix(), fhir_uri]);
            names.any(|known| known.eq_ignore_ascii_case(name))
        };
        CodeSystem::VARIANTS.iter().copied().find(is_called)
    }

    pub fn prefix(self) -> &'static str {
        self.into()
    }

    pub fn fhir_uri(self) -> &'static str {
        self.naming().fhir_uri
    }

    pub fn namespace(self) -> &'static str {
        self.naming().namespace
    }

    /// The OBO ontologies' codes are written with their prefix everywhere, also in health records.
    fn has_prefixed_codes(self) -> bool {
        matches!(self, CodeSystem::Mondo | CodeSystem::Hp | CodeSystem::Doid)
    }
}

/// A concept's code in another terminology.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = ConceptCode)]
pub struct Code {
    pub system: CodeSystem,
    #[schema(value_type = String)]
    pub code: Box<str>,
    /// Present if a source only cross-refers to the code, without saying that it means the same.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub approximate: bool,
}

/// SNOMED CT's extensions have the longest codes, of 18 digits.
const MAX_CODE_BYTES: usize = 40;
const MAX_LOCAL_CODES: usize = 20;

impl Code {
    /// None unless it looks like a code. It may repeat its system's prefix.
    pub fn new(system: CodeSystem, code: &str) -> Option<Code> {
        let local = match code.split_once(':') {
            Some((prefix, local)) if CodeSystem::named(prefix) == Some(system) => local,
            _ => code,
        };
        let is_plain = local.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-_".contains(&byte));
        if !is_plain || !(1..=MAX_CODE_BYTES).contains(&local.len()) {
            return None;
        }
        let code =
            if system.has_prefixed_codes() { format!("{}:{local}", system.prefix()).into() } else { local.into() };
        Some(Code { system, code, approximate: false })
    }

    /// Reads a CURIE such as `RXNORM:6809`, or a bare CUI.
    pub fn parse(text: &str) -> Option<Code> {
        match text.split_once(':') {
            Some((prefix, local)) => Code::new(CodeSystem::named(prefix)?, local),
            None => Code::new(CodeSystem::Umls, text).filter(|_| is_umls_cui(text)),
        }
    }

    /// Checks the systems and codes that a curator gives, or says what to change.
    pub fn of_local_concept<'a>(given: impl ExactSizeIterator<Item = (&'a str, &'a str)>) -> Result<Vec<Code>, String> {
        if given.len() > MAX_LOCAL_CODES {
            return Err(format!("a concept may have at most {MAX_LOCAL_CODES} codes"));
        }
        // A concept that has a CUI is no local one.
        let is_allowed = |system: &CodeSystem| *system != CodeSystem::Umls;
        let mut codes = Vec::new();
        for (system, code) in given {
            let Some(system) = CodeSystem::named(system.trim()).filter(is_allowed) else {
                let known: Vec<_> =
                    CodeSystem::VARIANTS.iter().copied().filter(is_allowed).map(CodeSystem::prefix).collect();
                return Err(format!("a code's system is one of {}", known.join(", ")));
            };
            let malformed = || format!("a code has 1 to {MAX_CODE_BYTES} letters, digits, `.`, `-` and `_`");
            codes.push(Code::new(system, code.trim()).ok_or_else(malformed)?);
        }
        codes.sort_unstable();
        codes.dedup();
        Ok(codes)
    }

    /// The code without any prefix.
    pub fn local_part(&self) -> &str {
        self.code.split_once(':').map_or(&self.code, |(_, local)| local)
    }

    /// The id of a concept that is known by this code: a bare CUI, or else the CURIE.
    pub fn concept_id(&self) -> String {
        if self.system == CodeSystem::Umls { self.code.to_string() } else { self.to_string() }
    }
}

/// As a CURIE.
impl fmt::Display for Code {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}", self.system.prefix(), self.local_part())
    }
}

pub fn is_umls_cui(id: &str) -> bool {
    id.strip_prefix('C').is_some_and(|digits| digits.len() == 7 && digits.bytes().all(|byte| byte.is_ascii_digit()))
}

#[test]
fn a_code_is_read_under_any_of_its_prefixes() {
    let curie = |text| Code::parse(text).map(|code| code.to_string());
    assert_eq!(curie("SNOMEDCT_US_2023_03_01:12345").as_deref(), Some("SNOMEDCT:12345"));
    assert_eq!(curie("ICD10WHO:E11.9").as_deref(), Some("ICD10:E11.9"));
    assert_eq!(curie("C9000001").as_deref(), Some("UMLS:C9000001"));
    assert_eq!(Code::new(CodeSystem::Hp, "HP:0000001"), Code::parse("hpo:0000001"));
    assert_eq!([curie("Wikipedia:Flu"), curie("MESH:two words"), curie("MESH:")], [None, None, None]);
    for &system in CodeSystem::VARIANTS {
        assert_eq!(CodeSystem::named(system.fhir_uri()), Some(system));
        assert_eq!(serde_json::json!(system), system.prefix());
    }
}
