"""Conveyors that cannot run or cannot take their items, and activities that keep them from working as a line."""

import math
from collections.abc import Iterator

from modeler.expressions.parser import ExpressionError, parse
from modeler.expressions.tree import Call, Tree
from modeler.model.checks.faults import Fault, error, setting, warning
from modeler.model.checks.known_names import KnownNames
from modeler.model.checks.values import MAX_AMOUNT, MAX_MICROSECONDS, known_value
from modeler.model.elements.blocks import Activity, Conveyor
from modeler.model.elements.collections import Gathering
from modeler.model.fixed_values import fixed, value_at_start
from modeler.model.model import Model
from modeler.model.problems import Problem
from modeler.model.waiting_for_output import is_fed_only_by_waiting

_SHORTEST = 1e-6


def problems(known: KnownNames) -> Iterator[Problem]:
    model = known.model
    for conveyor in (block for block in model.blocks if isinstance(block, Conveyor)):
        length, speed = fixed(model, conveyor.length), fixed(model, conveyor.speed)
        plain = (known_value(each, model.unit_seconds) for each in (conveyor.length, conveyor.speed))
        if math.isnan(length + speed) or any(each is not None and not 0 < each <= MAX_AMOUNT for each in plain):
            continue  # The checks of single fields report these.
        yield from (error(conveyor, path, message) for path, message in belt_faults(model, length, speed))
        if length > 0:
            yield from _item_problems(model, conveyor, length)
        for _, target in known.onward(conveyor):
            if isinstance(target, Activity):
                yield from _collection_problems(model, conveyor, target)


def belt_faults(model: Model, length: float, speed: float) -> Iterator[Fault]:
    if speed <= 0:
        yield ("speed",), f"It must be more than 0, not {speed:g}."
    elif not _SHORTEST <= length <= MAX_AMOUNT:
        yield ("length",), f"It must be between {_SHORTEST:f} and {MAX_AMOUNT:g}, not {length:g}."
    elif length / speed * model.unit_seconds * 1e6 > MAX_MICROSECONDS:
        yield ("speed",), f"At {speed:g} a ride would take longer than the clock's range."


def _item_problems(model: Model, conveyor: Conveyor, length: float) -> Iterator[Problem]:
    try:
        longest = _longest(model, parse(conveyor.item_length))
    except ExpressionError:
        return
    if longest > length * (1 + 1e-12):
        unit, fix = model.length_unit, setting("Lengthen the belt", {conveyor.id: {("length",): longest}})
        message = (
            f"An item of {longest:g} {unit} is longer than the belt, of {length:g} {unit}, and could never get on."
        )
        yield error(conveyor, ("item_length",), message, fix)


def _longest(model: Model, tree: Tree) -> float:
    """The greatest value that an expression is known to give, or 0."""
    match tree:
        case Call("uniform" | "randint" | "triangular", (*_, highest)):
            return _longest(model, highest)
        case Call("discrete", values):
            drawn = (value for value, weight in zip(values[::2], values[1::2], strict=False) if _longest(model, weight))
            return max((_longest(model, each) for each in drawn), default=0)
        case Call("series", values):
            return max((_longest(model, each) for each in values), default=0)
    return value_at_start(model, tree) or 0


def _collection_problems(model: Model, conveyor: Conveyor, activity: Activity) -> Iterator[Problem]:
    collect = activity.collect
    if not isinstance(collect, Gathering) or collect.amount is not None or not is_fed_only_by_waiting(model, activity):
        return
    fewest = collect.size if collect.min_size is None else collect.min_size
    needed, limit = (math.nan if each is None else fixed(model, each) for each in (fewest, activity.queue_limit))
    if limit < needed - 1 and (collect.max_wait is None or not limit):
        message = (
            f'It takes only {limit:g} off "{conveyor.name}" to wait, so it can never collect {needed:g}, '
            "and the belt will stand still."
        )
        fix = setting(f"Let {needed:g} wait", {activity.id: {("queue_limit",): math.ceil(needed)}})
        yield warning(activity, ("queue_limit",), message, fix)
