-- A change now carries its concept's names, and what the row was before. `store::changes` works them out.
DROP FUNCTION changes_between;
ALTER TABLE changes
    ADD name text NOT NULL DEFAULT '',
    ADD consumer_name text NOT NULL DEFAULT '',
    ADD explanation text NOT NULL DEFAULT '',
    ADD disparaged boolean NOT NULL DEFAULT false,
    ADD codes text[] NOT NULL DEFAULT '{}',
    ADD before jsonb;

-- Earlier changes take them from the row itself, in the nearest version that still has it.
UPDATE changes SET (name, consumer_name, explanation, disparaged) = (
    SELECT name, consumer_name, explanation, disparaged FROM (
        (SELECT entries.name, consumer_name, explanation, disparaged, 0 AS choice
        FROM entries JOIN vocabularies ON id = entries.vocabulary_id
        WHERE cui = changes.cui AND cui <> '' AND term = changes.term AND NOT retired
            AND (restriction = 0 OR changes.is_restricted)
            AND vocabularies.name = (SELECT name FROM vocabularies WHERE id = changes.vocabulary_id)
            AND CASE changes.change WHEN 'added' THEN id = changes.vocabulary_id ELSE id < changes.vocabulary_id END
        ORDER BY id DESC LIMIT 1)
        UNION ALL SELECT changes.cui, changes.cui, '', false, 1) AS found
    ORDER BY choice LIMIT 1);

-- How many ballots its action cast, all of which an undo takes back.
ALTER TABLE ballots ADD batch_size integer NOT NULL DEFAULT 1;
UPDATE ballots SET batch_size = batches.size
FROM (SELECT action, count(*) AS size FROM ballots GROUP BY action HAVING count(*) > 1) AS batches
WHERE ballots.action = batches.action;

ALTER TABLE jobs ADD name text;
