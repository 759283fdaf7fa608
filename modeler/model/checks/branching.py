"""Each outlet that tokens can take needs flows, among which a token can choose."""

import re
from collections.abc import Iterator

from modeler.expressions.parser import ExpressionError, parse
from modeler.expressions.tree import Call
from modeler.expressions.usage import Usage, usage_of
from modeler.model.checks.faults import error, setting, warning
from modeler.model.checks.known_names import KnownNames
from modeler.model.checks.values import known_value
from modeler.model.elements.blocks import (
    Activity,
    Block,
    Conveyor,
    Decide,
    EnterZone,
    ProcessStart,
    Receive,
    Source,
    Split,
    Store,
)
from modeler.model.elements.flows import Flow, by_outlet
from modeler.model.elements.zones import Zone
from modeler.model.fields import Path
from modeler.model.problems import Fix, Problem, describe
from modeler.model.waiting_for_output import is_fed_only_by_waiting, waits_for_output


def problems(known: KnownNames) -> Iterator[Problem]:
    for block in known.model.blocks:
        served = by_outlet(known.model.flows_from[block.name])
        for flow in known.model.flows_from[block.name]:
            yield from _flow_problems(block, flow, known.blocks.get(flow.to))
        for outlet, path, message in _needed_outlets(known, block):
            if outlet not in served:
                yield error(block, path, message)
        for outlet, flows in served.items():
            if outlet != "event" and (len(flows) > 1 or flows[0].chance is not None or flows[0].when is not None):
                yield from _choice_problems(block, outlet, flows)


def _needed_outlets(known: KnownNames, block: Block) -> Iterator[tuple[str, Path, str]]:
    def needs(outlet: str, field: str, who: str) -> tuple[str, Path, str]:
        return outlet, (field,), f'Tokens that {who} need a flow from the "{outlet}" outlet.'

    if block.outlets and not isinstance(block, Store) and not (isinstance(block, Receive) and not block.message):
        yield "out", (), 'No flow leaves its "out" outlet. Connect it to the next block, or to a sink.'
    if getattr(block, "max_wait", None) is not None:
        yield needs("timeout", "max_wait", "give up waiting")
    if isinstance(block, EnterZone):
        zone = known.model.by_name.get(block.zone)
        if isinstance(zone, Zone) and zone.max_stay is not None:
            yield needs("expired", "zone", f'overstay in "{zone.name}"')
    elif isinstance(block, Activity):
        if block.deadline is not None:
            yield needs("expired", "deadline", "miss the deadline")
        if block.on_preempt == "leave":
            yield needs("preempted", "on_preempt", "leave when preempted")
        if block.queue_limit is not None and not is_fed_only_by_waiting(known.model, block):
            yield needs("full", "queue_limit", "find the queue full")


def _when(flow: Flow) -> Usage:
    try:
        return usage_of(parse(flow.when)) if isinstance(flow.when, str) else Usage()
    except ExpressionError:
        return Usage()


def _flow_problems(block: Block, flow: Flow, target: Block | None) -> Iterator[Problem]:
    if flow.outlet not in block.outlets:
        lack = f'has no "{flow.outlet}" outlet' if block.outlets else "ends the way: no flow can leave it"
        yield error(flow, ("outlet",), f"{describe(block)} {lack}.")
    if isinstance(target, Source | ProcessStart):
        yield error(flow, ("to",), f"Nothing can flow into {describe(target)}.")
    if target and target.page != block.page:
        yield error(flow, ("to",), "A flow cannot lead to another page. Use a Subprocess block.")
    if (flow.count != 1 or flow.labels) and not isinstance(block, Split):
        yield error(flow, ("labels" if flow.labels else "count",), "Only a flow from a split can have this.")
    if isinstance(block, Conveyor) and flow.outlet == "out":
        if _when(flow).draws:
            message = (
                f'It is tested again and again while a token waits at the end of "{block.name}", so it cannot draw.'
            )
            yield error(flow, ("when",), f"{message} Give the flows chances, or draw into a label first.")
    elif waits_for_output(block, flow.outlet):
        because = f'"{block.name}" waits for output (wait_for_output), so this flow'
        if flow.is_timed:
            yield error(flow, ("duration",), f"{because} cannot have a duration, a cost, resources or materials.")
        if target and not isinstance(target, Activity | Conveyor):
            yield error(flow, ("to",), f"{because} must end at an activity or a conveyor.")
        if flow.chance is not None or _when(flow).draws:
            path = ("when" if flow.chance is None else "chance",)
            yield error(flow, path, f"{because} cannot be drawn at random. Draw into a label first.")


def _choice_problems(block: Block, outlet: str, flows: list[Flow]) -> Iterator[Problem]:
    drawn = [flow for flow in flows if flow.chance is not None]
    conditional = [flow for flow in flows if flow.when is not None]
    plain = [flow for flow in flows if flow.when is None and flow.chance is None]
    if isinstance(block, Split):
        for flow in drawn:
            yield error(flow, ("chance",), "A split takes every flow that applies, so its flows have no chance.")
    elif isinstance(block, Decide) and block.go_to is not None:
        for flow in drawn + conditional:
            fix = setting("Remove it", {flow.id: {("when",): None, ("chance",): None}})
            path = ("when" if flow.chance is None else "chance",)
            yield warning(flow, path, f'"{block.name}" chooses by a block\'s name, not by this.', fix)
    elif drawn and conditional:
        message = f'The flows from "{block.name}" mix chance and when. Give them all chances, or conditions.'
        fix = setting("Keep the conditions", {flow.id: {("chance",): None} for flow in drawn})
        yield error(conditional[0], ("when",), message, fix)
    elif drawn:
        for flow in plain:
            yield error(flow, ("chance",), f'The other flows from "{block.name}" have a chance, so this needs one.')
        if all(known_value(flow.chance, 1) == 0 for flow in flows):
            yield error(flows[0], ("chance",), f'The chances of all flows from "{block.name}" are 0.')
    elif len(plain) > 1 and not waits_for_output(block, outlet):
        message = (
            f'{len(plain)} flows leave its "{outlet}" outlet without a condition, so a token cannot choose. '
            "Give them conditions or chances, or use a split to take them all."
        )
        yield error(block, (), message)
    elif sum(any(call.function == "chance" for call in _when(flow).calls) for flow in conditional) > 1:
        message = "Its flows each draw chance() in turn, so the later ones get fewer tokens than their numbers say."
        yield warning(block, (), message, _as_chances(conditional, plain))


def _as_chances(conditional: list[Flow], plain: list[Flow]) -> Fix | None:
    """A fix that turns chance() conditions into chances on the flows.

    There is none where the conditions hold more than the draw, as then only their author knows what was meant.
    """
    shares = {}
    for flow in conditional:
        whole = re.fullmatch(r"(?is)\s*chance\s*\((.*)\)\s*", str(flow.when))
        if not (whole and _when(flow).calls and isinstance(tree := parse(whole[0]), Call)) or tree.function != "chance":
            return None
        shares[flow.id] = whole[1].strip()
    values = [known_value(share, 1) for share in shares.values()]
    rest: float | str = f"max(0, 1 - {' - '.join(f'({share})' for share in shares.values())})"
    if None not in values:
        rest = max(0.0, round(1 - sum(filter(None, values)), 12))
    weights = {
        id_: share if value is None else value for (id_, share), value in zip(shares.items(), values, strict=True)
    }
    weights |= {flow.id: rest for flow in plain}
    return setting("Use chances on the flows", {id_: {("when",): None, ("chance",): w} for id_, w in weights.items()})
