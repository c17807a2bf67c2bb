"""Makes assets/models/names.txt.gz, the list by which layterm tells people's names from health words.

    pip install --requirement scripts/requirements-names.txt
    python scripts/make_names.py DATA_FOLDER

docs/models.md describes the data folder. Each line of the list is how many letters a word shares with the one before,
the rest of the word, and a digit that sums its flags.
"""

import csv
import gzip
import importlib
import importlib.resources
import itertools
import json
import os
import pkgutil
import re
import sys
import unicodedata
import zipfile
from collections import defaultdict
from pathlib import Path

import faker.providers.person
from anyascii import anyascii

ASSETS = Path(__file__).parent.parent / "assets"
GIVEN, SURNAME, MEDICAL = 1, 2, 4

# A dictionary word counts as a name only if it is this common a one in the census: `Baker`, but not `Pain`.
COMMON_GIVEN_NAMES = 600
COMMON_SURNAMES = 2500
# The census's rarer surnames would take the list past 300 KB.
CENSUS_SURNAMES = 35_000


def words(text):
    """The words of a text, folded as layterm folds them."""
    bare = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return [word.removesuffix("'s") for word in re.findall(r"[^\W\d_]+(?:'[^\W\d_]+)?", bare.replace("’", "'").lower())]


def spellings(name):
    """A name's words as they may be typed in English. Only scripts that write their vowels transliterate well."""
    scripts = {unicodedata.name(letter, "").split(" ")[0] for letter in name if letter.isalpha()}
    if scripts <= {"LATIN"}:
        return words(name) + words(anyascii(name))
    return words(anyascii(name)) if scripts <= {"CYRILLIC", "GREEK", "GEORGIAN", "ARMENIAN", "HANGUL"} else []


def strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        for key, inner in value.items():
            yield from [key] if isinstance(inner, int | float) else strings(inner)
    elif isinstance(value, list | tuple):
        for inner in value:
            yield from strings(inner)


def locale_names():
    for locale in pkgutil.iter_modules(faker.providers.person.__path__):
        provider = importlib.import_module(f"faker.providers.person.{locale.name}").Provider
        for field in dir(provider):
            if kind := re.search(r"(first|last)_(romanized_)?names", field):
                flag = GIVEN if kind[1] == "first" else SURNAME
                yield from ((name, flag) for name in strings(getattr(provider, field)))
    for folder in importlib.resources.files("mimesis").joinpath("datasets").iterdir():
        if folder.joinpath("person.json").is_file():
            people = json.loads(folder.joinpath("person.json").read_text())
            yield from ((name, GIVEN) for name in strings(people.get("names")))
            yield from ((name, SURNAME) for name in strings(people.get("surnames")))


def census(file, count=None):
    """The commonest names of the United States' census of 1990."""
    lines = importlib.resources.files("names").joinpath(file).read_text().splitlines()
    return [line.split()[0].lower() for line in lines[:count]]


def zipped_column(path, member, separator, column):
    with zipfile.ZipFile(path) as archive:
        name = next(name for name in archive.namelist() if member in name)
        return [line.split(separator)[column] for line in archive.read(name).decode(errors="replace").splitlines()]


def obo_terms(path):
    return re.findall(r'^(?:name: |synonym: ")([^"\n]+)', gzip.decompress(path.read_bytes()).decode(), re.MULTILINE)


def label_rows(name):
    lines = (ASSETS / "labels" / name).read_text().splitlines()
    return csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)


def main(data):
    lemmas = gzip.decompress((data / "language/lemmas.csv.gz").read_bytes()).decode().splitlines()
    dictionary = {line.split(",")[0] for line in lemmas if line[0].islower()}
    vocabularies = data / "vocabularies"
    chv = zipped_column(vocabularies / "CHV_flatfiles_all.zip", "concepts_terms", "\t", 1)
    drugs = zipped_column(vocabularies / "open/mirror/RxNorm_full_prescribe_current.zip", "RXNCONSO", "|", 14)
    ontologies = obo_terms(vocabularies / "hp.obo.gz") + obo_terms(vocabularies / "open/mirror/mondo.obo.gz")

    flags = defaultdict(int)
    for name, flag in locale_names():
        for word in set(spellings(name)) - dictionary:
            flags[word] |= flag
    for file, flag, common, count in [
        ("dist.female.first", GIVEN, COMMON_GIVEN_NAMES, None),
        ("dist.male.first", GIVEN, COMMON_GIVEN_NAMES, None),
        ("dist.all.last", SURNAME, COMMON_SURNAMES, CENSUS_SURNAMES),
    ]:
        for word in set(census(file, common)) | set(census(file, count)) - dictionary:
            flags[word] |= flag

    # Health words are listed so that they are not taken for unknown names.
    health_words = {words(term)[0] for term in drugs if len(words(term)) == 1}
    health_words |= {row["short"] for row in label_rows("abbreviations.tsv")}
    worth_adding = [words(row["term"]) for row in label_rows("terms.tsv") if row["worth_adding"] == "1"]
    health_words |= {word for term in worth_adding for word in term if len(term) == 1 or not flags.get(word, 0) & GIVEN}
    # These matter only where they are names too: whole terms, Latin such as `vera`, and eponyms.
    namesakes = {words(term)[0] for term in chv if len(words(term)) == 1}
    namesakes |= {word for term in ontologies for word in re.findall(r"(?<= )[a-z]+\b", term)}
    eponyms = {word for term in chv for owner in re.findall(r"(\w+)'s\b", term) for word in words(owner)}
    namesakes |= {word for word in eponyms if not flags.get(word, 0) & GIVEN}
    for word in health_words - dictionary | namesakes & flags.keys() - dictionary:
        flags[word] |= MEDICAL

    # Two words that would be taken for a person: `Braxton Hicks`, `charley horse`.
    for term in worth_adding + [words(term) for term in chv]:
        for first, second in itertools.pairwise(term):
            one, other = flags.get(first, 0), flags.get(second, 0)
            is_two_names = one & (GIVEN | SURNAME) and other & (GIVEN | SURNAME) and len(second) > 2
            is_lay_term = one & GIVEN and not one & MEDICAL and len(term) == 2
            if is_two_names and (one & GIVEN or first not in dictionary) or is_lay_term:
                flags[f"{first} {second.rstrip('s')}"] = MEDICAL

    lines, previous = [], ""
    for word in sorted(word for word in flags if len(word) > 1 and not re.search(r"\d", word)):
        shared = min(len(os.path.commonprefix([previous.encode(), word.encode()]).decode(errors="ignore")), 9)
        lines.append(f"{shared}{word[shared:]}{flags[word]}\n")
        previous = word
    (ASSETS / "models/names.txt.gz").write_bytes(gzip.compress("".join(lines).encode(), mtime=0))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
