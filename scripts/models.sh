#!/usr/bin/env bash
# Trains every shipped model again, from the folder of real data that docs/models.md describes.
# The standard vocabulary comes from the cache, from LAYTERM_MIRROR or from its publishers.
set -euo pipefail

fail() {
    echo "$1. Run \`make models DATA=FOLDER\`, with the files of docs/models.md" >&2
    exit 1
}

[[ -d ${1:-} ]] || fail "Training needs a folder of real data"
data=$(cd "$1" && pwd)
cd "$(dirname "$0")/.."

lemmas=$data/language/lemmas.csv.gz
treebank=$data/language/en_ewt-ud-train.conllu.gz
test_treebank=$data/language/en_ewt-ud-test.conllu.gz
chv=$data/vocabularies/CHV_flatfiles_all.zip
popularity_corpora=("$data"/corpora/{medhelp,reddit_diabetes,drug_reviews,meqsum,queries_health}.jsonl.gz)
prior_corpora=("$data"/corpora/{medhelp,reddit_diabetes,drug_reviews,medquad_professional,meqsum,reddit_not_health}.jsonl.gz)

# A run that stopped half way would leave models that do not fit each other, so look for the inputs first.
for file in "$lemmas" "$treebank" "$test_treebank" "$chv" "${popularity_corpora[@]}" "${prior_corpora[@]}"; do
    [[ -f $file ]] || fail "$file is missing"
done

# The shipped models are made for the built-in ones, whatever this shell is set to mine with.
unset LAYTERM_ENCODER LAYTERM_POOLING LAYTERM_PRIOR

build() {
    "${CARGO:-cargo}" build --release --locked
}

# Models are compiled into the binary, and later trainers use earlier models, so a change needs a new build.
train() {
    local trained=target/models/$1.bin
    local shipped=assets/models/$1.bin
    echo "Training the $1" >&2
    target/release/layterm train "$@" --output "$trained"
    if cmp -s "$trained" "$shipped"; then
        echo "$shipped is unchanged" >&2
    else
        cp "$trained" "$shipped"
        build
    fi
}

build
mkdir -p target/models
target/release/layterm fetch

train lexicon "$lemmas"
train tagger "$treebank" --test "$test_treebank"
train encoder
train popularity "${popularity_corpora[@]}" --encoder none --min-frequency 2
train prior "${prior_corpora[@]}" --vocabulary "$chv" --min-frequency 3
train mapper
