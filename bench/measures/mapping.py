"""How often a phrase gets its right concept, in the standard vocabulary."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from .files import LABELS, REPOSITORY, MissingFile, read_cases, read_table
from .service import Service
from .shares import Scores, share

# As long as a mined phrase can be.
MAX_WORDS = 5
PHRASES_IN_A_REQUEST = 100
# Deep enough that a labelled term still counts after the ranking has moved it.
DEPTH = 3000


def lay_phrases(service: Service, dataset: str) -> dict[str, set[str]]:
    """A dataset's phrases that the CHV lacks though it has their concept, each with its right CUIs."""
    chv_cuis = {cui for cui, *_ in service.chv_rows}
    right_cuis = defaultdict(set)
    for row in read_table(service.data / f"gold/{dataset}_mappings.tsv"):
        words = row["phrase"].lower().split()
        phrase = " ".join(words)
        is_new = service.sameness.family(phrase) not in service.chv_families
        if is_new and row["cui"] in chv_cuis and 1 <= len(words) <= MAX_WORDS:
            right_cuis[phrase].add(row["cui"])
    return right_cuis


def map_all(service: Service, texts: list[str]) -> Iterator[Any]:
    for start in range(0, len(texts), PHRASES_IN_A_REQUEST):
        request = {"phrases": texts[start : start + PHRASES_IN_A_REQUEST], "limit": 5}
        yield from service.server.call("POST", service.app_route("map"), request)["results"]


def cuis_of(mapping: Any) -> set[str]:
    """A brand counts as its ingredients too."""
    return {mapping["cui"], *(ingredient["cui"] for ingredient in mapping.get("ingredients", []))}


def kept_twins() -> dict[str, str]:
    """For each concept that our errata merge into another, that other."""
    rows = read_table(REPOSITORY / "assets/errata/chv_twins.tsv")
    return {twin: row["kept"] for row in rows for twin in row["twins"].split()}


def phrases(service: Service) -> Iterator[Scores]:
    """`map`, on phrases that people labelled. Some labels name a twin that is merged away, and can then only miss."""
    kept = kept_twins()
    for dataset in ("psytar", "askapatient"):
        right_cuis = lay_phrases(service, dataset)
        first, in_five, first_if_confident, first_merged, in_five_merged = [], [], [], [], []
        misses = []
        for result in map_all(service, sorted(right_cuis)):
            hits = [bool(cuis_of(mapping) & right_cuis[result["phrase"]]) for mapping in result["mappings"]]
            is_first = any(hits[:1])
            first.append(is_first)
            in_five.append(any(hits))
            merged_cuis = {kept.get(cui, cui) for cui in right_cuis[result["phrase"]]}
            merged_hits = [bool(cuis_of(mapping) & merged_cuis) for mapping in result["mappings"]]
            first_merged.append(any(merged_hits[:1]))
            in_five_merged.append(any(merged_hits))
            if result["confident"]:
                first_if_confident.append(is_first)
            if not is_first:
                misses.append(f"{result['phrase']}\t{[mapping['name'] for mapping in result['mappings']]}")
        figures = {
            "top 1": share(first),
            "top 5": share(in_five),
            "top 1, twins as one": share(first_merged),
            "top 5, twins as one": share(in_five_merged),
            "confident": len(first_if_confident) / len(first),
            "right when confident": share(first_if_confident),
        }
        yield Scores(dataset, figures, misses)


def label_id(concept: Any) -> str:
    """Labels give a drug that only RxNorm has by its name."""
    cui: str = concept["cui"]
    return f"RXNORM:{concept['name'].lower().replace(' ', '_')}" if cui.startswith("RXNORM:") else cui


def unknown_words(service: Service) -> Iterator[Scores]:
    """`map`, on words that no dictionary has: misspellings, brands and slang. Most have no concept."""
    right_ids = {row["term"]: set(row["same"].split()) for row in read_table(LABELS / "unknown_words.tsv")}
    proposed, proposed_confidently = [], []
    misses = []
    for result in map_all(service, sorted(right_ids)):
        word, proposal = result["phrase"], result["proposal"]
        if proposal is None:
            misses += [f"{word}\tmissing"] if right_ids[word] else []
            continue
        is_right = any(label_id(concept) in right_ids[word] for concept in [proposal, *proposal.get("ingredients", [])])
        proposed.append(is_right)
        if result["confident"]:
            proposed_confidently.append(is_right)
        if not is_right:
            misses.append(f"{word}\twrong\t{proposal['name']}")
    figures = {
        "found": sum(proposed) / sum(map(bool, right_ids.values())),
        "right when proposed": share(proposed),
        "right when confident": share(proposed_confidently),
    }
    yield Scores("unknown_words", figures, misses)


def verdict_on(service: Service, proposal: Any, case: Any) -> str:
    """`right`, `wrong`, or one of two that are neither: `missing`, and `too broad` for what its relation claims."""
    if proposal is None:
        return "missing"
    if service.sameness.is_concept(proposal, case):
        return "right"
    if proposal["cui"] in case["broader"]:
        return "right" if proposal["relation"] == "broad" else "too broad"
    return "wrong"


def score_proposals(service: Service, corpus: str, cases: list[Any]) -> Scores:
    """A labelled term that the job does not suggest lowers `suggested`, and no other figure."""
    by_spelling: dict[str, Any] = {}
    for suggestion in service.suggestions(corpus, service.standard, DEPTH):
        for spelling in (suggestion["term"], *suggestion["variants"]):
            by_spelling.setdefault(spelling.lower(), suggestion)

    verdicts, confident_verdicts = [], []
    misses = []
    for case in cases:
        suggestion = by_spelling.get(case["term"].lower())
        if suggestion is None:
            misses.append(f"{case['term']}\tnot suggested")
            continue
        proposal = suggestion["proposal"]
        verdict = verdict_on(service, proposal, case)
        verdicts.append(verdict)
        if suggestion["confident"]:
            confident_verdicts.append(verdict)
        if verdict != "right":
            misses.append(f"{case['term']}\t{verdict}\t{proposal['name'] if proposal else ''}")
    figures = {
        "right": share(verdict == "right" for verdict in verdicts),
        "wrong": share(verdict == "wrong" for verdict in verdicts),
        "confident": len(confident_verdicts) / max(len(verdicts), 1),
        # A true broader concept misleads no curator, so here it counts under any relation.
        "right when confident": share(verdict != "wrong" for verdict in confident_verdicts),
        "suggested": len(verdicts) / len(cases),
    }
    return Scores(corpus, figures, misses)


def proposals(service: Service) -> Iterator[Scores]:
    """The concepts that jobs propose for the terms that they mine."""
    yield score_proposals(service, "reddit_glp1", read_cases(service.data / "gold/concepts_glp1.jsonl"))
    files = sorted(LABELS.glob("concepts_*.jsonl"))
    if not files:
        raise MissingFile(f"{LABELS} has no file concepts_<community>.jsonl")
    for file in files:
        yield score_proposals(service, file.stem.removeprefix("concepts_"), read_cases(file))
