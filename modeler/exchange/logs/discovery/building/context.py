"""What the builders of a model share."""

from dataclasses import dataclass

import numpy as np

from modeler.exchange.imported import Names, Remark
from modeler.exchange.logs.discovery.arrays import members_by_key
from modeler.exchange.logs.discovery.building.distributions import Distributions
from modeler.exchange.logs.discovery.building.schedules import Schedules
from modeler.exchange.logs.discovery.calendars import DAY, Calendar
from modeler.exchange.logs.discovery.conditions.attributes import Attributes
from modeler.exchange.logs.discovery.resources.staffing import Staffing
from modeler.exchange.logs.discovery.routing.graph import Node, Routes
from modeler.exchange.logs.discovery.routing.route_chain import Decision
from modeler.exchange.logs.discovery.waits.delay_bounds import DelayBounds
from modeler.exchange.logs.log import Floats, Log
from modeler.model.model import Model, Table, TimeUnit
from modeler.model.plain_words import format_duration


def in_words(seconds: float) -> str:
    """A time for a remark, such as "14.2 min"."""
    return format_duration(Model(time_unit="seconds"), seconds)


@dataclass(frozen=True)
class Findings:
    """All that was found in a log."""

    log: Log
    routes: Routes
    staffing: Staffing
    delay_bounds: DelayBounds
    attributes: Attributes
    decisions: dict[Node, Decision]
    common: Calendar
    """When the process as a whole is at work."""
    arrivals: Floats
    """When the cases arrived, without those that began before the log does."""


class Context:
    """The findings, with the names, distributions, schedules and remarks of the model so far."""

    def __init__(self, found: Findings, remarks: list[Remark]) -> None:
        log = found.log
        self.found, self.remarks, self.names = found, list(remarks), Names()
        self.cycle_time = float(np.mean(log.case_ends - log.case_starts))
        self.unit: TimeUnit = "seconds" if self.cycle_time < 300 else "minutes" if self.cycle_time < DAY else "hours"
        self.rows_of = members_by_key(log.activity)
        self.activity_names = {number: self.names.take(log.activity_names[number]) for number in self.rows_of}
        pools = enumerate(found.staffing.pools)
        self.pool_names = {number: self.names.take(each.pool.name) for number, each in pools if each.is_resource}
        self.distributions = Distributions(self.unit, self.names.take("Logged values"))
        self.variables: dict[str, int] = {}
        self.tables: list[Table] = []
        """Those besides that of the distributions."""
        self.schedules = Schedules(self.names, log.origin, found.common)

    def assume(self, kind: str, name: str, text: str) -> None:
        self.remarks.append(Remark("Assumed", f'{kind} "{name}"', text, name))
