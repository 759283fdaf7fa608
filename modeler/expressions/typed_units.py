"""Times as people type them, such as "4 weeks" or `uniform(1, 2) hours`, turned into what the grammar has."""

import re

from modeler.expressions.parser import TEXT_PATTERN, ExpressionError, parse
from modeler.expressions.printing import format_tree
from modeler.expressions.tree import WORKDAYS, Tree
from modeler.expressions.units import units_in, with_unit

_SPELLINGS = {
    WORKDAYS: r"(?:business|working|work)[ -]*days?",
    "s": r"seconds?|secs?|s",
    "min": r"minutes?|mins?",
    "h": r"hours?|hrs?|h",
    "d": r"days?|d",
    "w": r"weeks?|wks?|w",
}
_UNIT = "(?:" + "|".join(f"(?P<{sign}>{spellings})" for sign, spellings in _SPELLINGS.items()) + r")\b"
_AFTER_NUMBER = re.compile(rf"{TEXT_PATTERN}|\[[^][]*\]|(?<=\d)\s*{_UNIT}|[^\W\d]\w*", re.IGNORECASE)
"""It also matches texts and names, so that nothing inside them is taken for a unit."""
_AT_END = re.compile(rf"(?<=[\s)\]]){_UNIT}$", re.IGNORECASE)


def with_standard_units(text: str) -> str:
    """The text with its units as the grammar has them. It is unchanged if it parses already, or would not even so."""
    if _tree_of(text):
        return text
    respelt = _AFTER_NUMBER.sub(lambda found: f" {found.lastgroup}" if found.lastgroup else found[0], text)
    if _tree_of(respelt):
        return respelt
    last = _AT_END.search(text)
    if last and last.lastgroup and (tree := _tree_of(text[: last.start()])) and not units_in(tree):
        return format_tree(with_unit(tree, last.lastgroup))
    return text


def _tree_of(text: str) -> Tree | None:
    try:
        return parse(text)
    except ExpressionError:
        return None
