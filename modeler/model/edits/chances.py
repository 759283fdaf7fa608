"""The chances of the flows from one outlet, as percentages that add up to 100. A file holds them as any weights."""

import math
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from modeler.model.edits.elements import replaced
from modeler.model.elements.flows import Flow
from modeler.model.fields import Expression
from modeler.model.figures import whole_if_possible
from modeler.model.fixed_values import fixed
from modeler.model.model import Model

_DECIMALS = 9


def rivals_of(model: Model, flow: Flow) -> list[Flow]:
    """The flows that leave by the same outlet of the same block, this one included."""
    return [other for other in model.flows_from[flow.from_] if other.outlet == flow.outlet]


def percentages(rivals: Sequence[Flow]) -> dict[str, float]:
    """The share of each flow of an outlet, by id. Empty unless all their chances are plain numbers."""
    weights = {flow.id: flow.chance for flow in rivals if isinstance(flow.chance, int | float) and flow.chance >= 0}
    total = sum(weights.values())
    if len(weights) < len(rivals) or not 0 < total < math.inf:
        return {}
    if math.isclose(total, 100):
        return {key: whole_if_possible(round(weight, _DECIMALS)) for key, weight in weights.items()}
    return _divided(100, weights)


def with_chances(model: Model, typed: Mapping[str, Expression | None], earlier: Mapping[str, object]) -> Model:
    """Gives flows, by id, the chances that were typed, and adjusts their rivals so that each gets just that share.

    `earlier` holds what was typed before, oldest first, which is kept if possible. Raises `ValueError` for percentages
    that cannot be met. Where a rival has a condition or an expression, a chance is stored as the weight that it is.
    """
    chances, done = dict(typed), set[str]()
    for flow in (flow for flow in model.flows if flow.id in typed and flow.id not in done):
        rivals = _without_complements(model, flow)
        done.update(each.id for each in rivals)
        given = {each.id: typed[each.id] for each in rivals if each.id in typed}
        if any(each.when is not None or isinstance(each.chance, str) for each in rivals if each.id not in given):
            continue
        numbers = {key: value for key, value in given.items() if isinstance(value, int | float)}
        if len(numbers) == len(given):
            chances |= _adjusted(rivals, numbers, earlier)
        elif len(given) == 1 and isinstance(expression := given[flow.id], str):
            chances |= _complements(model, [each for each in rivals if each.id != flow.id], expression)
    return replaced(model, [replace(flow, chance=chances[flow.id]) for flow in model.flows if flow.id in chances])


def _adjusted(rivals: list[Flow], given: dict[str, float], earlier: Mapping[str, object]) -> dict[str, float]:
    ids, shares, total = [flow.id for flow in rivals], percentages(rivals), sum(given.values())
    if not all(0 <= value <= 100 for value in given.values()):
        raise ValueError("A chance is a percentage, from 0 to 100.")
    kept = {key: shares[key] for key in earlier if key not in given and key in shares and shares[key] == earlier[key]}
    if len(ids) == len(given) + len(kept) and math.isclose(total + sum(kept.values()), 1):
        return _divided(100, kept | given)  # They are probabilities, such as 0.7 and 0.3.
    if len(ids) == 1 and total != 100:
        raise ValueError("The only flow from here takes 100%. Draw the other flow first.")
    if round(total, _DECIMALS) > 100 or (len(given) == len(ids) and not math.isclose(total, 100)):
        raise ValueError(f'The chances of the flows from "{rivals[0].from_}" would add up to {total:g}%, not 100%.')
    # Flows are mostly filled in from the top, so those above count as settled while those below can make up the rest.
    above = {key: shares[key] for key in ids[: ids.index(next(iter(given)))] if key in shares} | kept
    if len(above) + len(given) < len(ids) and total + sum(above.values()) < 100:
        kept = above
    while kept and (len(kept) + len(given) == len(ids) or round(total + sum(kept.values()), _DECIMALS) > 100):
        del kept[next(iter(kept))]
    settled = kept | given
    others = {key: shares.get(key, 0) for key in ids if key not in settled}
    return settled | _divided(max(100 - sum(settled.values()), 0), others)


def _complements(model: Model, others: list[Flow], expression: str) -> dict[str, Expression]:
    """Chances that share what an expression leaves, so that they follow when a scenario changes its variables."""
    if not 0 <= (value := fixed(model, expression)) <= 100:
        return {}
    rest = f"{1 if 0 < value < 1 else 100}{_less(expression)}"
    shares = percentages(others) or _divided(100, {flow.id: 1 for flow in others})
    return {key: rest if share == 100 else f"{share / 100:g} * ({rest})" for key, share in shares.items()}


def _less(expression: str) -> str:
    return f" - {expression}" if expression.isidentifier() else f" - ({expression})"


def _without_complements(model: Model, flow: Flow) -> list[Flow]:
    """The flow's rivals, with numbers for chances if they only share what this flow's expression leaves."""
    rivals = rivals_of(model, flow)
    if not isinstance(flow.chance, str):
        return rivals
    endings = (_less(flow.chance), f"{_less(flow.chance)})")
    if all(each is flow or str(each.chance).endswith(endings) for each in rivals):
        return [replace(each, chance=fixed(model, each.chance or 0)) for each in rivals]
    return rivals


def _divided(amount: float, weights: Mapping[str, float]) -> dict[str, float]:
    """An amount in proportion to the weights, or equally if all are 0. The parts are rounded, and still add up."""
    total = sum(weights.values())
    parts = {key: amount * (weight / total if total else 1 / len(weights)) for key, weight in weights.items()}
    if smallest := min(filter(None, parts.values()), default=0):
        digits = min(max(1, 2 - math.floor(math.log10(smallest))), _DECIMALS)
        largest = max(reversed(parts), key=parts.__getitem__)
        parts = {key: round(part, digits) for key, part in parts.items()}
        parts[largest] += amount - sum(parts.values())
    return {key: whole_if_possible(round(part, _DECIMALS)) for key, part in parts.items()}
