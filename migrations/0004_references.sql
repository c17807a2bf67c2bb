-- Codes, parents, ingredients, groups and errata are further kinds of fact. `vocabulary::FactKind` lists them.
ALTER TABLE concept_facts DROP CONSTRAINT concept_facts_kind_check;
