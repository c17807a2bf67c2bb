-- Curators' own lay words for a concept of any source. Null leaves the imported words. Each version takes a copy, as facts.
CREATE TABLE concept_wordings (
    vocabulary text NOT NULL REFERENCES vocabulary_names,
    cui text COLLATE "C" NOT NULL,
    consumer_name text,
    explanation text,
    edited_by text NOT NULL,
    edited_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (vocabulary, cui)
);
