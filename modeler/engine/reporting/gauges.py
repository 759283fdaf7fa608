"""How full each zone, resource and material is now, as the diagram shows it during a run."""

from collections.abc import Sequence
from functools import singledispatch
from typing import NamedTuple

from modeler.engine.building.run_context import RunContext
from modeler.engine.core.fixed_point import in_ones
from modeler.engine.errors import RunError
from modeler.engine.reporting.resource_figures import units_now
from modeler.engine.statistics.unit_states import (
    DOWN,
    IDLE,
    OFF_SHIFT,
    PROCESSING,
    STATES,
)
from modeler.engine.tokens.token import NO_TOKEN
from modeler.model.elements.base import SharedAsset
from modeler.model.elements.resources import Material, Resource
from modeler.model.elements.zones import Zone
from modeler.model.figure_specs import STATE_TITLES
from modeler.model.figures import rounded


class Gauge(NamedTuple):
    """How full a shared asset is: a caption, the share in use if there is one, the number waiting and a tooltip."""

    text: str
    fill: float | None
    waiting: int
    tip: str
    states: tuple[tuple[str, float], ...] = ()
    """For a resource whose units do more than work: each state but idle, with its share of the units."""
    notes: tuple[tuple[str, str], ...] = ()
    """What the caption leaves out, such as "2 down", each after the name of its state or "overtime"."""


_MOST_LISTED = 12
_WORDS = STATE_TITLES | {"setup": "in changeover", "waiting": "held waiting"}


def state_words(state: int) -> str:
    """What a unit in the state of this index is said to be, such as "in maintenance"."""
    return "off shift" if state == OFF_SHIFT else _WORDS[STATES[state]]


@singledispatch
def gauge_of(asset: SharedAsset, run: RunContext) -> Gauge:
    """Returns the gauge of a shared asset. Each kind of asset registers its own."""
    raise NotImplementedError(f"No gauge is registered for {type(asset).__name__}.")


def gauge_of_rows(assets: Sequence[SharedAsset], run: RunContext) -> Gauge:
    """The gauge of a shape that stands for all these. Its tooltip lists those for which most wait."""
    each = {asset.name: gauge_of(asset, run) for asset in assets}
    names = sorted(each, key=lambda name: -each[name].waiting)
    lines = [f"{name}: {each[name].text}" + (f", {n:,} waiting" if (n := each[name].waiting) else "") for name in names]
    rest = len(lines) - _MOST_LISTED
    tip = "\n".join(lines[:_MOST_LISTED] + ([f"and {rest:,} more"] if rest > 0 else []))
    if resources := [asset for asset in assets if isinstance(asset, Resource)]:
        return _gauge_of_resources(resources, run)._replace(tip=tip)
    if isinstance(assets[0], Zone):
        fills = [gauge.fill for gauge in each.values() if gauge.fill is not None]
        text = f"{sum(run.visits(name).current for name in each):,.0f} inside"
        return Gauge(text, sum(fills) / len(fills) if fills else None, sum(g.waiting for g in each.values()), tip)
    stocked = sum(bool(gauge.fill) and not gauge.waiting for gauge in each.values())
    short = sum(bool(gauge.waiting) for gauge in each.values())
    text = f"short of {short}/{len(each)}" if short else f"{stocked}/{len(each)} in stock"
    return Gauge(text, stocked / len(each), sum(g.waiting for g in each.values()), tip)


@gauge_of.register
def _material_gauge(declared: Material, run: RunContext) -> Gauge:
    material = run.materials[declared.name]
    stock, ordered = material.stock.value(), material.on_order.value()
    text = f"{rounded(stock)} in stock" if not ordered else f"{rounded(stock)} + {rounded(ordered)} ordered"
    return Gauge(text, material.stock.current / (material.stock.high or 1), int(material.short.current), text)


@gauge_of.register
def _resource_gauge(resource: Resource, run: RunContext) -> Gauge:
    return _gauge_of_resources([resource], run)


def _gauge_of_resources(resources: Sequence[Resource], run: RunContext) -> Gauge:
    resource, pools = resources[0], [pool for each in resources for pool in run.pools[each.name]]
    waiting = int(sum(run.requests(each.name).current for each in resources))
    counts = {state: count for state, count in enumerate(units_now(pools).values()) if count > 1e-9}
    if not counts:
        return Gauge("off shift", 0.0, waiting, "off shift")
    units, busy = sum(counts.values()), sum(count for state, count in counts.items() if state < DOWN)
    told = {state: f"{rounded(count)} {state_words(state)}" for state, count in counts.items()}
    notes = [(STATES[state], words) for state, words in told.items() if state not in (PROCESSING, IDLE)]
    states = tuple((STATES[state], count / units) for state, count in counts.items() if state != IDLE)
    if resource.category == "people" or not (resource.category or pools[0].units):
        text, states = f"{rounded(busy)}/{rounded(units)} busy", states if notes else ()
    elif units == 1 and len(counts) == 1:
        text, notes = state_words(next(iter(counts))), []
    else:
        text = f"{rounded(counts.get(PROCESSING, 0))}/{rounded(units)} processing"
    tip = list(told.values())
    if overtime := sum(pool.overtime.value() for pool in pools):
        tip.append(words := f"{rounded(overtime)} on overtime")
        notes.append(("overtime", words))
    return Gauge(text, busy / units, waiting, "\n".join(tip), states, tuple(notes))


@gauge_of.register
def _zone_gauge(declared: Zone, run: RunContext) -> Gauge:
    zone = run.zones[declared.name]
    admission, content = zone.admission, zone.members.current
    limits: list[tuple[str, float, float]] = []
    if admission.max_content:
        inspecting, zone.kernel.inspecting = zone.kernel.inspecting, True
        try:
            limits.append(("Tokens", content, float(admission.max_content.most(NO_TOKEN))))
        except RunError:
            pass  # The run will report it, when it next asks.
        finally:
            zone.kernel.inspecting = inspecting
    for constraint in admission.constraints:
        subset = constraint.subset
        if parts := constraint.limits[1 if subset.partition_by else 0 :][:200]:
            fullest = max(parts, key=lambda limit: limit.current())
            what = "Tokens" if constraint.calculation < 0 else subset.calculations[constraint.calculation]
            limits.append((f"{what} of {fullest.part.title()}", in_ones(fullest.current()), in_ones(constraint.most)))
    texts = [f"{rounded(now)}/{rounded(most)}" for _, now, most in limits]
    return Gauge(
        " · ".join(texts if admission.max_content else [f"{content:,.0f} inside", *texts]),
        max((now / most if most > 0 else 1.0 for _, now, most in limits), default=None),
        int(zone.requests.current),
        "\n".join(f"{name}: {text}" for (name, _, _), text in zip(limits, texts, strict=True)),
    )
