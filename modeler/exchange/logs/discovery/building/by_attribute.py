"""Writes times that may depend on the attributes of a case, or on what it has done before."""

from collections.abc import Sequence
from math import inf

import numpy as np

from modeler.exchange.logs.discovery.arrays import members_by_key
from modeler.exchange.logs.discovery.building.context import Context
from modeler.exchange.logs.discovery.building.distributions import Drawn
from modeler.exchange.logs.discovery.conditions.attributes import VisitCount
from modeler.exchange.logs.discovery.conditions.decision_trees import explain_amount
from modeler.exchange.logs.discovery.conditions.divisions import Division, Sample
from modeler.exchange.logs.discovery.conditions.proportions import Line, find_line
from modeler.exchange.logs.log import Floats
from modeler.expressions.parser import format_name

_PLAINER = 0.03
"""A line is taken rather than groups, unless those explain this much more of the variance."""


def by_attribute(
    context: Context, seconds: Floats, sample: Sample, name: str, counts: Sequence[VisitCount] = ()
) -> Drawn:
    """A time that grows with a quantity, or one for each group of cases, if that explains the times, or else one."""
    return by_rule(context, rule_for(context, seconds, sample, counts), seconds, sample, name)


def rule_for(context: Context, seconds: Floats, sample: Sample, counts: Sequence[VisitCount]) -> Line | Division | None:
    """What explains the times best, if anything does."""
    attributes = context.found.attributes
    grouped = explain_amount([*attributes.all, *counts], attributes.used, sample, seconds)
    line = find_line(attributes.all, sample, seconds)
    if line and line.share >= (grouped.share if grouped else 0) - _PLAINER:
        return line
    return grouped.division if grouped else None


def expected_by(rule: Line | Division | None, seconds: Floats, sample: Sample) -> Floats:
    """The mean time that a rule gives to each of the sample."""
    if isinstance(rule, Line):
        return np.asarray((rule.base + rule.slope * sample.values(rule.attribute)) * rule.factors.mean())
    groups = rule.groups(sample.values) if rule else np.zeros(len(seconds), np.int64)
    return np.asarray(np.bincount(groups, seconds)[groups] / np.bincount(groups)[groups])


def by_rule(context: Context, rule: Line | Division | None, seconds: Floats, sample: Sample, name: str) -> Drawn:
    if isinstance(rule, Line):
        return _by_line(context, rule, name)
    if not rule:
        return context.distributions.time(seconds, name)
    samples = {group: seconds[at] for group, at in members_by_key(rule.groups(sample.values)).items()}
    return by_group(context, rule, samples, name)


def by_group(
    context: Context, division: Division, samples: dict[int, Floats], name: str, most_gap: float = inf
) -> Drawn:
    """The largest group's time also stands for groups without a sample. `most_gap` is as for `Distributions.time`."""
    context.found.attributes.use(*division.facts)
    choices = {}
    for group, seconds in sorted(samples.items(), key=lambda item: len(item[1])):
        choices[group] = context.distributions.time(seconds, division.title(name, group), most_gap).expression
    count = sum(map(len, samples.values()))
    return Drawn(division.choice(choices), f"From {count:,} values in the log, by {division.heading}.")


def _by_line(context: Context, line: Line, name: str) -> Drawn:
    context.found.attributes.use(line.attribute)
    spelt = context.distributions.spelt
    usual = f"{format_name(line.attribute.label)} * {spelt('{}', line.slope)}"
    usual = f"({spelt('{}', line.base)} + {usual})" if line.base else usual
    factor = context.distributions.number(line.factors, f"{name}, factor").expression
    text = f"From {len(line.factors):,} values in the log. It grows with {line.attribute.heading}."
    return Drawn(usual if factor == "1" else f"{usual} * {factor}", text)
