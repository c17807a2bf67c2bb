-- Codes, parents, ingredients, groups and errata are further kinds of fact. `vocabulary::FactKind` lists them.
ALTER TABLE concept_facts DROP CONSTRAINT concept_facts_kind_check;

-- The attached versions never change, so each is described in full. `origin` is set for what layterm fetched.
ALTER TABLE vocabularies
    ADD "references" jsonb NOT NULL DEFAULT '[]',
    ADD origin jsonb;

-- Null unless the job fetches the standard vocabulary.
ALTER TABLE jobs ADD import jsonb;

ALTER TABLE own_concepts ADD codes jsonb NOT NULL DEFAULT '[]';
