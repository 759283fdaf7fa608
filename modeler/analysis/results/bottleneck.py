"""Finds the bottleneck: what causes the most waiting in its open hours."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from modeler.engine.reporting.results import Results
from modeler.model.elements.base import Element
from modeler.model.elements.blocks import Activity
from modeler.model.elements.collections import Join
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
    present: float
    """How many tokens wait for it or have it on average, open or not."""

    @property
    def waiting_caused(self) -> float:
        return self.waiting * self.time_open


class Collecting(NamedTuple):
    """An activity at which tokens wait for a batch, a partner or a gate."""

    element: Activity
    waiting: float
    """How many tokens wait there on average, for whatever reason."""
    collecting: float
    """An estimate of how many of those wait for their collection, and not for a place or a resource."""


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


def longest_collection(model: Model, results: Results, scarce: Scarce | None) -> Collecting | None:
    """The activity at which most tokens wait for their collection, if they are more than wait for the bottleneck."""

    def weight(each: Collecting) -> float:
        if not isinstance(each.element.collect, Join):
            return each.collecting
        # Their partners may be the very tokens that are at the bottleneck.
        branches = max(len(model.flows_to[each.element.name]) - 1, 1)
        return each.collecting / branches - (scarce.present if scarce else 0)

    longest = max(_collecting(model, results), key=weight, default=None)
    return longest if longest and weight(longest) > (scarce.waiting_caused if scarce else 0) else None


def _collecting(model: Model, results: Results) -> Iterator[Collecting]:
    statistics, loads = results.statistics, {each.element.name: each.load for each in _scarce(model, results)}
    for block in model.blocks:
        if isinstance(block, Activity) and block.collect:
            figures, needs = statistics["blocks"][block.name], [name for name in _needs(block) if name in loads]
            waiting = figures["waiting"]["mean"]
            if block.capacity is not None:
                yield Collecting(block, waiting, waiting * (1 - max(loads.get(n) or 0 for n in (block.name, *needs))))
            else:
                requests = max((statistics["resources"][name]["request_content"]["mean"] for name in needs), default=0)
                tokens_each = figures["staytime"]["count"] / figures["output"] if figures["output"] else 1
                yield Collecting(block, waiting, max(waiting - requests * tokens_each, 0))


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
            figures["request_content"]["mean"] + figures["content"]["mean"],
        )
    for zone in model.zones:
        figures = statistics["zones"][zone.name]
        waiting, time_open = _when_open(figures, "waiting_when_open", "request_content"), figures.get("time_open", 1)
        yield Scarce(
            zone, waiting, time_open or 0, None, figures["request_content"]["mean"] + figures["content"]["mean"]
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
            yield Scarce(block, waiting, time_open, load, figures["content"]["mean"])
