"""Makes the blocks. A new kind of block gets a line in `_MAKERS`."""

from collections.abc import Callable

from librt.vecs import vec
from msgspec.structs import replace
from mypy_extensions import i64

from modeler.engine.blocks import (
    acquire_release,
    arrivals,
    assign_record_withdraw,
    enter_exit_zone,
    messages,
    split_unbatch_cancel,
    subprocess,
)
from modeler.engine.blocks.activity.activity import Activity
from modeler.engine.blocks.activity.batches import Batches, Groups
from modeler.engine.blocks.activity.changeovers import Setup
from modeler.engine.blocks.activity.input_queues import Gate, InputQueue
from modeler.engine.blocks.activity.instance_joins import InclusiveJoin, ParallelJoin, ProcessJoin
from modeler.engine.blocks.activity.interruptions import Interruptions
from modeler.engine.blocks.activity.joins import FamilyJoin, FlowJoin
from modeler.engine.blocks.appointments import Appointments
from modeler.engine.blocks.base import Instant, Station
from modeler.engine.blocks.sink import Sink
from modeler.engine.blocks.source import Source
from modeler.engine.blocks.stores.store import Store
from modeler.engine.building.build_context import BuildContext
from modeler.engine.building.conveyors import make_conveyor
from modeler.engine.building.movement import as_activity, make_travel
from modeler.engine.building.pulls import make_drop, make_pull
from modeler.engine.core.block import Block
from modeler.engine.core.fixed_point import ENDLESS, LARGEST
from modeler.engine.core.flow import Flow
from modeler.engine.core.waiters import INPUT_QUEUES
from modeler.engine.evaluation.names import Label
from modeler.engine.statistics.source_cases import SourceCases
from modeler.engine.tokens.side_tasks import SideTaskDone
from modeler.expressions.catalogue import PREVIOUS
from modeler.model.checks.known_names import requested
from modeler.model.elements import blocks, collections
from modeler.model.equipment import resources_of, resources_set_up
from modeler.model.fields import Expression, Part
from modeler.model.slots import Slots


def make_block(context: BuildContext) -> Block:
    declared, block = context.element, _MAKERS[type(context.part)](context)
    assert isinstance(declared, blocks.Block)
    if declared.holds_tokens != isinstance(block, Station | subprocess.Subprocess):
        raise TypeError(f"{type(declared).__name__} must declare `holds_tokens` if, and only if, it is a `Station`.")
    if isinstance(block, Station):
        context.run.waiters.append(block)
    return block


def _source(context: BuildContext) -> Source:
    kernel = context.run.kernel
    source = Source(
        context,
        _arrivals(context),
        kernel.until if context.run.model.run.drain and kernel.until < ENDLESS else ENDLESS - 1,
    )
    if source.name in context.run.features.measured_apart:
        source.origin.cases = SourceCases(context.run.registry, context.run.ticks_per_unit)
    return source


def _arrivals(context: BuildContext) -> arrivals.Arrivals:
    run, element = context.run, context.element
    kernel, name = run.kernel, element.name
    if every := context.optional("every"):
        return arrivals.Gaps(kernel, name, every, context.optional("first") or every, context.calendar())
    if size := context.optional("population"):
        return arrivals.Population(kernel, name, size)
    if (booked := context.inside("appointments")) is not None:
        return Appointments(booked, Slots(run.model, context.value("appointments")))
    if rates := context.inside("rates"):
        expected, length = run.data.counts_and_period(element.id, rates.number("period"))
        period, counts = max(run.ticks(length), 1), list(map(float, expected))
        stream = run.stream((element.id, "rates"), "standard_exponential")
        return arrivals.Rates(kernel, name, period, counts, rates.formula("scale"), stream, context.calendar())
    import numpy as np

    rows = run.data.arrivals[element.id]
    ticks = np.asarray(rows.times, float) * run.ticks_per_unit + 0.5
    if len(ticks) and ticks[-1] > LARGEST:
        raise context.site().error(f"An arrival at {rows.times[-1]:g} is past the range of the clock.")
    times, labels, priorities = ticks.astype(np.int64), dict(rows.labels), np.empty(0)
    if "priority" in labels:
        usual = context.number("priority")
        priorities = np.array([each if isinstance(each, int | float) else usual for each in labels["priority"]], float)
        order = np.lexsort((-priorities, times))
        if (np.diff(order) < 0).any():
            priorities = priorities[order]
            labels = {label: tuple(map(values.__getitem__, order.tolist())) for label, values in labels.items()}
    columns = [arrivals.Column(run.label(label), values) for label, values in labels.items()]
    return arrivals.Rows(kernel, name, vec[i64](times), vec[float](priorities), columns)


def make_hidden_activity(context: BuildContext) -> Activity:
    """Makes the activity that stands for a timed flow, a changeover or a repair."""
    activity = _activity(context)
    context.run.waiters.append(activity)
    return activity


def _activity(context: BuildContext) -> Activity:
    activity = Activity(context, _input_queue(context, INPUT_QUEUES + len(context.run.waiters)), make_travel(context))
    activity.input_queue.serve(activity)
    if activity.follows_units or (context.value("suspendable") and activity.request_template.may_be_interrupted()):
        activity.interruptions = Interruptions(context, activity)
    if setup := context.inside("setup"):
        activity.setup = _setup(context, setup)
    return activity


def _input_queue(context: BuildContext, rank: int) -> InputQueue:
    discipline, collect = context.discipline(), context.inside("collect")
    if collect is None:
        return InputQueue(context, discipline, rank)
    if isinstance(collect.part, collections.Join) and collect.part.by != "family":
        return _JOINS[collect.part.by](collect, discipline, rank, len(context.run.model.flows_to[context.element.name]))
    return _INPUT_QUEUES[type(collect.part)](collect, discipline, rank)


def _setup(context: BuildContext, setup: BuildContext) -> Setup:
    run = context.run
    previous: Label = run.label(f"[{PREVIOUS}]")
    way = make_side_task_flow(replace(setup, special={PREVIOUS: previous}), "duration", context.value("priority"))
    assert isinstance(way.target, Activity) and way.target.interruptions and isinstance(context.part, blocks.Activity)
    way.target.interruptions.is_changeover = True
    requests, set_up = context.value("resources"), resources_set_up(run.model, context.part)
    named = set(requested(requests))
    # Of the many that an expression may name, a token gets only one. So each of these follows its own units,
    # as does a resource that was acquired before.
    own = {name for name in set_up if name not in named}
    used = [name for request in requests for name in resources_of(run.model, request) if name not in own]
    latest = [run.previous(name) for name in (context.element.name, *used) if name in run.features.sorted_by_previous]
    units = [each for name in set_up if (each := context.pool(name).units)]
    for each in units:
        if (name := each.pool.resource) in own and name in run.features.sorted_by_previous:
            each.previous = run.previous(name)
    for each in units if setup.value("min_run") is not None else ():
        each.waiting_keys = {}
    return Setup(setup, way, previous, latest, units)


def make_side_task_flow(context: BuildContext, duration_field: str, priority: Expression | None) -> Flow:
    """The flow by which a helper goes to a hidden activity, and from there reports back."""
    duration, resources = context.value(duration_field), context.value("resources")
    work = blocks.Activity(name="", duration=duration, resources=resources, priority=priority, preempt=False)
    hidden = replace(context, part=work, hidden=True, spelled={"duration": duration_field})
    activity = make_hidden_activity(hidden)
    activity.connect("out", Flow("", SideTaskDone(context.run.kernel, context.element.label, hidden.site()), "", 0))
    return Flow("", activity, "", 0)


def _assign(context: BuildContext) -> Block:
    is_for_itself = context.value("for_") is None
    return (assign_record_withdraw.Assign if is_for_itself else assign_record_withdraw.AssignFor)(context)


def _cancel(context: BuildContext) -> Block:
    is_of_family = context.value("scope") == "family"
    return (split_unbatch_cancel.Cancel if is_of_family else split_unbatch_cancel.CancelInstances)(context)


_JOINS: dict[str, type[FlowJoin]] = {
    "flows": FlowJoin,
    "parallel": ParallelJoin,
    "inclusive": InclusiveJoin,
    "process": ProcessJoin,
}
_INPUT_QUEUES: dict[type[Part], Callable[..., InputQueue]] = {
    collections.Batch: Batches,
    collections.Group: Groups,
    collections.Join: FamilyJoin,
    collections.Gate: Gate,
}
_MAKERS: dict[type[Part], Callable[[BuildContext], Block]] = {
    blocks.Source: _source,
    blocks.Activity: _activity,
    blocks.Decide: Instant,
    blocks.Assign: _assign,
    blocks.Record: assign_record_withdraw.Record,
    blocks.Split: split_unbatch_cancel.Split,
    blocks.Unbatch: split_unbatch_cancel.Unbatch,
    blocks.Cancel: _cancel,
    blocks.Send: messages.Send,
    blocks.Receive: messages.Receive,
    blocks.Acquire: lambda context: acquire_release.Acquire(context, make_travel(context)),
    blocks.Transport: lambda context: _activity(as_activity(context)),
    blocks.Release: acquire_release.Release,
    blocks.Conveyor: make_conveyor,
    blocks.EnterZone: enter_exit_zone.EnterZone,
    blocks.ExitZone: enter_exit_zone.ExitZone,
    blocks.Withdraw: assign_record_withdraw.Withdraw,
    blocks.Store: Store,
    blocks.Pull: make_pull,
    blocks.Drop: make_drop,
    blocks.Subprocess: subprocess.Subprocess,
    blocks.ProcessStart: subprocess.Start,
    blocks.ProcessEnd: subprocess.ProcessEnd,
    blocks.Sink: Sink,
}
