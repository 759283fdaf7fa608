"""The few words that a shape or flow shows of its settings."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import singledispatch

from modeler.diagram.asset_users import texts_chosen
from modeler.diagram.rendering.shapes import CAPTION_SIZE, icon_of
from modeler.diagram.rendering.text_metrics import width_of
from modeler.expressions.parser import ExpressionError, parse
from modeler.expressions.printing import format_tree
from modeler.expressions.tree import WORKDAYS, Number
from modeler.expressions.units import units_in
from modeler.expressions.usage import usage_of
from modeler.model.checks.known_names import requested
from modeler.model.edits.chances import percentages
from modeler.model.elements import blocks
from modeler.model.elements.base import Holding, Request, Shape
from modeler.model.elements.collections import Gate, Gathering
from modeler.model.elements.flows import Flow
from modeler.model.elements.resources import Material, Resource
from modeler.model.elements.schedules import Schedule
from modeler.model.elements.zones import Zone
from modeler.model.fields import Expression, tag_of
from modeler.model.loads.means import Means
from modeler.model.model import SECONDS_PER, Model, TimeUnit
from modeler.model.workdays import with_workdays_resolved, workday_schedule, workday_seconds

UNIT_SIGNS: dict[str, str] = {"seconds": "s", "minutes": "min", "hours": "h", "days": "d"}
_ROOM_ON_A_FLOW = 100
_UNIT_WORDS = {None: ("unit", "units"), "people": ("person", "people"), "machine": ("machine", "machines")}


def _as_text(value: Expression) -> str:
    return f"{value:.6g}" if isinstance(value, float) else str(value)


def _time(value: Expression, unit: TimeUnit) -> str:
    is_number = not isinstance(value, str) or value.replace(".", "", 1).isdecimal()
    return f"{_as_text(value)} {UNIT_SIGNS[unit]}" if is_number else str(value)


def _round_time(value: Expression, unit: TimeUnit) -> str:
    """A time in the largest unit of which it is a whole number."""
    seconds = 0 if isinstance(value, str) else value * SECONDS_PER[unit]
    whole = [name for name, size in SECONDS_PER.items() if size > SECONDS_PER[unit] and seconds and not seconds % size]
    return _time(seconds / SECONDS_PER[whole[-1]], whole[-1]) if whole else _time(value, unit)


def _first_value(value: Expression, model: Model) -> Expression:
    """The number that a variable starts as, which says more at a glance than its name. Other values are unchanged."""
    known = model.variables.get(value, value) if isinstance(value, str) else value
    return known if isinstance(known, int | float) else value


def _mean(text: str, owner: blocks.Activity | Flow, model: Model) -> str | None:
    """The mean of an expression that reads no label or variable, in a unit that suits it. None if it is not known."""
    with suppress(ExpressionError, TypeError):  # The check reports both, the second as a wrong number of arguments.
        tree = with_workdays_resolved(model, owner, written := parse(text))
        usage = usage_of(tree)
        if usage.calls and not usage.names and (mean := Means(model).of_tree(tree)):
            seconds = mean * model.unit_seconds
            if WORKDAYS in units_in(written) and (schedule := workday_schedule(model, owner)):
                return format_tree(Number(float(f"{seconds / workday_seconds(model, schedule):.2g}"), WORKDAYS))
            fitting = [unit for unit in SECONDS_PER if SECONDS_PER[unit] <= min(seconds, model.unit_seconds)]
            unit = fitting[-1] if fitting else "seconds"
            return _time(float(f"{seconds / SECONDS_PER[unit]:.3g}"), unit)
    return None


def _duration(value: Expression, owner: blocks.Activity | Flow, model: Model, room: float) -> str:
    """A duration as text. A distribution that does not fit the room is shown by its mean."""
    if isinstance(value, str) and width_of(value, CAPTION_SIZE) > room and (mean := _mean(value, owner, model)):
        return f"mean {mean}"
    return _time(value, model.time_unit)


def _needs(requests: Iterable[Request | Holding]) -> str:
    def need(request: Request | Holding) -> str:
        several = texts_chosen(request.resource) if request.resource else getattr(request, "any_of", ())
        name = " or ".join(several) or request.resource or getattr(request, "same_as", "") or "?"
        return name if request.units in (1, None) else f"{_as_text(request.units or 0)} {name}"

    return ", ".join(map(need, requests))


def _icon_for(requests: Iterable[Request], model: Model) -> str:
    """The icon of the first resource that is requested."""
    first = model.by_name.get(next(requested(requests), ""))
    return icon_of(first) if isinstance(first, Resource) else "resource"


def _length(expression: Expression, model: Model, per: str = "") -> str:
    value = _first_value(expression, model)
    return value if isinstance(value, str) else f"{value:.4g} {model.length_unit}{per}"


def _speed(expression: Expression, model: Model) -> str:
    return _length(expression, model, f"/{UNIT_SIGNS[model.time_unit]}")


def _transport_rows(block: blocks.Transport, model: Model) -> list[tuple[str, str, str]]:
    rows = [("transport", "muted", f"to {block.to or '?'}")]
    if block.by is not None:
        return [*rows, (_icon_for(block.resources, model), "resource", block.by)]
    return rows if block.speed is None else [*rows, ("clock", "muted", _speed(block.speed, model))]


def _conveyor_rows(conveyor: blocks.Conveyor, model: Model) -> list[tuple[str, str, str]]:
    rows = [("conveyor", "muted", f"{_length(conveyor.length, model)}, {_speed(conveyor.speed, model)}")]
    return rows if conveyor.accumulating else [*rows, ("pause", "muted", "stops as a whole")]


def task_rows(block: Shape, model: Model, room: float) -> list[tuple[str, str, str]]:
    """The lines under the name of an activity or a subprocess: each an icon, an ink and a text."""
    if isinstance(block, blocks.Subprocess):
        copies = getattr(model.by_name.get(block.process), "copies", None)
        times = "" if copies is None else f"{_as_text(_first_value(copies, model))} × "
        return [("subprocess", "accent", times + (block.process or "no process"))]
    if isinstance(block, blocks.Conveyor):
        return _conveyor_rows(block, model)
    if isinstance(block, blocks.Transport):
        return _transport_rows(block, model)
    assert isinstance(block, blocks.Activity)
    rows = []
    if isinstance(collect := block.collect, Gathering):
        size = "all" if collect.size is None else _as_text(_first_value(collect.size, model))
        rows.append(("batch", "muted", f"{tag_of(type(collect))} of {size}"))
    elif isinstance(collect, Gate):
        rows.append(("gate", "muted", collect.schedule or _as_text("open" if collect.open is None else collect.open)))
    elif collect:
        text = f"{collect.by} join" if collect.by in ("parallel", "inclusive") else f"join by {collect.by}"
        rows.append(
            (
                "join",
                "muted",
                text,
            )
        )
    if block.duration != 0:
        rows.append(("clock", "muted", _duration(_first_value(block.duration, model), block, model, room)))
    if block.resources:
        rows.append((_icon_for(block.resources, model), "resource", _needs(block.resources)))
    if block.consumes or block.produces:
        portions = [f"−{portion.for_each or portion.material}" for portion in block.consumes]
        rows.append(("material", "material", " ".join(portions + [f"+{made.material}" for made in block.produces])))
    return rows


@singledispatch
def card_caption(asset: Shape, model: Model) -> str:
    """The line under the name of a shared asset. Each kind of asset registers its own."""
    raise NotImplementedError(f"No caption is registered for {type(asset).__name__}.")


@card_caption.register
def _zone_caption(zone: Zone, model: Model) -> str:
    limits = [] if zone.max_content is None else [f"max {_starting_text(zone.max_content, model)}"]
    limits += [f"{rule.calculation or rule.subset} ≤ {_starting_text(rule.limit, model)}" for rule in zone.constraints]
    if zone.max_stay is not None:
        limits.append(f"within {_round_time(_first_value(zone.max_stay, model), model.time_unit)}")
    return ", ".join(limits) or "no limit"


@card_caption.register
def _resource_caption(resource: Resource, model: Model) -> str:
    if resource.for_each is not None:
        return f"each in {resource.for_each}"
    pools = [_first_value(units, model) for units in (resource.own_units, *(a.units for a in resource.allocations))]
    numbers = [units for units in pools if not isinstance(units, str)]
    total = _as_text(sum(numbers)) if numbers == pools else " + ".join(_as_text(units) for units in pools if units)
    one, several = _UNIT_WORDS[resource.category]
    schedule = model.by_name.get(resource.schedule or "")
    if isinstance(schedule, Schedule) and not resource.allocations:
        staffing = [each.units for each in schedule.weekly] + [each.units for each in schedule.periods]
        if any(units is not None for units in staffing):
            return f"{several} as in {schedule.name}"
    return " · ".join(filter(None, (f"{total} {one if total == '1' else several}", resource.schedule)))


@card_caption.register
def _material_caption(material: Material, model: Model) -> str:
    if material.for_each is not None:
        return f"each in {material.for_each}"
    return f"stock {_starting_text(material.stock, model)}"


def _starting_text(value: Expression, model: Model) -> str:
    return _as_text(_first_value(value, model))


def _event(flow: Flow, unit: TimeUnit) -> str:
    if flow.after is None:
        cause = f"on {flow.message}" if flow.message else "event"
    else:
        cause = f"{'every' if flow.repeats else 'after'} {_round_time(flow.after, unit)}"
    most = "" if flow.limit is None else f", at most {_as_text(flow.limit)}"
    return f"{'' if flow.interrupts else 'copy '}{cause}{most}"


def flow_label(flow: Flow, source: Shape, siblings: Sequence[Flow], model: Model) -> str:
    """The text beside a flow. `siblings` are all the flows that leave its source."""
    rivals = [other for other in siblings if other.outlet == flow.outlet]
    text = flow.name or flow.caption
    outlet = _event(flow, model.time_unit) if flow.outlet == "event" else flow.outlet
    parts = ["" if flow.outlet == "out" else outlet, text]
    is_side_by_side = isinstance(source, blocks.Split) or flow.outlet == "event"
    if flow.chance is not None:
        share = percentages(rivals).get(flow.id)
        formula = "" if flow.caption and isinstance(flow.chance, str) else _as_text(flow.chance)
        parts.append(formula if share is None else f"{share:.10g}%")
    elif not text and flow.when is not None:
        parts.append(_as_text(flow.when))
    elif not (text or is_side_by_side) and any(other.when is not None for other in rivals):
        parts.append("else")
    if flow.count != 1:
        parts.append(f"× {_as_text(flow.count)}")
    if flow.duration is not None:
        parts.append(_duration(flow.duration, flow, model, _ROOM_ON_A_FLOW))
    return " · ".join(filter(None, (*parts, _needs(flow.resources))))
