"""Faults that a single number or expression shows by itself."""

import math
import re
from collections.abc import Iterator

from modeler.expressions.catalogue import FUNCTIONS
from modeler.expressions.constants import constant
from modeler.expressions.draws import parameter_fault
from modeler.expressions.parser import ExpressionError, parse
from modeler.expressions.tree import Call, Text, Tree, literal_number
from modeler.expressions.usage import lists_tokens, usage_of
from modeler.model.checks.faults import Owner, setting, warning
from modeler.model.elements.base import Element
from modeler.model.fields import Condition, Duration, Expression, Field, Path, Probability, Range, Signed
from modeler.model.problems import Problem, suggest

MAX_MICROSECONDS = 9e18
MAX_AMOUNT = 9e12


def known_value(expression: Expression | None, unit_seconds: int) -> float | None:
    """An expression's value if it is arithmetic on plain numbers, else None."""
    try:
        return None if expression is None else constant(parse(expression), unit_seconds)
    except ExpressionError:
        return None


def name_fault(name: str) -> str | None:
    """What is wrong with the name of a variable, label or tally, or None. It must be usable in an expression."""
    if not name.strip():
        return "It needs a name."
    if name != name.strip() or "[" in name or "]" in name:
        return "A name cannot hold square brackets, or start or end with a space."
    return None


def number_fault(field: Field, number: float, unit_seconds: int) -> str | None:
    allowed = field.mark(Range)
    if not math.isfinite(number):
        return "This is too large a number."
    if field.has(Duration):
        if number < 0 and not field.has(Signed):
            return f"A time cannot be negative, and this is {number:g}."
        if (microseconds := abs(number) * unit_seconds * 1e6) > MAX_MICROSECONDS:
            return f"{number:g} is beyond the clock's range of {MAX_MICROSECONDS / unit_seconds / 1e6:g}."
        if allowed and allowed.above == 0 and 0 < microseconds < 1:
            return f"{number:g} is less than a microsecond, the clock's smallest step."
    if allowed is None:
        return None
    if allowed.least is not None and number < allowed.least:
        return f"It must be {allowed.least:g} or more, not {number:g}."
    if allowed.above is not None and number <= allowed.above:
        return f"It must be more than {allowed.above:g}, not {number:g}."
    if allowed.most is not None and number > allowed.most:
        advice = f" For {number:g}%, write {number / 100:g}." if allowed is Probability and number <= 100 else ""
        return f"It must be at most {allowed.most:g}, not {number:g}.{advice}"
    if allowed.whole and abs(number - round(number)) > 1e-9:
        return f"It must be a whole number, not {number:g}."
    if number > MAX_AMOUNT and field.annotation is not int and not field.has(Duration):
        return f"{number:g} is more than the largest amount, {MAX_AMOUNT:g}."
    return None


def result_fault(field: Field, tree: Tree, unit_seconds: int) -> str | None:
    if isinstance(tree, Text) and (field.has(Duration) or field.has(Condition) or field.mark(Range) is not None):
        wanted = "a condition" if field.has(Condition) else "a number"
        return f'This is the text "{tree.value}", and {wanted} is needed. Leave out the quotes.'
    number = constant(tree, unit_seconds)
    return None if number is None else number_fault(field, number, unit_seconds)


def call_fault(call: Call, unit_seconds: int) -> str | None:
    function = FUNCTIONS.get(call.function)
    if function is None:
        return f'There is no function "{call.function}".{suggest(call.function, FUNCTIONS)}'
    if not function.accepts(count := len(call.arguments)):
        return f"Write {function.signature}. Here it has {count} value{'' if count == 1 else 's'}."
    if function.names and constant(call.arguments[0], unit_seconds) is not None:
        return f"The first value of {function.signature} is a name in quotes, or an expression that gives one."
    if function.name == "best" and lists_tokens(call.arguments[0]) and _reads_only_token(call.arguments[1]):
        return "In best(list, key), token is the one that asks. Write item for each of the list, as in item.age."
    if function.draws:
        fault = parameter_fault(function.name, [constant(argument, unit_seconds) for argument in call.arguments])
        return fault and f"In {function.signature}, {fault}."
    return None


def _reads_only_token(tree: Tree) -> bool:
    usage = usage_of(tree)
    return usage.names_token and not usage.names


def _draws_below_zero(tree: Tree) -> bool:
    if not isinstance(tree, Call) or not tree.arguments:
        return False
    if tree.function == "normal" and len(tree.arguments) <= 2:
        return True
    if tree.function in ("uniform", "randint", "triangular", "pert", "normal"):
        return (literal_number(tree.arguments[2 if tree.function == "normal" else 0]) or 0) < 0
    if tree.function in ("+", "-", "*", "/", "min", "round", "floor", "ceil", "if", "discrete", "series"):
        arguments = tree.arguments[tree.function == "if" :]
        # A bounded deviation that is added to something, as in 10 + uniform(-1, 1), is usually meant.
        return any(_draws_below_zero(part) for part in arguments if tree.function not in "+-" or not _is_bounded(part))
    return False


def _is_bounded(tree: Tree) -> bool:
    if isinstance(tree, Call) and tree.function in ("*", "/"):
        return all(_is_bounded(part) or not _draws_below_zero(part) for part in tree.arguments)
    return isinstance(tree, Call) and tree.function in ("uniform", "randint", "triangular", "pert")


def negative_duration_warning(owner: Owner, path: Path, field: Field, text: str, tree: Tree) -> Iterator[Problem]:
    if not (isinstance(owner, Element) and field.has(Duration) and _draws_below_zero(tree)) or field.has(Signed):
        return
    text = text.strip()
    if isinstance(tree, Call) and tree.function == "normal" and len(tree.arguments) == 2 and re.match("(?i)n", text):
        fix = setting("Draw again below 0", {owner.id: {path: f"{text[:-1]}, 0)"}})
    else:
        fix = setting("Never go below 0", {owner.id: {path: f"max(0, {text})"}})
    yield warning(owner, path, "This can draw a negative time, which would stop the run.", fix)
