"""Reads the labels, and the files of real data."""

import csv
import json
from pathlib import Path
from typing import Any

REPOSITORY = Path(__file__).resolve().parents[2]
# Labels of communities that trained nothing. No model may learn from them.
LABELS = REPOSITORY / "bench/labels"


class MissingFile(Exception):
    """A part lacks its input. It fails, and the other parts still run."""


def required(path: Path) -> Path:
    if not path.exists():
        raise MissingFile(f"{path} is missing")
    return path


def read_table(path: Path) -> list[dict[str, str]]:
    """The rows of a TSV file that has a header. A quote is data."""
    with required(path).open(encoding="utf-8", newline="") as lines:
        rows = list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))
    if not rows:
        raise MissingFile(f"{path} has no rows")
    return rows


def read_cases(path: Path) -> list[Any]:
    """The objects of a JSON Lines file."""
    with required(path).open(encoding="utf-8") as lines:
        cases = [json.loads(line) for line in lines if line.strip()]
    if not cases:
        raise MissingFile(f"{path} has no cases")
    return cases
