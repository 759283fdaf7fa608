"""Why a model has no steady state, as far as that can be known before a run."""

import math
from itertools import islice

from modeler.model.checks.known_names import KnownNames, requested
from modeler.model.data.loader import Data
from modeler.model.elements.base import Element
from modeler.model.elements.blocks import Cancel, Source
from modeler.model.loads import expected_loads
from modeler.model.loads.averages import Averages
from modeler.model.model import Model
from modeler.model.opening_times import opening_times

_ROUNDING = 1e-6


def why_terminating(model: Model, data: Data) -> str | None:
    """A clause that says why a checked model stands for one period with a start and an end, if it does."""
    if model.run.drain:
        return "arrivals stop and the cases under way finish"
    if model.run.until is None:
        return "the run ends when its arrivals are used up" if model.run.stop_when is None else None
    averages, sources = Averages(model, data), [b for b in model.blocks if isinstance(b, Source) and b.counted]
    reasons = [_why_finite(model, averages, source) for source in sources]
    if reasons and all(reasons):
        return reasons[0]
    schedules = {resource.schedule for resource in model.resources if resource.own_units != 0 or resource.schedule}
    schedules |= {allocation.schedule for resource in model.resources for allocation in resource.allocations}
    if schedules and all(_opens_once(model, name) for name in schedules):
        return "the run covers a single shift"
    return None


def why_overloaded(model: Model, data: Data) -> str | None:
    """A clause that names what gets more work than it can do, while no token that waits for it can leave.

    A load of just 100% is too much only if something is random.
    """
    if any(isinstance(block, Cancel) for block in model.blocks):
        return None
    has_no_shows = any(isinstance(b, Source) and b.appointments and b.appointments.no_show for b in model.blocks)
    is_random = (
        bool(data.rates)
        or has_no_shows
        or any(use.usage.draws for facts in KnownNames(model, data).facts for use in facts.uses)
    )
    most = 1 - _ROUNDING if is_random else 1 + _ROUNDING
    for element_id, load in expected_loads(model, data).items():
        if most < load.share < math.inf and not _can_be_left(model, element := model.by_id[element_id]):
            return f'the expected load of "{element.name}" is {load.share:.0%}'
    return None


def _why_finite(model: Model, averages: Averages, source: Source) -> str | None:
    if source.rows is not None or source.file is not None:
        return f'"{source.name}" has a fixed list of arrivals'
    expected = averages.arrivals(source) * (model.run.until or 0)
    if source.limit is not None and not expected < averages.of(source.limit) * (1 - _ROUNDING):
        return f'"{source.name}" stops at its limit'
    if source.population is None and _opens_once(model, source.hours):
        return f'the run covers a single opening period of "{source.hours}"'
    return None


def _opens_once(model: Model, schedule: str | None) -> bool:
    """Whether a schedule that does close has no second opening period in the run."""
    in_run = [end for start, end in islice(opening_times(model, schedule), 2) if start < (model.run.until or 0)]
    return len(in_run) < 2 and math.inf not in in_run


def _can_be_left(model: Model, element: Element) -> bool:
    """Whether tokens that wait at an activity, or for a resource, may give up or be turned away."""
    return any(
        flow.outlet != "out"
        for block in model.blocks
        if block is element or element.name in requested(getattr(block, "resources", ()) if block.holds_tokens else ())
        for flow in model.flows_from[block.name]
    )
