"""Finds the bottleneck: what causes the most waiting in its open hours."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from modeler.engine.reporting.results import Results
from modeler.model.elements.base import Element
from modeler.model.elements.blocks import Activity
from modeler.model.elements.zones import Zone
from modeler.model.loads.means import Means
from modeler.model.model import Model
from modeler.model.reachability import reached

_SATURATED = 0.85


class Scarce(NamedTuple):
    """A resource, a zone or an activity's places, for which tokens may have to wait."""

    element: Element
    waiting: float
    """How many tokens wait for it on average, while it is open."""
    time_open: float
    """The share of the time in which it is open."""
    load: float | None
    """The share of its capacity that is at work while it is open, where that is known."""

    @property
    def waiting_caused(self) -> float:
        return self.waiting * self.time_open


def bottleneck(model: Model, results: Results) -> Scarce | None:
    """Where tokens wait most, unless that is itself held up by something busier. None if nothing waits."""
    scarce = {each.element.name: each for each in _scarce(model, results)}
    longest = max(scarce.values(), key=lambda each: each.waiting_caused, default=None)
    if longest is None or not longest.waiting_caused:
        return None
    if isinstance(longest.element, Zone):
        causes = [each for each in scarce.values() if (each.load or 0) >= _SATURATED] or [longest]
    else:
        names = reached([longest.element.name], lambda name: _held_up_by(model, name))
        causes = [each for name, each in scarce.items() if name in names]
    return max(causes, key=lambda each: (round(each.load or 0, 2), each.waiting_caused))


def longest_collection(model: Model, results: Results) -> tuple[Activity, float] | None:
    """The activity at which most tokens wait for a batch, a partner or a gate, and how many do on average."""
    found = []
    loads = {each.element.name: each.load for each in _scarce(model, results)}
    for block in model.blocks:
        if isinstance(block, Activity) and block.collect:
            busy = max((loads.get(name) or 0 for name in (block.name, *_needs(block))), default=0)
            found.append((block, results.statistics["blocks"][block.name]["waiting"]["mean"] * (1 - busy)))
    return max(found, key=lambda each: each[1], default=None)


def _held_up_by(model: Model, name: str) -> Iterator[str]:
    """The resources that an activity needs and the blocks that can block it; for a resource, those needed with it."""
    element = model.by_name.get(name)
    if isinstance(element, Activity):
        yield from _needs(element)
        if element.wait_for_output:
            yield from (flow.to for flow in model.flows_from[name] if flow.outlet == "out")
    else:
        for needs in (_needs(block) for block in model.blocks if isinstance(block, Activity)):
            yield from needs if name in needs else ()


def _needs(activity: Activity) -> list[str]:
    return [request.resource for request in activity.resources if request.resource]


def _when_open(figures: Mapping[str, Any], key: str, level: str) -> float:
    return (figures[key] if key in figures else figures[level]["mean"]) or 0


def _scarce(model: Model, results: Results) -> Iterator[Scarce]:
    statistics, means = results.statistics, Means(model)
    length = results.end_time - (model.run.warmup if results.end_time > model.run.warmup else 0)
    for resource in model.resources:
        figures = statistics["resources"][resource.name]
        pools = (figures, *(figures["allocations"][each.lane] for each in resource.allocations))
        load = max(filter(None, (pool["utilization"] for pool in pools)), default=None)
        if resource.schedule is None and not resource.allocations and (units := figures["on_shift"]["mean"]):
            load = min(_when_open(figures, "content_when_open", "content") / units, 1)  # It is on offer at night too.
        yield Scarce(
            resource,
            _when_open(figures, "waiting_when_open", "request_content"),
            figures.get("time_open", 1) or 0,
            load,
        )
    for zone in model.zones:
        figures = statistics["zones"][zone.name]
        yield Scarce(
            zone, _when_open(figures, "waiting_when_open", "request_content"), figures.get("time_open", 1) or 0, None
        )
    for block in model.blocks:
        if isinstance(block, Activity) and (places := means.of(block.capacity)):
            figures = statistics["blocks"][block.name]
            waiting, time_open = _when_open(figures, "waiting_when_open", "waiting"), figures.get("time_open", 1) or 0
            if block.wait_for_output or block.collect:
                # Its content counts tokens that are only held up, or are the members of one batch.
                work = means.of(block.duration)
                load = None if work is None else min(work * figures["output"] / places / (length * time_open or 1), 1)
            else:
                load = (_when_open(figures, "content_when_open", "content") - waiting) / places
            if block.collect:
                waiting *= load or 0  # While it has a free place, tokens wait for their collection and not for it.
            yield Scarce(block, waiting, time_open, load)
