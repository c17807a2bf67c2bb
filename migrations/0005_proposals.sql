-- A suggestion now has a proposal. Earlier jobs get the one that their pages showed: the first mapping, from 0.45 on.
UPDATE suggestions
SET description = (description::jsonb || jsonb_build_object(
    'proposal', (description -> 'mappings' -> 0)::jsonb || '{"relation": "exact"}'))::json
WHERE (description -> 'mappings' -> 0 ->> 'score')::numeric >= 0.45;
