"""What the figures of a run say, and how far to trust them, in sentences."""

from collections.abc import Callable, Iterator, Mapping
from math import isclose
from typing import Any, Literal, NamedTuple

from modeler.analysis.results.bottleneck import (
    Scarce,
    awaiting_repair,
    bottleneck,
    longest_collection,
    repairers_of,
    short_materials,
)
from modeler.analysis.results.headline import headline
from modeler.analysis.results.stores import cases_left_out, expired_stock, growing_stores, left_in_stores, mixed_counts
from modeler.engine.reporting.growing_queues import growing_queue_in
from modeler.engine.reporting.results import Results
from modeler.engine.reporting.waits import listed
from modeler.model.elements.base import Element
from modeler.model.elements.blocks import Activity, Conveyor, Pull, Sink, Store
from modeler.model.elements.collections import Gate, Join
from modeler.model.elements.resources import Resource
from modeler.model.fields import FigurePath
from modeler.model.figure_specs import STATE_TITLES
from modeler.model.figures import figure_at
from modeler.model.losses import loss_sinks
from modeler.model.model import Model
from modeler.model.money import format_money
from modeler.model.plain_words import case_word, format_duration, short_number
from modeler.model.requesters import queue_members
from modeler.model.stock import case_branches, kinds_of_case, mixed_cases

_AWAITED: dict[type, str] = {Join: "a partner", Store: "a pickup", Pull: "something to take", Gate: "the gate to open"}
_MOST_NAMED = 3


class Finding(NamedTuple):
    """One remark on the results of a run, with the element that it is about, if any."""

    kind: Literal[
        "cases",
        "sink",
        "stock",
        "cost",
        "overtime",
        "material",
        "collection",
        "bottleneck",
        "repair",
        "growing",
        "warning",
        "replication",
    ]
    text: str
    element: Element | None = None

    @property
    def warns(self) -> bool:
        return self.kind in ("growing", "warning")


def findings(model: Model, results: Results) -> list[Finding]:
    """The times are those of all cases where the results have them."""
    found = [
        *_cases(model, results),
        *(Finding("warning", *each) for each in (*mixed_counts(model), *left_in_stores(model, results))),
        *(Finding("stock", *each) for each in expired_stock(model, results)),
        *_costs(model, results),
        *_overtime(model, results),
        *_bottleneck(model, results),
        *_repairs(model, results),
        *(Finding("growing", *each) for each in growing_stores(model, results)),
    ]
    for text in results.warnings:
        name = growing_queue_in(text)
        found.append(Finding("growing", text, model.by_name.get(name)) if name else Finding("warning", text))
    if results.replications == 1:
        text = (
            "These figures rest on one replication. Other random numbers give others; an experiment says how far off."
        )
        found.append(Finding("replication", text))
    return found


def _times(model: Model, tally: Mapping[str, Any]) -> str:
    if tally.get("unfinished"):
        return f"at least {format_duration(model, tally['mean'])} on average"
    return f"{format_duration(model, tally['mean'])} on average; 90% within {format_duration(model, tally['p90'])}"


def _waiting(model: Model, mean: float, members: str | None = None) -> str:
    return f"on average {mean:,.2f} {members or case_word(model, 2, 'token')} wait"


def _queue(model: Model, scarce: Scarce) -> str:
    repairs = any(scarce.element.name in repairers_of(each) for each in model.resources)
    return _waiting(model, scarce.waiting, "requests" if repairs else queue_members(model, scarce.element.name))


def _for(scarce: Scarce) -> str:
    return "at" if isinstance(scarce.element, Conveyor) else "for"


def _named(scarce: Scarce) -> str:
    name, process = scarce.element.name, getattr(scarce.element, "page", None)
    return f"{name} in copy {scarce.copy.number} of {process}" if scarce.copy else name


def _finished(model: Model, at_end: Results, results: Results, path: FigurePath) -> str:
    """How many of the cases under a path have finished, and in what time. `results` are the headline's."""
    cases = figure_at(results.statistics, path)
    finished, still_open, times = cases["finished"], cases["content"]["current"], cases["cycle_time"]
    is_one = still_open == 1
    if results.all_cases is None:
        text = f"{short_number(finished)} {case_word(model, finished)} {'has' if finished == 1 else 'have'} finished."
        if still_open:
            text += f" {short_number(still_open)} {'is' if is_one else 'are'} unfinished, and not in these times."
    else:
        text = f"{short_number(finished)} {case_word(model, finished)} finished"
        text += (
            f", and {short_number(still_open)} {'was' if is_one else 'were'} still open at the end."
            if still_open
            else "."
        )
        if times["mean"] is not None:
            began = " that began after the warm-up" if model.run.warmup else ""
            whose = f" of all {short_number(times['count'])}{began}, each run to its end" if still_open or began else ""
            created = cases["created"] if "created" in cases else figure_at(results.statistics, (*path[:-1], "output"))
            if cases_left_out(model, at_end) and times["count"] < created:
                whose = f" of {short_number(times['count'])} of the {short_number(created)}{began}"
            text += f" Cycle time{whose}: {_times(model, times)}."
    return text


def _cases(model: Model, at_end: Results) -> Iterator[Finding]:
    results = headline(at_end)
    for source, path in case_branches(model):
        text = _finished(model, at_end, results, path)
        yield Finding("cases", f"{source}: {text}", model.by_name[source]) if source else Finding("cases", text)
    cases, times = results.statistics["cases"], results.statistics["cases"]["cycle_time"]
    sinks = [
        (sink, results.statistics["blocks"][sink.name]["cycle_time"]) for sink in model.blocks if isinstance(sink, Sink)
    ]
    reached = [(sink, times, times["count"] - times.get("unfinished", 0)) for sink, times in sinks]
    total = sum(count for _, _, count in reached) + (results.all_cases.unfinished if results.all_cases else 0)
    total = min(total, times["count"]) if results.all_cases else total  # A case may end at several sinks.
    losses = loss_sinks(model) if cases.get("lost") is not None else []
    is_mixed = any(mixed_cases(model))
    for sink, times, count in reached:
        if count > 1e-9 and times["mean"] is not None and (len(sinks) > 1 or results.all_cases is None):
            share = f" ({count / total:.0%})" if len(sinks) > 1 and count <= total + 1e-9 and not is_mixed else ""
            text = f"{sink.name}: {short_number(count)}{share}, after {_times(model, times)}."
            yield Finding("sink", text + (_late(model, at_end, sink, count) if sink.name in losses else ""), sink)


def _late(model: Model, at_end: Results, sink: Sink, count: float) -> str:
    """Why a sink's count of all cases differs from that at the end time, which the number of lost cases shows."""
    late = count - at_end.statistics["blocks"][sink.name]["cycle_time"]["count"]
    if isclose(late, 0, abs_tol=1e-9):
        return ""
    if model.run.warmup or late < 0:
        return " That counts those that got there after the end time too, and none that began in a warm-up."
    return f" Of these, {short_number(late)} got there after the end time."


def cost_per_case(model: Model, results: Results, formatted: Callable[[str], str]) -> str:
    """The words that follow a total cost. `formatted` gives the text of a figure of `costs` by its key."""
    costs, lost = results.statistics["costs"], results.statistics["cases"].get("lost")
    if costs["per_case"] is None:
        return ""
    if kinds := kinds_of_case(model):
        return _cost_of_each(model, results, [source.name for source in kinds[0]])
    if not lost:
        return f", or {formatted('per_case')} for each finished {case_word(model)}"
    if costs["per_good_case"] is None:
        return f", and every finished {case_word(model)} was lost"
    with_lost = f"{formatted('per_case')} for each finished one, counting the {short_number(lost)} lost"
    return f", or {formatted('per_good_case')} for each good {case_word(model)} ({with_lost})"


def _cost_of_each(model: Model, results: Results, sources: list[str]) -> str:
    if not (finished := sum(results.statistics["blocks"][name]["cases"]["finished"] for name in sources)):
        return ""
    each = format_money(model, results.statistics["costs"]["total"] / finished)
    return f", or {each} for each finished {case_word(model)} from {listed(sources)}"


def _costs(model: Model, results: Results) -> Iterator[Finding]:
    if (costs := results.statistics.get("costs")) and costs["total"]:
        each = cost_per_case(model, results, lambda key: format_money(model, costs[key]))
        text = f"The total cost is {format_money(model, costs['total'])}{each}."
        if costs["wages"]:
            wages = format_money(model, costs["wages"])
            text += " All of it is wages." if isclose(costs["wages"], costs["total"]) else f" Wages are {wages} of it."
        yield Finding("cost", text)


def _overtime(model: Model, results: Results) -> Iterator[Finding]:
    worked = {name: time for name, each in results.statistics["resources"].items() if (time := each.get("overtime"))}
    if most := sorted(worked, key=lambda name: -worked[name]):
        parts = [f"{format_duration(model, worked[name], is_effort=True)} by {name}" for name in most[:_MOST_NAMED]]
        parts += ["less by others"] if most[_MOST_NAMED:] else []
        yield Finding("overtime", f"Overtime, over all units: {listed(parts)}.", model.by_name[most[0]])


def _bottleneck(model: Model, results: Results) -> Iterator[Finding]:
    found = bottleneck(model, results)
    lacks = list(_lacks(model, results))
    greater = [lack for waiting, lack in lacks if not found or waiting > (found.holds_up or found).waiting_caused]
    yield from greater
    opening = "Apart from that, the" if greater else "The"
    if collection := longest_collection(model, results, found):
        block, waiting, collecting = collection
        some = f" there, about {collecting:,.2f} of them" if waiting - collecting >= 0.005 else ""
        awaited = _AWAITED.get(type(block.collect if isinstance(block, Activity) else block), "enough others")
        text = f"Most waiting is at {block.name}: {_waiting(model, waiting)}{some} for {awaited}."
        yield Finding("collection", text, block)
        opening = "Apart from that, the"
    if found:
        yield Finding("bottleneck", f"{opening} bottleneck is {_named(found)}{_why(model, found)}", found.element)
    yield from (lack for _, lack in lacks if lack not in greater)


def _lacks(model: Model, results: Results) -> Iterator[tuple[float, Finding]]:
    """A finding for each material that holds work up, with how many tokens wait for stock."""
    for material in short_materials(model, results)[:_MOST_NAMED]:
        figures = results.statistics["materials"][material.name]
        waiting = figures["waiting_for_stock"]["mean"]
        text = (
            f"A lack of {material.name} holds work up: {figures['fill_rate']:.0%} of its requests were served at once,"
            f" and {_waiting(model, waiting)} for stock."
        )
        yield waiting, Finding("material", text, material)


def _repairs(model: Model, results: Results) -> Iterator[Finding]:
    """A finding for each resource whose stops are much longer for want of repairers."""
    described: set[str] = set()
    for found in awaiting_repair(model, results)[:_MOST_NAMED]:
        assert isinstance(found.element, Resource)
        names = [name for name in repairers_of(found.element) if name in results.statistics["resources"]]
        text = (
            f"{_named(found)} waits for {listed(names, 'or') or 'its repairers'} for {found.awaiting_repair:.0%}"
            f" of its {'open hours' if found.time_open < 1 else 'time'}, which is"
            f" {found.awaiting_repair / found.stopped:.0%} of the time that it is stopped."
        )
        text += "".join(_how_busy(model, results, name) for name in names[:_MOST_NAMED] if name not in described)
        described.update(names[:_MOST_NAMED])
        yield Finding("repair", text, model.by_name[names[0]] if names else found.element)


def _how_busy(model: Model, results: Results, name: str) -> str:
    figures, resource = results.statistics["resources"][name], model.by_name[name]
    busy = f"{figures['utilization'] or 0:.0%} busy"
    if isinstance(resource, Resource) and resource.schedule and (share := figures.get("time_open") or 0) < 0.995:
        return f" {name} is there for {share:.0%} of all hours, and {busy} then."
    return f" {name} is {busy}."


def _why(model: Model, found: Scarce) -> str:
    """The rest of the sentence that names the bottleneck: how busy it is, and who waits."""
    facts = []
    if found.load is not None and found.is_plain:
        facts.append(f"it is {found.load:.0%} busy")
    if found.waiting >= 0.005 or not found.holds_up:
        facts.append(f"{_queue(model, found)} {_for(found)} it")
    text = f": {'in open hours ' if found.time_open < 1 else ''}{', and '.join(facts)}." if facts else "."
    if not found.is_plain:
        shares = ((found.states.get(state, 0), title) for state, title in STATE_TITLES.items())
        parts = listed([f"{share:.0%} {title}" for share, title in shares if share >= 0.005])
        text += f" {'In those hours its' if found.time_open < 1 else 'Its'} time is {parts}."
    if found.copy and found.load is not None:
        text += f" Outside that copy it is {found.copy.others_load:.0%} busy on average."
    if behind := found.holds_up:
        text += f" It holds up {_named(behind)}, {_for(behind)} which {_queue(model, behind)}."
    return text
