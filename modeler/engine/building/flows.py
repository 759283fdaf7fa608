"""Connects the blocks."""

from collections import defaultdict

from msgspec.structs import replace

from modeler.engine.blocks.activity.activity import Activity
from modeler.engine.blocks.activity.blocked_output import Output
from modeler.engine.blocks.activity.collectors import Collector
from modeler.engine.blocks.activity.input_queues import Gate
from modeler.engine.blocks.flow_choice import ByChance, ByCondition, ByName, Flow, Route
from modeler.engine.blocks.subprocess import Subprocess
from modeler.engine.building.blocks import make_activity
from modeler.engine.building.build_context import Scope
from modeler.engine.building.run_context import Plan
from modeler.engine.evaluation.choices import Lottery
from modeler.engine.resources.request_templates import Demand
from modeler.engine.resources.supply import Supply
from modeler.model.elements import blocks, flows

_WORK_FIELDS = ("resources", "consumes", "priority", "preempt", "suspendable", "cost")


def connect_blocks(plan: Plan) -> None:
    model = plan.model
    inlets = {flow.id: inlet for incoming in model.flows_to.values() for inlet, flow in enumerate(incoming)}
    starts = {block.page: plan.blocks[block.name] for block in model.blocks if isinstance(block, blocks.ProcessStart)}
    for declared in model.blocks:
        block, by_outlet = plan.blocks[declared.name], defaultdict(list)
        for flow in model.flows_from[declared.name]:
            by_outlet[flow.outlet].append(Scope.of(plan, flow))
        for outlet, scopes in by_outlet.items():
            options = [_flow(scope, inlets[scope.element.id]) for scope in scopes]
            block.connect(outlet, _route(Scope.of(plan, declared), outlet, scopes, options))
        if isinstance(block, Subprocess) and isinstance(declared, blocks.Subprocess):
            block.start = Flow("", starts[declared.process], "", 0)
        if isinstance(block, Activity) and isinstance(declared, blocks.Activity) and declared.wait_for_output:
            block.output = _output(plan, block)


def _flow(scope: Scope, inlet: int) -> Flow:
    plan, declared = scope.plan, scope.element
    assert isinstance(declared, flows.Flow)
    flow = Flow(declared.id, plan.blocks[declared.to], declared.to, inlet)
    if declared.is_timed:
        work = blocks.Activity(
            name="", duration=declared.duration or 0, **{name: scope.value(name) for name in _WORK_FIELDS}
        )
        activity = plan.timed_flows[declared.id] = make_activity(replace(scope, part=work, hidden=True))
        activity.connect("out", flow)
        flow = Flow(declared.id, activity, declared.to, 0)
    flow.when = scope.optional("when")
    flow.count = None if declared.count == 1 else scope.formula("count")
    flow.labels = scope.assignments("labels")
    return flow


def _route(block: Scope, outlet: str, scopes: list[Scope], options: list[Flow]) -> Route:
    if go_to := block.optional("go_to"):
        return ByName(block.site(), options, go_to)
    if scopes[0].value("chance") is not None:
        weights = [scope.formula("chance") for scope in scopes]
        stream = block.plan.stream((block.element.id, outlet), "random")
        lottery = Lottery(stream, len(options), all(weight.fixed for weight in weights))
        return ByChance(block.site(), options, weights, lottery)
    return options[0] if len(options) == 1 and options[0].when is None else ByCondition(block.site(), options)


def _output(plan: Plan, activity: Activity) -> Output:
    targets = [flow.target for flow in activity.out.flows() if isinstance(flow.target, Activity)]
    gates = [target.intake for target in targets if isinstance(target.intake, Gate)]
    deciding = [flow.when for flow in activity.out.flows()] + [gate.condition for gate in gates]
    limited = [target for target in targets if target.queue_limit]
    deciding += [target.queue_limit for target in limited]
    formulas = [formula for formula in deciding if formula]
    alike = not any(formula.reads_token for formula in formulas) and not any(
        _start_depends_on_token(plan, target) for target in limited
    )
    output = Output(plan.kernel, activity, alike)
    for formula in formulas:
        formula.watch(output)
    for target in targets:
        target.tell_when_eased(output)
        if target.has_demand and target.queue_limit:
            for supply in _supplies(plan, target.demand):
                supply.tell_when_eased(output)
    plan.waiters.append(output)
    return output


def _start_depends_on_token(plan: Plan, activity: Activity) -> bool:
    demand = activity.demand
    if isinstance(activity.intake, Collector):
        return True
    return demand.has_needs and (demand.reads_token() or any(each.enforces_order for each in _supplies(plan, demand)))


def _supplies(plan: Plan, demand: Demand) -> list[Supply]:
    """All that it may wait for."""
    every_pool: list[Supply] = [pool for pools in plan.pools.values() for pool in pools]
    return [supply for need in demand.needs for supply in (every_pool if need.varies else need.want().options)]
