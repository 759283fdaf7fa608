"""Makes the blocks. A new kind of block gets a line in `_MAKERS`."""

from collections.abc import Callable

from librt.vecs import vec
from msgspec.structs import replace
from mypy_extensions import i64

from modeler.engine.blocks import acquire_release, arrivals, enter_exit_zone, instant, split_unbatch_cancel, subprocess
from modeler.engine.blocks.activity.activity import Activity
from modeler.engine.blocks.activity.batches import Batches, Groups
from modeler.engine.blocks.activity.changeovers import Setup
from modeler.engine.blocks.activity.input_queues import Gate, Intake
from modeler.engine.blocks.activity.joins import FamilyJoin, FlowJoin
from modeler.engine.blocks.base import Block, Instant
from modeler.engine.blocks.flow_choice import Flow
from modeler.engine.blocks.side_tasks import ErrandDone
from modeler.engine.blocks.source import Source
from modeler.engine.building.build_context import Scope
from modeler.engine.core.fixed_point import ENDLESS, LARGEST
from modeler.engine.core.waiters import INPUT_QUEUES
from modeler.engine.evaluation.names import Label
from modeler.expressions.catalogue import PREVIOUS
from modeler.model.elements import blocks, collections
from modeler.model.fields import Expression, Part


def make_block(scope: Scope) -> Block:
    return _MAKERS[type(scope.part)](scope)


def _source(scope: Scope) -> Source:
    kernel = scope.plan.kernel
    return Source(
        scope, _arrivals(scope), kernel.until if scope.plan.model.run.drain and kernel.until < ENDLESS else ENDLESS - 1
    )


def _arrivals(scope: Scope) -> arrivals.Arrivals:
    plan, element = scope.plan, scope.element
    kernel, name = plan.kernel, element.name
    if every := scope.optional("every"):
        return arrivals.Gaps(kernel, name, every, scope.optional("first") or every, scope.calendar())
    if size := scope.optional("population"):
        return arrivals.Population(kernel, name, size)
    if rates := scope.inside("rates"):
        period, counts = max(plan.ticks(rates.number("period")), 1), list(map(float, plan.data.rates[element.id]))
        stream = plan.stream((element.id, "rates"), "standard_exponential")
        return arrivals.Rates(kernel, name, period, counts, rates.formula("scale"), stream, scope.calendar())
    import numpy as np

    rows = plan.data.arrivals[element.id]
    ticks = np.asarray(rows.times, float) * plan.ticks_per_unit + 0.5
    if len(ticks) and ticks[-1] > LARGEST:
        raise scope.site().error(f"An arrival at {rows.times[-1]:g} is past the range of the clock.")
    columns = [arrivals.Column(plan.label(label), values) for label, values in rows.labels.items()]
    return arrivals.Rows(kernel, name, vec[i64](ticks.astype(np.int64)), columns)


def make_activity(scope: Scope) -> Activity:
    activity = Activity(scope, _intake(scope, INPUT_QUEUES + len(scope.plan.waiters)))
    activity.intake.serve(activity)
    scope.plan.waiters.append(activity.intake)
    if setup := scope.inside("setup"):
        activity.setup = _setup(scope, setup)
    return activity


def _intake(scope: Scope, rank: int) -> Intake:
    rule, collect = scope.rule(), scope.inside("collect")
    if collect is None:
        return Intake(scope, rule, rank)
    if isinstance(collect.part, collections.Join) and collect.part.by == "flows":
        return FlowJoin(collect, rule, rank, len(scope.plan.model.flows_to[scope.element.name]))
    return _INTAKES[type(collect.part)](collect, rule, rank)


def _setup(scope: Scope, setup: Scope) -> Setup:
    plan = scope.plan
    previous: Label = plan.label(f"[{PREVIOUS}]")
    way = make_errand_way(replace(setup, special={PREVIOUS: previous}), "duration", scope.value("priority"))
    used = [name for request in scope.value("resources") for name in plan.survey.resources_of(request)]
    latest = [plan.previous(name) for name in (scope.element.name, *used) if name in plan.survey.sorted_by_previous]
    return Setup(setup.formula("by"), way, previous, latest, scope.value("capacity") is not None)


def make_errand_way(scope: Scope, duration_field: str, priority: Expression | None) -> Flow:
    """The flow by which a helper goes to a hidden activity, and from there reports back."""
    duration, resources = scope.value(duration_field), scope.value("resources")
    work = blocks.Activity(name="", duration=duration, resources=resources, priority=priority, preempt=False)
    hidden = replace(scope, part=work, hidden=True, spelled={"duration": duration_field})
    activity = make_activity(hidden)
    activity.connect("out", Flow("", ErrandDone(hidden), "", 0))
    return Flow("", activity, "", 0)


_INTAKES: dict[type[Part], Callable[..., Intake]] = {
    collections.Batch: Batches,
    collections.Group: Groups,
    collections.Join: FamilyJoin,
    collections.Gate: Gate,
}
_MAKERS: dict[type[Part], Callable[[Scope], Block]] = {
    blocks.Source: _source,
    blocks.Activity: make_activity,
    blocks.Decide: Instant,
    blocks.Assign: instant.Assign,
    blocks.Record: instant.Record,
    blocks.Split: split_unbatch_cancel.Split,
    blocks.Unbatch: split_unbatch_cancel.Unbatch,
    blocks.Cancel: split_unbatch_cancel.Cancel,
    blocks.Acquire: acquire_release.Acquire,
    blocks.Release: acquire_release.Release,
    blocks.EnterZone: enter_exit_zone.EnterZone,
    blocks.ExitZone: enter_exit_zone.ExitZone,
    blocks.Withdraw: instant.Withdraw,
    blocks.Subprocess: subprocess.Subprocess,
    blocks.ProcessStart: Instant,
    blocks.ProcessEnd: subprocess.ProcessEnd,
    blocks.Sink: instant.Sink,
}
