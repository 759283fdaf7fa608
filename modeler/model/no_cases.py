"""Why a run would have no cases, as far as the model and its data tell."""

import math
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from typing import Any, NamedTuple

from msgspec.structs import replace

from modeler.model.checks.targets import assigned_names
from modeler.model.data.loader import Data
from modeler.model.elements.blocks import Source
from modeler.model.elements.schedules import Schedule
from modeler.model.fields import Pairs, Path
from modeler.model.figures import rounded, whole_if_possible
from modeler.model.fixed_values import fixed
from modeler.model.model import Model
from modeler.model.opening_times import Stretch, in_both, opening_times, repeated
from modeler.model.problems import describe
from modeler.model.slots import slot_times

_TICK = 1e-9
"""Times that differ by less than this are the same."""


class Remedy(NamedTuple):
    """A change to one of the model's own settings that takes a cause away."""

    title: str
    path: Path
    value: Any


class Cause(NamedTuple):
    """A reason why no cases are counted, with the source and the field that it concerns, if any."""

    message: str
    source: Source | None = None
    path: Path = ()
    remedy: Remedy | None = None
    is_too_late: bool = False
    """Whether the source would bring cases in a longer run."""


def causes_of_no_cases(model: Model, data: Data) -> list[str]:
    """A sentence for each known reason why a source brings no cases. The model must have passed its check."""
    return [
        f"{describe(cause.source)}: {cause.message}" if cause.source else cause.message for cause in causes(model, data)
    ]


def causes(model: Model, data: Data) -> list[Cause]:
    """One cause for each counted source that is certain to bring no case between the warm-up and the end."""
    sources = [block for block in model.blocks if isinstance(block, Source)]
    if not sources:
        return [Cause("Nothing arrives, because the model has no source.")]
    if not any(source.counted for source in sources):
        message = 'No cases are counted, because "Count in the case figures" is switched off at every source.'
        return [Cause(message, sources[0], ("counted",))]
    assigned = assigned_names(model)
    constants = replace(model, variables=Pairs({k: v for k, v in model.variables.items() if k not in assigned}))
    found = (
        _zero(model, constants, data, source) or _late(model, data, source) or _early(model, constants, data, source)
        for source in sources
        if source.counted
    )
    return [cause for cause in found if cause]


def closed_throughout(model: Model, name: str) -> tuple[str, Remedy | None] | None:
    """If the named schedule is never open during the run, a clause that says so, and perhaps a remedy."""
    opens, until = next(opening_times(model, name), (math.inf,))[0], model.run.until
    if opens == math.inf:
        return f'the schedule "{name}" is never open', None
    if until is None or opens == 0 or opens < until - _TICK:
        return None
    when, remedy, schedule = _time(model, opens), _longer_run(model, opens), model.by_name[name]
    if isinstance(schedule, Schedule) and schedule.weekly:
        with suppress(OverflowError):
            moment = model.start_time + timedelta(seconds=round(opens * model.unit_seconds))
            when += f" ({moment:%a %H:%M})"
            remedy = Remedy(f"Start the model on {moment:%a at %H:%M}", ("start",), moment.isoformat("T", "minutes"))
    return f'the schedule "{name}" first opens at {when}, and the run ends at {_time(model, until)}', remedy


def _time(model: Model, time: float) -> str:
    return f"{rounded(time)} {model.time_unit}"


def _longer_run(model: Model, first: float) -> Remedy:
    until = whole_if_possible(math.ceil(first) + (model.run.until or 0))
    return Remedy(f"Run until {_time(model, until)}", ("run", "until"), until)


def _zero(model: Model, constants: Model, data: Data, source: Source) -> Cause | None:
    """The cause where an amount is 0. `constants` is the model without the variables that change during a run."""
    rates, rows, booked = source.rates, data.arrivals.get(source.id), source.appointments
    tests: tuple[tuple[object, Path, str], ...] = (
        (source.limit is not None and fixed(model, source.limit) == 0, ("limit",), "its limit is 0"),
        (
            source.population is not None and fixed(model, source.population) == 0,
            ("population",),
            "its population is 0",
        ),
        (source.population is None and fixed(constants, source.quantity) == 0, ("quantity",), "its quantity is 0"),
        (rates and not any(data.rates.get(source.id, [1])), ("rates", "counts"), "all its rates are 0"),
        (rates and fixed(constants, rates.scale) == 0, ("rates", "scale"), "the scale of its rates is 0"),
        (booked and fixed(model, booked.per_slot) == 0, ("appointments", "per_slot"), "its slots have room for 0"),
        (booked and fixed(model, booked.no_show) == 1, ("appointments", "no_show"), "all are no-shows"),
        (rows is not None and not len(rows.times), _rows_path(source), "it has no rows"),
    )
    return next((Cause(f"Nothing arrives, because {why}.", source, path) for holds, path, why in tests if holds), None)


def _rows_path(source: Source) -> Path:
    return ("rows" if source.file is None else "file",)


def _late(model: Model, data: Data, source: Source) -> Cause | None:
    """The cause where the first arrival cannot come before the run ends."""
    until = math.inf if model.run.until is None else model.run.until
    path: Path
    if (rows := data.arrivals.get(source.id)) is not None:
        first, path, what = rows.times[0], _rows_path(source), "its first row is at"
    elif source.every is not None:
        gap = fixed(model, source.every if source.first is None else source.first)
        first = _after_open_time(opening_times(model, source.schedule), gap if gap > 0 else 0)
        path = ("every" if source.first is None else "first",)
        what = "its first arrival is due at" if gap >= 0 else ""
    elif booked := source.appointments:
        first = next(slot_times(model, booked), math.inf) / 1e6 / model.unit_seconds
        offset = fixed(model, booked.offset)
        if math.isnan(offset) and first < math.inf:
            return None
        first = max(first + (offset if first < math.inf else 0), 0)
        path, what = ("appointments", "offset"), "its first appointment is at"
    elif source.id in data.rates:
        first, path, what = next(_rate_times(model, data, source), (math.inf,))[0], ("rates", "counts"), ""
    else:
        return None
    # An arrival at the very end still happens, but a random one is never due at just that moment.
    if first == 0 or first < until + (_TICK if what else -_TICK):
        return None
    to_schedule = ("appointments", "schedule") if source.appointments else ("schedule",)
    if rows is None and source.hours and (closed := closed_throughout(model, source.hours)):
        return Cause(f"Nothing arrives, because {closed[0]}.", source, to_schedule, closed[1], True)
    if first == math.inf:
        message = f'Nothing arrives, because no arrival is due while the schedule "{source.hours}" is open.'
        return Cause(message, source, to_schedule, None, True)
    why = f"{what or 'its arrivals begin at'} {_time(model, first)}, and the run ends at {_time(model, until)}"
    return Cause(f"Nothing arrives, because {why}.", source, path, _longer_run(model, first), True)


def _early(model: Model, constants: Model, data: Data, source: Source) -> Cause | None:
    """The cause where all arrivals of the run come during the warm-up."""
    warmup, until = model.run.warmup, math.inf if model.run.until is None else model.run.until
    if not warmup or _may_arrive(model, constants, data, source, (warmup - _TICK, until + _TICK)):
        return None
    message = f"Nothing arrives after the warm-up, which ends at {_time(model, warmup)}."
    return Cause(message, source, (), Remedy("Remove the warm-up", ("run", "warmup"), 0))


def _may_arrive(model: Model, constants: Model, data: Data, source: Source, during: Stretch) -> bool:
    """Whether an arrival may fall into a stretch of time. Whatever is unknown may."""
    limit = math.inf if source.limit is None else fixed(constants, source.limit)
    arrivals = limit / quantity if (quantity := fixed(constants, source.quantity)) > 0 else math.nan
    if (rows := data.arrivals.get(source.id)) is not None:
        earlier = bisect_left(rows.times, during[0])
        return earlier < len(rows.times) and rows.times[earlier] <= during[1] and not earlier >= arrivals
    if source.population is not None:
        return not limit <= fixed(constants, source.population)
    if source.appointments:
        if math.isnan(offset := fixed(model, source.appointments.offset)):
            return True
        during = (during[0] - offset, during[1] - offset)
    if source.every is not None and arrivals < math.inf:
        gap = fixed(constants, source.every)
        first = gap if source.first is None else fixed(constants, source.first)
        last = first + (gap * (math.ceil(arrivals) - 1) if arrivals > 1 else 0)
        if last >= 0 and _after_open_time(opening_times(model, source.schedule), last) < during[0]:
            return False
    times = _rate_times(model, data, source) if source.id in data.rates else opening_times(model, source.hours)
    return any(end - start > 2 * _TICK or start > during[0] for start, end in in_both(times, iter([during])))


def _after_open_time(stretches: Iterator[Stretch], length: float) -> float:
    """When a schedule has been open for this long, and still is. Infinite if never."""
    for start, end in stretches:
        if length < end - start:
            return start + length
        length -= end - start
    return math.inf


def _rate_times(model: Model, data: Data, source: Source) -> Iterator[Stretch]:
    """The stretches in which a source's rate is above 0 and its schedule is open."""
    assert source.rates is not None
    counts, period = data.counts_and_period(source.id, fixed(model, source.rates.period))
    busy = [(place * period, (place + 1) * period) for place, count in enumerate(counts) if count]
    return in_both(repeated(busy, len(counts) * period), opening_times(model, source.schedule))
