"""Runs a few cases of an imported model, to find those that timers or missing messages keep from ending."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import replace

from modeler.engine.errors import RunError
from modeler.engine.simulation import Simulation, Status
from modeler.exchange.imported import Names, Remark
from modeler.model.edits.elements import added, replaced
from modeler.model.elements.blocks import Activity, Cancel, Receive, Send, Sink, Source
from modeler.model.elements.flows import Flow
from modeler.model.elements.run_settings import Run
from modeler.model.model import Model
from modeler.model.problems import ModelError, describe
from modeler.model.snapshot import take_snapshot

_CASES, _LONGEST = 200, 1e8
_STEPS, _SLICES = 30_000, 8
_MOST_TRIALS = 5


def after_trial(model: Model, names: Names) -> tuple[Model, list[Remark]]:
    """Returns the model with an end for the cases whose message never comes, and without `drain` if that is endless."""
    remarks: list[Remark] = []
    has_events = any(flow.outlet != "out" for flow in model.flows)
    has_events |= any(isinstance(block, Receive | Cancel) for block in model.blocks)
    with suppress(ModelError, RunError):  # The user's own run reports these.
        for _ in range(_MOST_TRIALS if has_events else 0):
            if (stuck := _trial(model)) is None:
                text = "in a trial, timers or messages kept a case going round without end."
                return replace(model, run=replace(model.run, drain=False)), [*remarks, Remark("Changed", "Run", text)]
            if not stuck:
                break
            for block in stuck:
                model = _with_way_out(model, block, names, remarks)
    return model, remarks


def _trial(model: Model) -> list[Receive] | None:
    """Runs one case after another, without resources. Returns where they are stuck, or None if one never stops."""
    sources = [
        Source(name=block.name, id=block.id, labels=block.labels, population=1, limit=_CASES * (block.limit != 0))
        for block in model.blocks
        if isinstance(block, Source)
    ]
    tasks = [replace(block, resources=(), capacity=None) for block in model.blocks if isinstance(block, Activity)]
    bare = replace(replaced(model, [*sources, *tasks]), run=Run(until=_LONGEST), resources=())
    with Simulation(take_snapshot(bare)) as simulation:
        finished = visits = 0
        for _ in range(_SLICES):
            is_over = simulation.advance(_STEPS + 20 * len(model.blocks)) is Status.FINISHED
            statistics = simulation.results().statistics
            figures, before = statistics["blocks"], visits
            visits = sum(each["input"] for each in figures.values())
            if is_over or visits == before:
                return [block for block in _waits_for_own_case(model) if figures[block.name]["content"]["current"]]
            if statistics["cases"]["finished"] == finished:
                return None
            finished = statistics["cases"]["finished"]
    return []


def _waits_for_own_case(model: Model) -> Iterator[Receive]:
    """The Receive blocks that tokens can leave only if their own case sends a message."""
    shared = {block.message for block in model.blocks if isinstance(block, Send) and block.to == "any"}
    for block in model.blocks:
        leaving = model.flows_from[block.name]
        has_way_out = any(f.outlet == "unanswered" or (f.interrupts and f.after is not None) for f in leaving)
        if isinstance(block, Receive) and block.message not in shared and not has_way_out:
            yield block


def _with_way_out(model: Model, block: Receive, names: Names, remarks: list[Remark]) -> Model:
    cancel = Cancel(name=names.take("Give up"), page=block.page, scope="case")
    end = Sink(name=names.take(f"{block.name} never came"), page=block.page)
    text = f'its message does not come in every case. Those that would wait for ever end at "{end.name}".'
    remarks.append(Remark("Changed", describe(block), text, block.id))
    described = replace(block, description=f"{block.description}\nChanged: {text}".strip())
    flows = (Flow(from_=block.name, to=cancel.name, outlet="unanswered"), Flow(from_=cancel.name, to=end.name))
    return added(replaced(model, [described]), cancel, end, *flows)
