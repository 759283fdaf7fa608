"""Runs a few cases of an imported model, to find those that timers or missing messages keep from ending."""

from contextlib import suppress
from typing import Any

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

_CASES, _GAP = 200, 5_000
_STEPS, _SLICES = 50_000, 6


def after_trial(model: Model, names: Names) -> tuple[Model, list[Remark]]:
    """Returns the model with an end for the cases whose message never comes, and without `drain` if that is endless."""
    has_events = any(flow.outlet != "out" for flow in model.flows) or any(
        isinstance(block, Receive | Cancel) for block in model.blocks
    )
    with suppress(ModelError, RunError):  # The user's own run reports these.
        if has_events:
            return _mended(model, _trial(model), names)
    return model, []


def _trial(model: Model) -> dict[str, Any] | None:
    """The figures of the blocks after cases have run singly and without resources. None if they never stop moving."""
    sources = [
        replace(block, every=_GAP, first=0, quantity=1, limit=_CASES, schedule=None, rates=None)
        for block in model.blocks
        if isinstance(block, Source) and block.limit != 0
    ]
    tasks = [replace(block, resources=(), capacity=None) for block in model.blocks if isinstance(block, Activity)]
    run = Run(until=_CASES * _GAP, drain=True)
    bare = replace(replaced(model, [*sources, *tasks]), run=run, resources=())
    with Simulation(take_snapshot(bare)) as simulation:
        finished = 0
        for _ in range(_SLICES):
            is_over = simulation.advance(_STEPS + 20 * len(model.blocks)) is Status.FINISHED
            statistics = simulation.results().statistics
            if is_over:
                return dict(statistics["blocks"])
            if statistics["cases"]["finished"] == finished:
                return None
            finished = statistics["cases"]["finished"]
    return {}


def _mended(model: Model, figures: dict[str, Any] | None, names: Names) -> tuple[Model, list[Remark]]:
    if figures is None:
        text = "in a trial, timers or messages kept some cases going round without end."
        return replace(model, run=replace(model.run, drain=False)), [Remark("Changed", "Run", text)] * model.run.drain
    shared = {block.message for block in model.blocks if isinstance(block, Send) and block.to == "any"}
    remarks = []
    for block in model.blocks if figures else ():
        if isinstance(block, Receive) and figures[block.name]["content"]["current"] and block.message not in shared:
            cancel = Cancel(name=names.take("Give up"), page=block.page, scope="case")
            end = Sink(name=names.take(f"{block.name} never came"), page=block.page)
            text = f'its message does not come in every case. Those that would wait for ever end at "{end.name}".'
            remarks.append(Remark("Changed", describe(block), text, block.id))
            described = replace(block, description=f"{block.description}\nChanged: {text}".strip())
            flows = (Flow(from_=block.name, to=cancel.name, outlet="unanswered"), Flow(from_=cancel.name, to=end.name))
            model = added(replaced(model, [described]), cancel, end, *flows)
    return model, remarks
