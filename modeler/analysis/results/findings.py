"""What the figures of a run say, and how far to trust them, in sentences."""

from collections.abc import Iterator, Mapping
from typing import Any, Literal, NamedTuple

from modeler.analysis.results.bottleneck import bottleneck, longest_collection
from modeler.analysis.results.headline import headline
from modeler.engine.reporting.growing_queues import growing_queue_in
from modeler.engine.reporting.results import Results
from modeler.model.elements.base import Element
from modeler.model.elements.blocks import Sink
from modeler.model.elements.collections import Gate, Join
from modeler.model.figures import rounded
from modeler.model.model import Model

_AWAITED: dict[type, str] = {Join: "a partner", Gate: "the gate to open"}


class Finding(NamedTuple):
    """One remark on the results of a run, with the element that it is about, if any."""

    kind: Literal["cases", "sink", "collection", "bottleneck", "growing", "warning", "replication"]
    text: str
    element: Element | None = None

    @property
    def warns(self) -> bool:
        return self.kind in ("growing", "warning")


def findings(model: Model, results: Results) -> list[Finding]:
    """The times are those of all cases where the results have them."""
    found = [*_cases(model, headline(results)), *_bottleneck(model, results)]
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
        return f"at least {rounded(tally['mean'])} {model.time_unit} on average"
    return f"{rounded(tally['mean'])} {model.time_unit} on average; 95% within {rounded(tally['p95'])}"


def _cases(model: Model, results: Results) -> Iterator[Finding]:
    cases = results.statistics["cases"]
    finished, still_open, times = cases["finished"], cases["content"]["current"], cases["cycle_time"]
    is_one = still_open == 1
    if results.all_cases is None:
        text = f"{rounded(finished)} {'case has' if finished == 1 else 'cases have'} finished."
        if still_open:
            text += f" {rounded(still_open)} {'is' if is_one else 'are'} unfinished, and not in these times."
    else:
        text = f"{rounded(finished)} {'case' if finished == 1 else 'cases'} finished"
        text += (
            f", and {rounded(still_open)} {'was' if is_one else 'were'} still open at the end." if still_open else "."
        )
        if times["mean"] is not None:
            began = " that began after the warm-up" if model.run.warmup else ""
            whose = f" of all {rounded(times['count'])}{began}, each run to its end" if still_open or began else ""
            text += f" Cycle time{whose}: {_times(model, times)}."
    yield Finding("cases", text)
    sinks = [
        (sink, results.statistics["blocks"][sink.name]["cycle_time"]) for sink in model.blocks if isinstance(sink, Sink)
    ]
    reached = [(sink, times, times["count"] - times.get("unfinished", 0)) for sink, times in sinks]
    total = sum(count for _, _, count in reached) + (results.all_cases.unfinished if results.all_cases else 0)
    for sink, times, count in reached:
        if count > 1e-9 and times["mean"] is not None and (len(sinks) > 1 or results.all_cases is None):
            share = f" ({count / total:.0%})" if len(sinks) > 1 else ""
            yield Finding("sink", f"{sink.name}: {rounded(count)}{share}, after {_times(model, times)}.", sink)


def _bottleneck(model: Model, results: Results) -> Iterator[Finding]:
    found, opening = bottleneck(model, results), "The"
    if collection := longest_collection(model, results, found):
        block, waiting, collecting = collection
        some = f" there, about {collecting:,.2f} of them" if waiting - collecting >= 0.005 else ""
        awaited = _AWAITED.get(type(block.collect), "enough others")
        text = f"Most waiting is at {block.name}: on average {waiting:,.2f} tokens wait{some} for {awaited}."
        yield Finding("collection", text, block)
        opening = "Apart from that, the"
    if found:
        hours = "in open hours " if found.time_open < 1 else ""
        busy = "" if found.load is None else f"it is {found.load:.0%} busy, and "
        queue = f"on average {found.waiting:,.2f} tokens wait for it"
        text = f"{opening} bottleneck is {found.element.name}: {hours}{busy}{queue}."
        yield Finding("bottleneck", text, found.element)
