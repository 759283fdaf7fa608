"""Writes an activity's duration, which may depend on the case and on the pool that does the work."""

import numpy as np

from modeler.exchange.logs.discovery.arrays import members_by_key
from modeler.exchange.logs.discovery.building.batches import batch_duration
from modeler.exchange.logs.discovery.building.by_attribute import by_attribute, by_rule, rule_for
from modeler.exchange.logs.discovery.building.concurrency import slowdown
from modeler.exchange.logs.discovery.building.context import Context
from modeler.exchange.logs.discovery.building.distributions import Drawn
from modeler.exchange.logs.discovery.building.resources import Resources
from modeler.exchange.logs.discovery.conditions.attributes import Attribute
from modeler.exchange.logs.discovery.conditions.divisions import Division, Sample
from modeler.exchange.logs.discovery.resources.pools import Need
from modeler.exchange.logs.discovery.resources.teams import FEWEST
from modeler.exchange.logs.log import Floats, Indexes
from modeler.expressions.parser import format_text, parse
from modeler.expressions.printing import format_tree

_STANDARD_ERRORS, _LEAST_ERROR = 3.3, 0.02
"""A pool has its own durations if the common ones miss its mean by this many standard errors, and this share."""


def build_duration(context: Context, resources: Resources, number: int) -> Drawn:
    expression, source = _alone(context, resources, number)
    for need in context.found.staffing.needs.get(number, ()):
        names = {at: context.pool_names[at] for at in need.pools if at in context.pool_names}
        factors = {name: slowdown(context.found.staffing.pools[at], name) for at, name in names.items()}
        if set(factors.values()) - {"1"}:
            expression = format_tree(parse(f"({expression}) * {_by_pool(resources, number, need, factors)}"))
            return Drawn(expression, f"{source} It grows with the cases that each member has in hand.")
    return Drawn(expression, source)


def _by_pool(resources: Resources, number: int, need: Need, values: dict[str, str]) -> str:
    """An expression with a value for each pool that may meet a need. The last also serves for any other."""
    if len(values) == 1:
        return next(iter(values.values()))
    doer = Attribute("", resources.remember(number, need), np.zeros(0), tuple(map(format_text, values)))
    return Division.by_category(doer).choice(dict(enumerate(values.values())))


def _alone(context: Context, resources: Resources, number: int) -> Drawn:
    """The duration of work that has its units to itself."""
    found, name, rows = context.found, context.activity_names[number], context.rows_of[number]
    if number in found.staffing.batches:
        return batch_duration(context, number)
    seconds, sample = found.staffing.work[rows], Sample(found.log.case[rows], rows)
    counts = [
        each for at, each in found.attributes.visit_counts.items() if at == number or each in found.attributes.used
    ]
    rule = rule_for(context, seconds, sample, counts)
    for need in found.staffing.needs.get(number, ()):
        work = _work_by_pool(context, need, rows)
        if len(work) > 1 and _misses_a_pool(seconds, rule.errors(seconds, sample), list(work.values())):
            times = {
                pool: by_attribute(context, seconds[at], sample.only(at), f"{name}, {pool}", counts).expression
                for pool, at in work.items()
            }
            source = f"From {len(rows):,} values in the log, by the pool that does the work."
            return Drawn(_by_pool(resources, number, need, times), source)
    return by_rule(context, rule, seconds, name)


def _work_by_pool(context: Context, need: Need, rows: Indexes) -> dict[str, Indexes]:
    """The places among `rows` of each pool's work. That which did most is last, and also has the rest."""
    if len(need.pools) < 2:
        return {}
    pools = context.found.staffing.pools
    did = {context.pool_names[at]: np.isin(rows, pools[at].rows) for at in need.pools if at in context.pool_names}
    names = sorted((name for name, flags in did.items() if flags.sum() >= FEWEST), key=lambda name: did[name].sum())
    if not names:
        return {}
    places = np.argmax([*(did[name] for name in names[:-1]), np.ones(len(rows), bool)], axis=0)
    return {names[place]: at for place, at in members_by_key(places).items()}


def _misses_a_pool(seconds: Floats, errors: Floats, parts: list[Indexes]) -> bool:
    """Whether a rule with these errors would give one of the pools another load than it had."""
    chance = (_STANDARD_ERRORS * max(errors[at].std(), errors.std()) / np.sqrt(len(at)) for at in parts)
    return any(
        abs(errors[at].mean()) > max(most, _LEAST_ERROR * seconds[at].mean())
        for at, most in zip(parts, chance, strict=True)
    )
