"""What an experiment found, as plain data."""

from collections.abc import Iterator, Sequence
from typing import Any, Self

from msgspec import Struct
from msgspec.structs import replace

from modeler.analysis.results.headline import headline
from modeler.analysis.results.intervals import Sample
from modeler.engine.reporting.results import AllCases, Results
from modeler.model.elements.experiments import Response

Row = dict[str, Any]
Values = Sequence[float | None]

_ROUNDING_ERROR = 1e-9
_NOTICEABLE = 0.005


class Estimate(Struct, frozen=True):
    """A mean and the half-width of its 95% interval, from the `count` replications that gave a value."""

    mean: float | None
    half_width: float | None
    count: int
    at_least: bool = False
    """Whether it rests on cases that could not end. An estimate is then a lower bound, and a difference is unknown."""

    @property
    def known_mean(self) -> float | None:
        """The mean, unless it is only a lower bound, which would make leaving cases stuck look good."""
        return None if self.at_least else self.mean


class Difference(Estimate, frozen=True):
    """The estimated difference of a response between a scenario and the baseline."""

    significant: bool = False
    """Whether the interval leaves out 0."""


def estimate(values: Values, at_least: bool = False) -> Estimate:
    sample = Sample(values)
    if at_least:
        return Estimate(None if None in values else sample.mean, None, sample.count, True)
    return Estimate(sample.mean, sample.half_width, sample.count)


def paired_difference(values: Values, baseline: Values) -> Difference:
    """The mean of `values` less `baseline`, taken replication by replication.

    Replications with the same number have the same random numbers, so much of their noise cancels out.
    """
    pairs = ((a, b) for a, b in zip(values, baseline, strict=False) if a is not None and b is not None)
    sample = Sample(0.0 if abs(a - b) <= _ROUNDING_ERROR * abs(b) else a - b for a, b in pairs)
    mean, half_width = sample.mean, sample.half_width
    return Difference(mean, half_width, sample.count, False, half_width is not None and abs(mean or 0) > half_width)


class StepWait(Struct, frozen=True):
    """The mean wait at one activity, over all replications and in each."""

    estimate: Estimate
    values: list[float | None]


class Outcome(Struct, frozen=True):
    """What one scenario gave. `responses`, `differences` and `values` are keyed by the name of the response."""

    name: str
    variables: dict[str, Any]
    """The scenario's values of the variables that any scenario changes."""
    replications: int
    responses: dict[str, Estimate]
    differences: dict[str, Difference]
    """Each response less that of the baseline. Empty for the baseline itself."""
    values: dict[str, list[float | None]]
    """Each response's value in each replication."""
    warnings: list[str]
    statistics: dict[str, Any]
    half_widths: dict[str, Any]
    all_cases: AllCases | None = None
    waits: dict[str, StepWait] = {}
    """By the id of the activity. Only where scenarios are compared, and not for those of sweeps."""
    end_time: float = 0
    """The mean time at which its runs ended."""

    def headline(self) -> Results:
        """Its figures as people are shown them, with the times and costs of all cases."""
        return headline(
            Results(0, 0, self.replications, self.warnings, self.statistics, self.half_widths, self.all_cases)
        )

    def longer_than(self, other: "Outcome") -> float:
        """By how much its runs last longer, if that is enough to show in totals over time such as wages. Else 0."""
        more = self.end_time - other.end_time
        return more if abs(more) > _NOTICEABLE * other.end_time else 0

    def less(self, other: "Outcome", response: str) -> Difference:
        """The paired difference of a response from that of another scenario."""
        if self.responses[response].at_least or other.responses[response].at_least:
            return Difference(None, None, 0, at_least=True)
        return paired_difference(self.values[response], other.values[response])


class Comparison(Struct, frozen=True):
    """The outcomes of an experiment's scenarios. Its fields are those of `modeler experiment --json`."""

    seed: int
    responses: tuple[Response, ...]
    baseline: str
    scenarios: list[Outcome]
    notes: list[str] = []
    first_replication: int = 1

    def __getitem__(self, name: str) -> Outcome:
        return {scenario.name: scenario for scenario in self.scenarios}[name]

    def against(self, baseline: str) -> Self:
        """A copy in which the differences are taken from the scenario of that name."""
        base = self[baseline]

        def differences(scenario: Outcome) -> dict[str, Difference]:
            compared = {} if scenario is base else scenario.values
            return {name: scenario.less(base, name) for name in compared}

        return replace(
            self, baseline=baseline, scenarios=[replace(s, differences=differences(s)) for s in self.scenarios]
        )

    def rows(self) -> list[Row]:
        """A table with a row for each scenario and response."""
        rows = []
        for scenario in self.scenarios:
            for name, found in scenario.responses.items():
                change = scenario.differences.get(name)
                figures = {
                    "response": name,
                    "replications": found.count,
                    "mean": found.mean,
                    "half_width": found.half_width,
                    "difference": change and change.mean,
                    "difference_half_width": change and change.half_width,
                    "significant": change and change.significant,
                    "at_least": found.at_least,
                }
                rows.append(row_of({"scenario": scenario.name}, scenario.variables, figures))
        return rows

    def figure_rows(self) -> list[Row]:
        """A table with a row for each scenario and figure of the statistics."""
        return [
            {"scenario": scenario.name} | row
            for scenario in self.scenarios
            for row in results_rows(scenario.statistics, scenario.half_widths, scenario.all_cases)
        ]

    def replication_rows(self) -> list[Row]:
        """A table with a row for each scenario and replication, and a column for each response."""
        return [
            row_of(
                {"scenario": scenario.name, "replication": self.first_replication + index},
                scenario.variables | {name: values[index] for name, values in scenario.values.items()},
                {},
            )
            for scenario in self.scenarios
            for index in range(scenario.replications)
        ]


def results_rows(
    statistics: dict[str, Any], half_widths: dict[str, Any] | None, whole: AllCases | None
) -> Iterator[Row]:
    """A row for each figure, and then for each of all cases, whose names start with "all_cases."."""
    yield from figure_rows(statistics, half_widths)
    if whole:
        yield from figure_rows(whole.statistics, whole.half_widths, "all_cases.")


def figure_rows(statistics: dict[str, Any], half_widths: dict[str, Any] | None, start: str = "") -> Iterator[Row]:
    for name, value in statistics.items():
        half_width = (half_widths or {}).get(name)
        if isinstance(value, dict):
            yield from figure_rows(value, half_width, f"{start}{name}.")
        else:
            yield {"figure": start + name, "mean": value, "half_width": half_width}


def row_of(before: Row, named_by_user: Row, after: Row) -> Row:
    """Joins columns into a row. A name of the user's that clashes with a fixed one, such as "mean", gets a "_"."""
    middle = {f"{name}_" if name in before or name in after else name: value for name, value in named_by_user.items()}
    return before | middle | after
