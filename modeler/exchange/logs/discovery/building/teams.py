"""Writes the expression by which a request names one of several teams."""

from collections.abc import Mapping

import numpy as np

from modeler.exchange.logs.discovery.arrays import members_by_key
from modeler.exchange.logs.discovery.building.context import Context
from modeler.exchange.logs.discovery.building.labels import draw_category
from modeler.exchange.logs.discovery.conditions.decision_trees import explain_choice
from modeler.exchange.logs.discovery.conditions.divisions import Division, Sample
from modeler.exchange.logs.discovery.resources.overflow import Overflow
from modeler.exchange.logs.discovery.resources.pools import Assignment
from modeler.expressions.parser import format_name, format_text


def team_of(context: Context, activity: int, assignment: Assignment, names: tuple[str, ...]) -> str:
    """Without an attribute that decides it, it is drawn for each visit, by whatever explains the log's."""
    attributes, (rows, places, attribute, overflow, _) = context.found.attributes, assignment
    sample, texts = Sample(context.found.log.case[rows], rows), tuple(map(format_text, names))
    division = Division.by_category(attribute) if attribute else None
    counts = [each for at, each in attributes.visit_counts.items() if at == activity]
    if not division and (found := explain_choice([*attributes.all, *counts], attributes.used, sample, places)):
        division = found.division
    how = f"by {division.heading}" if division else "by chance"
    text = f"it has {len(names)} teams, each with its own queue. A case goes to one {how}."
    text += " Another team helps out when that is busy." * bool(overflow)
    context.assume("Activity", context.activity_names[activity], text)
    if not division:
        return draw_category(texts, places)
    attributes.use(*division.facts)
    groups = members_by_key(division.groups(sample.values))
    if not attribute:
        return division.choice({group: draw_category(texts, places[at]) for group, at in groups.items()})
    choices = {group: _home(texts, int(np.bincount(places[at]).argmax()), overflow) for group, at in groups.items()}
    return format_name(attribute.label) if tuple(choices.values()) == attribute.categories else division.choice(choices)


def _home(texts: tuple[str, ...], place: int, overflow: Mapping[int, Overflow]) -> str:
    if place not in overflow:
        return texts[place]
    home, (helper, queue) = texts[place], overflow[place]
    is_busy = f"waiting({home}) >= {queue}" if queue else f"available({home}) = 0"
    return f"if({is_busy} AND available({texts[helper]}) > 0, {texts[helper]}, {home})"
