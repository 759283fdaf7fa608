"""Writes the source: when cases arrive, and the attributes that they get."""

import numpy as np
from msgspec.structs import replace

from modeler.exchange.logs.discovery.arrivals import Gaps, Profile, find_arrivals
from modeler.exchange.logs.discovery.attributes import Attribute
from modeler.exchange.logs.discovery.building.context import Context
from modeler.exchange.logs.discovery.calendars import DAY
from modeler.expressions.spelling import format_number
from modeler.model.elements.blocks import Rates, Source
from modeler.model.fields import Pairs


def build_source(context: Context, name: str) -> tuple[Source, float]:
    """Returns the source, and the log's time at which the model starts. Call it once all else has used attributes."""
    found = context.found
    times = found.arrivals
    labels = Pairs({attribute.label: _drawn(context, attribute) for attribute in found.attributes.used})
    if len(labels) > 1:
        context.assume("Source", name, f"each of the labels {', '.join(labels)} is drawn regardless of the others.")
    source = Source(name=name, labels=labels)
    if limit := next((each for each in found.routes.limits if each.is_closed), None):
        text = (
            f"{limit.cases:,} cases are always in progress, as each begins when another ends. The log shows no other"
            " limit on demand, so more staff means more cases."
        )
        context.assume("Source", name, text)
        return replace(source, population=limit.cases), times.min() // 60 * 60
    arrivals = find_arrivals(times, found.common, found.log.has_dates)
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
    return replace(source, rates=rates, description="The log's arrivals in each period, from the model's start on.")


def _drawn(context: Context, attribute: Attribute) -> str:
    if not attribute.categories:
        return context.distributions.number(attribute.values, attribute.label).expression
    percents = 100 * np.bincount(attribute.codes) / len(attribute.codes)
    pairs = (
        f"{value}, {format_number(percent, 3)}" for value, percent in zip(attribute.categories, percents, strict=True)
    )
    return f"discrete({', '.join(pairs)})"
