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
    ("terms", None, "useful at 100"): Floor(0.92),
    ("terms", "reddit_glp1", "useful at 500"): Floor(0.69),
    ("terms", "reddit_communities", "useful at 500"): Floor(0.50),
    ("terms", None, "useful unseen"): Floor(0.50),
    ("recovery", None, "learned precision"): Floor(0.65),
    ("recovery", None, "simiterm precision"): Floor(0.35),
    ("recovery", None, "frequency precision"): Floor(0.30),
    ("mapping", None, "top 1"): Floor(0.49),
    ("mapping", None, "top 5"): Floor(0.73),
    ("mapping", None, "top 1, twins as one"): Floor(0.55),
    ("mapping", None, "top 5, twins as one"): Floor(0.81),
    ("mapping", None, "confident"): Floor(0.30),
    ("mapping", None, "right when confident"): Floor(0.65),
    ("words", None, "found"): Floor(0.47),
    ("words", None, "right when proposed"): Floor(0.60),
    ("words", None, "right when confident"): Floor(0.78),
    ("concepts", "reddit_glp1", "right"): Floor(0.87),
    ("concepts", "supplements", "right"): Floor(0.56),
    ("concepts", "breastfeeding", "right"): Floor(0.33),
    ("concepts", None, "wrong"): Ceiling(0.09),
    ("concepts", "breastfeeding", "wrong"): Ceiling(0.14),
    ("concepts", None, "confident"): Floor(0.38),
    ("concepts", None, "right when confident"): Floor(0.89),
    ("concepts", "breastfeeding", "right when confident"): Floor(0.77),
    ("concepts", None, "suggested"): Floor(0.90),
    ("trends", None, "planted in the top 30"): Floor(0.90),
    ("trends", None, "busy threads rising"): Ceiling(0),
    ("trends", None, "rising when shuffled"): Ceiling(2),
    ("conflicts", "reddit_glp1", "CW explained"): Floor(1),
    ("coverage", None, "share of the promised gain"): Floor(0.85),
    ("groups", None, "pairs that mean the same"): Floor(0.95),
    ("topics", None, "default pairs of one community"): Floor(0.80),
    ("diary", None, "found"): Floor(0.90),
    ("diary", None, "understood"): Floor(0.85),
    ("diary", None, "wrongly asserted"): Ceiling(0.05),
    ("diary", None, "false tags"): Ceiling(0.20),
    ("search", None, "first"): Floor(0.92),
    ("search", None, "in five"): Floor(0.96),
    ("notes", None, "explained"): Floor(0.95),
}


def bound_of(part: str, subject: str, figure: str) -> Floor | Ceiling | None:
    return BOUNDS.get((part, subject, figure)) or BOUNDS.get((part, None, figure))
