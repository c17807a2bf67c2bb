#!/usr/bin/env bash
# Tests a throwaway demo server against its own OpenAPI description. Arguments go to `schemathesis run`.
set -euo pipefail
layterm=$(realpath "${LAYTERM_BIN:-$(dirname "$0")/../target/debug/layterm}")
cd "$(dirname "$0")/.."
root=$PWD

schemathesis=$(command -v schemathesis) || {
    make --silent target/venv/schemathesis
    schemathesis=$root/target/venv/schemathesis/bin/schemathesis
}

scratch=$(mktemp -d)
# Under root, the private Postgres runs as another user.
chmod 711 "$scratch"
cd "$scratch"
LAYTERM_ADMIN_KEY=lt_$(python3 -c 'import secrets; print(secrets.token_hex(32))')
export LAYTERM_ADMIN_KEY
# The mirror is empty, so that the imports which this starts reach no publisher.
env -u DATABASE_URL LAYTERM_ENCODER=none LAYTERM_MIRROR="$scratch/mirror" LAYTERM_CACHE_DIR="$scratch/cache" \
    "$layterm" demo --listen 127.0.0.1:0 --data-dir "$scratch/data" >log 2>&1 &
server=$!
trap 'kill $server 2>/dev/null && wait $server; rm -rf "$scratch"' EXIT

until url=$(grep -s '^Listening on ' log); do
    if ! kill -0 $server 2>/dev/null || [ $SECONDS -gt 600 ]; then
        cat log >&2
        exit 1
    fi
    sleep 0.2
done
url=${url##* }

# The id of what a request makes, or of the first item that it lists.
id_of() {
    curl --silent --show-error --fail --header "Authorization: Bearer $LAYTERM_ADMIN_KEY" "$url/v1/$1" "${@:2}" |
        python3 -c 'import json, sys; body = json.load(sys.stdin); print(body.get("items", [body])[0]["id"])'
}
CORPUS=$(id_of corpora)
JOB=$(id_of jobs)
EVALUATION=$(id_of evaluations)
SUGGESTION=$(id_of "jobs/$JOB/suggestions")
SPARE_KEY=$(id_of keys --header 'Content-Type: application/json' --data '{"name": "spare", "role": "app"}')
export CORPUS JOB EVALUATION SUGGESTION SPARE_KEY
"$layterm" openapi >openapi.yaml

run() {
    "$schemathesis" --config-file "$root/schemathesis.toml" run openapi.yaml --url "$url" "$@"
}
status=0
# Deleting comes last and alone: it would take away the sample, and could find the run's own key in a list.
run --exclude-method DELETE "$@" || status=$?
run --include-method DELETE "$@" --phases coverage,fuzzing || status=$?
# A run that had lost its key would pass on 401s.
id_of keys >/dev/null
[ $status = 0 ] || grep ERROR log >&2 || true
exit $status
