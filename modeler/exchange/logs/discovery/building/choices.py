"""Writes a decision as conditions or chances on flows."""

from typing import NamedTuple

from modeler.exchange.logs.discovery.decisions import Decision
from modeler.expressions.spelling import format_number
from modeler.model.fields import Expression


class Choice(NamedTuple):
    """What makes a token take a flow."""

    when: str | None = None
    chance: Expression | None = None


def choices_of(decision: Decision) -> list[Choice]:
    """One for each of the decision's targets. Chances are in percent."""
    targets, overall, division, shares = decision
    if len(targets) == 1:
        return [Choice()]
    if division is None:
        return [Choice(chance=float(_percent(share))) for share in overall]
    sure = [sorted(group for group, its in shares.items() if its[way] == 1) for way in range(len(targets))]
    if all(sure) and sum(map(len, sure)) == len(shares):
        return [*(Choice(when=division.test(groups)) for groups in sure[:-1]), Choice()]
    percents = ({group: _percent(its[way]) for group, its in shares.items()} for way in range(len(targets)))
    return [Choice(chance=division.choice(each)) for each in percents]


def _percent(share: float) -> str:
    return format_number(100 * share, 3)
