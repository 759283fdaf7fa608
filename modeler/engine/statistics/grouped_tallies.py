"""Tallies that are grouped by the values of labels, and the service levels that judge them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from modeler.engine.core.fixed_point import MAX_PARTITIONS, whole
from modeler.engine.errors import RunError
from modeler.engine.evaluation.codes import OBJECT
from modeler.engine.evaluation.names import Label
from modeler.engine.evaluation.value_index import ValueIndex
from modeler.engine.evaluation.values import as_key, format_value
from modeler.engine.statistics.registry import StatisticsRegistry
from modeler.engine.statistics.tallies import Tally
from modeler.engine.tokens.token import Token, is_counted

if TYPE_CHECKING:
    from modeler.engine.calendars import Calendar
    from modeler.engine.errors import Site
    from modeler.engine.evaluation.formula import Formula

_UNUSED: Final = Tally(1.0)


@final
class LabelGrouping:
    """A grouping of statistics by one label. It numbers the label's values as they turn up."""

    def __init__(self, label: Label, site: Site) -> None:
        self.label: Final = label
        self.site: Final = site
        self.by_value: Final = ValueIndex([])
        self.names: Final[dict[str, int]] = {}

    def index_of(self, token: Token) -> i64:
        """Returns the index of the token's group, or -1 if it lacks the label."""
        slot = self.label.slot
        code = token.labels[slot]
        if code != code and not self.label.zero_until_set:
            return -1
        index = self.by_value.find_code(code, self.label.codes) if code == code and code != OBJECT else i64(-1)
        return index if index >= 0 else self._look_up(token)

    def _look_up(self, token: Token) -> i64:
        value = self.label.find(token)
        if value is None:
            return -1
        key = as_key(value)
        index = self.by_value.find(key)
        if index < 0:
            if len(self.by_value.all) >= MAX_PARTITIONS:
                raise self.site.error(f'"{self.label.name}" has more than {MAX_PARTITIONS:,} values.', token.id)
            index = self.names.setdefault(format_value(value), len(self.names))
            self.by_value.add(key, index)
        return index


@final
class TalliesByValue:
    """One figure's tallies for one grouping: a tally for each value of the label."""

    def __init__(self, registry: StatisticsRegistry, grouping: LabelGrouping, scale: float) -> None:
        self.registry: Final = registry
        self.grouping: Final = grouping
        self.tallies = vec[Tally]()
        self.scale = scale

    def observe(self, token: Token, value: float, when: float, is_measured: bool) -> None:
        index = self.grouping.index_of(token)
        if index >= 0:
            tally = self.tallies[index] if index < len(self.tallies) else _UNUSED
            if tally is _UNUSED:
                tally = self._add(index)
            tally.record(value, when, is_measured)

    def _add(self, index: i64) -> Tally:
        while len(self.tallies) <= index:
            self.tallies = append(self.tallies, _UNUSED)
        self.tallies[index] = self.registry.tally(self.scale)
        return self.tallies[index]

    def used(self) -> list[tuple[int, Tally]]:
        return [(index, tally) for index, tally in enumerate(self.tallies) if tally is not _UNUSED]


@final
class GroupedTally(Tally):
    """A tally that also keeps a tally for each group of each grouping, and reports to its service levels."""

    def __init__(
        self,
        registry: StatisticsRegistry,
        scale: float,
        groupings: list[LabelGrouping],
        grouped_with: GroupedTally | None = None,
    ) -> None:
        super().__init__(scale)
        self.detailed = bool(groupings)
        own = vec[TalliesByValue]([TalliesByValue(registry, grouping, scale) for grouping in groupings])
        self.by: Final[vec[TalliesByValue]] = own if grouped_with is None else grouped_with.by
        self.only_by: Final = self.by[0] if len(groupings) == 1 else None
        self.targets = vec[ServiceTarget]()
        registry.keep_tally(self)

    def judge_by(self, target: ServiceTarget) -> None:
        self.targets = append(self.targets, target)
        self.detailed = True

    def is_bare(self) -> bool:
        """Whether `take` does all that `observe_for` would, which the hottest callers make use of."""
        return self.is_plain and not self.detailed

    def observe_for(self, token: Token, scaled: float, began: float) -> None:
        """Records an observation of a case or a wait that began at this tick."""
        if self.is_bare():
            self.take(scaled)
        else:
            self.record_for(token, scaled, began, self.period.holds(began))

    def record_for(self, token: Token, scaled: float, when: float, is_measured: bool) -> None:
        """As `record`, and also in the token's groups and against the service levels."""
        self.record(scaled, when, is_measured)
        if self.detailed:
            if self.only_by is not None:
                self.only_by.observe(token, scaled, when, is_measured)
            else:
                for place in range(len(self.by)):
                    self.by[place].observe(token, scaled, when, is_measured)
            if len(self.targets) and is_counted(token):
                self._judge(token, scaled / self.scale, when, is_measured)

    def _judge(self, token: Token, value: float, when: float, is_measured: bool) -> None:
        for target in self.targets:
            target.met.record_for(token, 1.0 if target.is_met_by(token, value, when) else 0.0, when, is_measured)

    def miss(self, token: Token, began: float) -> None:
        """Counts a token that gave up against each service level. There is nothing to observe for it."""
        if is_counted(token):
            for target in self.targets:
                target.met.observe_for(token, 0.0, began)

    def observe_unfinished(self, token: Token, so_far: float, began: float) -> None:
        """Records a wait or a case that will never be over, and so meets no target."""
        targets, self.targets = self.targets, vec[ServiceTarget]()
        self.observe_for(token, so_far, began)
        self.targets = targets
        self.miss(token, began)

    def miss_if_overdue(self, token: Token, so_far: float, began: float) -> None:
        """Counts a wait or a case that is not over against each service level whose target it is past already."""
        for target in self.targets:
            try:
                is_overdue = not target.is_met_by(token, so_far / self.scale, began)
            except RunError:
                continue  # The target reads a label that the token has yet to get.
            if is_overdue:
                target.met.record_for(token, 0.0, began, False)  # The figures of all cases will get its real outcome.


@final
class ServiceTarget:
    """A service level: the limit for an observation, and a tally of 1 for each within it and 0 for each other."""

    def __init__(self, within: Formula, met: GroupedTally, calendar: Calendar | None, looks_back: bool) -> None:
        self.within: Final = within
        self.met: Final = met
        self.calendar: Final = calendar
        """The schedule whose open time alone counts, if any."""
        self.looks_back = looks_back
        """Whether an observation's tick is the end of the time that it measures, as in a Record block, or its start."""

    def is_met_by(self, token: Token, value: float, when: float) -> bool:
        if self.calendar is not None and value > 0.0:
            value = self._open_part(self.calendar, value, when)
        # Times are exact to a microsecond, but their quotients are not.
        limit = self.within.number(token)
        return value <= limit + 1e-12 * abs(limit)

    def _open_part(self, calendar: Calendar, length: float, when: float) -> float:
        ticks_per_unit = self.within.kernel.ticks_per_unit
        ticks = length * ticks_per_unit
        start, end = (max(when - ticks, 0.0), when) if self.looks_back else (when, when + ticks)
        return float(calendar.open_between(whole(start), whole(end))) / ticks_per_unit
