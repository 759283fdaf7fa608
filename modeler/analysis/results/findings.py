"""What the figures of a run say, and how far to trust them, in sentences."""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from modeler.engine.reporting.results import Results
from modeler.model.elements.base import Element
from modeler.model.elements.blocks import Activity, Sink
from modeler.model.figures import figure_at, rounded
from modeler.model.loads.means import Means
from modeler.model.model import Model

_SATURATED = 0.85
_LEAST_GROWTH = 10
_MOST_QUEUES = 3


class Finding(NamedTuple):
    """One remark on the results of a run, with the element that it is about, if any."""

    kind: Literal["cases", "sink", "bottleneck", "growing", "warning", "replication"]
    text: str
    element: Element | None = None


class _Queue(NamedTuple):
    element: Element
    level: dict[str, float]
    load: float | None
    """The share of its capacity that is at work, where that is known."""


def findings(model: Model, results: Results) -> list[Finding]:
    queues = [queue for queue in _queues(model, results) if queue.level and queue.level["max"]]
    found = [*_cases(model, results), *_bottleneck(model, queues), *_growing(queues)]
    found += [Finding("warning", text) for text in results.warnings]
    if results.replications == 1:
        text = (
            "These figures rest on one replication. Other random numbers give others; an experiment says how far off."
        )
        found.append(Finding("replication", text))
    return found


def _cases(model: Model, results: Results) -> Iterator[Finding]:
    cases, unit = results.statistics["cases"], model.time_unit
    unfinished = cases["content"]["current"]
    text = f"{rounded(cases['finished'])} {'case has' if cases['finished'] == 1 else 'cases have'} finished"
    if unfinished:
        text += f". {rounded(unfinished)} {'is' if unfinished == 1 else 'are'} unfinished, and not in these times"
    yield Finding("cases", f"{text}.")
    sinks = [(block, results.statistics["blocks"][block.name]) for block in model.blocks if isinstance(block, Sink)]
    total = sum(figures["cycle_time"]["count"] for _, figures in sinks)
    for sink, figures in sinks:
        if (times := figures["cycle_time"])["count"] and times["mean"] is not None:
            share = f" ({times['count'] / total:.0%})" if len(sinks) > 1 else ""
            text = f"{sink.name}: {rounded(times['count'])}{share}, after {rounded(times['mean'])} {unit} on average"
            yield Finding("sink", f"{text}; 95% within {rounded(times['p95'])}.", sink)


def _queues(model: Model, results: Results) -> Iterator[_Queue]:
    def at(*path: str) -> Any:
        return figure_at(results.statistics, path)

    means = Means(model)
    length = results.end_time - (model.run.warmup if results.end_time > model.run.warmup else 0)
    for resource in model.resources:
        loads = [
            at("resources", resource.name, "allocations", each.lane, "utilization") for each in resource.allocations
        ]
        load = max(filter(None, [at("resources", resource.name, "utilization"), *loads]), default=None)
        yield _Queue(resource, at("resources", resource.name, "request_content"), load)
    for zone in model.zones:
        yield _Queue(zone, at("zones", zone.name, "request_content"), None)
    for block in model.blocks:
        if isinstance(block, Activity):
            figures, places, load = at("blocks", block.name), means.of(block.capacity), None
            if places and (block.wait_for_output or block.collect):
                # Its content counts tokens that are only held up, or are the members of one batch.
                work = means.of(block.duration)
                load = None if work is None else min(work * figures["output"] / places / (length or 1), 1)
            elif places:
                load = (figures["content"]["mean"] - figures["waiting"]["mean"]) / places
            yield _Queue(block, figures["waiting"], load)


def _bottleneck(model: Model, queues: list[_Queue]) -> Iterator[Finding]:
    """Names what is nearly always busy while tokens wait for it or, if nothing is, what most tokens wait for."""
    held_up = {flow.to for flow in model.flows if getattr(model.by_name[flow.from_], "wait_for_output", False)}
    scarce = [
        queue
        for queue in queues
        if (queue.load is not None or not isinstance(queue.element, Activity))
        and (queue.level["mean"] or queue.element.name in held_up)
    ]
    saturated = [queue for queue in scarce if (queue.load or 0) >= _SATURATED]
    if scarce:
        worst = max(saturated, key=lambda queue: (round(queue.load or 0, 2), queue.level["mean"]), default=None)
        element, level, load = worst or max(scarce, key=lambda queue: queue.level["mean"])
        busy = "" if load is None else f"it is {load:.0%} busy, and "
        text = f"The bottleneck is {element.name}: {busy}on average {level['mean']:,.2f} tokens wait for it."
        yield Finding("bottleneck", text, element)


def _growing(queues: list[_Queue]) -> Iterator[Finding]:
    """Names the queues that end near their maximum, and well above their mean."""

    def grows(level: dict[str, float]) -> bool:
        growth = level["current"] - level["min"]
        is_high = growth >= max(_LEAST_GROWTH, 0.85 * (level["max"] - level["min"]))
        return is_high and level["current"] - level["mean"] >= growth / 4

    growing = sorted((queue for queue in queues if grows(queue.level)), key=lambda queue: -queue.level["current"])
    for element, level, _ in growing[:_MOST_QUEUES]:
        text = f"The queue for {element.name} is still growing ({rounded(level['current'])} now)"
        yield Finding("growing", f"{text}, so waits depend on how long the model runs.", element)
