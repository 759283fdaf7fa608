"""Decides for how long the model runs, and which part of that is measured."""

import numpy as np
from msgspec.structs import replace

from modeler.exchange.logs.discovery.building.context import Context
from modeler.expressions.spelling import format_number
from modeler.model.elements.blocks import Source
from modeler.model.elements.run_settings import Run
from modeler.model.model import SECONDS_PER

_REPLICATIONS = 5
_FEWEST_CASES, _FEWEST_CYCLES = 100, 4
_SHORT = 0.02
"""A cycle time of less than this share of the run needs no warm-up."""


def with_run(context: Context, source: Source, begins: float) -> tuple[Source, Run]:
    """A process that is in operation runs for as long as cases arrived, so that no idle end dilutes its figures.

    A log of few cases, or of cases that all arrive before many have ended, is a job that runs until they are done.
    """
    times, unit = context.found.arrivals, SECONDS_PER[context.unit]
    span = float(times.max()) - begins
    if len(times) < _FEWEST_CASES or span < max(_FEWEST_CYCLES * context.cycle_time, unit):
        text = (
            f"the log is too short to show a process in steady operation, so the model makes its {len(times):,} cases"
            " and runs until they are done. Utilization includes the quiet start and end."
        )
        context.assume("Source", source.name, text)
        return replace(source, limit=len(times)), Run(replications=_REPLICATIONS)
    warmup = float(format_number(context.cycle_time / unit, 2)) if context.cycle_time > _SHORT * span else 0
    return source, Run(until=float(np.ceil(span / unit)), warmup=warmup, replications=_REPLICATIONS, whole_cases=True)
