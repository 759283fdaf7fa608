"""Finds resources that are never on shift together, so that work which needs them all is never done."""

import math
from collections.abc import Iterable
from itertools import combinations

from modeler.model.elements.resources import Resource
from modeler.model.model import Model
from modeler.model.opening_times import Stretch, in_both, opening_times


class ShiftOverlap:
    """Compares the shifts of a model's resources, each set of schedules once. The model must have passed its check."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._stretches: dict[str, list[Stretch]] = {}
        self._verdicts: dict[frozenset[str], bool] = {}

    def never_together(self, pools: Iterable[tuple[str, str | None]]) -> list[str]:
        """Of these resources, each with its schedule: two whose shifts never overlap, or else all if they never do."""
        schedules = {name: schedule for name, schedule in pools if schedule and self._keeps_to_shifts(name)}
        if not self._are_apart(schedules.values()):
            return []
        pairs = (pair for pair in combinations(schedules, 2) if self._are_apart(map(schedules.__getitem__, pair)))
        return list(next(pairs, schedules))

    def _keeps_to_shifts(self, name: str) -> bool:
        resource = self._model.by_name[name]
        return isinstance(resource, Resource) and resource.stay_while is None and not resource.late_breaks

    def _are_apart(self, schedules: Iterable[str]) -> bool:
        key = frozenset(schedules)
        if key not in self._verdicts:
            self._verdicts[key] = len(key) > 1 and _never_overlap([self._on_shift(name) for name in key])
        return self._verdicts[key]

    def _on_shift(self, schedule: str) -> list[Stretch]:
        if schedule not in self._stretches:
            self._stretches[schedule] = list(opening_times(self._model, schedule, staffed_only=True))
        return self._stretches[schedule]


def _never_overlap(schedules: list[list[Stretch]]) -> bool:
    """A schedule that repeats is known up to its last, endless stretch, by which the others must have shown theirs."""
    if not all(schedules):
        return False
    known_until = min((each[-1][0] for each in schedules if each[-1][1] == math.inf), default=math.inf)
    common = iter(schedules[0])
    for each in schedules[1:]:
        common = in_both(common, iter(each))
    is_shown = all((each[0] if each[-1][1] == math.inf else each[-1])[1] <= known_until for each in schedules)
    overlaps = (start for start, end in common if not math.isclose(start, end))
    return is_shown and next(overlaps, math.inf) >= known_until
