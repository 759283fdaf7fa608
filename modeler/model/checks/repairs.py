"""Repairs that could never start, because they need more units than there can be."""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate

from modeler.model.checks.faults import error, quoted
from modeler.model.checks.known_names import KnownNames, requested
from modeler.model.elements.resources import Failure, Resource
from modeler.model.elements.schedules import Schedule
from modeler.model.fields import Expression
from modeler.model.loads.means import Means
from modeler.model.model import Model
from modeler.model.opening_times import periods_in_cycle
from modeler.model.problems import Problem


def problems(known: KnownNames) -> Iterator[Problem]:
    model = known.model
    stops = [(each, *stop) for each in model.resources for stop in enumerate(each.failures) if stop[1].resources]
    if stops:
        means = Means(model)
        for resource, index, stop in stops:
            yield from _too_many(model, means, resource, index, stop)


def _too_many(model: Model, means: Means, stopped: Resource, index: int, stop: Failure) -> Iterator[Problem]:
    needed: dict[tuple[str, ...], float] = defaultdict(float)
    for place, request in enumerate(stop.resources):
        names = tuple(requested([request]))
        options = [each for name in names if isinstance(each := model.by_name.get(name), Resource)]
        if not names or len(options) < len(names) or (units := means.constant(request.units)) is None:
            continue
        needed[names] += units
        most = max(max(_most_units(model, means, each) - (each is stopped), 0) for each in options)
        if needed[names] > most + 1e-9:
            message = (
                f"The repair could never start: it needs {needed[names]:g} of {quoted(names, ' or '.join)},"
                f" and can get at most {most:g}."
            )
            if stopped in options:
                message += " The unit that has stopped cannot do its own repair."
            if any(each.allocations for each in options):
                message += " Units that are allocated to lanes do no repairs."
            yield error(stopped, ("failures", index, "resources", place), message)


def _most_units(model: Model, means: Means, resource: Resource) -> float:
    """No fewer than the resource's own pool can ever have. Infinite if only a run can tell."""

    def amount(units: Expression | None) -> float:
        value = means.constant(resource.own_units if units is None else units)
        return math.inf if value is None else value

    if not isinstance(schedule := model.by_name.get(resource.schedule or ""), Schedule):
        return amount(None)
    periods = [(stretch, amount(units)) for stretch, units in periods_in_cycle(model, schedule)]
    cycle = means.constant(schedule.cycle) or 0
    if not all(math.isfinite(start + end + units) for (start, end), units in periods):
        return math.inf
    periods += [((start + cycle, end + cycle), units) for (start, end), units in periods] if cycle else []
    changes = sorted(each for (start, end), units in periods for each in ((start, units), (end, -units)))
    return max(accumulate((units for _, units in changes), initial=0.0))
