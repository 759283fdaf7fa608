"""Writes the expression by which a request names one of several teams."""

from collections.abc import Mapping

import numpy as np

from modeler.exchange.logs.discovery.arrays import members_by_key
from modeler.exchange.logs.discovery.building.context import Context
from modeler.exchange.logs.discovery.building.labels import draw_category
from modeler.exchange.logs.discovery.conditions.decision_trees import explain_choice
from modeler.exchange.logs.discovery.conditions.divisions import Division, Sample
from modeler.exchange.logs.discovery.resources.overflow import Overflow
from modeler.exchange.logs.discovery.resources.pools import Assignment, Eligibility
from modeler.expressions.parser import format_name, format_text


def team_of(context: Context, activity: int, assignment: Assignment, names: tuple[str, ...]) -> str:
    """Without an attribute that decides it, it is drawn for each visit, by whatever explains the log's."""
    attributes, (rows, places, attribute, eligibility) = context.found.attributes, assignment
    sample, texts = Sample(context.found.log.case[rows], rows), tuple(map(format_text, names))
    if eligibility:
        return _eligible(context, activity, eligibility, texts)
    division = Division.by_category(attribute) if attribute else None
    counts = [each for at, each in attributes.visit_counts.items() if at == activity]
    if not division and (found := explain_choice([*attributes.all, *counts], attributes.used, sample, places)):
        division = found.division
    how = f"by {division.heading}" if division else "by chance"
    text = f"it has {len(names)} teams, each with its own queue. A case goes to one {how}."
    context.assume("Activity", context.activity_names[activity], text)
    if not division:
        return draw_category(texts, places)
    attributes.use(*division.facts)
    groups = members_by_key(division.groups(sample.values))
    if not attribute:
        return division.choice({group: draw_category(texts, places[at]) for group, at in groups.items()})
    choices = {group: texts[np.bincount(places[at]).argmax()] for group, at in groups.items()}
    return format_name(attribute.label) if tuple(choices.values()) == attribute.categories else division.choice(choices)


def _eligible(context: Context, activity: int, eligibility: Eligibility, texts: tuple[str, ...]) -> str:
    division, pools, overflow, _ = eligibility
    text = f"its {len(texts)} pools take different cases, by {division.heading}. Some cases may go to several."
    context.assume("Activity", context.activity_names[activity], text)
    return division.choice({group: _first_free(texts, places, overflow) for group, places in pools.items()})


def _first_free(texts: tuple[str, ...], places: tuple[int, ...], overflow: Mapping[tuple[int, int], Overflow]) -> str:
    """The pools that a case waits for. One that only helps out is among them if the first has a long queue."""
    rules = {each: rule for each in places if any(rule := overflow.get((places[0], each), Overflow(0, False)))}
    home, asked = texts[places[0]], [texts[each] for each in places if each not in rules]
    expression = _listed(asked)
    for helper, (queue, is_on_arrival) in sorted(rules.items(), key=lambda each: each[1]):
        is_busy = f"waiting({home}) >= {queue}" if queue else f"available({home}) = 0"
        if is_on_arrival:
            expression = f"if({is_busy} AND available({texts[helper]}) > 0, {texts[helper]}, {expression})"
        else:
            asked.append(texts[helper])
            expression = f"if({is_busy}, {_listed(asked)}, {expression})"
    return expression


def _listed(texts: list[str]) -> str:
    return f"list({', '.join(texts)})" if texts[1:] else texts[0]
