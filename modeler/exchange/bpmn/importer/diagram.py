"""The processes of a BPMN file: their nodes, and the sequence flows between them."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field

from modeler.exchange.bpmn.document import (
    Xml,
    child,
    children,
    descendants,
    describe_xml,
    in_words,
    is_true,
    name_of,
    reference,
    tag,
    text_of,
)
from modeler.exchange.imported import Remark, refusal
from modeler.model.reachability import reached

MAX_NODES = 10_000

ON_START = "isOnStart"
"""Marks a boundary event that stands for the start of an event subprocess, and so is attached to a start event."""

IS_HANDOVER = "isHandover"
"""Marks a throwing event that stands for a gateway's branch which is drawn as a message flow."""

SUBPROCESSES = ("subProcess", "transaction", "adHocSubProcess")
_EVENTS = ("startEvent", "endEvent", "intermediateCatchEvent", "intermediateThrowEvent", "boundaryEvent")
_OTHER_NODES = ("task", "callActivity", "implicitThrowEvent", "callChoreography", "subChoreography")
_NOT_SIMULATED = {
    "dataObjectReference": "data object",
    "dataStoreReference": "data store",
    "dataObject": "data object",
    "dataStore": "data store",
    "dataInput": "data input",
    "dataOutput": "data output",
    "association": "association",
    "group": "group",
    "conversation": "conversation",
    "subConversation": "conversation",
    "callConversation": "conversation",
}
_MOST_NAMED = 12


@dataclass(eq=False)
class Node:
    """A task, event, gateway or subprocess in a BPMN file."""

    xml: Xml
    scope: Scope
    triggers: list[Xml]
    """The event definitions, if the node is an event."""
    inner: Scope | None = None
    """What a subprocess holds, or what a call activity calls."""

    @property
    def id(self) -> str:
        return reference(self.xml.get("id"))

    @property
    def kind(self) -> str:
        return tag(self.xml)

    @property
    def trigger(self) -> str:
        """The kind of an event's first trigger, such as "timer" or "error"; empty for a plain event."""
        return tag(self.triggers[0]).removesuffix("EventDefinition") if self.triggers else ""

    @property
    def code(self) -> str:
        """The id of the error or escalation that an event throws or catches; empty if it names none."""
        return reference(self.triggers[0].get(f"{self.trigger}Ref")) if self.triggers else ""

    @property
    def is_activity(self) -> bool:
        return not self.kind.endswith(("Event", "Gateway"))

    @property
    def covered(self) -> set[Node]:
        """The nodes, at any depth, that an event on this subprocess or start interrupts."""
        own = self.scope.nodes if self.kind == "startEvent" else [self]
        return reached(own, lambda node: node.inner.nodes if node.inner else ())

    @property
    def ends_process(self) -> bool:
        """Whether it is an end event that also ends the other branches of its process."""
        return self.kind == "endEvent" and self.trigger in ("terminate", "error", "cancel")

    @property
    def is_handler(self) -> bool:
        """Whether the node is started by something other than a sequence flow."""
        return is_true(self.xml, "triggeredByEvent") or is_true(self.xml, "isForCompensation")


@dataclass(eq=False)
class Sequence:
    """A sequence flow between two nodes of a BPMN file."""

    xml: Xml
    source: Node
    target: Node

    @property
    def id(self) -> str:
        return reference(self.xml.get("id"))

    @property
    def condition(self) -> str | None:
        """The text of the flow's condition: None if it has none, and empty if it was never filled in."""
        found = child(self.xml, "conditionExpression")
        return None if found is None else text_of(found)

    @property
    def is_default(self) -> bool:
        return bool(self.id) and reference(self.source.xml.get("default")) == self.id


@dataclass(eq=False)
class Scope:
    """A process, or the inside of a subprocess."""

    xml: Xml
    nodes: list[Node] = field(default_factory=list)


class Diagram:
    """The processes, nodes and sequence flows of a BPMN file.

    Making one raises `ModelError` if there is nothing to simulate, or too much.
    """

    def __init__(self, definitions: Xml, file_name: str) -> None:
        self.definitions, self._file_name = definitions, file_name
        self.remarks: list[Remark] = []
        self.scopes: list[Scope] = []
        self.sequences: list[Sequence] = []
        self.nodes: dict[str, Node] = {}
        self.shared = {reference(element.get("id")): element for element in children(definitions)}
        self.collaborations = children(definitions, "collaboration", "choreography")
        self.pools = [pool for holder in self.collaborations for pool in children(holder, "participant")]
        self._named = {
            reference(item.get("id")): name_of(item) for item in descendants(definitions, "*") if item.get("id")
        }
        self._count = 0
        processes = [self._read_scope(element) for element in children(definitions, "process", "choreography")]
        if not self._count:
            raise refusal(f"{file_name} holds no process with tasks, events or gateways, so there is nothing to run.")
        self._read_sequences()
        for node in self.nodes.values():
            if (host := self.host_of(node)) and host.scope is not node.scope and len(node.scope.nodes) > 1:
                node.scope.nodes.remove(node)  # Some tools write a boundary event inside its subprocess.
                node.scope = host.scope
                host.scope.nodes.append(node)
        self.roots = self._resolve_calls([process for process in processes if process.nodes])
        self._list_the_rest()

    def _read_scope(self, element: Xml) -> Scope:
        self.scopes.append(scope := Scope(element))
        for item in children(element):
            kind = tag(item)
            if kind in (*SUBPROCESSES, *_EVENTS, *_OTHER_NODES) or kind.endswith(("Task", "Gateway")):
                self._count += 1
                if self._count > MAX_NODES:
                    raise refusal(f"{self._file_name} has more than {MAX_NODES:,} tasks, events and gateways.")
                scope.nodes.append(node := Node(item, scope, self._triggers(item)))
                if node.id and self.nodes.setdefault(node.id, node) is not node:
                    self.remarks.append(
                        Remark("Changed", describe_xml(item), "flows lead to an earlier one of its id.")
                    )
                if kind in SUBPROCESSES and (inner := self._read_scope(item)).nodes:
                    node.inner = inner
        return scope

    def _triggers(self, event: Xml) -> list[Xml]:
        shared = (self.shared.get(reference(text_of(item))) for item in children(event, "eventDefinitionRef"))
        found = (*children(event), *(item for item in shared if item is not None))
        return [item for item in found if tag(item).endswith("EventDefinition")]

    def _read_sequences(self) -> None:
        listed = {
            (tag(item), reference(text_of(item))): node
            for node in self.nodes.values()
            for item in children(node.xml, "incoming", "outgoing")
        }
        holders = dict.fromkeys((*(scope.xml for scope in self.scopes), *self.collaborations, self.definitions))
        for element in (item for holder in holders for item in children(holder, "sequenceFlow")):
            own = reference(element.get("id"))
            source = self.nodes.get(reference(element.get("sourceRef"))) or listed.get(("outgoing", own))
            target = self.nodes.get(reference(element.get("targetRef"))) or listed.get(("incoming", own))
            if source and target:
                self.sequences.append(Sequence(element, source, target))
            else:
                self.leave_out(element, f"its {'target' if source else 'source'} is not a step in the file.")
        if len(self.sequences) > 3 * MAX_NODES:
            raise refusal(f"{self._file_name} has more than {3 * MAX_NODES:,} sequence flows.")

    def _resolve_calls(self, processes: list[Scope]) -> list[Scope]:
        """Returns the processes that nothing calls. A call that would recurse stays a task."""
        import networkx as nx

        by_id = {reference(process.xml.get("id")): process for process in processes}
        calls: nx.DiGraph[Scope] = nx.DiGraph()
        calls.add_nodes_from(self.scopes)
        nodes = [node for scope in self.scopes for node in scope.nodes]
        calls.add_edges_from((node.scope, node.inner) for node in nodes if node.inner)
        for node in nodes:
            called = by_id.get(reference(node.xml.get("calledElement")) or "?")
            if called and node.kind == "callActivity" and not nx.has_path(calls, called, node.scope):
                node.inner = called
                calls.add_edge(node.scope, called)
        return [process for process in processes if not calls.in_degree(process)]

    def _list_the_rest(self) -> None:
        holders = [self.definitions, *self.collaborations, *(scope.xml for scope in self.scopes)]
        holders += [item for holder in holders for item in children(holder, "ioSpecification")]
        found = [item for holder in dict.fromkeys(holders) for item in children(holder, *_NOT_SIMULATED)]
        shown = {reference(item.get(key)) for item in found for key in ("dataObjectRef", "dataStoreRef")}
        found = [item for item in found if not item.get("id") or reference(item.get("id")) not in shown]
        if found:
            counts = Counter(_NOT_SIMULATED[tag(item)] for item in found)
            what = ", ".join(f"{count:,} {word}{'s' if count > 1 else ''}" for word, count in counts.items())
            names = [f'"{name}"' for name in dict.fromkeys(map(name_of, found)) if name]
            named = ", ".join(names[:_MOST_NAMED]) + (" and others" if names[_MOST_NAMED:] else "")
            text = f"no effect on the results ({named})." if named else "no effect on the results."
            self.remarks.append(Remark("Left out", what, text, is_minor=True))

    def leave_out(self, element: Xml, why: str) -> None:
        source, target = (self._named.get(reference(element.get(end)), "") for end in ("sourceRef", "targetRef"))
        place = describe_xml(element)
        if source and target and not name_of(element):
            place = f'{in_words(tag(element))} "{source} → {target}"'
        self.remarks.append(Remark("Left out", place, why))

    def host_of(self, event: Node) -> Node | None:
        host = self.nodes.get(reference(event.xml.get("attachedToRef")))
        can_have_events = host is not None and (host.is_activity or is_true(event.xml, ON_START))
        return host if can_have_events and event.kind == "boundaryEvent" else None

    def title_of(self, process: Scope) -> str:
        own = reference(process.xml.get("id"))
        pools = (name_of(pool) for pool in self.pools if own and reference(pool.get("processRef")) == own)
        return next(filter(None, pools), name_of(process.xml))
