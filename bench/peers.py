"""Runs one peer in a process of its own, and prints the CPU seconds of its work alone: `peers.py NAME CORPUS CHV`."""

import re
import sys
import time
from collections.abc import Callable
from pathlib import Path

import inputs


def count_vectorizer(texts: list[str], _: Path) -> Callable[[], object]:
    from sklearn.feature_extraction.text import CountVectorizer

    return lambda: CountVectorizer(ngram_range=(1, 5), min_df=5).fit_transform(texts)


def gensim_phrases(texts: list[str], _: Path) -> Callable[[], object]:
    from gensim.models.phrases import ENGLISH_CONNECTOR_WORDS, Phrases

    sentences = (re.findall(r"[a-z0-9]+", text.lower()) for text in texts)
    return lambda: Phrases(sentences, min_count=5, connector_words=ENGLISH_CONNECTOR_WORDS).export_phrases()


def yake(texts: list[str], _: Path) -> Callable[[], object]:
    from yake import KeywordExtractor

    return lambda: KeywordExtractor(n=3, top=100).extract_keywords("\n".join(texts))


def ahocorasick(texts: list[str], chv: Path) -> Callable[[], object]:
    """The longest matches on word boundaries, with offsets. Blanking out all else is its fastest way to boundaries."""
    from ahocorasick_rs import AhoCorasick, MatchKind

    blanks = {code: " " for code in range(0x2100) if not chr(code).isalnum()}
    terms = sorted({row[1].lower().translate(blanks).strip() for row in inputs.chv_rows(chv)} - {""})
    automaton = AhoCorasick([f" {term}" for term in terms], matchkind=MatchKind.LeftmostLongest)

    def annotate(text: str) -> list[tuple[int, int, str]]:
        padded = f" {text.lower().translate(blanks)} "
        found = automaton.find_matches_as_indexes(padded)
        return [(start, end - 1, terms[term]) for term, start, end in found if padded[end] == " "]

    return lambda: sum(len(annotate(text)) for text in texts)


def phrase_matcher(texts: list[str], chv: Path) -> Callable[[], object]:
    """Tokenising and matching in lower case, with no other component."""
    import spacy
    from spacy.matcher import PhraseMatcher

    nlp = spacy.blank("en")
    matcher = PhraseMatcher(nlp.vocab, attr="LOWER")
    matcher.add("term", list(nlp.tokenizer.pipe(sorted({row[1].lower() for row in inputs.chv_rows(chv)}))))
    return lambda: sum(len(matcher(document)) for document in nlp.tokenizer.pipe(texts))


if __name__ == "__main__":
    name, corpus, chv = sys.argv[1:]
    work = globals()[name](inputs.texts(Path(corpus)), Path(chv))
    started = time.process_time()
    work()
    print(time.process_time() - started)
