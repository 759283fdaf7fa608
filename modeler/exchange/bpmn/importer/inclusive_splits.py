"""The conditions of a split that takes some of its flows, and always at least one."""

import math
import re

from modeler.exchange.bpmn.importer.draft import Link, Page, Step
from modeler.exchange.imported import Names
from modeler.expressions.parser import format_name
from modeler.expressions.spelling import format_number
from modeler.model.elements.blocks import Assign, Decide
from modeler.model.fields import Pairs

_OPTIONAL_CHANCE = 0.5


def take_some(
    page: Page, split: Step, shares: dict[Link, float | None], conditions: dict[Link, str], labels: Names
) -> None:
    """Gives a split's optional flows their conditions. Any other but the default is always taken.

    `shares` has each optional flow and the default, with the share of the tokens that the file gives it.
    """
    default = next((link for link in shares if link.is_default), None)
    optional = [link for link in shares if link is not default]
    is_sure = any(shares[link] == 1 and link not in conditions for link in optional)
    is_one_certain = (is_sure or len(optional) < len(split.outs)) and default is None
    must_take_one = default is None and not is_one_certain and not conditions
    usual = _OPTIONAL_CHANCE / (1 - _OPTIONAL_CHANCE ** len(optional)) if must_take_one else _OPTIONAL_CHANCE
    chances = {link: usual if (share := shares[link]) is None else min(share, 1) for link in optional}
    for link in optional:
        if shares[link] is None and link not in conditions:
            split.remarks.append(("Assumed", f"the flow to {link.target.mention} is taken {usual:.0%} of the time."))
    if is_one_certain or not optional:
        for link in optional:
            link.fields["when"] = conditions.get(link) or _draw(chances[link])
    elif conditions:
        draws = {link: conditions.get(link) or _draw(chances[link]) for link in optional}
        _by_conditions(page, split, draws, default, labels)
    else:
        _by_chances(page, split, chances, default, shares[default] if default else 0, labels)


def _draw(chance: float) -> str:
    return f"chance({format_number(chance)})"


def _label(text: str, labels: Names) -> str:
    return labels.take(re.sub(r"[][]", "", text)[:30])


def _by_conditions(page: Page, split: Step, draws: dict[Link, str], default: Link | None, labels: Names) -> None:
    """The fallback has to know how the other conditions came out, so they are kept in labels."""
    names = [_label(f"to {link.target.name}", labels) for link in draws]
    page.before(split, Assign, f"Draw for {split.name}", set=Pairs(zip(names, draws.values(), strict=True)))
    spelled = list(map(format_name, names))
    for link, name in zip(draws, spelled, strict=True):
        link.fields["when"] = name
    if default:
        default.fields["when"] = f"NOT any(list({', '.join(spelled)}))"
    else:
        last = next(reversed(draws))
        last.fields["when"] = f"{spelled[-1]} OR NOT any(list({', '.join(spelled[:-1])}))"
        split.remarks.append(("Assumed", f"a token for which no condition holds goes to {last.target.mention}."))


def _by_chances(
    page: Page, split: Step, chances: dict[Link, float], default: Link | None, none: float | None, labels: Names
) -> None:
    """Draws the flows so that each gets its share of the tokens, and the share `none` take only the default.

    The first flow that is taken is drawn into a label. Each later one is then drawn on its own, into another.
    """
    if none is None:
        none = math.prod(1 - chance for chance in chances.values())
    none = min(none, 1 - max(chances.values()))
    total = sum(chances.values()) + none
    if total < 1 + 1e-6:
        split.kind = Decide
        for link in split.outs:
            link.fields["chance"] = chances.get(link, none)
        text = f"the chances of its flows add up to {total:.0%}, so a token takes just one, in those proportions."
        split.remarks += [("Assumed", text)] if total < 0.995 else []
        return
    draws = _draws_that_give([chance / (1 - none) for chance in chances.values()])
    name, weights, left = _label(f"first way at {split.name}", labels), [], 1.0
    later: dict[str, str] = {}
    for place, (link, draw) in enumerate(zip(chances, draws, strict=True), 1):
        weights.append(left * draw)
        left *= 1 - draw
        link.fields["when"] = f"{format_name(name)} = {place}"
        if place > 1:
            later[also := _label(f"also {link.target.name}", labels)] = _draw(draw)
            link.fields["when"] += f" OR {format_name(name)} < {place} AND {format_name(also)} = 1"
    weights = [weight * (1 - none) / (1 - left) for weight in weights]
    if default:
        weights.append(none)
        default.fields["when"] = f"{format_name(name)} = {len(weights)}"
    choices = ", ".join(f"{place}, {format_number(weight)}" for place, weight in enumerate(weights, 1))
    page.before(split, Assign, f"Draw for {split.name}", set=Pairs({name: f"discrete({choices})", **later}))


def _draws_that_give(shares: list[float]) -> list[float]:
    """The chances of independent draws which have these shares of the outcomes in which any succeeds.

    Each is its share times the chance that any succeeds, which is found by bisection. The shares add up to over 1.
    """
    low, high = 0.0, 1.0
    for _ in range(40):
        middle = (low + high) / 2
        is_too_low = 1 - math.prod(1 - share * middle for share in shares) >= middle
        low, high = (middle, high) if is_too_low else (low, middle)
    return [min(share * high, 1) for share in shares]
