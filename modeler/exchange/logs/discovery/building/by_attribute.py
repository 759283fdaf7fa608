"""Writes times that may depend on the attributes of a case, or on what it has done before."""

from collections.abc import Iterator, Sequence
from math import inf
from typing import NamedTuple

import numpy as np

from modeler.exchange.logs.discovery.arrays import members_by_key
from modeler.exchange.logs.discovery.building.context import Context
from modeler.exchange.logs.discovery.building.distributions import Drawn
from modeler.exchange.logs.discovery.conditions.attributes import Attribute, VisitCount
from modeler.exchange.logs.discovery.conditions.decision_trees import explain_amount
from modeler.exchange.logs.discovery.conditions.divisions import Division, Sample
from modeler.exchange.logs.discovery.conditions.proportions import Line, find_line
from modeler.exchange.logs.log import Floats, Indexes
from modeler.expressions.parser import parse
from modeler.expressions.printing import format_tree

_PLAINER = 0.03
"""A rule is taken rather than one with more parts, unless that explains this much more of the variance."""


class Rule(NamedTuple):
    """What a sample of times depends on."""

    division: Division | None
    """None if all are one group, with the number 0."""
    groups: dict[int, Indexes]
    """The places in the sample of each group's times."""
    lines: dict[int, Line]
    """For the groups whose times grow with a quantity."""

    def errors(self, seconds: Floats, sample: Sample) -> Floats:
        """By how much each time is above the mean that the rule gives it."""
        errors = seconds.copy()
        for group, at in self.groups.items():
            line = self.lines.get(group)
            errors[at] -= line.expected(sample.only(at)) if line else seconds[at].mean()
        return errors


def by_attribute(
    context: Context, seconds: Floats, sample: Sample, name: str, counts: Sequence[VisitCount] = ()
) -> Drawn:
    """A time that grows with a quantity, or one for each group of cases, if that explains the times, or else one."""
    return by_rule(context, rule_for(context, seconds, sample, counts), seconds, name)


def rule_for(context: Context, seconds: Floats, sample: Sample, counts: Sequence[VisitCount]) -> Rule:
    """The plainest rule that explains the times about as well as any."""
    attributes, whole = context.found.attributes, {0: np.arange(len(seconds))}
    grouped = explain_amount([*attributes.all, *counts], attributes.used, sample, seconds)
    rules = [Rule(None, whole, {0: line})] if (line := find_line(attributes.all, sample, seconds)) else []
    if grouped:
        rules += _lines_by_category(grouped.division, seconds, sample)
        rules.append(Rule(grouped.division, members_by_key(grouped.division.groups(sample.values)), {}))
    left = [rule.errors(seconds, sample).var() for rule in rules]
    good = (rule for rule, its in zip(rules, left, strict=True) if its <= min(left) + _PLAINER * seconds.var())
    return next(good, Rule(None, whole, {}))


def _lines_by_category(tree: Division, seconds: Floats, sample: Sample) -> Iterator[Rule]:
    """Where a tree reads both categories and quantities: a line for each category."""
    attributes = [fact for fact in tree.facts if isinstance(fact, Attribute)]
    for division in (Division.by_category(each) for each in attributes if each.categories):
        groups = members_by_key(division.groups(sample.values))
        lines = {group: find_line(attributes, sample.only(at), seconds[at]) for group, at in groups.items()}
        if found := {group: line for group, line in lines.items() if line}:
            yield Rule(division, groups, found)


def by_rule(context: Context, rule: Rule, seconds: Floats, name: str) -> Drawn:
    if rule.division:
        samples = {group: seconds[at] for group, at in rule.groups.items()}
        return by_group(context, rule.division, samples, name, lines=rule.lines)
    return _by_line(context, rule.lines[0], name) if rule.lines else context.distributions.time(seconds, name)


def by_group(
    context: Context,
    division: Division,
    samples: dict[int, Floats],
    name: str,
    most_gap: float = inf,
    lines: dict[int, Line] | None = None,
) -> Drawn:
    """The largest group's time also stands for groups without a sample. `most_gap` is as for `Distributions.time`."""
    context.found.attributes.use(*division.facts)
    choices, lines = {}, lines or {}
    for group, seconds in sorted(samples.items(), key=lambda item: len(item[1])):
        title, line = division.title(name, group), lines.get(group)
        drawn = _by_line(context, line, title) if line else context.distributions.time(seconds, title, most_gap)
        choices[group] = drawn.expression
    headings = dict.fromkeys([division.heading, *(line.attribute.heading for line in lines.values())])
    count = sum(map(len, samples.values()))
    return Drawn(division.choice(choices), f"From {count:,} values in the log, by {' and '.join(headings)}.")


def _by_line(context: Context, line: Line, name: str) -> Drawn:
    context.found.attributes.use(line.attribute)
    spelt = context.distributions.spelt
    usual = f"{line.attribute.expression} * {spelt('{}', line.slope)}"
    usual = f"({spelt('{}', line.base)} + {usual})" if line.base else usual
    factor = context.distributions.number(line.factors, f"{name}, factor").expression
    text = f"From {len(line.factors):,} values in the log. It grows with {line.attribute.heading}."
    return Drawn(usual if factor == "1" else format_tree(parse(f"{usual} * ({factor})")), text)
