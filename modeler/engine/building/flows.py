"""Connects the blocks of a run: flows, the routes that choose among them, and blocked output."""

from collections import defaultdict
from collections.abc import Sequence
from functools import singledispatch
from typing import NamedTuple

from msgspec.structs import replace

from modeler.engine.blocks.activity.activity import Activity
from modeler.engine.blocks.activity.blocked_output import BlockedOutput
from modeler.engine.blocks.activity.collectors import Collector
from modeler.engine.blocks.activity.input_queues import Gate
from modeler.engine.blocks.base import WorkStation
from modeler.engine.blocks.conveyor.conveyor import Conveyor
from modeler.engine.blocks.events import Events, Trigger
from modeler.engine.blocks.flow_choice import ByChance, ByCondition, ByName
from modeler.engine.blocks.messages import Receive, Send
from modeler.engine.building.blocks import make_hidden_activity
from modeler.engine.building.build_context import BuildContext
from modeler.engine.building.run_context import RunContext
from modeler.engine.core.flow import Flow, Route
from modeler.engine.evaluation.choices import WeightedChoice
from modeler.engine.evaluation.formula import Formula
from modeler.engine.queues.disciplines import Discipline
from modeler.engine.resources.item_templates import NamedMaterialItem
from modeler.engine.resources.request_templates import RequestTemplate
from modeler.engine.resources.supply import Supply
from modeler.model.elements import blocks, flows
from modeler.model.equipment import resources_kept_if_blocked

_WORK_FIELDS = ("resources", "consumes", "priority", "preempt", "suspendable", "cost")


def connect_blocks(run: RunContext) -> None:
    model = run.model
    inlets = {flow.id: inlet for incoming in model.flows_to.values() for inlet, flow in enumerate(incoming)}
    messages = run.features.messages
    for declared in model.blocks:
        block, by_outlet = run.blocks[declared.name], defaultdict(list)
        for flow in model.flows_from[declared.name]:
            by_outlet[flow.outlet].append(BuildContext.of(run, flow))
        for outlet, contexts in by_outlet.items():
            options = [_flow(context, inlets[context.element.id]) for context in contexts]
            block.connect(outlet, _route(BuildContext.of(run, declared), outlet, contexts, options))
        if isinstance(block, Send):
            everywhere = (run.blocks[name] for name in messages.starts.get(block.message, ()))
            receivers = (each for each in everywhere if not run.copies.are_apart(block.id, each.id))
            block.starts = [each for each in receivers if isinstance(each, Receive)]
            block.is_awaited = block.message in messages.awaited
        if isinstance(block, Activity) and isinstance(declared, blocks.Activity) and declared.wait_for_output:
            keeps = resources_kept_if_blocked(model, declared)
            block.output = _blocked_output(run, block, block.input_queue.discipline, block.out.flows(), keeps)
        elif isinstance(block, Conveyor):
            block.output = _blocked_output(run, block, run.fifo, block.out.flows(), set())
            block.output.sorts = any(flow.when is not None for flow in block.output.flows)


def _flow(context: BuildContext, inlet: int) -> Flow:
    run, declared = context.run, context.element
    assert isinstance(declared, flows.Flow)
    destination = run.copies.usual_labels.get(declared.to, declared.to)
    flow = Flow(declared.id, run.blocks[declared.to], destination, inlet)
    if declared.is_timed:
        work = blocks.Activity(
            name="", duration=declared.duration or 0, **{name: context.value(name) for name in _WORK_FIELDS}
        )
        activity = run.timed_flows[declared.id] = make_hidden_activity(replace(context, part=work, hidden=True))
        activity.is_wait = declared.is_wait
        activity.connect("out", flow)
        flow = Flow(declared.id, activity, destination, 0)
    flow.when = context.optional("when")
    flow.count = None if declared.count == 1 else context.formula("count")
    flow.labels = context.assignments("labels")
    return flow


def _trigger(context: BuildContext, flow: Flow) -> Trigger:
    interrupts, repeats = context.value("interrupts"), context.value("repeats")
    message = context.value("message") or ""
    return Trigger(flow, context.optional("after"), message, interrupts, repeats, context.optional("limit"))


def _route(block: BuildContext, outlet: str, contexts: list[BuildContext], options: list[Flow]) -> Route:
    if outlet == "event":
        return Events(block.run.blocks[block.element.name], list(map(_trigger, contexts, options)))
    if go_to := isinstance(block.part, blocks.Decide) and block.optional("go_to"):
        return ByName(block.site(), options, go_to)
    if contexts[0].value("chance") is not None:
        weights = [context.formula("chance") for context in contexts]
        stream = block.run.stream((block.element.id, outlet), "random")
        choice = WeightedChoice(stream, len(options), all(weight.fixed for weight in weights))
        return ByChance(block.site(), options, weights, choice)
    return options[0] if len(options) == 1 and options[0].when is None else ByCondition(block.site(), options)


class Acceptance(NamedTuple):
    """What the answer of a station's `accepts` depends on, besides space becoming free there."""

    formulas: Sequence[Formula] = ()
    supplies: Sequence[Supply] = ()
    reads_token: bool = False
    """Whether the answer may differ from token to token, apart from what the formulas read."""


@singledispatch
def acceptance_of(station: WorkStation, run: RunContext) -> Acceptance:
    raise NotImplementedError(f"No acceptance is registered for {type(station).__name__}.")


@acceptance_of.register
def _of_conveyor(conveyor: Conveyor, run: RunContext) -> Acceptance:
    return Acceptance([conveyor.item_length, conveyor.priority], reads_token=conveyor.drawn is not None)


@acceptance_of.register
def _of_activity(activity: Activity, run: RunContext) -> Acceptance:
    queue, template = activity.input_queue, activity.request_template
    gate = [queue.condition] if isinstance(queue, Gate) and queue.condition else []
    if activity.queue_limit is None:
        return Acceptance(gate)
    supplies = _supplies(run, template)
    by_request = template.has_items and (template.reads_token() or any(each.enforces_order for each in supplies))
    return Acceptance([*gate, activity.queue_limit], supplies, by_request or isinstance(queue, Collector))


def _blocked_output(
    run: RunContext, station: WorkStation, order: Discipline, ways: list[Flow], keeps: set[str]
) -> BlockedOutput:
    targets = [flow.target for flow in ways if isinstance(flow.target, WorkStation)]
    acceptances = [acceptance_of(target, run) for target in targets]
    formulas = [flow.when for flow in ways if flow.when]
    formulas += [formula for each in acceptances for formula in each.formulas]
    alike = not any(formula.reads_token for formula in formulas) and not any(each.reads_token for each in acceptances)
    output = BlockedOutput(station, order, ways, alike, keeps)
    for formula in formulas:
        formula.watch(output)
    for watched in (*targets, *(supply for each in acceptances for supply in each.supplies)):
        watched.watch_space_freed(output)
    return output


def _supplies(run: RunContext, request_template: RequestTemplate) -> list[Supply]:
    """Returns every supply that a request from this template may wait for."""
    every_pool: list[Supply] = [pool for pools in run.pools.values() for pool in pools]
    return [
        supply
        for template in request_template.templates
        for supply in (
            template.supplies
            if isinstance(template, NamedMaterialItem)
            else every_pool
            if template.varies
            else template.item().options
        )
    ]
