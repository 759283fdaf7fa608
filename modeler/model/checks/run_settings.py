"""A run must be able to end, and what it is asked to measure must exist."""

from collections.abc import Iterator

from modeler.model.checks.faults import error, setting, warning
from modeler.model.checks.known_names import KnownNames
from modeler.model.checks.values import MAX_MICROSECONDS
from modeler.model.elements.blocks import Source
from modeler.model.problems import Problem, describe
from modeler.model.run_length import endless_elements, ends_with_last_case


def problems(known: KnownNames) -> Iterator[Problem]:
    model, unit_seconds = known.model, known.model.unit_seconds
    has_end = model.run.until is not None or model.run.stop_when is not None or ends_with_last_case(model)
    if not has_end and (endless := next(endless_elements(model), None)):
        length = model.run.warmup + (30 if model.time_unit == "days" else 8 * 3600 // unit_seconds)
        fix = setting(f"Run until {length:g} {model.time_unit}", {None: {("run", "until"): length}})
        message = f'{describe(endless)} goes on for ever, so the run needs an end: set "until".'
        yield error(model, ("run", "until"), message, fix)
    elif model.run.drain and model.run.until is None and not ends_with_last_case(model):
        yield error(model, ("run", "drain"), 'Letting cases finish needs the time at which arrivals stop: set "until".')
    for source in model.blocks:
        if isinstance(source, Source):
            if source.rates and source.id in known.data.rates and not any(known.data.rates[source.id]):
                yield error(source, ("rates", "counts"), "Nothing would arrive: give a count above 0.")
            if source.schedule is not None and source.every is None and source.rates is None:
                message = "A schedule holds back only arrivals at intervals or at a rate, so it has no effect here."
                yield warning(source, ("schedule",), message, setting("Remove it", {source.id: {("schedule",): None}}))
            arrivals = known.data.arrivals.get(source.id)
            if arrivals and len(arrivals.times) and arrivals.times[-1] * unit_seconds * 1e6 > MAX_MICROSECONDS:
                path = ("rows" if source.file is None else "file",)
                yield error(source, path, f"The time {arrivals.times[-1]:g} is beyond the clock's range.")
    for level in model.service_levels:
        if level.of not in known.measurable:
            lack = f'"{level.of}" is no' if level.of else "Choose a"
            advice = known.suggest(level.of, known.measurable)
            yield error(level, ("of",), f"{lack} block where tokens wait, sink or tally of a Record block.{advice}")
