#!/bin/sh
# Makes tests/fixtures/format_1.sql.gz from the synthetic sample. The argument is a binary of release 0.1.0.
set -eu
layterm=$1
repository=$(dirname "$0")/..
work=$(mktemp -d)
# Under root, Postgres runs as another user, who must be able to reach its folder.
chmod 755 "$work"
export LAYTERM_DATA_DIR="$work/data" LAYTERM_ENCODER=none LAYTERM_ADMIN_KEY=admin-key-of-the-tests
"$layterm" serve --listen 127.0.0.1:0 >"$work/out" 2>"$work/log" &
server=$!
trap 'kill $server; wait $server; rm -rf "$work"' EXIT
until grep -q Listening "$work/out"; do sleep 1; done
url=$(sed -n 's/^Listening on //p' "$work/out")/v1

as() {
    key=$1 path=$2
    shift 2
    curl -sS --fail-with-body -H "Authorization: Bearer $key" "$url/$path" "$@"
}
admin() { as "$LAYTERM_ADMIN_KEY" "$@"; }
decide() { admin vocabularies/starter/decisions -d "{\"items\": [{\"term\": \"$1\", \"verdict\": \"$2\"}]}"; }
publish() { admin vocabularies/starter/versions -X POST; }

# A few more posts, with terms whose keys have changed since.
head -n 150 "$repository/assets/sample/posts.jsonl" >"$work/posts.jsonl"
for when in today yesterday lately again; do
    jq -nc --arg when "$when" '{author: $when, text: "My type II flare hurt \($when). The β-agonist helped \($when)."}'
done >>"$work/posts.jsonl"

{
    admin 'vocabularies?name=starter' --data-binary "@$repository/assets/sample/vocabulary.tsv"
    corpus=$(admin 'corpora?name=posts' --data-binary "@$work/posts.jsonl" | jq .id)
    job=$(admin jobs -d "{\"corpora\": [$corpus], \"vocabulary\": \"starter\"}" | jq -r .id)
    until admin "jobs/$job" | grep -q succeeded; do sleep 1; done

    for holder in first second third; do
        key=$(admin keys -d "{\"name\": \"$holder\", \"role\": \"curator\"}" | jq -r .key)
        as "$key" vocabularies/starter/votes -d '{"term": "brain fog", "verdict": "accept"}'
    done
    as "$key" vocabularies/starter/votes -d '{"term": "β-agonist", "verdict": "reject"}'
    as "$key" vocabularies/starter/votes -d '{"term": "last week", "verdict": "accept"}'
    as "$key" vocabularies/starter/undo -d '{}'

    admin vocabularies/starter/local-concepts -d '{"name": "HER2- breast cancer", "explanation": "Lacks HER2."}'
    admin vocabularies/starter/local-concepts -d '{"name": "AIDS"}'
    decide headache reject
    decide 'type II flare' accept
    # Two keys that are now one.
    decide 'grade III tear' accept
    decide 'grade 3 tear' accept
    # One key that is now two.
    decide 'ER+' accept
    decide 'ER-' accept
    publish
    decide 'stage IV pain' accept
    admin 'vocabularies?name=starter' --data-binary "@$repository/assets/sample/vocabulary.tsv"
} >"$work/answers"

mkdir -p "$repository/tests/fixtures"
# The lines that start with these commands are for the newest psql alone.
"$layterm" postgres pg_dump --no-owner | grep -Ev '^\\(un)?restrict' | gzip -9n >"$repository/tests/fixtures/format_1.sql.gz"
