"""The few words that a shape or flow shows of its settings."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from modeler.diagram.rendering.shapes import CAPTION_SIZE
from modeler.diagram.rendering.text_metrics import width_of
from modeler.expressions.constants import constant
from modeler.expressions.draws import mean_of_draw
from modeler.expressions.parser import ExpressionError, parse
from modeler.expressions.tree import Call
from modeler.model.elements import blocks
from modeler.model.elements.base import Holding, Request, Shape
from modeler.model.elements.collections import Gate, Gathering
from modeler.model.elements.flows import Flow
from modeler.model.elements.resources import Material, Resource
from modeler.model.elements.zones import Zone
from modeler.model.fields import Expression, tag_of
from modeler.model.model import SECONDS_PER, Model, TimeUnit

UNIT_SIGNS: dict[str, str] = {"seconds": "s", "minutes": "min", "hours": "h", "days": "d"}


def _spelt(value: Expression) -> str:
    return f"{value:.6g}" if isinstance(value, float) else str(value)


def _time(value: Expression, unit: TimeUnit) -> str:
    return value if isinstance(value, str) else f"{_spelt(value)} {UNIT_SIGNS[unit]}"


def _first_value(value: Expression, model: Model) -> Expression:
    """A variable's name says less at a glance than the number that it starts as."""
    known = model.variables.get(value, value) if isinstance(value, str) else value
    return known if isinstance(known, int | float) else value


def _mean(text: str, unit: TimeUnit) -> float | None:
    with suppress(ExpressionError, TypeError):  # The check reports both, the second as a wrong number of arguments.
        if isinstance(tree := parse(text), Call):
            known = [value for part in tree.arguments if (value := constant(part, SECONDS_PER[unit])) is not None]
            return mean_of_draw(tree.function, known) if known and len(known) == len(tree.arguments) else None
    return None


def _duration(value: Expression, unit: TimeUnit, room: float) -> str:
    """A distribution that does not fit is shown by its mean."""
    if isinstance(value, str) and width_of(value, CAPTION_SIZE) > room and (mean := _mean(value, unit)):
        seconds = mean * SECONDS_PER[unit]
        fitting = [other for other in SECONDS_PER if SECONDS_PER[other] <= min(seconds, SECONDS_PER[unit])]
        unit = fitting[-1] if fitting else "seconds"
        return f"mean {_time(float(f'{seconds / SECONDS_PER[unit]:.3g}'), unit)}"
    return _time(value, unit)


def _needs(requests: Iterable[Request | Holding]) -> str:
    def need(request: Request | Holding) -> str:
        name = request.resource or " or ".join(getattr(request, "any_of", ())) or getattr(request, "same_as", "") or "?"
        return name if request.units in (1, None) else f"{_spelt(request.units or 0)} {name}"

    return ", ".join(map(need, requests))


def task_rows(block: Shape, model: Model, room: float) -> list[tuple[str, str, str]]:
    """Each with its icon, its ink and its text."""
    if isinstance(block, blocks.Subprocess):
        return [("subprocess", "accent", block.process or "no process")]
    assert isinstance(block, blocks.Activity)
    rows = []
    if isinstance(collect := block.collect, Gathering):
        size = "all" if collect.size is None else _spelt(_first_value(collect.size, model))
        rows.append(("batch", "muted", f"{tag_of(type(collect))} of {size}"))
    elif isinstance(collect, Gate):
        rows.append(("gate", "muted", collect.schedule or _spelt("open" if collect.open is None else collect.open)))
    elif collect:
        rows.append(("join", "muted", f"join by {collect.by}"))
    if block.duration != 0:
        rows.append(("clock", "muted", _duration(_first_value(block.duration, model), model.time_unit, room)))
    if block.resources:
        rows.append(("resource", "resource", _needs(block.resources)))
    if block.consumes or block.produces:
        portions = [f"−{portion.material}" for portion in block.consumes]
        rows.append(("material", "material", " ".join(portions + [f"+{made.material}" for made in block.produces])))
    return rows


def card_caption(shape: Shape, model: Model) -> str:
    def spelt(value: Expression) -> str:
        return _spelt(_first_value(value, model))

    if isinstance(shape, Zone):
        limits = [] if shape.max_content is None else [f"max {spelt(shape.max_content)}"]
        limits += [f"{rule.calculation or rule.subset} ≤ {spelt(rule.limit)}" for rule in shape.constraints]
        return ", ".join(limits) or "no limit"
    if isinstance(shape, Resource):
        pools = [_first_value(units, model) for units in (shape.own_units, *(a.units for a in shape.allocations))]
        numbers = [units for units in pools if not isinstance(units, str)]
        total = _spelt(sum(numbers)) if numbers == pools else " + ".join(_spelt(units) for units in pools if units)
        return " · ".join(filter(None, (f"{total} unit{'s' * (total != '1')}", shape.schedule)))
    assert isinstance(shape, Material)
    return f"stock {spelt(shape.stock)}"


def flow_label(flow: Flow, source: Shape, siblings: Sequence[Flow], unit: TimeUnit) -> str:
    """`siblings` are all the flows of its source."""
    rivals = [other for other in siblings if other.outlet == flow.outlet]
    parts = [flow.outlet if flow.outlet != "out" else "", flow.name]
    if flow.chance is not None:
        weights = [other.chance for other in rivals if isinstance(other.chance, int | float)]
        if len(weights) == len(rivals) and sum(weights) > 0:
            parts.append(f"{100 * float(flow.chance) / sum(weights):.3g}%")
        else:
            parts.append(_spelt(flow.chance))
    elif not flow.name and flow.when is not None:
        parts.append(_spelt(flow.when))
    elif not flow.name and not isinstance(source, blocks.Split) and any(other.when is not None for other in rivals):
        parts.append("else")
    if flow.count != 1:
        parts.append(f"× {_spelt(flow.count)}")
    if flow.duration is not None:
        parts.append(_time(flow.duration, unit))
    return " · ".join(filter(None, (*parts, _needs(flow.resources))))
