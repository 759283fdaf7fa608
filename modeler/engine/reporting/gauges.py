"""How full each zone, resource and material is now, as the diagram shows it during a run."""

from functools import singledispatch
from typing import NamedTuple

from modeler.engine.building.run_context import RunContext
from modeler.engine.core.fixed_point import in_ones
from modeler.engine.errors import RunError
from modeler.engine.tokens.token import NO_TOKEN
from modeler.model.elements.base import SharedAsset
from modeler.model.elements.resources import Material, Resource
from modeler.model.elements.zones import Zone
from modeler.model.figures import rounded


class Gauge(NamedTuple):
    """How full a shared asset is: a caption, the share in use if there is one, the number waiting and a tooltip."""

    text: str
    fill: float | None
    waiting: int
    tip: str


@singledispatch
def gauge_of(asset: SharedAsset, run: RunContext) -> Gauge:
    """Returns the gauge of a shared asset. Each kind of asset registers its own."""
    raise NotImplementedError(f"No gauge is registered for {type(asset).__name__}.")


@gauge_of.register
def _material_gauge(declared: Material, run: RunContext) -> Gauge:
    material = run.materials[declared.name]
    stock, ordered = material.stock.value(), material.on_order.value()
    text = f"{rounded(stock)} in stock" if not ordered else f"{rounded(stock)} + {rounded(ordered)} ordered"
    return Gauge(text, material.stock.current / (material.stock.high or 1), 0, text)


@gauge_of.register
def _resource_gauge(resource: Resource, run: RunContext) -> Gauge:
    pools = run.pools[resource.name]
    busy, units = (sum(in_ones(getattr(pool, name)) for pool in pools) for name in ("busy", "capacity"))
    text = f"{rounded(busy)}/{rounded(units)} busy" if units or busy else "off shift"
    if down := sum(pool.down.value() for pool in pools):
        text += f" · {rounded(down)} down"
    return Gauge(text, busy / (units or busy or 1), int(run.requests(resource.name).current), text)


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
