-- A version is an import, which it shares with the versions that were published from it, and its own curation: the rows
-- that decisions added or retired, and curators' facts. An import has the id of the version that first had it.
ALTER TABLE vocabularies ADD import_id uuid;
UPDATE vocabularies SET import_id = id;
ALTER TABLE vocabularies ALTER import_id SET NOT NULL;
CREATE INDEX ON vocabularies (import_id);

CREATE TABLE curated_entries (
    LIKE entries,
    PRIMARY KEY (vocabulary_id, number),
    FOREIGN KEY (vocabulary_id) REFERENCES vocabularies ON DELETE CASCADE
);
CREATE INDEX ON curated_entries (cui);
WITH moved AS (DELETE FROM entries WHERE provenance IS NOT NULL RETURNING *)
INSERT INTO curated_entries SELECT * FROM moved;
ALTER TABLE curated_entries DROP retired, ALTER provenance SET NOT NULL;

CREATE TABLE curated_facts (
    LIKE concept_facts,
    PRIMARY KEY (vocabulary_id, number),
    FOREIGN KEY (vocabulary_id) REFERENCES vocabularies ON DELETE CASCADE
);
WITH moved AS (DELETE FROM concept_facts WHERE kind IN ('local_code', 'consumer_name', 'explanation') RETURNING *)
INSERT INTO curated_facts SELECT * FROM moved;

CREATE TABLE retired_entries (
    vocabulary_id uuid NOT NULL REFERENCES vocabularies ON DELETE CASCADE,
    number bigint NOT NULL,
    PRIMARY KEY (vocabulary_id, number)
);
INSERT INTO retired_entries SELECT vocabulary_id, number FROM entries WHERE retired;

ALTER TABLE entries DROP provenance, DROP retired;
ALTER TABLE entries RENAME vocabulary_id TO import_id;
ALTER TABLE entries RENAME TO imported_entries;
ALTER TABLE concept_facts RENAME vocabulary_id TO import_id;
ALTER TABLE concept_facts RENAME TO imported_facts;

-- Each version's rows, whole.
CREATE VIEW entries AS
SELECT vocabularies.id AS vocabulary_id, imported.number, cui, term, imported.name, consumer_name, explanation,
    consumer_preferred, professional_preferred, disparaged, familiarity, source, restriction, chv_columns, relation,
    NULL::text AS provenance, retired.number IS NOT NULL AS retired
FROM vocabularies JOIN imported_entries AS imported USING (import_id)
LEFT JOIN retired_entries AS retired ON (retired.vocabulary_id, retired.number) = (vocabularies.id, imported.number)
UNION ALL
SELECT *, false FROM curated_entries;

CREATE VIEW concept_facts AS
SELECT id AS vocabulary_id, number, kind, cui, tui, text FROM vocabularies JOIN imported_facts USING (import_id)
UNION ALL
SELECT * FROM curated_facts;

-- An import goes with its last version. The lock keeps two deletions from each leaving it to the other.
CREATE FUNCTION delete_unused_import() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_advisory_xact_lock(uuid_hash_extended(OLD.import_id, 0));
    IF NOT EXISTS (SELECT FROM vocabularies WHERE import_id = OLD.import_id) THEN
        DELETE FROM imported_entries WHERE import_id = OLD.import_id;
        DELETE FROM imported_facts WHERE import_id = OLD.import_id;
    END IF;
    RETURN NULL;
END $$;

DROP TRIGGER delete_children ON vocabularies;
CREATE TRIGGER delete_unused_import AFTER DELETE ON vocabularies FOR EACH ROW EXECUTE FUNCTION delete_unused_import();
