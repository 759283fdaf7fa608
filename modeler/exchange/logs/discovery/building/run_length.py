"""Decides for how long the model runs, and which part of that is measured."""

import numpy as np
from msgspec.structs import replace

from modeler.exchange.logs.discovery.arrays import share
from modeler.exchange.logs.discovery.building.context import Context
from modeler.exchange.logs.discovery.calendars import DAY
from modeler.expressions.spelling import format_number
from modeler.model.elements.blocks import Source
from modeler.model.elements.run_settings import Run
from modeler.model.model import SECONDS_PER

_REPLICATIONS, _MANY_DAYS = 5, 14
_FEWEST_CASES, _MOST_LEFT = 20, 0.25
"""A log is of a job if it has fewer cases, or more than this share of its work ends after the last has arrived."""
_FEWEST_CYCLES = 4
"""A run of fewer mean cycle times has no time to spare for a warm-up."""
_SHORT = 0.02
"""A cycle time of less than this share of the run needs no warm-up."""


def with_run(context: Context, source: Source, begins: float) -> tuple[Source, Run]:
    """A process that is in operation runs for as long as cases arrived, so that no idle end dilutes its figures.

    A log of few cases, or of cases that arrive before much is done, is a job that runs until they are done.
    """
    times, unit = context.found.arrivals, SECONDS_PER[context.unit]
    span = float(times.max()) - begins
    if len(times) < _FEWEST_CASES or span < unit or share(context.found.log.end > times.max()) > _MOST_LEFT:
        text = (
            f"the log shows one job of {len(times):,} cases, not a process in steady operation. The model makes as many"
            " and runs until they are done, so utilization is that of the whole job."
        )
        context.assume("Source", source.name, text)
        return replace(source, limit=len(times)), Run(replications=_REPLICATIONS)
    step = DAY if span >= _MANY_DAYS * DAY else unit
    has_warmup = _SHORT * span < context.cycle_time <= span / _FEWEST_CYCLES
    warmup = float(format_number(context.cycle_time / unit, 2)) if has_warmup else 0
    return source, Run(
        until=float(np.ceil(span / step) * step / unit), warmup=warmup, replications=_REPLICATIONS, whole_cases=True
    )
