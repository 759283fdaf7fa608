"""What the comparison of a model with an event log finds, as plain data."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from modeler.model.model import TimeUnit

Topic = Literal["cycle time", "class", "arrival rate", "arrival share", "wait", "duration", "visits"]
Verdict = Literal["close", "may be chance", "differs"]

TOLERANCE = 0.1
"""A figure is close if it is within this share of the log's."""
NEGLIGIBLE = 0.02
"""A figure is also close if its `weight` is no more than this."""

_SYMPTOM = 0.25
"""Cycle times follow from the other figures, so they are the worst mismatch only if none of those comes this near."""


@dataclass(frozen=True)
class Compared:
    """One figure, as the log has it and as the model gives it."""

    topic: Topic
    subject: str
    """The activity, the statistic of the cycle time, the class of case, or the hours that arrivals fall in."""
    logged: float
    simulated: float
    chance: float
    """How far chance alone may set the two apart, 99 times in 100."""
    weight: float
    """The difference as a share of the whole: of the mean cycle time, or of all arrivals or all work."""
    verdict: Verdict
    is_in_gap: bool = False
    """For a percentile: whether it is far off although hardly any cases lie between its two values."""


def judged(topic: Topic, subject: str, logged: float, simulated: float, chance: float, weight: float) -> Compared:
    gap = abs(simulated - logged)
    is_close = gap <= TOLERANCE * (0.5 if topic == "arrival share" else logged) or weight <= NEGLIGIBLE
    verdict: Verdict = "close" if is_close else "may be chance" if gap <= chance else "differs"
    return Compared(topic, subject, float(logged), float(simulated), float(chance), float(weight), verdict)


class Profile(NamedTuple):
    """Values of the log and of the model over the same bins. None where one of them does not cover a bin."""

    edges: list[float]
    logged: list[float | None]
    simulated: list[float | None]


@dataclass(frozen=True)
class Validation:
    """How well a model reproduces an event log. Times are in `time_unit`."""

    model: str
    log: str
    time_unit: TimeUnit
    logged_cases: int
    simulated_cases: int
    replications: int
    figures: list[Compared]
    cycle_times: Profile
    """The percentage of cases in each bin. The last has all longer ones too."""
    arrivals: Profile | None
    """Arrivals in each hour from Monday 00:00, or in each hour of a day. None if the log has no calendar."""
    matches: dict[str, str]
    """The model's name for each activity of the log that it has."""
    only_in_log: list[str]
    only_in_model: list[str]
    unlabelled: list[str]
    """The attributes by which the log's cycle times differ, and for which the model has no label."""
    notes: list[str]

    @property
    def mismatches(self) -> list[Compared]:
        """The figures that are not close, the worst first."""

        def rank(figure: Compared) -> tuple[bool, float]:
            return figure.verdict == "differs", figure.weight * (
                _SYMPTOM if figure.topic in ("cycle time", "class") else 1
            )

        return sorted((figure for figure in self.figures if figure.verdict != "close"), key=rank, reverse=True)

    @property
    def verdict(self) -> Verdict:
        return next((figure.verdict for figure in self.mismatches), "close")

    def of(self, *topics: Topic) -> list[Compared]:
        return [figure for figure in self.figures if figure.topic in topics]

    def rows(self) -> list[dict[str, Any]]:
        return [dict(vars(figure)) for figure in self.figures]
