//! Suggestions as a spreadsheet.

use super::{Interpretation, Suggestion};
use crate::formats::write::{concept_cells, spreadsheet};

pub fn write(suggestions: impl Iterator<Item = Suggestion>, with_header: bool) -> Vec<u8> {
    const HEADER: [&str; 17] = [
        "rank",
        "term",
        "score",
        "frequency",
        "documents",
        "variants",
        "kind",
        "long_form",
        "status",
        "cluster",
        "cui",
        "name",
        "consumer_name",
        "mapping_score",
        "confident",
        "relation",
        "authors",
    ];
    let row = |Suggestion { rank, score, description, status, cluster, .. }| {
        let Interpretation { kind, long_form, mapped } = description.interpretation;
        let relation = mapped.proposal.as_ref().map_or("", |proposal| proposal.relation.into());
        let best = mapped.proposal.map(|proposal| proposal.mapping);
        let more = best.as_ref().map(|best| concept_cells::cells(best.group, &best.codes, &best.ingredients));
        let [cui, name, consumer_name, mapping_score] =
            best.map(|best| [best.cui, best.name, best.consumer_name, best.score.to_string()]).unwrap_or_default();
        [
            rank.to_string(),
            description.term,
            score.to_string(),
            description.frequency.to_string(),
            description.documents.to_string(),
            description.variants.join("|"),
            <&str>::from(kind).to_owned(),
            long_form.unwrap_or_default(),
            <&str>::from(status).to_owned(),
            cluster.id.to_string(),
            cui,
            name,
            consumer_name,
            mapping_score,
            mapped.confident.to_string(),
            relation.to_owned(),
            description.authors.to_string(),
        ]
        .into_iter()
        .chain(more.unwrap_or_default())
        .collect::<Vec<_>>()
    };
    let header = || HEADER.into_iter().chain(concept_cells::HEADER).map(str::to_owned).collect();
    spreadsheet::rows(with_header.then(header).into_iter().chain(suggestions.map(row)))
}
