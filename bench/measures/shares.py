"""What a part reports."""

from collections.abc import Iterable
from dataclasses import dataclass, field


@dataclass
class Scores:
    # The corpus or the file of cases.
    subject: str
    figures: dict[str, float]
    # The cases that lowered a figure, to be read.
    misses: list[str] = field(default_factory=list)


def share(flags: Iterable[bool]) -> float:
    """The share that are true, or 0 of none."""
    listed = list(flags)
    return sum(listed) / len(listed) if listed else 0.0
