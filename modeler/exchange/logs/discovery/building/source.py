"""Writes the source: when cases arrive, and the attributes that they get."""

from datetime import timedelta

import numpy as np
from msgspec.structs import replace

from modeler.exchange.logs.discovery.arrivals.rates import Profile
from modeler.exchange.logs.discovery.arrivals.timing import Gaps, find_arrivals
from modeler.exchange.logs.discovery.building.context import Context
from modeler.exchange.logs.discovery.building.labels import first_labels
from modeler.exchange.logs.discovery.calendars import DAY
from modeler.exchange.logs.log import Floats
from modeler.expressions.parser import format_text
from modeler.expressions.spelling import format_number
from modeler.model.elements.blocks import Rates, Source
from modeler.model.model import Table


def build_source(context: Context, name: str) -> tuple[Source, float]:
    """Returns the source, and the log's time at which the model starts. Call it once all else has used attributes."""
    found = context.found
    times = found.arrivals
    source = Source(name=name, labels=first_labels(context))
    if limit := next((each for each in found.routes.limits if each.is_closed), None):
        text = (
            f"{limit.cases:,} cases are always in progress, as each begins when another ends. The log shows no other"
            " limit on demand, so more staff means more cases."
        )
        context.assume("Source", name, text)
        return replace(source, population=limit.cases), times.min() // 60 * 60
    arrivals, sizes = find_arrivals(times, found.common, found.log)
    if sizes.max() > 1:
        context.assume("Source", name, f"cases come in groups, of {sizes.mean():.1f} on average.")
        source = replace(source, quantity=context.distributions.count(sizes, f"{name}, group size"))
    if isinstance(arrivals, Gaps):
        return _by_gaps(context, source, arrivals), times.min() // 60 * 60
    begins = max(arrivals.begins, times.min() // DAY * DAY)
    return _by_rates(context, source, arrivals, begins), begins


def _by_gaps(context: Context, source: Source, gaps: Gaps) -> Source:
    if not len(gaps.seconds):
        return replace(source, every=1, first=0, description="The log has one arrival.")
    if gaps.shape is None:
        every, text = context.distributions.time(gaps.seconds, source.name)
    else:
        every = context.distributions.spelt(f"gamma({gaps.shape:.3g}, {{}})", gaps.seconds.mean() / gaps.shape)
        text = "The gaps have the log's mean, and are as regular over several arrivals as the log's are."
    schedule = context.schedules.name_of(gaps.calendar, "Arrival")
    return replace(source, every=every, first=0, schedule=schedule, description=text)


def _by_rates(context: Context, source: Source, profile: Profile, begins: float) -> Source:
    counts = np.roll(profile.counts, -int((begins - profile.begins) // profile.period))
    period = context.distributions.spelt("{}", profile.period)
    rates = Rates(period=period, counts=tuple(float(format_number(count, 3)) for count in counts))
    if profile.demand is not None:
        rates = replace(rates, scale=_scale(context, source.name, profile.demand, begins))
    schedule = context.schedules.name_of(profile.calendar, "Arrival")
    text = "The log's arrivals in each period, from the model's start on."
    return replace(source, rates=rates, schedule=schedule, description=text)


def _scale(context: Context, source: str, factors: Floats, begins: float) -> str:
    """Adds a table of the factors, and returns the expression that looks up the present one."""
    name, first = context.names.take("Demand"), context.found.log.origin + timedelta(seconds=begins)
    rows = tuple(
        (at + 1, (first + timedelta(at)).date().isoformat(), float(format_number(factor, 3)))
        for at, factor in enumerate(factors.tolist())
    )
    text = "Factors on the usual arrivals, as in the log. After the last row they begin again."
    context.tables.append(Table(name=name, description=text, columns=("Day", "Date", "Factor"), rows=rows))
    low, high = np.percentile(factors, (5, 95))
    text = (
        f"demand changes with the date, mostly from {low:.0%} to {high:.0%} of the usual. The model follows the log's"
        f' dates, by the table "{name}". Multiply the scale of its rates to try more or less.'
    )
    context.assume("Source", source, text)
    return f'lookup({format_text(name)}, floor(now() / 1 d) % {len(rows)} + 1, "Factor")'
