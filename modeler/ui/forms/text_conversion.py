"""Between what is typed and what the model holds. Each reader raises `ValueError` with a sentence for the user."""

import math
import re
from typing import Any

import msgspec

from modeler.expressions.catalogue import FUNCTIONS
from modeler.expressions.constants import constant
from modeler.expressions.parser import ExpressionError, format_text, parse
from modeler.expressions.tree import Call, Text, Tree
from modeler.expressions.typed_units import with_standard_units
from modeler.expressions.usage import usage_of
from modeler.model.fields import Expression, Field, Point, Probability, Range, Value
from modeler.model.figures import whole_if_possible

TICKS = {"yes": True, "true": True, "1": True, "x": True, "no": False, "false": False, "0": False, "": False}
"""What a cell of a grid may say for a field that is true or false."""
_TRUTH = {"true": True, "false": False}
_PLAIN_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")


def format_value(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, tuple):
        return ", ".join(map(format_value, value))
    return str(whole_if_possible(value) if isinstance(value, float) else value)


def read_expression(text: str) -> Expression:
    text = text.strip()
    if _PLAIN_NUMBER.fullmatch(text) and math.isfinite(number := float(text)):
        return whole_if_possible(number)
    return _TRUTH.get(text.lower(), with_standard_units(text))


def read_number(text: str, unit_seconds: int, whole: bool = False) -> int | float:
    """Reads a number, working out arithmetic and units of time: "8 h" is 480 in a model that counts minutes."""
    if whole and re.fullmatch(r"\s*\d{1,18}\s*", text):
        return int(text)
    try:
        tree = parse(with_standard_units(text.strip()))
    except ExpressionError as fault:
        raise ValueError(f"This needs a number: {fault}.") from None
    _refuse_workdays(tree)
    number = constant(tree, unit_seconds)
    if number is None or not math.isfinite(number):
        raise ValueError("This needs a plain number.")
    if whole and not isinstance(whole_if_possible(number), int):
        raise ValueError("This needs a whole number, of at most 18 digits.")
    return whole_if_possible(number)


def read_point(text: str) -> Point:
    """Reads "12, 4.5", and also "12; 4,5" with decimal commas."""
    plain = text.strip("()[] ")
    parts = (plain.replace(",", ".") if ";" in plain else plain).replace(";", " ").replace(",", " ").split()
    if len(parts) != 2 or not all(_PLAIN_NUMBER.fullmatch(part) and math.isfinite(float(part)) for part in parts):
        raise ValueError("This needs two numbers, x and y, such as 12, 4.5.")
    return float(parts[0]), float(parts[1])


def _refuse_workdays(tree: Tree) -> None:
    if usage_of(tree).has_workdays:
        raise ValueError("Workdays can be used only in an activity, zone or service level. Give it in days or weeks.")


def read_field(field: Field, text: str, unit_seconds: int) -> Any:
    """Reads the value of a field that holds an expression, a number or text. No text gives its default, if any."""
    if not text.strip():
        if field.optional:
            return None
        if field.default is not msgspec.NODEFAULT and isinstance(field.default, int | float | str):
            return field.default
    if field.mark(Range) is Probability and (percent := re.fullmatch(r"\s*(\d+\.?\d*)\s*%\s*", text)):
        return whole_if_possible(round(float(percent[1]) / 100, 12))
    if field.annotation == Point:
        return read_point(text)
    if field.annotation in (int, float):
        return read_number(text, unit_seconds, whole=field.annotation is int)
    return text.strip() if field.annotation is str else read_expression(text)


def format_literal(value: Value) -> str:
    if isinstance(value, tuple):
        return f"list({', '.join(map(format_literal, value))})"
    return format_text(value) if isinstance(value, str) else format_value(value)


def read_literal(text: str, unit_seconds: int) -> Value:
    """Reads a variable's starting value. Words that are no expression are text, without the need for quotes."""
    if not isinstance(plain := read_expression(text or "0"), str):
        return plain
    try:
        tree = parse(plain)
    except ExpressionError as fault:
        if re.match(r"[-+\d\"']|\w+\(", plain):
            raise ValueError(f"This cannot be read: {fault}. Put text in quotes.") from None
        return plain
    _refuse_workdays(tree)
    is_function = isinstance(tree, Call) and tree.function in FUNCTIONS
    if is_function or isinstance(tree, Text) or constant(tree, unit_seconds) is not None:
        return _literal(tree, unit_seconds)
    return plain


def _literal(tree: Tree, unit_seconds: int) -> Value:
    if isinstance(tree, Text):
        return tree.value
    if isinstance(tree, Call) and tree.function == "list":
        return tuple(_literal(item, unit_seconds) for item in tree.arguments)
    if (number := constant(tree, unit_seconds)) is None or not math.isfinite(number):
        raise ValueError("A variable starts as a number, text or a list. To draw or work out a value, use Assign.")
    return whole_if_possible(number)
