"""The sinks at which cases are lost, so that they don't count as output."""

from modeler.model.elements.blocks import EnterZone, ProcessStart, Receive, Sink, Source, Store
from modeler.model.elements.flows import Flow
from modeler.model.elements.zones import Zone
from modeler.model.messages import Messages
from modeler.model.model import Model
from modeler.model.pulling import released_blocks
from modeler.model.reachability import reached


def loss_sinks(model: Model) -> list[str]:
    """The sinks that are marked so, and those that only tokens reach which give up, are turned away or are scrapped."""
    starts = [block.name for block in model.blocks if isinstance(block, Source | ProcessStart)]
    starts += (name for names in Messages(model).starts.values() for name in names)
    released = {name for name in released_blocks(model) if not isinstance(model.by_name[name], Store)}

    def onward(name: str) -> list[str]:
        flows = model.flows_from.get(name, ())
        return [f.to for f in flows if not _cuts_short(model, f) or (f.outlet == "timeout" and name in released)]

    served = reached(starts, onward)
    in_use = reached(starts, lambda name: [flow.to for flow in model.flows_from.get(name, ())])
    sinks = (block for block in model.blocks if isinstance(block, Sink) and block.name in in_use)
    return [sink.name for sink in sinks if sink.lost or sink.name not in served]


def sends_reminders(model: Model, entrance: EnterZone) -> bool:
    """Whether only copies take its `expired` outlet, while the zone's members go on."""
    return isinstance(zone := model.by_name.get(entrance.zone), Zone) and not zone.interrupts


def _cuts_short(model: Model, flow: Flow) -> bool:
    """Whether a flow is an early way out. Of events, only a timer that interrupts something else is."""
    host = model.by_name.get(flow.from_)
    if flow.outlet == "expired" and isinstance(host, EnterZone):
        return not sends_reminders(model, host)
    if flow.outlet != "event":
        return flow.outlet not in ("out", "dropped")
    is_choice = isinstance(host, Receive) and not host.message
    return flow.interrupts and flow.after is not None and not is_choice
