-- What differs between an earlier version ($1) and a later one ($2).
--
-- The later one need not exist yet. It is then $2's imported rows, without the numbers in $3, and with the rows in $4
-- and the curators' facts in $5. For a version that exists, these three are null.
WITH new_import AS (
    SELECT count(DISTINCT import_id) = 2 OR $1 IS NULL AS differs FROM vocabularies WHERE id IN ($1, $2)
), curated_terms AS (
    -- Versions that share their import can differ only in these.
    SELECT term FROM imported_entries
    WHERE import_id = (SELECT import_id FROM vocabularies WHERE id = $2)
        AND number = ANY (ARRAY(SELECT number FROM retired_entries WHERE vocabulary_id IN ($1, $2)) || $3::bigint[])
    UNION SELECT term FROM curated_entries WHERE vocabulary_id IN ($1, $2)
    UNION SELECT term FROM jsonb_populate_recordset(NULL::entries, $4)
), all_rows AS (
    SELECT false AS is_later, term, cui, relation, disparaged, name, consumer_name, explanation, source, provenance, restriction
    FROM entries
    WHERE vocabulary_id = $1 AND NOT retired
        AND ((SELECT differs FROM new_import) OR term IN (SELECT term FROM curated_terms))
    UNION ALL
    SELECT true, term, cui, relation, disparaged, name, consumer_name, explanation, source, provenance, restriction
    FROM entries
    WHERE vocabulary_id = $2 AND ($3 IS NULL AND NOT retired OR provenance IS NULL AND number <> ALL ($3))
        AND ((SELECT differs FROM new_import) OR term IN (SELECT term FROM curated_terms))
    UNION ALL
    SELECT true, term, cui, relation, disparaged, name, consumer_name, explanation, source, provenance, restriction
    FROM jsonb_populate_recordset(NULL::entries, $4)
), unmatched AS (
    SELECT DISTINCT ON (term, cui, bool_or(is_later))
        bool_or(is_later) AS is_later, term, cui, relation, disparaged, name, consumer_name, explanation,
        min(source) AS source, min(provenance) AS provenance, min(restriction) > 0 AS is_restricted
    FROM all_rows
    GROUP BY term, cui, relation, disparaged, name, consumer_name, explanation
    HAVING bool_or(is_later) = bool_and(is_later)
    ORDER BY term, cui, bool_or(is_later), relation, disparaged, name, consumer_name, explanation
), of_terms AS (
    SELECT
        CASE WHEN earlier.term IS NOT NULL THEN 'changed' WHEN shown.is_later THEN 'added' ELSE 'removed' END AS change,
        shown.term, shown.cui, shown.relation, shown.disparaged, shown.name, shown.consumer_name, shown.explanation,
        '{}'::text[] AS codes, shown.source, shown.provenance,
        shown.is_restricted OR earlier.is_restricted IS TRUE AS is_restricted,
        CASE WHEN earlier.term IS NOT NULL THEN jsonb_build_object(
            'relation', earlier.relation, 'disparaged', earlier.disparaged, 'name', earlier.name,
            'consumer_name', earlier.consumer_name, 'explanation', earlier.explanation, 'codes', '{}'::text[]) END AS before
    FROM (SELECT DISTINCT ON (term, cui) * FROM unmatched ORDER BY term, cui, is_later DESC) AS shown
    LEFT JOIN unmatched AS earlier
        ON (earlier.term, earlier.cui) = (shown.term, shown.cui) AND shown.is_later AND NOT earlier.is_later
), all_facts AS (
    SELECT false AS is_later, cui, kind, text FROM curated_facts WHERE vocabulary_id = $1
    UNION ALL
    SELECT true, cui, kind, text FROM curated_facts WHERE vocabulary_id = $2 AND $3 IS NULL
    UNION ALL
    SELECT true, cui, kind, text FROM jsonb_populate_recordset(NULL::curated_facts, $5)
), wordings AS (
    SELECT cui,
        min(text) FILTER (WHERE kind = 'consumer_name' AND is_later) AS new_name,
        min(text) FILTER (WHERE kind = 'consumer_name' AND NOT is_later) AS old_name,
        min(text) FILTER (WHERE kind = 'explanation' AND is_later) AS new_explanation,
        min(text) FILTER (WHERE kind = 'explanation' AND NOT is_later) AS old_explanation,
        array_agg(text ORDER BY text) FILTER (WHERE kind = 'local_code' AND is_later) AS new_codes,
        array_agg(text ORDER BY text) FILTER (WHERE kind = 'local_code' AND NOT is_later) AS old_codes
    FROM all_facts GROUP BY cui
), of_concepts AS (
    SELECT 'reworded', '', wordings.cui, 'exact', false, plain.name,
        coalesce(new_name, plain.consumer_name), coalesce(new_explanation, plain.explanation), coalesce(new_codes, '{}'),
        'LOCAL', NULL, false,
        jsonb_build_object(
            'relation', 'exact', 'disparaged', false, 'name', plain.name,
            'consumer_name', coalesce(old_name, plain.consumer_name),
            'explanation', coalesce(old_explanation, plain.explanation), 'codes', coalesce(old_codes, '{}'))
    -- The concept as the earlier version or one of its references has it, or else as curators made it.
    FROM wordings, vocabularies AS earlier, LATERAL (
        SELECT name, consumer_name, explanation, (vocabulary_id <> $1)::int AS choice, vocabulary_id, number FROM entries
        WHERE cui = wordings.cui AND restriction = 0
            AND (vocabulary_id = $1 OR earlier."references" @> jsonb_build_array(jsonb_build_object('id', vocabulary_id)))
        UNION ALL
        SELECT name, consumer_name, explanation, 2, NULL, NULL FROM own_concepts
        WHERE vocabulary = earlier.name AND cui = wordings.cui
        UNION ALL
        SELECT wordings.cui, wordings.cui, '', 3, NULL, NULL
        ORDER BY choice, vocabulary_id, number LIMIT 1) AS plain
    WHERE earlier.id = $1
        AND (new_name, new_explanation, new_codes) IS DISTINCT FROM (old_name, old_explanation, old_codes)
)
SELECT row_number() OVER (ORDER BY term COLLATE "C", cui) AS number, *
FROM (SELECT * FROM of_terms UNION ALL SELECT * FROM of_concepts) AS all_changes
