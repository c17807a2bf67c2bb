-- A job has clusters by form, by meaning, or both, as its methods need. Earlier jobs have those by form.
ALTER TABLE suggestions
    ALTER cluster DROP NOT NULL,
    ALTER distance DROP NOT NULL,
    ADD topic integer,
    ADD topic_distance real,
    ADD position real[];

ALTER TABLE clusters
    ADD by_meaning boolean NOT NULL DEFAULT false,
    ADD name text,
    ADD new_terms text[] NOT NULL DEFAULT '{}',
    DROP CONSTRAINT clusters_pkey,
    ADD PRIMARY KEY (attempt, by_meaning, number);
UPDATE clusters SET name = array_to_string(seeds[1:3], ', ');
ALTER TABLE clusters ALTER name SET NOT NULL;

ALTER TABLE seeds
    ADD by_meaning boolean NOT NULL DEFAULT false,
    DROP CONSTRAINT seeds_pkey,
    ADD PRIMARY KEY (attempt, by_meaning, number);

CREATE TABLE suggestion_groups (
    attempt bigint NOT NULL,
    number integer NOT NULL,
    description json NOT NULL,
    PRIMARY KEY (attempt, number)
);

-- `examples` refers to documents, as a suggestion's does.
CREATE TABLE conflicts (
    attempt bigint NOT NULL,
    rank integer NOT NULL,
    description json NOT NULL,
    examples bigint[] NOT NULL,
    PRIMARY KEY (attempt, rank)
);

-- Only a job whose documents have times has rows in these three. None holds a count under the privacy floor.
CREATE TABLE periods (
    attempt bigint PRIMARY KEY,
    periods json NOT NULL
);

CREATE TABLE term_histories (
    attempt bigint NOT NULL,
    number integer NOT NULL,
    key text COLLATE "C" NOT NULL,
    known boolean NOT NULL,
    history json NOT NULL,
    PRIMARY KEY (attempt, number)
);
-- The key comes first, or a planner that has not yet seen a new job's rows would scan this for each term of a page.
CREATE INDEX ON term_histories (key, attempt);
ALTER TABLE term_histories ALTER key SET STATISTICS 0;

-- The terms that have risen since the start of a period, fastest first, by their numbers in `term_histories`.
CREATE TABLE rising_terms (
    attempt bigint NOT NULL,
    period integer NOT NULL,
    terms integer[] NOT NULL,
    growths real[] NOT NULL,
    PRIMARY KEY (attempt, period)
);

-- What a version's coverage is measured against.
CREATE TABLE health_language (
    attempt bigint PRIMARY KEY,
    terms json NOT NULL
);

CREATE TRIGGER delete_upkeep AFTER DELETE ON jobs FOR EACH ROW EXECUTE FUNCTION delete_children(
    'attempt', 'attempt', 'suggestion_groups', 'conflicts', 'periods', 'term_histories', 'rising_terms', 'health_language');

-- Measuring a version means loading it, so each is measured once for a job.
CREATE TABLE coverages (
    job_id uuid NOT NULL REFERENCES jobs ON DELETE CASCADE,
    vocabulary_id uuid NOT NULL REFERENCES vocabularies ON DELETE CASCADE,
    share double precision,
    coverage json NOT NULL,
    PRIMARY KEY (job_id, vocabulary_id)
);
CREATE INDEX ON coverages (vocabulary_id);
