"""The definitions of exported events: timers, messages, escalations and terminations."""

from modeler.exchange.bpmn.document import Xml
from modeler.exchange.bpmn.exporter.xml_elements import add
from modeler.model.elements.blocks import Block, Cancel, ProcessEnd, Receive, Send, Sink
from modeler.model.elements.flows import Flow
from modeler.model.fields import Expression
from modeler.model.loads.means import Means
from modeler.model.model import Model
from modeler.model.reachability import reached

_TRIGGERS = {"timeout": "timer", "expired": "timer", "unanswered": "timer", "scrapped": "error"}


def event_id(block_id: str, flow_id: str, outlet: str) -> str:
    """The id of the event that stands for a flow's outlet. Only the flows from `event` have one each."""
    return f"{flow_id if outlet == 'event' else block_id}_{outlet}"


def receive_tag(model: Model, block: Receive) -> str:
    if not block.message:
        return "eventBasedGateway"
    if not model.flows_to[block.name]:
        return "startEvent"
    has_events = any(flow.outlet != "out" for flow in model.flows_from[block.name])
    return "receiveTask" if has_events else "intermediateCatchEvent"


def handler_of(model: Model, event: Flow) -> set[str]:
    """The names of the blocks that follow an event of a start. Empty if a token can also come to one in another way."""
    inside = reached([event.to], lambda name: [flow.to for flow in model.flows_from.get(name, ())])
    is_apart = all(flow is event or flow.from_ in inside for name in inside for flow in model.flows_to.get(name, ()))
    return inside if is_apart else set()


class EventWriter:
    """Adds definitions to the events of a file, and declares the messages and escalations to which they refer."""

    def __init__(self, model: Model, definitions: Xml) -> None:
        self._model, self._definitions, self._means = model, definitions, Means(model)
        self._escalations = {each.message for each in model.blocks if isinstance(each, Send) and each.to == "caller"}
        self._ids: dict[str, str] = {}

    def define_block(self, node: Xml, tag: str, block: Block) -> None:
        if tag == "receiveTask" and isinstance(block, Receive) and block.message not in self._escalations:
            node.set("messageRef", self._declared("message", block.message or ""))
        elif isinstance(block, Send | Receive) and block.message and tag.endswith("Event"):
            self._message(node, block.message)
        elif isinstance(block, Sink | ProcessEnd):
            before = [self._model.by_name.get(flow.from_) for flow in self._model.flows_to[block.name]]
            if before and all(isinstance(each, Cancel) and each.scope != "family" for each in before):
                add(node, "terminateEventDefinition")

    def define_outlet(self, event: Xml, block: Block, flow: Flow) -> None:
        if flow.outlet != "event":
            definition = add(event, f"{_TRIGGERS.get(flow.outlet, 'escalation')}EventDefinition")
            if flow.outlet == "expired" and (period := self._period(getattr(block, "deadline", None))):
                add(definition, "timeDuration", period)
        elif flow.message:
            self._message(event, flow.message)
        elif flow.repeats:
            limit = self._means.of(flow.limit)
            cycle = f"R{'' if limit is None else round(limit)}/{self._period(flow.after)}"
            add(add(event, "timerEventDefinition"), "timeCycle", cycle)
        else:
            add(add(event, "timerEventDefinition"), "timeDuration", self._period(flow.after))

    def _period(self, time: Expression | None) -> str:
        """The mean of a time in the form of ISO 8601, if it is known. BPSim has the time itself."""
        mean = self._means.of(time)
        return "" if mean is None else f"PT{f'{mean * self._model.unit_seconds:.6f}'.rstrip('0').rstrip('.')}S"

    def _message(self, event: Xml, name: str) -> None:
        kind = "escalation" if name in self._escalations else "message"
        add(event, f"{kind}EventDefinition", **{f"{kind}Ref": self._declared(kind, name)})

    def _declared(self, kind: str, name: str) -> str:
        if name not in self._ids:
            self._ids[name] = f"{kind}_name_{len(self._ids) + 1}"
            add(self._definitions, kind, id=self._ids[name], name=name)
        return self._ids[name]
