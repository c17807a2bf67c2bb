"""The floor or ceiling of each figure. One that has neither is only printed."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Floor:
    limit: float

    def admits(self, value: float) -> bool:
        return value >= self.limit

    def __str__(self) -> str:
        return f"at least {self.limit:g}"


@dataclass(frozen=True)
class Ceiling:
    limit: float

    def admits(self, value: float) -> bool:
        return value <= self.limit

    def __str__(self) -> str:
        return f"at most {self.limit:g}"


# By part, input and figure. An input of None stands for each that has no row of its own.
BOUNDS: dict[tuple[str, str | None, str], Floor | Ceiling] = {
    ("terms", None, "useful at 100"): Floor(0.80),
    ("terms", None, "useful at 500"): Floor(0.40),
    ("terms", None, "useful unseen"): Floor(0.50),
    ("recovery", None, "learned precision"): Floor(0.60),
    ("recovery", None, "simiterm precision"): Floor(0.30),
    ("recovery", None, "frequency precision"): Floor(0.30),
    ("mapping", "psytar", "top 1"): Floor(0.55),
    ("mapping", "psytar", "top 5"): Floor(0.77),
    ("mapping", "askapatient", "top 1"): Floor(0.53),
    ("mapping", "askapatient", "top 5"): Floor(0.75),
    ("mapping", None, "confident"): Floor(0.25),
    ("mapping", None, "right when confident"): Floor(0.75),
    ("concepts", None, "right"): Floor(0.42),
    ("concepts", None, "wrong"): Ceiling(0.09),
    ("concepts", None, "confident"): Floor(0.25),
    ("concepts", None, "right when confident"): Floor(0.90),
    ("concepts", None, "suggested"): Floor(0.50),
    ("diary", None, "found"): Floor(0.85),
    ("diary", None, "understood"): Floor(0.80),
    ("diary", None, "wrongly asserted"): Ceiling(0.10),
    ("diary", None, "false tags"): Ceiling(0.25),
    ("search", None, "first"): Floor(0.85),
    ("search", None, "in five"): Floor(0.92),
    ("notes", None, "explained"): Floor(0.90),
}


def bound_of(part: str, subject: str, figure: str) -> Floor | Ceiling | None:
    return BOUNDS.get((part, subject, figure)) or BOUNDS.get((part, None, figure))
