"""What keeps a run without an end time going, and when it ends all the same."""

from collections.abc import Iterator

from modeler.model.elements.base import Element
from modeler.model.elements.blocks import Source
from modeler.model.elements.schedules import Schedule
from modeler.model.model import Model


def ends_with_last_case(model: Model) -> bool:
    """Whether the run has no end time, and ends once its sources have stopped and no case can get any further."""
    run = model.run
    if run.until is not None:
        return False
    sources = [block for block in model.blocks if isinstance(block, Source)]
    if not any(source.counted for source in sources) or any(_never_stops(model, source) for source in sources):
        return False
    return run.drain or (run.stop_when is None and next(endless_elements(model), None) is not None)


def lets_cases_finish(model: Model) -> bool:
    return model.run.drain or ends_with_last_case(model)


def _never_stops(model: Model, source: Source) -> bool:
    """Whether a source would make tokens for as long as the run lasts."""
    if source.limit is not None or (source.every, source.rates, source.appointments, source.population) == (None,) * 4:
        return False
    schedule = model.by_name.get(source.hours or "")
    return source.population is not None or not isinstance(schedule, Schedule) or _repeats(schedule)


def _repeats(schedule: Schedule) -> bool:
    return bool(schedule.weekly) or schedule.cycle is not None


def endless_elements(model: Model) -> Iterator[Element]:
    """The elements for which something is always due."""
    yield from (block for block in model.blocks if isinstance(block, Source) and _never_stops(model, block))
    yield from filter(_repeats, model.schedules)
    yield from (material for material in model.materials if material.regular or material.review_every is not None)
    yield from (resource for resource in model.resources if any(f.basis == "clock" for f in resource.failures))
