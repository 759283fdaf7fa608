"""From a tree back to text that parses to the same tree."""

from modeler.expressions.parser import format_name
from modeler.expressions.tree import COMPARISONS, THIS_TOKEN, WORKDAYS, Call, Member, Name, Number, Text, Tree

_COMPARING, _SIGNED, _ATOM = 3, 6, 8
_BINDING = {
    **{"or": 0, "and": 1, "not": 2, "+": 4, "-": 4, "*": 5, "/": 5, "%": 5, "negate": _SIGNED, "^": 7},
    **dict.fromkeys(COMPARISONS, _COMPARING),
}


def format_tree(tree: Tree, least: int = 0) -> str:
    """The text of a tree, in brackets if it binds less tightly than `least`."""
    match tree:
        case Number(value=value, unit=unit):
            sign = "workday" if (value, unit) == (1, WORKDAYS) else unit or ""
            return f"{repr(value).removesuffix('.0')} {sign}".strip()
        case Text(value=text):
            return f"'{text}'" if '"' in text else f'"{text}"'
        case Name(name=name):
            return format_name(name)
        case Member(owner=owner, name=name):
            return f"{format_tree(owner, _ATOM)}.{format_name(name)}"
    return f"({_format_call(tree)})" if _BINDING.get(tree.function, _ATOM) < least else _format_call(tree)


def _format_call(call: Call) -> str:
    function, arguments = call.function, call.arguments
    if call == THIS_TOKEN:
        return function
    if function == "index":
        return f"{format_tree(arguments[0], _ATOM)}[{format_tree(arguments[1])}]"
    if (binding := _BINDING.get(function)) is None:
        return f"{function}({', '.join(map(format_tree, arguments))})"
    if function in ("not", "negate"):
        return ("not " if function == "not" else "-") + format_tree(arguments[0], binding)
    first = format_tree(arguments[0], binding + (function == "^" or binding == _COMPARING))
    if function == "in":
        return f"{first} in ({', '.join(map(format_tree, arguments[1:]))})"
    return f"{first} {function} {format_tree(arguments[1], _SIGNED if function == '^' else binding + 1)}"
