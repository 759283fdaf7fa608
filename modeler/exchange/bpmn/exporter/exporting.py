"""A model as BPMN 2.0, with its layout, and with its times, chances and resources as BPSim."""

import math
from collections import defaultdict
from itertools import count
from typing import NamedTuple

from lxml import etree

from modeler.diagram.geometry import Box, Polyline, around, towards, union
from modeler.diagram.layout import lay_out
from modeler.diagram.page import Page
from modeler.diagram.rendering.shapes import LANE_HEADER, Form, form_of
from modeler.exchange.bpmn.document import Xml
from modeler.exchange.bpmn.exporter.bpsim.parameters import performer_id
from modeler.exchange.bpmn.exporter.bpsim.scenarios import ScenarioWriter, variants_of
from modeler.exchange.bpmn.exporter.events import EventWriter, event_id, handler_of, is_last_join, receive_tag
from modeler.exchange.bpmn.exporter.pools import Pool, message_flows, pools_of
from modeler.exchange.bpmn.exporter.xml_elements import NAMESPACES, add, as_xml, new_definitions
from modeler.model.elements import blocks
from modeler.model.elements.base import Element
from modeler.model.elements.blocks import Block
from modeler.model.elements.collections import Join
from modeler.model.elements.flows import Flow
from modeler.model.fields import tag_of
from modeler.model.model import Model, Note

_TAGS: dict[type[Block], str] = {
    **dict.fromkeys((blocks.Source, blocks.ProcessStart), "startEvent"),
    **dict.fromkeys((blocks.Sink, blocks.ProcessEnd), "endEvent"),
    **dict.fromkeys((blocks.Activity, blocks.Store, blocks.Pull, blocks.Drop), "task"),
    **dict.fromkeys((blocks.Transport, blocks.Conveyor), "task"),
    blocks.Subprocess: "callActivity",
    blocks.Decide: "exclusiveGateway",
    blocks.Split: "parallelGateway",
}
_TAKING_EVENTS = (blocks.Subprocess, blocks.Source, blocks.ProcessStart)
_EVENT_TAGS = {"eventBasedGateway": "intermediateCatchEvent", "startEvent": "startEvent"}
_EVENT_SIZE = 26


class Exported(NamedTuple):
    """A BPMN file's content, and sentences on what it lacks of the model."""

    content: bytes
    omissions: list[str]


def export_bpmn(model: Model) -> Exported:
    return _Exporter(lay_out(model)).document()


def to_bpmn(model: Model) -> bytes:
    return export_bpmn(model).content


class _Exporter:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.root = new_definitions()
        self.root.attrib.update(
            {"id": "Definitions", "targetNamespace": "urn:process-modeler", "exporter": "Process Modeler"}
        )
        self._numbers, self._ids = count(1), dict[str, str]()
        self._diagrams: list[Xml] = []
        self._events = EventWriter(model, self.root)
        self._omissions: list[str] = []
        self._boxes: dict[str, Box] = {}
        self._variants = variants_of(model)
        tags = {block.id: self._tag(block) for block in model.blocks}
        self.scenarios = ScenarioWriter(model, self._variants, self.id_of, tags)
        self._with_parameters = self.scenarios.element_ids

    def id_of(self, element: Element) -> str:
        return self._ids.get(element.id) or self._ids.setdefault(element.id, self._new_id(tag_of(type(element))))

    def _new_id(self, kind: str) -> str:
        return f"{kind}_{next(self._numbers)}"

    def document(self) -> Exported:
        if self.model.name:
            self.root.set("name", as_xml(self.model.name))
        models = (*self._variants.values(), self.model)
        for resource in {each.id: each for model in models for each in model.resources}.values():
            self._named(self.root, "resource", resource)
        self._page(Page(self.model), add(self.root, "process", id="Main", name=self.model.name), self.model.description)
        for process in self.model.processes:
            self._page(Page(self.model, process.name), self._named(self.root, "process", process), "")
        self.root.extend(self._diagrams)
        self.scenarios.write(self.root)
        content = etree.tostring(self.root, encoding="UTF-8", xml_declaration=True, pretty_print=True)
        return Exported(content, self.scenarios.omissions() + self._omissions)

    def _named(self, parent: Xml, tag: str, element: Element) -> Xml:
        name = element.name or (element.caption if isinstance(element, Flow) else "")
        made = add(parent, tag, id=self.id_of(element), name=name)
        if element.description:
            add(made, "documentation", element.description)
        return made

    def _page(self, page: Page, process: Xml, description: str) -> None:
        if description:
            add(process, "documentation", description)
        self._diagrams.append(diagram := add(self.root, "bpmndi:BPMNDiagram", id=self._new_id("diagram")))
        self.plane = add(diagram, "bpmndi:BPMNPlane", bpmnElement=process.get("id", ""))
        pools = pools_of(self.model, page)
        processes = [process, *(add(self.root, "process", id=self._new_id("pool"), name=p.name) for p in pools[1:])]
        holders = {block.name: own for pool, own in zip(pools, processes, strict=True) for block in pool.blocks}
        collaboration = self._collaboration(page, pools, processes) if page.lanes or pools[1:] else None
        flows = [flow for flow in self.model.flows if flow.id in page.routes]
        for flow in [each for each in flows if each.outlet == "event"]:
            if inside := handler_of(self.model, flow):
                holders |= dict.fromkeys(inside, self._handler(page, holders[flow.from_], flow, inside))
                flows = [each for each in flows if each.from_ not in inside or each.to in inside]
            elif inside is not None:
                flows.remove(flow)
                self._omissions.append(f'The event "{flow.label}" is left out, since it leads back into its process.')
        nodes = {name: self._node(page, holders[name], block) for name, block in page.blocks.items()}
        weights: dict[tuple[str, str], float] = defaultdict(float)
        for flow in flows:
            weights[flow.from_, flow.outlet] += flow.chance if isinstance(flow.chance, int | float) else 0
        for flow in flows:
            self._flow(page, holders[flow.to], flow, nodes, weights[flow.from_, flow.outlet])
        if collaboration is not None:
            for sender, receiver in message_flows(self.model, pools):
                self._message_flow(collaboration, sender, receiver)
        for note in page.shapes.values():
            if isinstance(note, Note):
                add(add(process, "textAnnotation", id=self.id_of(note)), "text", note.text)
                self._shape(self.id_of(note), page.boxes[note.id])

    def _handler(self, page: Page, process: Xml, flow: Flow, inside: set[str]) -> Xml:
        """Writes the event subprocess for an event of a start, to hold the blocks that follow it."""
        handler = add(process, "subProcess", id=self._new_id("handler"), name=flow.name, triggeredByEvent="true")
        frame = union(page.boxes[page.blocks[name].id] for name in inside).grown(1.6 * _EVENT_SIZE)
        self._shape(handler.get("id", ""), frame, isExpanded="true")
        return handler

    def _collaboration(self, page: Page, pools: list[Pool], processes: list[Xml]) -> Xml:
        collaboration = add(self.root, "collaboration", id=self._new_id("collaboration"))
        self.plane.set("bpmnElement", collaboration.get("id", ""))
        for pool, process in zip(pools, processes, strict=True):
            own = self._new_id("pool")
            add(collaboration, "participant", id=own, name=pool.name, processRef=process.get("id", ""))
            boxes = [page.boxes[element.id] for element in (*pool.lanes, *pool.blocks)] or [Box(0, 0, 0, 0)]
            frame = union(boxes).grown(0 if pool.lanes else _EVENT_SIZE)
            self._shape(own, frame._replace(left=frame.left - LANE_HEADER), isHorizontal="true")
            if pool.lanes:
                self._lanes(page, pool, add(process, "laneSet", id=self._new_id("lanes")))
        return collaboration

    def _lanes(self, page: Page, pool: Pool, lanes: Xml) -> None:
        for lane, members in pool.lanes.items():
            made = self._named(lanes, "lane", lane)
            self._shape(self.id_of(lane), page.boxes[lane.id], isHorizontal="true")
            for block in members:
                add(made, "flowNodeRef", self.id_of(block))

    def _message_flow(self, collaboration: Xml, sender: blocks.Send, receiver: Block | Flow) -> None:
        source, target, own = self.id_of(sender), self.id_of(receiver), self._new_id("message_flow")
        target = event_id("", target, "event") if isinstance(receiver, Flow) else target
        if target in self._boxes:
            add(collaboration, "messageFlow", id=own, name=sender.message, sourceRef=source, targetRef=target)
            start, end = self._boxes[source], self._boxes[target]
            ys = (start.bottom, end.top) if start.top < end.top else (start.top, end.bottom)
            self._edge(own, ((start.centre[0], ys[0]), (end.centre[0], ys[1])))

    def _tag(self, block: Block) -> str:
        """The BPMN tag for a block. One that BPMN lacks is a plain event, or a task if it needs a boundary event."""
        leaving = self.model.flows_from[block.name]
        if isinstance(block, blocks.Receive):
            return receive_tag(self.model, block)
        if any(flow.outlet != "out" for flow in leaving) and type(block) not in _TAKING_EVENTS:
            return "task"
        if isinstance(block, blocks.Split) and any(flow.when is not None for flow in leaving):
            return "inclusiveGateway"
        if isinstance(block, blocks.Activity) and isinstance(block.collect, Join) and form_of(block) is Form.DIAMOND:
            return self._join_tag(block, block.collect)
        return _TAGS.get(type(block), "intermediateThrowEvent")

    def _join_tag(self, block: Block, join: Join) -> str:
        if join.by == "process":
            return "exclusiveGateway" if is_last_join(self.model, block) else "inclusiveGateway"
        splits = (other for other in self.model.blocks if isinstance(other, blocks.Split) and other.page == block.page)
        is_partial = join.by == "inclusive" or (join.by == "family" and "inclusiveGateway" in map(self._tag, splits))
        return "complexGateway" if join.first else "inclusiveGateway" if is_partial else "parallelGateway"

    def _node(self, page: Page, process: Xml, block: Block) -> Xml:
        """Writes a block, and returns where flows lead in: for a join that also works, a gateway before its task."""
        tag, box = self._tag(block), page.boxes[block.id]
        node = self._named(process, tag, block)
        self._shape(self.id_of(block), box, **({"isMarkerVisible": "true"} if tag == "exclusiveGateway" else {}))
        if isinstance(block, blocks.Subprocess) and (called := self.model.by_name.get(block.process)):
            node.set("calledElement", self.id_of(called))
        if isinstance(block, blocks.Pull):
            self._omissions.append(f'"{block.name}" is a plain task: BPMN cannot say that it takes from {block.from_}.')
        if (performer := performer_id(self.id_of(block))) in self._with_parameters:
            add(node, "performer", id=performer)
        self._events.define_block(node, tag, block)
        if tag == "task" and isinstance(join := getattr(block, "collect", None), Join):
            gateway, link = add(process, self._join_tag(block, join), id=self._new_id("join")), self._new_id("flow")
            add(process, "sequenceFlow", id=link, sourceRef=gateway.get("id", ""), targetRef=self.id_of(block))
            self._shape(gateway.get("id", ""), around((box.left - 24, box.centre[1]), _EVENT_SIZE, _EVENT_SIZE))
            self._edge(link, ((box.left - 11, box.centre[1]), (box.left, box.centre[1])))
            return gateway
        return node

    def _flow(self, page: Page, process: Xml, flow: Flow, nodes: dict[str, Xml], all_chances: float) -> None:
        block, route = page.blocks[flow.from_], page.routes[flow.id]
        source = self.id_of(block)
        if flow.outlet != "out":
            source, route = self._event(process, block, flow, route)
        made = self._named(process, "sequenceFlow", flow)
        made.attrib.update({"sourceRef": source, "targetRef": nodes[flow.to].get("id", "")})
        self._edge(self.id_of(flow), route)
        share = flow.chance / all_chances if isinstance(flow.chance, int | float) and all_chances else None
        condition = flow.when if flow.chance is None else flow.chance if share is None else f"{100 * share:.4g}%"
        if condition is not None and flow.outlet != "event":
            add(made, "conditionExpression", str(condition)).set(f"{{{NAMESPACES['xsi']}}}type", "tFormalExpression")
        elif not isinstance(block, blocks.Split) and nodes[flow.from_].get("id") == source:
            is_fallback = any(other.when is not None for other in self.model.flows_from[flow.from_])
            if is_fallback and self._tag(block) in ("task", "callActivity", "exclusiveGateway"):
                nodes[flow.from_].set("default", self.id_of(flow))

    def _event(self, process: Xml, block: Block, flow: Flow, route: Polyline) -> tuple[str, Polyline]:
        """Writes the event for a flow's outlet, and returns its id and the line from it.

        It lies on the block's boundary, or before the flow's target if the block is a gateway or a start.
        """
        own, whole = event_id(self.id_of(block), self.id_of(flow), flow.outlet), route
        tag = _EVENT_TAGS.get(self._tag(block), "boundaryEvent")
        if tag != "boundaryEvent":
            route = (towards(route[-1], route[-2], min(math.dist(*route[-2:]) / 2, _EVENT_SIZE)), route[-1])
        first = next(other for other in self.model.flows_from[block.name] if other.outlet == flow.outlet)
        if flow.outlet == "event" or flow is first:
            event = add(process, tag, id=own, name=flow.message or flow.outlet)
            self._events.define_outlet(event, block, flow)
            self._shape(own, around(route[0], _EVENT_SIZE, _EVENT_SIZE))
            if tag == "boundaryEvent":
                event.set("attachedToRef", self.id_of(block))
                event.set("cancelActivity", str(flow.interrupts and flow.outlet != "dropped").lower())
            elif tag == "startEvent":
                event.set("isInterrupting", str(flow.interrupts).lower())
            else:
                add(process, "sequenceFlow", id=f"{own}_in", sourceRef=self.id_of(block), targetRef=own)
                self._edge(f"{own}_in", (*whole[:-1], route[0]))
        return own, route

    def _shape(self, element_id: str, box: Box, **attributes: str) -> None:
        self._boxes[element_id] = box
        shape = add(self.plane, "bpmndi:BPMNShape", id=f"{element_id}_di", bpmnElement=element_id, **attributes)
        sides = {"x": box.left, "y": box.top, "width": box.width, "height": box.height}
        add(shape, "dc:Bounds", **{name: f"{value:.0f}" for name, value in sides.items()})

    def _edge(self, element_id: str, points: tuple[tuple[float, float], ...]) -> None:
        edge = add(self.plane, "bpmndi:BPMNEdge", id=f"{element_id}_di", bpmnElement=element_id)
        for x, y in points:
            add(edge, "di:waypoint", x=f"{x:.0f}", y=f"{y:.0f}")
