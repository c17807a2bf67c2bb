"""How well the routes for apps understand diaries, searches and clinicians' notes, in the standard vocabulary."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from .files import read_cases
from .service import Service
from .shares import Scores, share

# A match is right if the labelled concept is among its first so many.
SENSES_READ = 2


def touching(items: list[Any], text: str, words: str) -> list[Any]:
    """The items that overlap the first use of some words: as whole words, if the text has them so."""
    whole = re.search(rf"(?<!\w){re.escape(words)}(?!\w)", text)
    start = whole.start() if whole else text.index(words)
    end = start + len(words)
    return [item for item in items if item["start"] < end and start < item["end"]]


def assertion(finding: Any) -> tuple[bool, bool]:
    return bool(finding.get("negated")), bool(finding.get("other_person"))


def diary(service: Service) -> Iterator[Scores]:
    def annotate(text: str) -> Any:
        return service.server.call("POST", service.app_route("annotate"), {"text": text})["matches"]

    yield score_diary(service, annotate)


def score_diary(service: Service, annotate: Callable[[str], Any]) -> Scores:
    """A finding is understood if it is found, with the right `negated` and `other_person`."""
    writers_own = (False, False)
    found, understood, wrongly_asserted, false_tags = [], [], [], []
    misses = []
    for case in read_cases(service.data / "gold/diary.jsonl"):
        text = case["text"]
        matches = annotate(text)
        for finding in case["findings"]:
            assertions = {
                assertion(match)
                for match in touching(matches, text, finding["span"])
                if any(service.sameness.is_concept(concept, finding) for concept in match["concepts"][:SENSES_READ])
            }
            is_understood = assertion(finding) in assertions
            found.append(bool(assertions))
            understood.append(is_understood)
            if assertion(finding) != writers_own:
                wrongly_asserted.append(writers_own in assertions)
            if not is_understood:
                misses.append(f"{finding['span']}\t{'misread' if assertions else 'not found'}\t{text}")
        for words in case["not_medical"]:
            is_tagged = bool(touching(matches, text, words))
            false_tags.append(is_tagged)
            if is_tagged:
                misses.append(f"{words}\tfalsely tagged\t{text}")
    figures = {
        "found": share(found),
        "understood": share(understood),
        "wrongly asserted": share(wrongly_asserted),
        "false tags": share(false_tags),
    }
    return Scores("diary", figures, misses)


def search(service: Service) -> Iterator[Scores]:
    """`complete`, on what people type into a search box."""
    first, in_five = [], []
    misses = []
    for case in read_cases(service.data / "gold/search.jsonl"):
        items = service.get(service.app_route("complete"), {"q": case["typed"], "limit": 5})["items"]
        hits = [service.sameness.is_concept(item, case) for item in items]
        is_first = any(hits[:1])
        first.append(is_first)
        in_five.append(any(hits))
        if not is_first:
            misses.append(f"{case['typed']}\t{[item['term'] for item in items]}")
    yield Scores("search", {"first": share(first), "in five": share(in_five)}, misses)


def notes(service: Service) -> Iterator[Scores]:
    """`simplify`: the share of jargon that gets a gloss. Whether a gloss is true is not measured."""
    explained = []
    misses = []
    for case in read_cases(service.data / "gold/notes.jsonl"):
        text = case["text"]
        answer = service.server.call("POST", service.app_route("simplify"), {"text": text, "style": "gloss"})
        for jargon in case["jargon"]:
            is_explained = bool(touching(answer["replacements"], text, jargon["span"]))
            explained.append(is_explained)
            if not is_explained:
                misses.append(f"{jargon['span']}\t{text}")
    yield Scores("notes", {"explained": share(explained)}, misses)
