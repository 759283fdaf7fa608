"""Connects the blocks."""

from collections import defaultdict

from msgspec.structs import replace

from modeler.engine.blocks.activity.activity import Activity
from modeler.engine.blocks.activity.blocked_output import BlockedOutput
from modeler.engine.blocks.activity.collectors import Collector
from modeler.engine.blocks.activity.input_queues import Gate
from modeler.engine.blocks.flow_choice import ByChance, ByCondition, ByName, Flow, Route
from modeler.engine.blocks.subprocess import Subprocess
from modeler.engine.building.blocks import make_activity
from modeler.engine.building.build_context import BuildContext
from modeler.engine.building.run_context import RunContext
from modeler.engine.evaluation.choices import WeightedChoice
from modeler.engine.resources.request_templates import RequestTemplate
from modeler.engine.resources.supply import Supply
from modeler.model.elements import blocks, flows

_WORK_FIELDS = ("resources", "consumes", "priority", "preempt", "suspendable", "cost")


def connect_blocks(run: RunContext) -> None:
    model = run.model
    inlets = {flow.id: inlet for incoming in model.flows_to.values() for inlet, flow in enumerate(incoming)}
    starts = {block.page: run.blocks[block.name] for block in model.blocks if isinstance(block, blocks.ProcessStart)}
    for declared in model.blocks:
        block, by_outlet = run.blocks[declared.name], defaultdict(list)
        for flow in model.flows_from[declared.name]:
            by_outlet[flow.outlet].append(BuildContext.of(run, flow))
        for outlet, contexts in by_outlet.items():
            options = [_flow(context, inlets[context.element.id]) for context in contexts]
            block.connect(outlet, _route(BuildContext.of(run, declared), outlet, contexts, options))
        if isinstance(block, Subprocess) and isinstance(declared, blocks.Subprocess):
            block.start = Flow("", starts[declared.process], "", 0)
        if isinstance(block, Activity) and isinstance(declared, blocks.Activity) and declared.wait_for_output:
            block.output = _output(run, block)


def _flow(context: BuildContext, inlet: int) -> Flow:
    run, declared = context.run, context.element
    assert isinstance(declared, flows.Flow)
    flow = Flow(declared.id, run.blocks[declared.to], declared.to, inlet)
    if declared.is_timed:
        work = blocks.Activity(
            name="", duration=declared.duration or 0, **{name: context.value(name) for name in _WORK_FIELDS}
        )
        activity = run.timed_flows[declared.id] = make_activity(replace(context, part=work, hidden=True))
        activity.connect("out", flow)
        flow = Flow(declared.id, activity, declared.to, 0)
    flow.when = context.optional("when")
    flow.count = None if declared.count == 1 else context.formula("count")
    flow.labels = context.assignments("labels")
    return flow


def _route(block: BuildContext, outlet: str, contexts: list[BuildContext], options: list[Flow]) -> Route:
    if go_to := block.optional("go_to"):
        return ByName(block.site(), options, go_to)
    if contexts[0].value("chance") is not None:
        weights = [context.formula("chance") for context in contexts]
        stream = block.run.stream((block.element.id, outlet), "random")
        choice = WeightedChoice(stream, len(options), all(weight.fixed for weight in weights))
        return ByChance(block.site(), options, weights, choice)
    return options[0] if len(options) == 1 and options[0].when is None else ByCondition(block.site(), options)


def _output(run: RunContext, activity: Activity) -> BlockedOutput:
    targets = [flow.target for flow in activity.out.flows() if isinstance(flow.target, Activity)]
    gates = [target.input_queue for target in targets if isinstance(target.input_queue, Gate)]
    deciding = [flow.when for flow in activity.out.flows()] + [gate.condition for gate in gates]
    limited = [target for target in targets if target.queue_limit]
    deciding += [target.queue_limit for target in limited]
    formulas = [formula for formula in deciding if formula]
    alike = not any(formula.reads_token for formula in formulas) and not any(
        _start_depends_on_token(run, target) for target in limited
    )
    output = BlockedOutput(run.kernel, activity, alike)
    for formula in formulas:
        formula.watch(output)
    for target in targets:
        target.watch_space_freed(output)
        if target.has_request and target.queue_limit:
            for supply in _supplies(run, target.request_template):
                supply.watch_space_freed(output)
    run.waiters.append(output)
    return output


def _start_depends_on_token(run: RunContext, activity: Activity) -> bool:
    request_template = activity.request_template
    if isinstance(activity.input_queue, Collector):
        return True
    return request_template.has_items and (
        request_template.reads_token() or any(each.enforces_order for each in _supplies(run, request_template))
    )


def _supplies(run: RunContext, request_template: RequestTemplate) -> list[Supply]:
    """All that it may wait for."""
    every_pool: list[Supply] = [pool for pools in run.pools.values() for pool in pools]
    return [
        supply
        for template in request_template.templates
        for supply in (every_pool if template.varies else template.item().options)
    ]
