"""Writes the labels that a case gets as it arrives, and the blocks that count its visits."""

from collections.abc import Sequence

import numpy as np
from scipy.stats import rankdata

from modeler.exchange.logs.discovery.arrays import members_by_key
from modeler.exchange.logs.discovery.building.context import Context
from modeler.exchange.logs.discovery.conditions.attributes import Attribute, Fact
from modeler.exchange.logs.discovery.conditions.decision_trees import explain_amount, explain_choice
from modeler.exchange.logs.discovery.conditions.divisions import Sample
from modeler.exchange.logs.log import Floats, Indexes
from modeler.expressions.parser import format_name
from modeler.expressions.spelling import format_number
from modeler.model.elements.blocks import Assign
from modeler.model.fields import Pairs


def first_labels(context: Context) -> Pairs:
    """Each attribute that is in use is drawn for its group of the earlier ones, if those explain it."""
    attributes = context.found.attributes
    drawn = [each for each in (*attributes.all, *attributes.many_valued) if each in attributes.used]
    everyone = np.arange(len(context.found.log.firsts))
    labels = {each.label: draw_of(context, each, drawn[:place], everyone) for place, each in enumerate(drawn)}
    return Pairs(labels | {each.label: 0 for each in attributes.visit_counts.values() if each in attributes.used})


def counting_block(context: Context, activity: int) -> list[Assign]:
    """The block that follows an activity if its visits count."""
    attributes = context.found.attributes
    if (count := attributes.visit_counts.get(activity)) is None or count not in attributes.used:
        return []
    name = context.names.take(f"Count {context.activity_names[activity]}")
    text = f"A route or a duration depends on {count.heading}."
    return [Assign(name=name, description=text, set=Pairs({count.label: f"{format_name(count.label)} + 1"}))]


def draw_of(context: Context, attribute: Attribute, known: Sequence[Fact], cases: Indexes) -> str:
    """An expression that draws an attribute, by any `known` facts that explain it. Its values are those of `cases`."""
    sample, attributes = Sample(cases), context.found.attributes
    if attribute.categories:
        found = explain_choice(known, attributes.used, sample, attribute.codes)
    else:
        found = explain_amount(known, attributes.used, sample, rankdata(attribute.values))
    if not found:
        return _distribution(context, attribute, attribute.values, attribute.label)
    division, choices = found.division, {}
    attributes.use(*division.facts)
    for group, at in sorted(members_by_key(division.groups(sample.values)).items(), key=lambda each: len(each[1])):
        choices[group] = _distribution(context, attribute, attribute.values[at], division.title(attribute.label, group))
    return division.choice(choices)


def _distribution(context: Context, attribute: Attribute, values: Floats, title: str) -> str:
    if not attribute.categories:
        return context.distributions.quantity(values, title)
    return draw_category(attribute.categories, values.astype(np.int64))


def draw_category(categories: Sequence[str], sample: Indexes) -> str:
    """An expression that draws the categories in the shares that their indexes have in a sample."""
    codes, counts = np.unique_counts(sample)
    names, percents = [categories[code] for code in codes], 100 * counts / len(sample)
    pairs = (f"{name}, {format_number(percent, 3)}" for name, percent in zip(names, percents, strict=True))
    return f"discrete({', '.join(pairs)})" if names[1:] else names[0]
