"""Small additions to whatever holds a model back: a unit, a place, stock, or room in a zone."""

import dataclasses
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, takewhile
from math import ceil, isclose
from typing import Any

from msgspec.structs import replace

from modeler.analysis.results.bottleneck import repairers_of
from modeler.expressions.parser import parse
from modeler.expressions.printing import format_tree
from modeler.expressions.tree import Call, Name, literal_number
from modeler.model.copies import copied_process, copy_counts
from modeler.model.edits.elements import replaced
from modeler.model.edits.mentions import mentions_of_element, mentions_of_value
from modeler.model.edits.naming import free_name
from modeler.model.edits.travel import with_unit_like
from modeler.model.elements.base import Element
from modeler.model.elements.blocks import Activity, Conveyor
from modeler.model.elements.resources import Allocation, Material, Resource
from modeler.model.elements.schedules import DAYS, Period, Schedule, Shift
from modeler.model.elements.zones import Zone
from modeler.model.fields import Expression, Path, value_at, with_value
from modeler.model.figures import rounded
from modeler.model.fixed_values import fixed
from modeler.model.loads.means import Means
from modeler.model.model import MAX_COPIES, Model, section_of
from modeler.model.opening_times import is_staffed, periods_in_cycle
from modeler.model.rows.expansion import Expansion
from modeler.model.travelling import labels_of_units

_BUSY = 0.5
"""A resource this busy is tried even if nothing waits for it, as tokens may be turned away instead."""
_MOST_KINDS = 4
_MORE_STOCK = 0.25
"""The share by which an amount of a material is raised, unless one request takes more."""


@dataclass(frozen=True)
class Relief:
    """One addition of capacity to try on a model, such as one more unit of a resource."""

    title: str
    element_id: str
    path: Path
    """The path from the element to the amount that is raised."""
    more: float = 1
    periods: tuple[int, ...] = ()
    """For a pool whose shifts overlap, the indexes of the periods that get the unit. Otherwise all do."""
    also: tuple[Path, ...] = ()
    """Further amounts that are raised as much, such as the room for more stock."""
    is_round_the_clock: bool = False
    """Whether a resource's new unit is there at all hours, and not only in its shifts."""
    row: str = ""
    """For an element with `for_each`, the condition that picks the one row whose amounts are raised."""
    like: tuple[int, int] | None = None
    """Where units have labels: the index of the unit whose labels the new one gets, and the index of the new one."""

    def apply(self, model: Model) -> Model:
        """The model with the addition, written as its user would write it."""
        element = model.by_id[self.element_id]
        if self.like and isinstance(element, Resource):
            model = replaced(model, [element := with_unit_like(element, *self.like)])
        if self.row:
            for path in (self.path, *self.also):
                part = value_at(element, path[:-1])
                old = _units_of(part) if isinstance(part, Resource) and path[-1] == "units" else value_at(element, path)
                new = format_tree(Call("+", (parse(old), parse(f"if({self.row}, {self.more:g}, 0)"))))
                model = with_value(model, (*_place(model, element), *path), new)
            return model
        if self.is_round_the_clock:
            return _with_unit_at_all_hours(model, element)
        holder = value_at(element, self.path[:-1])
        amount = value_at(element, self.path)
        if isinstance(holder, Resource | Allocation) and self.path[-1] == "units":
            model, needs_units = _with_larger_shifts(model, element, self.path[:-1], self.periods)
            if not needs_units:
                return model
            amount = _units_of(holder)
        for path in self.also:
            model = _raised(model, (*_place(model, element), *path), value_at(element, path), self.more)
        return _raised(model, (*_place(model, element), *self.path), amount, self.more)


def as_declared(reliefs: list[Relief], expansion: Expansion) -> list[Relief]:
    """Restates the reliefs of an expanded model for the model as it was declared.

    Left out is what cannot be said of one row alone: a change to its shifts, or to a field that other rows leave empty.
    """
    found = []
    for relief in reliefs:
        origin = expansion.origin(relief.element_id)
        if origin is None or origin.row is None:
            found.append(relief)
        elif not (relief.periods or relief.is_round_the_clock or relief.like):
            paths = [path for path in (relief.path, *relief.also) if value_at(origin.element, path) is not None]
            if all(value_at(each, path) is not None for each in expansion.members(origin.element.id) for path in paths):
                found.append(dataclasses.replace(relief, element_id=origin.element.id, row=origin.row.condition))
    return found


def _place(model: Model, element: Element) -> Path:
    section = section_of(element)
    return section, next(index for index, other in enumerate(getattr(model, section)) if other.id == element.id)


def _units_of(pool: Resource | Allocation) -> Expression:
    return pool.own_units if isinstance(pool, Resource) else pool.units


def _raised(model: Model, path: Path, amount: Expression, more: float) -> Model:
    tree = parse(amount)
    if isinstance(tree, Name) and isinstance(value := model.variables.get(tree.name), int | float):
        users = [mention for mention in mentions_of_value(model, "variable", tree.name) if mention.element_id]
        # Changing the variable lets a response such as 20 * nurses follow, and whatever counts copies with it.
        if len(users) == 1 or path[-1] == "copies":
            return with_value(model, ("variables", tree.name), _sum(value, more))
    return with_value(model, path, _plus(amount, more))


def _plus(amount: Expression, more: float) -> Expression:
    if (number := literal_number(parse(amount))) is not None:
        return _sum(number, more)
    is_simple = re.fullmatch(r"\w+( [-+*] [\d.]+)*", str(amount))
    return f"{amount} + {more:g}" if is_simple else f"({amount}) + {more:g}"


def _sum(number: float, more: float) -> float:
    total = round(number + more, 6)
    return int(total) if float(total).is_integer() else total


def _with_larger_shifts(model: Model, resource: Element, pool: Path, chosen: tuple[int, ...]) -> tuple[Model, bool]:
    """Adds a unit to the chosen periods, or else to each that says how many work.

    Also tells whether the pool's own units have yet to be raised.
    """
    schedule = model.by_name.get(value_at(resource, pool).schedule or "")
    if not isinstance(schedule, Schedule):
        return model, True
    field = "weekly" if schedule.weekly else "periods"
    amounts = [period.units for period in getattr(schedule, field)]
    if chosen or any(amount is not None for amount in amounts):
        model, schedule = _with_own_schedule(model, resource, pool, schedule)
    for index in chosen or range(len(amounts)):
        path, amount = (*_place(model, schedule), field, index, "units"), amounts[index]
        if amount is None and chosen:
            model = with_value(model, path, _plus(_units_of(value_at(resource, pool)), 1))
        elif amount is not None and is_staffed(amount):
            model = _raised(model, path, amount, 1)
    return model, None in amounts and not chosen


def _with_own_schedule(model: Model, resource: Element, pool: Path, schedule: Schedule) -> tuple[Model, Schedule]:
    """Gives the pool a copy of its schedule, if anything else uses that."""
    if len(list(mentions_of_element(model, schedule))) > 1:
        name = free_name(f"{schedule.name} of {resource.name}", {*model.by_name, *model.by_id})
        schedule = replace(schedule, name=name, id=name)
        model = with_value(model, (*_place(model, resource), *pool, "schedule"), name)
        model = replace(model, schedules=(*model.schedules, schedule))
    return model, schedule


def _with_unit_at_all_hours(model: Model, resource: Element) -> Model:
    schedule = model.by_name[value_at(resource, ("schedule",))]
    assert isinstance(schedule, Schedule)
    model, schedule = _with_own_schedule(model, resource, (), schedule)
    if schedule.weekly:
        whole_week = Shift(days=DAYS, from_="00:00", to="24:00", units=1)
        return with_value(model, (*_place(model, schedule), "weekly"), (*schedule.weekly, whole_week))
    assert schedule.cycle is not None
    whole_cycle = Period(from_=0, to=schedule.cycle, units=1)
    return with_value(model, (*_place(model, schedule), "periods"), (*schedule.periods, whole_cycle))


def _overlapping_shifts(model: Model, name: str | None) -> dict[str, tuple[int, ...]]:
    """If periods of the schedule overlap: the indexes of its periods, by their hours in words.

    A unit more in all of them would be two more where they overlap.
    """
    if not isinstance(schedule := model.by_name.get(name or ""), Schedule):
        return {}
    stretches = sorted(stretch for stretch, units in periods_in_cycle(model, schedule) if is_staffed(units))
    if all(end <= start or isclose(start, end) for (_, end), (start, _) in pairwise(stretches)):
        return {}
    periods: tuple[Shift | Period, ...] = schedule.weekly or schedule.periods
    shifts: dict[str, tuple[int, ...]] = {}
    for index, period in enumerate(periods):
        hours = f"from {period.from_} to {period.to}"
        others = (periods[other] for other in shifts.get(hours, ()))
        if is_staffed(period.units) and not any(_share_a_day(period, other) for other in others):
            shifts[hours] = (*shifts.get(hours, ()), index)
    return shifts


def _share_a_day(one: Shift | Period, other: Shift | Period) -> bool:
    return not (isinstance(one, Shift) and isinstance(other, Shift) and set(one.days).isdisjoint(other.days))


def reliefs_for(model: Model, statistics: dict[str, Any]) -> list[Relief]:
    """The additions that these results of the model suggest, those with the longest queues first."""
    found: list[tuple[float, Relief]] = []
    for resource in model.resources:
        found += _of_resource(model, resource, statistics["resources"][resource.name])
    for block in model.blocks:
        if isinstance(block, Activity) and block.capacity is not None:
            waiting = statistics["blocks"].get(block.name, {}).get("waiting", {}).get("mean", 0)
            if waiting or block.queue_limit is not None or block.max_wait is not None or _is_fed_blocking(model, block):
                found.append((waiting, Relief(f"One more place at {block.name}", block.id, ("capacity",))))
        elif isinstance(block, Conveyor):
            found += _of_conveyor(model, block, statistics["blocks"][block.name])
    found += _of_repairers(model, statistics["resources"])
    for material in model.materials:
        found += _of_material(model, material, statistics["materials"][material.name])
    for zone in model.zones:
        found += _of_zone(zone, statistics["zones"][zone.name])
    return list(_with_copies(model, [relief for _, relief in sorted(found, key=lambda entry: -entry[0])]))


def _with_copies(model: Model, reliefs: list[Relief]) -> Iterator[Relief]:
    """An addition on the page of a process is one to each of its copies, so one more copy is tried before it."""
    tried = set()
    for relief in reliefs:
        if (name := copied_process(model, model.by_id[relief.element_id])) is None:
            yield relief
            continue
        if name not in tried and copy_counts(model)[name] < MAX_COPIES:
            tried.add(name)
            yield Relief(f"One more copy of {name}", model.by_name[name].id, ("copies",))
        yield dataclasses.replace(relief, title=f"{relief.title} in each copy of {name}")


def _is_fed_blocking(model: Model, activity: Activity) -> bool:
    """Whether a block before this one waits for output, so that this one's queue may form there."""
    return any(getattr(model.by_name[flow.from_], "wait_for_output", False) for flow in model.flows_to[activity.name])


def _of_resource(model: Model, resource: Resource, figures: dict[str, Any]) -> Iterator[tuple[float, Relief]]:
    pools: list[tuple[str, Path, dict[str, Any]]] = [
        (f" for {allocation.lane}", ("allocations", index, "units"), figures["allocations"][allocation.lane])
        for index, allocation in enumerate(resource.allocations)
    ]
    if not pools or figures["request_input"] - sum(pool["request_input"] for _, _, pool in pools) > 1e-6:
        pools.append(("", ("units",), figures))
    for lane, path, pool in pools:
        if (waiting := pool["request_content"]["mean"]) or (pool["utilization"] or 0) >= _BUSY:
            shifts = _overlapping_shifts(model, value_at(resource, path[:-1]).schedule) or {"": ()}
            for hours, periods in shifts.items():
                for alike, like in _kinds_of_unit(resource, figures, pool).items():
                    title = f"One more {resource.name}{alike}{lane} {hours}".rstrip()
                    yield waiting, Relief(title, resource.id, path, 1, periods, like=like)
    travelling = sum(figures["states"][state] or 0 for state in ("travelling_empty", "travelling_loaded"))
    speed = resource.category != "people" and Means(model).of(resource.speed)
    if speed and travelling >= _BUSY * (figures["utilization"] or 1) and figures["request_content"]["mean"]:
        relief = Relief(f"{resource.name} 25% faster", resource.id, ("speed",), speed / 4)
        yield figures["request_content"]["mean"], relief


def _kinds_of_unit(
    resource: Resource, figures: dict[str, Any], pool: dict[str, Any]
) -> dict[str, tuple[int, int] | None]:
    """The `like` of each kind of unit that a pool could get one more of, by the words for it."""
    if not any(isinstance(values, tuple) for values in resource.unit_labels.values()):
        return {"": None}
    pools = [figures, *(figures["allocations"][each.lane] for each in resource.allocations)]
    first = sum(len(each.get("units", ())) for each in takewhile(lambda each: each is not pool, pools))
    rows, end = labels_of_units(resource), first + len(pool.get("units", ()))
    kinds = sorted({rows[at]: at for at in reversed(range(first, end))}.values())
    return {f" like no. {at + 1}": (at, end) for at in kinds[:_MOST_KINDS]}


def _of_conveyor(model: Model, conveyor: Conveyor, figures: dict[str, Any]) -> Iterator[tuple[float, Relief]]:
    """A quarter more speed if tokens wait to get on, or it is nearly as busy as it can be."""
    waiting, more = figures["waiting"]["mean"], fixed(model, conveyor.speed) / 4
    if waiting or (figures["utilization"] or 0) >= _BUSY:
        yield waiting, Relief(f"{conveyor.name} 25% faster", conveyor.id, ("speed",), more)


def _of_repairers(model: Model, figures: dict[str, Any]) -> Iterator[tuple[float, Relief]]:
    """One more in the same shifts is no help to a repair that waits for the next shift, so all hours are tried too."""
    delayed = (each for each in model.resources if figures[each.name].get("repair_wait_time"))
    for name in dict.fromkeys(name for each in delayed for name in repairers_of(each)):
        repairer = model.by_name.get(name)
        schedule = model.by_name.get(repairer.schedule or "") if isinstance(repairer, Resource) else None
        repeats = isinstance(schedule, Schedule) and (schedule.weekly or schedule.cycle is not None)
        if (
            repairer
            and repeats
            and not getattr(repairer, "unit_labels", None)
            and (figures[name].get("time_open") or 0) < 1 - 1e-9
        ):
            relief = Relief(f"One more {name} round the clock", repairer.id, ("units",), is_round_the_clock=True)
            yield figures[name]["request_content"]["mean"], relief


def _of_material(model: Model, material: Material, figures: dict[str, Any]) -> Iterator[tuple[float, Relief]]:
    """More of it by each way in which it is ordered, or else at the start. Nothing if its stock always sufficed."""
    if not (waiting := figures["waiting_for_stock"]["mean"]):
        return
    means, name = Means(model), material.name
    per_request = figures["consumed"] / figures["request_output"] if figures["request_output"] else 0

    def relief(title: str, path: Path, sizes: list[Expression | None], *also: str) -> tuple[float, Relief]:
        more = max(*(_MORE_STOCK * (means.of(size) or 0) for size in sizes), per_request) or 1
        more = float(f"{more:.2g}") if per_request < 1 and per_request else ceil(more - 1e-9)
        others = tuple((field,) for field in (*also, "capacity") if getattr(material, field) is not None)
        return waiting, Relief(title.replace("{}", rounded(more), 1), material.id, path, more, also=others)

    if material.regular:
        yield relief(f"{{}} more {name} in each delivery", ("regular", "quantity"), [material.regular.quantity])
    if material.reorder_at is not None:
        sizes = [material.reorder_at, material.order_quantity, material.order_up_to]
        yield relief(f"Reorder with {{}} more {name} left", ("reorder_at",), sizes, "order_up_to")
    elif not material.regular:
        yield relief(f"{{}} more {name} at the start", ("stock",), [material.stock])


def _holds_back(figures: dict[str, Any]) -> bool:
    """Whether tokens wait to enter a zone or subset, or give up at once."""
    return bool(figures["request_content"]["mean"]) or figures["request_input"] > figures["input"]


def _of_zone(zone: Zone, figures: dict[str, Any]) -> Iterator[tuple[float, Relief]]:
    if zone.max_content is not None and _holds_back(figures):
        relief = Relief(f"Room for one more in {zone.name}", zone.id, ("max_content",))
        yield figures["request_content"]["mean"], relief
    for index, constraint in enumerate(zone.constraints):
        subset = figures["subsets"][constraint.subset]
        if not _holds_back(subset):
            continue
        more, title = 1.0, f"Room for one more of {constraint.subset} in {zone.name}"
        if constraint.calculation:
            # Less than a typical token's worth might let nothing more in.
            more = float(f"{abs(subset['calculations'][constraint.calculation]['per_token']['mean'] or 1):.2g}")
            title = f"{rounded(more)} more {constraint.calculation} for {constraint.subset} in {zone.name}"
        yield subset["request_content"]["mean"], Relief(title, zone.id, ("constraints", index, "limit"), more)
