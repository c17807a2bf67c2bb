-- Statistics hold sample values, which would outlive a deleted corpus. Changing a column's type, even to the one that
-- it has, drops those that exist, rewrites no row and needs no superuser.
ALTER TABLE documents
    ALTER text TYPE text, ALTER text SET STATISTICS 0,
    ALTER author TYPE bigint, ALTER author SET STATISTICS 0;
ALTER TABLE suggestions
    ALTER key TYPE text, ALTER key SET STATISTICS 0;
ALTER TABLE rankings
    ALTER key TYPE text COLLATE "C", ALTER key SET STATISTICS 0,
    ALTER folded TYPE text COLLATE "C", ALTER folded SET STATISTICS 0;

-- Hashes of the words that a job found to be names, for masking its examples. They go with any of its corpora.
CREATE TABLE private_words (
    attempt bigint PRIMARY KEY,
    hashes bigint[] NOT NULL
);
ALTER TABLE private_words ALTER hashes SET STATISTICS 0;

CREATE TRIGGER delete_private_words AFTER DELETE ON jobs
    FOR EACH ROW EXECUTE FUNCTION delete_children('attempt', 'attempt', 'private_words');

-- The version of the term key by which the stored keys were made. The server derives them again when its own is newer.
CREATE TABLE term_key_version (
    version integer NOT NULL
);
INSERT INTO term_key_version (version) VALUES (1);

-- A local concept's id is a hash of its name's key. These were given under an earlier key, and stay with their names.
CREATE TABLE inherited_ids (
    vocabulary text NOT NULL REFERENCES vocabulary_names,
    cui text COLLATE "C" NOT NULL,
    name text NOT NULL,
    PRIMARY KEY (vocabulary, cui)
);
