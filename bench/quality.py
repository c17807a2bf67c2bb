"""Measures quality through the API, prints a Markdown table, and fails if a figure is out of bounds. It needs Linux."""

import argparse
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from measures import apps, mapping, ranking, upkeep
from measures.bounds import BOUNDS, bound_of
from measures.files import MissingFile
from measures.service import Service, serve
from measures.shares import Scores

PARTS: dict[str, Callable[[Service], Iterator[Scores]]] = {
    "terms": ranking.terms,
    "recovery": ranking.recovery,
    "mapping": mapping.phrases,
    "words": mapping.unknown_words,
    "concepts": mapping.proposals,
    "trends": upkeep.trends,
    "conflicts": upkeep.conflicts,
    "coverage": upkeep.coverage,
    "groups": upkeep.groups,
    "topics": upkeep.topics,
    "diary": apps.diary,
    "search": apps.search,
    "notes": apps.notes,
}


def run_part(part: str, service: Service, show_misses: bool) -> list[str]:
    """Prints a part's rows, and gives its failures."""
    failures = []
    measured = set()
    try:
        for scores in PARTS[part](service):
            for figure, value in scores.figures.items():
                measured |= {(scores.subject, figure), (None, figure)}
                bound = bound_of(part, scores.subject, figure)
                verdict = str(bound or "")
                if bound and not bound.admits(value):
                    failures.append(f"{part}, {scores.subject}: {figure} is {value:.4f}, and must be {bound}")
                    verdict += "; **FAILED**"
                print(f"| {part} | `{scores.subject}` | {figure} | {value:.3f} | {verdict} |", flush=True)
            if show_misses:
                for miss in scores.misses:
                    print(part, scores.subject, miss, sep="\t", file=sys.stderr)
    except MissingFile as error:
        return [*failures, f"{part}: {error}"]

    # Otherwise a renamed figure, or a community that lost its labels, would go unguarded in silence.
    for bounded_part, subject, figure in BOUNDS:
        if bounded_part == part and (subject, figure) not in measured:
            failures.append(f"{part}, {subject or 'any input'}: {figure} has a bound, but was not measured")
    return failures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--layterm", required=True)
    parser.add_argument("--data", type=Path, required=True, help="the folder of real data; see docs/models.md")
    parser.add_argument("--misses", action="store_true", help="list the cases that missed, on stderr")
    parser.add_argument("parts", nargs="*", default=list(PARTS), help=f"some of {', '.join(PARTS)}")
    options = parser.parse_args()
    for part in options.parts:
        if part not in PARTS:
            parser.error(f"there is no part {part!r}; choose from {', '.join(PARTS)}")
    if not (options.data / "vocabularies").is_dir():
        parser.error("this needs real data: run `make quality DATA=FOLDER`, with the files of docs/models.md")

    print("| Part | On | Figure | Value | Bound |\n|---|---|---|---|---|", flush=True)
    failures = []
    with tempfile.TemporaryDirectory() as folder, serve(options.layterm, options.data, Path(folder)) as service:
        for part in options.parts:
            failures += run_part(part, service, options.misses)
    if failures:
        sys.exit("\n".join(f"FAILED: {failure}" for failure in failures))


if __name__ == "__main__":
    main()
