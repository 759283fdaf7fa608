"""The figures of an element over all copies of its process."""

from collections.abc import Callable
from typing import Any, TypeVar

from modeler.engine.building.run_context import RunContext
from modeler.engine.reporting.spans import Ratio, Span, ratio
from modeler.engine.statistics.levels import Level
from modeler.engine.statistics.registry import Counter, StatisticsRegistry
from modeler.engine.statistics.tallies import Tally
from modeler.model.elements.base import Element

E = TypeVar("E", bound=Element)

_ONLY_BY_COPY = ("partitions", "units")
"""These turn up during a run, and differ from copy to copy."""


def over_copies(run: RunContext, element: E, figures_of: Callable[[E], dict[str, Any]]) -> dict[str, Any]:
    """An element's figures. If it has copies, their totals, with the figures of each under `copies`.

    Totals of levels and tallies are kept up from the first call on, so that must come before the run's first step.
    """
    copies: Any = run.copies.members.get(element.id)
    if copies is None:
        return figures_of(element)
    trees = [figures_of(each) for each in copies]
    total: dict[str, Any] = _total(run.registry, trees)
    return total | {"copies": {str(number): tree for number, tree in enumerate(trees, 1)}}


def _total(registry: StatisticsRegistry, parts: list[Any]) -> Any:
    first = parts[0]
    if isinstance(first, dict):
        names = (name for name in first if name not in _ONLY_BY_COPY and all(name in part for part in parts))
        return {name: _total(registry, [part[name] for part in parts]) for name in names}
    if isinstance(first, Level):
        return first.part_of or _total_level(registry, parts)
    if isinstance(first, Tally):
        return first.part_of or _total_tally(registry, parts)
    if isinstance(first, Counter):
        return lambda span: sum(map(span.count, parts))
    if isinstance(first, Ratio):
        return ratio(
            lambda span: sum((part(span) or 0) * part.whole(span) for part in parts),
            lambda span: sum(part.whole(span) for part in parts),
        )

    def added(span: Span) -> float | None:
        values = [value for part in parts if (value := part(span)) is not None]
        return sum(values) if values else None

    return added


def _total_level(registry: StatisticsRegistry, parts: list[Level]) -> Level:
    if parts[0].maxima is None:
        return parts[0]  # The content of a block that takes no time, which is always 0.
    total = registry.level(parts[0].scale)
    total.start_at(sum(part.current for part in parts))
    for part in parts:
        part.part_of, part.is_followed = total, True
    return total


def _total_tally(registry: StatisticsRegistry, parts: list[Tally]) -> Tally:
    if parts[0].zeros_from is not None:
        stays = Tally(1.0)
        stays.zeros = sum(part.zeros for part in parts)
        stays.zeros_from = [counter for part in parts for counter in part.zeros_from or ()]
        return stays
    total = registry.tally(parts[0].scale)
    for part in parts:
        part.part_of, part.is_plain = total, False
    return total
