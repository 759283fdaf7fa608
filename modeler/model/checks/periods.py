"""The periods of schedules, rates and slots. Variables may set them, so each run tests them with its own values."""

import math
from collections.abc import Iterator

from modeler.model.checks.faults import Fault, error
from modeler.model.checks.known_names import KnownNames
from modeler.model.checks.values import number_fault
from modeler.model.elements.base import Element
from modeler.model.elements.blocks import Source
from modeler.model.elements.schedules import Schedule
from modeler.model.fields import Fixed, walk
from modeler.model.fixed_values import fixed
from modeler.model.model import Model
from modeler.model.problems import Problem


def problems(known: KnownNames) -> Iterator[Problem]:
    return period_problems(known.model)


def period_problems(model: Model) -> Iterator[Problem]:
    for source in model.blocks:
        if isinstance(source, Source) and (source.rates or source.appointments):
            yield from (error(source, *fault) for fault in range_faults(model, source))
    for schedule in model.schedules:
        faults = list(range_faults(model, schedule)) or _order_faults(model, schedule)
        yield from (error(schedule, *fault) for fault in faults)


def range_faults(model: Model, element: Element) -> Iterator[Fault]:
    """Checks the expressions in an element's `Fixed` fields. Plain numbers are checked with all other numbers."""
    for path, field, value in walk(element):
        if isinstance(value, str) and field.has(Fixed):
            if math.isnan(number := fixed(model, value)):
                yield path, "It can be made only of numbers, variables that hold a number, and + - * / ^."
            elif fault := number_fault(field, number, model.unit_seconds):
                yield path, fault


def _order_faults(model: Model, schedule: Schedule) -> Iterator[Fault]:
    cycle = math.inf if schedule.cycle is None else fixed(model, schedule.cycle)
    stretches = [(fixed(model, each.from_), fixed(model, each.to), i) for i, each in enumerate(schedule.periods)]
    for start, end, index in stretches:
        if end <= start:
            yield ("periods", index, "to"), f"It must end after it starts, at {start:g}."
        elif end > cycle:
            yield ("periods", index, "to"), f"It ends at {end:g}, after the cycle of {cycle:g}."
