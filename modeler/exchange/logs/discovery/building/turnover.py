"""Writes the members who join or leave during the log, as variables that an Assign block keeps up to date."""

import numpy as np

from modeler.exchange.logs.discovery.building.context import Context
from modeler.exchange.logs.discovery.calendars import DAY
from modeler.exchange.logs.discovery.resources.rosters import Vacancies
from modeler.expressions.parser import format_name
from modeler.model.elements.blocks import Assign
from modeler.model.fields import Expression, Pairs


class Turnover:
    """The vacancies of a model's resources."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._by_date: dict[str, str] = {}

    def units(self, resource: str, units: int, vacancies: Vacancies | None) -> Expression:
        """A resource's units, less those that are vacant at the time. One is always left."""
        if vacancies is None:
            return units
        fewest = int(vacancies.counts.min())
        units = max(units - fewest, 1)
        counts = np.minimum(vacancies.counts - fewest, units - 1).tolist()
        if not any(counts):
            return units
        context, first = self._context, self._context.found.arrivals.min() // DAY
        name, expression = context.found.attributes.new_label(f"{resource} vacancies"), str(counts[-1])
        for day, count in reversed(list(zip(np.maximum(vacancies.days - first, 0).tolist(), counts, strict=False))):
            expression = f"if(now() < {day:.0f} d, {count}, {expression})"
        context.variables[name], self._by_date[name] = counts[0], expression
        text = f"members join or leave, and the model follows the log's dates by the variable {name}."
        context.assume("Resource", resource, text)
        return f"{units} - {format_name(name)}"

    def blocks(self) -> list[Assign]:
        """The block that each case passes as it arrives, if one is needed."""
        text = "The posts that nobody filled at each date of the log. Set them to 0 for full staff throughout."
        if not self._by_date:
            return []
        return [Assign(name=self._context.names.take("Staff by date"), description=text, set=Pairs(self._by_date))]
