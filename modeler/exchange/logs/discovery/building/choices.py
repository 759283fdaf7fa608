"""Writes a decision as conditions or chances on flows."""

from typing import NamedTuple

from modeler.exchange.logs.discovery.routing.route_chain import Decision
from modeler.expressions.spelling import format_number
from modeler.model.fields import Expression


class Choice(NamedTuple):
    """What makes a token take a flow."""

    when: str | None = None
    chance: Expression | None = None
    caption: str = ""
    """What the diagram shows instead of a long expression."""


def choices_of(decision: Decision) -> list[Choice]:
    """One for each of the decision's targets. Chances are in percent."""
    targets, overall, division, shares, _ = decision
    if len(targets) == 1:
        return [Choice()]
    if division is None:
        return [Choice(chance=float(_percent(share))) for share in overall]
    if sure := decision.groups_by_way():
        return [*(Choice(when=division.test(groups)) for groups in sure[:-1]), Choice()]
    percents = ({group: _percent(its[way]) for group, its in shares.items()} for way in range(len(targets)))
    causes = ("earlier steps" if fact in decision.counts else fact.label for fact in division.facts)
    caption = f"by {' and '.join(dict.fromkeys(causes))}"
    return [Choice(chance=division.choice(each), caption=caption) for each in percents]


def _percent(share: float) -> str:
    return format_number(100 * share, 3)
