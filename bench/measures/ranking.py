"""How good the ranked lists are, with the CHV alone as the vocabulary."""

from collections import defaultdict
from collections.abc import Iterator

from .files import LABELS, REPOSITORY, MissingFile, read_table
from .service import Service
from .shares import Scores

USEFULNESS = LABELS / "usefulness.tsv"
TRAINING_LABELS = REPOSITORY / "assets/labels/terms.tsv"
# Enough to leave 500 terms, and 100 that are new to the prior, after the others are passed over.
DEPTH = 2000
RECOVERY_METHODS = ["learned", "simiterm", "frequency"]


def usefulness_labels(service: Service) -> dict[str, dict[str, bool]]:
    """For each corpus, whether each labelled family is useful. It is if any of its spellings is."""
    labels: dict[str, dict[str, bool]] = defaultdict(dict)
    for row in read_table(USEFULNESS):
        family = service.sameness.family(row["term"])
        of_corpus = labels[row["corpus"]]
        of_corpus[family] = of_corpus.get(family, False) or row["useful"] == "1"
    return labels


def new_families(service: Service, corpus: str) -> dict[str, str]:
    """The suggested families that the CHV lacks, best first, each with its first term."""
    first_terms: dict[str, str] = {}
    for suggestion in service.suggestions(corpus, service.chv_alone, DEPTH):
        family = service.sameness.family(suggestion["term"])
        if family not in service.chv_families:
            first_terms.setdefault(family, suggestion["term"])
    return first_terms


def terms(service: Service) -> Iterator[Scores]:
    """The share of each list's head that is worth adding. A term without a label is a miss, and so is an empty place.

    The prior remembers its own labels. So `unseen`, the first 100 terms that those lack, shows how it generalises.
    """
    labels_by_corpus = usefulness_labels(service)
    taught = {service.sameness.family(row["term"]) for row in read_table(TRAINING_LABELS)}
    for corpus, labels in labels_by_corpus.items():
        first_terms = new_families(service, corpus)
        ranked = list(first_terms)
        unseen = [family for family in ranked if family not in taught]
        figures = {}
        scored: set[str] = set()
        for name, families, cut in [("at 100", ranked, 100), ("at 500", ranked, 500), ("unseen", unseen, 100)]:
            head = families[:cut]
            figures[f"useful {name}"] = sum(labels.get(family, False) for family in head) / cut
            figures[f"labelled {name}"] = sum(family in labels for family in head) / cut
            scored.update(head)
        misses = [
            f"{term}\t{'not useful' if family in labels else 'unlabelled'}"
            for family, term in first_terms.items()
            if family in scored and not labels.get(family)
        ]
        yield Scores(corpus, figures, misses)
    if "reddit_glp1" not in labels_by_corpus:
        raise MissingFile(f"{USEFULNESS} has no labels for reddit_glp1")


def recovery(service: Service) -> Iterator[Scores]:
    """He et al.'s precision, for a list half as long as there are held-out terms."""
    request: dict[str, object] = {
        "protocol": "he2017",
        "corpora": [service.corpus("reddit_diabetes")],
        "vocabulary": service.chv_alone,
        "methods": RECOVERY_METHODS,
        "folds": 3,
    }
    rows = service.server.finish("evaluations", request)["table"]["rows"]
    precision = {row["method"]: row["precision"] for row in rows if row["percent"] == 50}
    yield Scores("reddit_diabetes", {f"{method} precision": precision[method] for method in RECOVERY_METHODS})
