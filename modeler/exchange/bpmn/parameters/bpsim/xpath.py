"""BPSim's expressions, which are XPath 1.0, to and from ours."""

import re
from collections.abc import Callable

from modeler.expressions.catalogue import FUNCTIONS
from modeler.expressions.parser import TEXT_PATTERN, ExpressionError, parse
from modeler.expressions.tree import COMPARISONS, Call, Name, Number, Text, Tree

_WORDS = {"div": "/", "mod": "%", "eq": "=", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
_FUNCTIONS = {"floor": "floor", "ceiling": "ceil", "round": "round", "concat": "text", "string": "text"}
"""XPath's functions, with our names for them."""
_INFIX = COMPARISONS - {"in"} | {"or", "and", "+", "-", "*", "/", "%"}


class Unusable(Exception):
    """A BPSim value has no counterpart. The message says why, and follows the parameter's name in a sentence."""


def parse_xpath(text: str) -> Tree:
    """Parses XPath into a tree that still has XPath's functions. A union, `a | b`, becomes `a and b`."""
    pieces = re.split(f"({TEXT_PATTERN})", text)
    for index in range(0, len(pieces), 2):
        piece = re.sub(r"\b\w+:(?=\w)|[][]", "", pieces[index])
        piece = re.sub(r"(?<![\w.])(div|mod|eq|ne|lt|le|gt|ge)\b", lambda word: _WORDS[word[1]], piece)
        piece = re.sub(r"\b(true|false)\s*\(\s*\)", r"\1", piece)
        pieces[index] = re.sub(r"(?<!\|)\|(?!\|)", " and ", re.sub(r"\bnot\s*\(", "xpath_not(", piece))
    try:
        return parse("".join(pieces))
    except ExpressionError:
        raise Unusable(f"is an expression that cannot be read: {' '.join(text.split())[:80]}") from None


def from_xpath(tree: Tree, name_for: Callable[[str], str]) -> Tree:
    """Our tree for one from `parse_xpath`. `name_for` gives our name for a property. Raises `Unusable`."""
    match tree:
        case Number(unit=None) | Text():
            return tree
        case Call(function="getproperty", arguments=(Text(value=name),)):
            return Name(name_for(name))
        case Call(function="number" | "boolean", arguments=(inner,)):
            return from_xpath(inner, name_for)
        case Call(function=function, arguments=arguments):
            ours = {**_FUNCTIONS, "xpath_not": "not"}.get(function, function)
            known = FUNCTIONS.get(ours)
            is_call = known and not known.names and ours != "log" and known.accepts(len(arguments))
            if is_call or ours in _INFIX or (ours in ("not", "negate") and len(arguments) == 1):
                return Call(ours, tuple(from_xpath(argument, name_for) for argument in arguments))
            raise Unusable(f"uses {function}, which has no counterpart")
    raise Unusable("reads something other than a property")


def to_xpath(tree: Tree, constant: Callable[[Tree], float | None], is_property: Callable[[str], bool]) -> str:
    """XPath for a tree of ours, with the parts that are `constant` worked out. Raises `Unusable`."""
    if (value := constant(tree)) is not None:
        return f"{value:.12f}".rstrip("0").rstrip(".")
    if isinstance(tree, Text):
        return quoted(tree.value)
    if isinstance(tree, Name) and is_property(tree.name):
        return f"bpsim:getProperty({quoted(tree.name)})"
    if not isinstance(tree, Call):
        raise Unusable("reads something other than a property")
    parts = [to_xpath(argument, constant, is_property) for argument in tree.arguments]
    if tree.function in _INFIX:
        return f"({parts[0]} { {'/': 'div', '%': 'mod'}.get(tree.function, tree.function) } {parts[1]})"
    if tree.function == "in":
        return f"({' or '.join(f'{parts[0]} = {part}' for part in parts[1:])})"
    single = {"floor": "floor", "ceil": "ceiling", "round": "round", "not": "not", "negate": "-"}
    if tree.function in single and len(parts) == 1:
        return f"{single[tree.function]}({parts[0]})"
    raise Unusable(f"uses {tree.function}, which has no counterpart")


def quoted(text: str) -> str:
    return f'"{text}"' if "'" in text else f"'{text}'"
