"""The results of many replications as one, in memory that does not grow with their number."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from modeler.analysis.results.intervals import Sample
from modeler.engine.reporting.results import AllCases, Results
from modeler.model.figure_specs import STATE_TITLES
from modeler.model.figures import whole_if_possible
from modeler.model.natural_order import natural_key

_MOST_WARNINGS = 50
_NAME_OR_NUMBERS = re.compile(r'("[^"]*")| This happened [\d,]+ times\.| It grows in cop[^.]*\.|\d[\d,. ]*(?:and \d+)?')


def value_if_absent(name: str, is_of_tally: bool) -> float | None:
    """The value of a figure of a partition, label value or unit that never turned up: counts are 0, others unknown."""
    is_share = name in ("share", "utilization") or name in STATE_TITLES
    return None if is_share or (is_of_tally and name not in ("count", "unfinished")) else 0


class _Branch:
    def __init__(self) -> None:
        self.visits = 0
        self.children: dict[str, Any] = {}
        self.has_late_names = False
        """Whether a label's value or a partition turned up only after the first replication, and so out of order."""

    def add(self, figures: dict[str, Any]) -> None:
        self.visits += 1
        children = self.children
        for name, value in figures.items():
            if name not in children:
                children[name] = _Branch() if isinstance(value, dict) else Sample()
                self.has_late_names |= self.visits > 1
            children[name].add(value)

    def read(self, figure: Callable[[Sample], float | None], replications: int) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for name in sorted(self.children, key=natural_key) if self.has_late_names else self.children:
            child = self.children[name]
            if isinstance(child, _Branch):
                found[name] = child.read(figure, replications)
            else:
                absent = value_if_absent(name, "p50" in self.children)
                found[name] = _plain(figure(child.with_more(absent, replications - self.visits)))
        return found


def _plain(number: float | None) -> float | None:
    return None if number is None else whole_if_possible(number)


@dataclass
class _Warning:
    text: str
    first: int
    replications: int = 0
    varies: bool = False

    def to_text(self, total: int) -> str:
        if self.replications == 1:
            return self.text if total == 1 else f"In replication {self.first}: {self.text}"
        share = f"all {total:,}" if self.replications == total else f"{self.replications:,} of {total:,}"
        example = f", as in replication {self.first}" if self.varies or self.replications < total else ""
        return f"In {share} replications{example}: {self.text}"


class Summary:
    """Accumulates the results of replications into means, half-widths and merged warnings."""

    def __init__(self) -> None:
        self.count = 0
        self._end_time, self._activations, self._statistics = Sample(), Sample(), _Branch()
        self._unfinished, self._all_cases = Sample(), _Branch()
        self._warnings: dict[str, _Warning] = {}

    def add(self, replication: int, results: Results) -> None:
        self.count += 1
        self._end_time.add(results.end_time)
        self._activations.add(results.activations)
        self._statistics.add(results.statistics)
        if results.all_cases:
            self._unfinished.add(results.all_cases.unfinished)
            self._all_cases.add(results.all_cases.statistics)
        seen: dict[str, int] = {}
        for text in results.warnings:
            # Warnings that differ only in their counts, times, copies and tokens are one.
            kind = _NAME_OR_NUMBERS.sub(r"\1", text)
            seen[kind] = seen.get(kind, 0) + 1
            kind += str(seen[kind])
            if kind in self._warnings or self.count == 1 or len(self._warnings) < _MOST_WARNINGS:
                warning = self._warnings.setdefault(kind, _Warning(text, replication))
                warning.replications += 1
                warning.varies |= text != warning.text

    def warnings(self) -> list[str]:
        return [warning.to_text(self.count) for warning in self._warnings.values()]

    def results(self) -> Results:
        """The results so far, in which each figure is its mean over the replications in which it has a value."""
        return Results(
            _plain(self._end_time.mean) or 0,
            _plain(self._activations.mean) or 0,
            self.count,
            self.warnings(),
            *self._means_and_half_widths(self._statistics),
            AllCases(_plain(self._unfinished.mean) or 0, *self._means_and_half_widths(self._all_cases))
            if self._all_cases.visits
            else None,
        )

    def _means_and_half_widths(self, branch: _Branch) -> tuple[dict[str, Any], dict[str, Any]]:
        return branch.read(lambda each: each.mean, self.count), branch.read(lambda each: each.half_width, self.count)
