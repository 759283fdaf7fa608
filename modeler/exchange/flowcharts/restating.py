"""Restates the charts of a drawing as the XML of a BPMN file, and the numbers in their labels as parameters."""

from collections.abc import Hashable

import networkx as nx

from modeler.diagram.geometry import Box, around
from modeler.exchange.bpmn.document import Xml
from modeler.exchange.bpmn.exporter.xml_elements import add, new_definitions
from modeler.exchange.bpmn.parameters.base import Given, Parameters
from modeler.exchange.flowcharts.branching import chances_in_labels
from modeler.exchange.flowcharts.chart import Chart
from modeler.exchange.flowcharts.gluing import Arrow, Boxes
from modeler.exchange.flowcharts.pages import Pages
from modeler.exchange.flowcharts.sheets import Shape
from modeler.exchange.flowcharts.starts import steps_to_start, tags_of

_START_GAP = 60
_LOOPS = {
    "loop": ("standardLoopCharacteristics", {}),
    "parallel": ("multiInstanceLoopCharacteristics", {}),
    "sequential": ("multiInstanceLoopCharacteristics", {"isSequential": "true"}),
}


def as_bpmn(pages: Pages, parameters: Parameters) -> Xml:
    """Returns a <definitions> element, and fills in the parameters that the labels give."""
    writer = _Writer(pages, parameters)
    for chart in dict.fromkeys((pages.main, *pages.called.values())):
        writer.write(chart)
    return writer.root


class _Writer:
    def __init__(self, pages: Pages, parameters: Parameters) -> None:
        self._pages, self._parameters = pages, parameters
        self.root = new_definitions()
        self._collaboration = add(self.root, "collaboration")
        self._ids: dict[Hashable, str] = {}

    def _id(self, thing: Hashable) -> str:
        return self._ids.setdefault(thing, f"shape {len(self._ids) + 1}")

    def write(self, chart: Chart) -> None:
        self._plane = add(add(self.root, "bpmndi:BPMNDiagram"), "bpmndi:BPMNPlane")
        self._parents, lanes = set(chart.parent_of.values()), Boxes(chart.lanes)
        outer = [step for step in chart.steps if step not in chart.parent_of]
        places = {step: chart.host_of.get(step) or chart.beside.get(step, step) for step in outer}
        lane_of = {step: near[0] for step, place in places.items() if (near := lanes.near(place.box.centre))}
        holders: dict[Shape, Xml] = {}
        for members in self._processes(chart, lane_of):
            process = self._process(chart, members, lane_of, is_first=not holders)
            holders |= dict.fromkeys(members, process)
        tags, nodes, everything = tags_of(chart), dict[Shape, Xml](), Boxes(chart.steps)
        for step in sorted(chart.steps, key=lambda step: _depth(chart, step)):
            holders[step] = nodes[chart.parent_of[step]] if step in chart.parent_of else holders[step]
            nodes[step] = self._node(chart, step, tags[step], holders[step])
        for step in steps_to_start(chart, tags):
            add(holders[step], "startEvent", id=(start := self._id((step, "start"))), name="Start")
            add(holders[step], "sequenceFlow", sourceRef=start, targetRef=self._id(step))
            self._draw(Shape("event", "", _beside(step, everything)), start)
        for flow, chance in chances_in_labels(chart).items():
            self._parameters.given[self._id(flow)] = Given(chance=chance)
        for flow in chart.flows:
            self._flow(flow, holders[flow.source], nodes[flow.source])
        for message in chart.messages:
            source, target = (
                self._id(e if e.is_step else chart.pool_of.get(e, e)) for e in (message.source, message.target)
            )
            add(
                self._collaboration,
                "messageFlow",
                id=self._id(message),
                name=message.text,
                sourceRef=source,
                targetRef=target,
            )
        for note in chart.notes:
            add(add(holders[outer[0]], "textAnnotation", id=self._id(note)), "text", note.text)
            self._draw(note)

    def _processes(self, chart: Chart, lane_of: dict[Shape, Shape]) -> list[list[Shape]]:
        """The steps and lanes of each process. A page is one process, unless messages pass between its parts."""
        members = [*(step for step in chart.steps if step not in chart.parent_of), *chart.lanes]
        if not chart.messages or chart is not self._pages.main:
            return [members]
        graph: nx.Graph[Shape] = nx.Graph()
        graph.add_nodes_from(members)
        for pairs in (lane_of, chart.pool_of, chart.host_of):
            graph.add_edges_from(pairs.items())
        graph.add_edges_from((flow.source, flow.target) for flow in chart.flows)
        part_of = {shape: index for index, part in enumerate(nx.connected_components(graph)) for shape in part}
        parts: dict[int, list[Shape]] = {}
        for shape in members:
            parts.setdefault(part_of[shape], []).append(shape)
        return list(parts.values())

    def _process(self, chart: Chart, members: list[Shape], lane_of: dict[Shape, Shape], is_first: bool) -> Xml:
        key = self._id(chart if is_first else (chart, members[0]))
        process = add(self.root, "process", id=key, name=chart.sheet.name)
        lanes = [shape for shape in members if shape.role == "lane"]
        pools = list(dict.fromkeys(chart.pool_of.get(lane, lane) for lane in lanes))
        is_empty = len(lanes) == len(members)
        for pool in pools if chart.messages or len(pools) == 1 else ():
            add(self._collaboration, "participant", id=self._id(pool), name=pool.text, processRef=key)
            if is_empty:
                self._draw(pool)
        lane_set = add(process, "laneSet")
        made = {lane: add(lane_set, "lane", id=self._id((lane, "lane")), name=lane.text) for lane in lanes}
        for lane in lanes:
            self._draw(lane, self._id((lane, "lane")))
        for step in (step for step in members if step in lane_of):
            add(made[lane_of[step]], "flowNodeRef", self._id(step))
        return process

    def _node(self, chart: Chart, step: Shape, tag: str, holder: Xml) -> Xml:
        if step in self._pages.called or step in self._parents:
            tag = "callActivity" if step in self._pages.called else "subProcess"
        node = add(holder, tag, id=self._id(step), name=step.text)
        if step in self._pages.called:
            node.set("calledElement", self._id(self._pages.called[step]))
        if step in chart.host_of:
            node.attrib.update({"attachedToRef": self._id(chart.host_of[step]), "cancelActivity": str(step.interrupts)})
        if step.is_handler:
            node.set("triggeredByEvent", "true")
        if tag == "startEvent" and not step.interrupts:
            node.set("isInterrupting", "false")
        if step.trigger and tag.endswith("Event"):
            add(node, f"{step.trigger}EventDefinition")
        if step.repeats:
            add(node, _LOOPS[step.repeats][0], **_LOOPS[step.repeats][1])
        if step not in chart.beside:
            self._draw(step)
        return node

    def _flow(self, flow: Arrow, holder: Xml, source: Xml) -> None:
        ends = {"sourceRef": self._id(flow.source), "targetRef": self._id(flow.target)}
        made = add(holder, "sequenceFlow", id=self._id(flow), name=flow.text, **ends)
        if flow.line.is_default:
            source.set("default", self._id(flow))
        elif flow.line.is_conditional:
            add(made, "conditionExpression")

    def _draw(self, shape: Shape, key: str = "") -> None:
        box, drawn = shape.box, add(self._plane, "bpmndi:BPMNShape", bpmnElement=key or self._id(shape))
        add(drawn, "dc:Bounds", x=str(box.left), y=str(box.top), width=str(box.width), height=str(box.height))


def _beside(step: Shape, others: Boxes) -> Box:
    """A place for a start: left of a step if that is free, else above or below it."""
    (x, y), box = step.box.centre, step.box
    spots = [(box.left - _START_GAP, y), (x, box.top - _START_GAP), (x, box.bottom + _START_GAP)]
    return around(next((spot for spot in spots if not others.near(spot, _START_GAP / 2)), spots[0]), 30, 30)


def _depth(chart: Chart, step: Shape) -> int:
    depth = 0
    while step in chart.parent_of:
        step, depth = chart.parent_of[step], depth + 1
    return depth
