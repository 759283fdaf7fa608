"""Writes how an activity forms its batches, and how long work on one takes."""

from collections.abc import Callable

import numpy as np

from modeler.exchange.logs.discovery.arrays import members_by_key
from modeler.exchange.logs.discovery.building.by_attribute import Rule, by_rule
from modeler.exchange.logs.discovery.building.context import Context, in_words
from modeler.exchange.logs.discovery.building.distributions import Drawn
from modeler.exchange.logs.discovery.conditions.attributes import Attribute, BatchTotal
from modeler.exchange.logs.discovery.conditions.decision_trees import explain_amount
from modeler.exchange.logs.discovery.conditions.divisions import Division, Sample
from modeler.exchange.logs.discovery.conditions.proportions import find_line
from modeler.exchange.logs.discovery.waits.batch_rules import ANY_AMOUNT, BatchRule
from modeler.expressions.parser import format_name
from modeler.expressions.spelling import format_number
from modeler.model.elements.collections import Batch
from modeler.model.fields import Expression

_FULL = 0.99


def build_batch(context: Context, number: int, schedule: str | None) -> Batch:
    """For an activity at which batches are formed. They go only while the `schedule` is open."""
    found, name = context.found, context.activity_names[number]
    batches, rules = found.staffing.batches[number], found.delay_bounds.batch_rules[number]
    found.attributes.use(*batches.keys, *([batches.amount] if batches.amount else ()))
    if number in found.staffing.fixed_times:
        rules = {code: rule._replace(min_size=0, max_wait=0, enough=0) for code, rule in rules.items()}

    def by_key(value_of: Callable[[BatchRule], Expression]) -> Expression:
        values = {code: value_of(rule) for code, rule in rules.items()}
        if not batches.category or len(set(values.values())) == 1:
            return next(iter(values.values()))
        return Division.by_category(batches.category).choice({code: str(value) for code, value in values.items()})

    def size_of(rule: BatchRule) -> Expression:
        if batches.amount:
            return format_number(rule.sizes[0])
        return context.distributions.count(rule.sizes.astype(np.int64), f"{name}, size")

    def smallest_of(rule: BatchRule) -> Expression:
        return format_number(rule.min_size or ANY_AMOUNT) if batches.amount else max(int(rule.min_size), 1)

    def enough_of(rule: BatchRule) -> Expression:
        return format_number(rule.enough or rule.sizes.max())

    keys = [format_name(key.label) for key in batches.keys]
    has_smallest = any(rule.min_size for rule in rules.values())
    has_wait = not has_smallest or any(rule.max_wait for rule in rules.values())
    context.assume("Activity", name, _remark(context, number, rules))
    return Batch(
        size=(size := by_key(size_of)),
        by=f"""text({', " ", '.join(keys)})""" if keys[1:] else next(iter(keys), None),
        amount=f"min({batches.amount.expression}, {size})" if batches.amount else None,
        enough=by_key(enough_of) if has_wait and any(rule.enough for rule in rules.values()) else None,
        min_size=by_key(smallest_of) if has_smallest else None,
        max_wait=by_key(lambda rule: context.distributions.spelt("{}", rule.max_wait)) if has_wait else None,
        schedule=schedule,
    )


def _remark(context: Context, number: int, rules: dict[int, BatchRule]) -> str:
    batches, rule = context.found.staffing.batches[number], next(iter(rules.values()))
    text = f"it works on batches, of {batches.sizes.mean():.1f} cases on average"
    text += f", which have the same {' and '.join(key.heading for key in batches.keys)}." if batches.keys else "."
    text += f" Their total {batches.amount.heading} is limited." if batches.amount else ""
    if number in context.found.staffing.fixed_times:
        return text
    if len(rules) > 1:
        return f"{text} When a batch goes depends on that."
    if not batches.amount and not rule.min_size and batches.sizes.mean() >= _FULL * rule.sizes.max():
        return f"{text} They wait until they are full, for at most {in_words(rule.max_wait)}."
    if rule.enough:
        return f"{text} One goes once it has {format_number(rule.enough)}, or after {in_words(rule.max_wait)}."
    when = [f"it has {format_number(rule.min_size)}"] if rule.min_size > ANY_AMOUNT else []
    when += [f"its first case has waited {in_words(rule.max_wait)}"] if rule.max_wait else []
    return f"{text} One that is not full goes {'once ' + ' and '.join(when) if when else 'as soon as it can'}."


def batch_duration(context: Context, number: int) -> Drawn:
    """It may depend on the batch's keys, and grow with its cases or with their total of a quantity."""
    found = context.found
    batches, attributes = found.staffing.batches[number], found.attributes
    seconds, sample = found.staffing.work[batches.leaders], Sample(found.log.case[batches.leaders], batches.leaders)
    grouped = explain_amount(found.staffing.batches[batches.formed_at].keys, attributes.used, sample, seconds)
    groups = members_by_key(grouped.division.groups(sample.values) if grouped else np.zeros(len(seconds), np.int64))
    loads = [BatchTotal("the cases in the batch", "count(token.children)", batches.sizes.astype(float))]
    summed: dict[Attribute, Attribute] = {}
    for each, numbers in attributes.quantities.items():
        heading, expression = f"the batch's total {each.heading}", f"sum(token.children, {each.expression})"
        summed[BatchTotal(heading, expression, batches.totals(numbers[found.log.case[batches.rows]]))] = each
    lines = {group: find_line([*loads, *summed], Sample(at), seconds[at]) for group, at in groups.items()}
    attributes.use(*(summed[line.attribute] for line in lines.values() if line and line.attribute in summed))
    rule = Rule(grouped.division if grouped else None, groups, {at: line for at, line in lines.items() if line})
    return by_rule(context, rule, seconds, context.activity_names[number])
