"""Writes times that may depend on an attribute of the case."""

from math import inf

from modeler.exchange.logs.discovery.arrays import members_by_key
from modeler.exchange.logs.discovery.attributes import Division
from modeler.exchange.logs.discovery.building.context import Context
from modeler.exchange.logs.discovery.building.distributions import Drawn
from modeler.exchange.logs.log import Floats, Indexes


def by_attribute(context: Context, seconds: Floats, cases: Indexes, name: str) -> Drawn:
    """A time for each group of cases, if an attribute explains the times, and else one for all."""
    if not (division := context.found.attributes.affecting(cases, seconds)):
        return context.distributions.time(seconds, name)
    samples = {group: seconds[at] for group, at in members_by_key(division.groups(cases)).items()}
    return by_group(context, division, samples, name)


def by_group(
    context: Context, division: Division, samples: dict[int, Floats], name: str, most_gap: float = inf
) -> Drawn:
    """The largest group's time also stands for groups without a sample. `most_gap` is as for `Distributions.time`."""
    choices = {}
    for group, seconds in sorted(samples.items(), key=lambda item: len(item[1])):
        title = f"{name}, {division.test([group])}".replace('"', "")
        choices[group] = context.distributions.time(seconds, title, most_gap).expression
    count = sum(map(len, samples.values()))
    return Drawn(division.choice(choices), f"From {count:,} values in the log, by {division.attribute.heading}.")
