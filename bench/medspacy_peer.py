"""medspaCy as a reader of diary lines: the CHV's terms, with its default sentence splitter and ConText rules."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any


def annotator(chv_rows: list[list[str]]) -> Callable[[str], Any]:
    """Gives a text's matches in the shape of `annotate`'s."""
    import medspacy
    from loguru import logger
    from medspacy.ner import TargetRule

    # The sentence splitter logs each of its steps.
    logger.disable("PyRuSH")
    concepts: dict[str, dict[str, dict[str, str]]] = defaultdict(dict)
    for cui, term, name, consumer_name, *_ in chv_rows:
        concepts[term.lower()][cui] = {"cui": cui, "name": name, "consumer_name": consumer_name}
    nlp = medspacy.load()
    nlp.get_pipe("medspacy_target_matcher").add([TargetRule(term, "TERM") for term in concepts])

    def annotate(text: str) -> Any:
        return [
            {
                "start": entity.start_char,
                "end": entity.end_char,
                "concepts": list(concepts[entity._.target_rule.literal].values()),
                "negated": entity._.is_negated,
                "other_person": entity._.is_family,
            }
            for entity in nlp(text).ents
        ]

    return annotate
