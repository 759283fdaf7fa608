"""The user's own figures: service levels, and breakdowns by label."""

from __future__ import annotations

from math import nan
from typing import TYPE_CHECKING, Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from modeler.engine.core.fixed_point import MAX_PARTITIONS
from modeler.engine.evaluation.names import OBJECT, Label
from modeler.engine.evaluation.value_index import ValueIndex
from modeler.engine.evaluation.values import as_key, format_value
from modeler.engine.statistics.registry import StatisticsRegistry
from modeler.engine.statistics.tallies import Tally
from modeler.engine.tokens.token import Token

if TYPE_CHECKING:
    from modeler.engine.errors import Site
    from modeler.engine.evaluation.formula import Formula

_UNUSED: Final = Tally(1.0)


@final
class LabelGrouping:
    """Numbers the values of one label as they turn up."""

    def __init__(self, label: Label, site: Site) -> None:
        self.label: Final = label
        self.site: Final = site
        self.by_value: Final = ValueIndex([])
        self.by_code: Final = ValueIndex([])
        """By what the label's slot holds, which spares making a text."""
        self.names: Final[dict[str, int]] = {}
        self.latest_code: float = nan
        self.latest_index: i64 = -1
        """A token is looked up for several figures in a row."""

    def index_of(self, token: Token) -> i64:
        """-1 if the token lacks the label."""
        code = token.labels[self.label.slot]
        if code == self.latest_code:
            return self.latest_index
        if code != code and not self.label.zero_until_set:
            return -1
        if not code > OBJECT:
            index = self._look_up(token)
        elif (index := self.by_code.find_float(code)) < 0:
            index = self._look_up(token)
            self.by_code.add(code, index)
        self.latest_code, self.latest_index = nan if code == OBJECT else code, index
        return index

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
    """One figure's tallies, by the numbers that a breakdown gives."""

    def __init__(self, registry: StatisticsRegistry, grouping: LabelGrouping, scale: float) -> None:
        self.registry: Final = registry
        self.grouping: Final = grouping
        self.tallies = vec[Tally]()
        self.scale = scale

    def observe(self, token: Token, value: float) -> None:
        index = self.grouping.index_of(token)
        if index >= 0:
            tally = self.tallies[index] if index < len(self.tallies) else _UNUSED
            if tally is _UNUSED:
                tally = self._add(index)
            tally.observe(value)

    def _add(self, index: i64) -> Tally:
        while len(self.tallies) <= index:
            self.tallies = append(self.tallies, _UNUSED)
        self.tallies[index] = self.registry.tally(self.scale)
        return self.tallies[index]

    def used(self) -> list[tuple[int, Tally]]:
        return [(index, tally) for index, tally in enumerate(self.tallies) if tally is not _UNUSED]


@final
class GroupedTally(Tally):
    """A tally, the same for each value of each label of the breakdowns, and the service levels that judge it."""

    def __init__(self, registry: StatisticsRegistry, scale: float, groupings: list[LabelGrouping]) -> None:
        super().__init__(scale)
        self.detailed = bool(groupings)
        self.by: Final = vec[TalliesByValue]([TalliesByValue(registry, grouping, scale) for grouping in groupings])
        self.only_by: Final = self.by[0] if len(groupings) == 1 else None
        self.targets = vec[ServiceTarget]()
        registry.keep_tally(self)

    def judge_by(self, target: ServiceTarget) -> None:
        self.targets = append(self.targets, target)
        self.detailed = True

    def observe_for(self, token: Token, scaled: float) -> None:
        self.observe(scaled)
        if self.detailed:
            if self.only_by is not None:
                self.only_by.observe(token, scaled)
            else:
                for place in range(len(self.by)):
                    self.by[place].observe(token, scaled)
            if len(self.targets):
                self._judge(token, scaled / self.scale)

    def _judge(self, token: Token, value: float) -> None:
        for target in self.targets:
            # Times are exact to a microsecond, but their quotients are not.
            limit = target.within.number(token)
            target.met.observe_for(token, 1.0 if value <= limit + 1e-12 * abs(limit) else 0.0)

    def miss(self, token: Token) -> None:
        """The token gave up, so there is nothing to observe, but it counts against each target."""
        for target in self.targets:
            target.met.observe_for(token, 0.0)


@final
class ServiceTarget:
    def __init__(self, within: Formula, met: GroupedTally) -> None:
        self.within: Final = within
        self.met: Final = met
