"""When an answer counts as the labelled one.

This does not use layterm's own term key, so that a fault in the key cannot move the yardstick too.
"""

import csv
import gzip
import re
from pathlib import Path
from typing import Any

LINKING_WORDS = frozenset(["a", "and", "for", "in", "of", "on", "the", "to", "with"])
POSSESSIVE = re.compile(r"['’]s\b")
WORD = re.compile(r"[a-z0-9]+")
# As in `headache (finding)` and `[D]headache`.
QUALIFIER = re.compile(r"\(.*?\)|\[.*?\]")


class Sameness:
    def __init__(self, lemma_table: Path) -> None:
        bases: dict[str, dict[str, str]] = {"noun": {}, "verb": {}}
        with gzip.open(lemma_table, "rt", encoding="utf-8") as lines:
            for form, part_of_speech, spellings in csv.reader(map(str.lower, lines)):
                if part_of_speech in bases:
                    bases[part_of_speech][form] = spellings.partition("/")[0]
        # A form that can be either is read as a noun.
        self.bases = bases["verb"] | bases["noun"]

    def base_form(self, word: str) -> str:
        if word in self.bases:
            return self.bases[word]
        if len(word) <= 3 or word.endswith(("ss", "us", "is")):
            return word
        return word.removesuffix("s")

    def family(self, term: str) -> str:
        """What a term shares with its variants in case, inflection and word order."""
        words = WORD.findall(POSSESSIVE.sub("", term.lower()))
        # A last word links nothing: `vitamin a`.
        kept = [word for place, word in enumerate(words, 1) if place == len(words) or word not in LINKING_WORDS]
        return " ".join(sorted(self.base_form(word) for word in kept))

    def is_concept(self, offered: Any, labelled: Any) -> bool:
        """By id, or by name, since what the CHV lacks may have any source's id. A brand counts as its ingredients."""
        if offered["cui"] in labelled["cuis"]:
            return True
        offered_names = self.name_families([offered.get("name"), offered.get("consumer_name")])
        if offered_names & self.name_families(labelled["names"]):
            return True
        return any(self.is_concept(ingredient, labelled) for ingredient in offered.get("ingredients", []))

    def name_families(self, names: list[str | None]) -> set[str]:
        families = {self.family(QUALIFIER.sub("", name)) for name in names if name}
        return families - {""}
