"""What it means that several connectors leave a shape, and the chances in their labels."""

import re
from collections import defaultdict

import networkx as nx

from modeler.diagram.geometry import around
from modeler.exchange.bpmn.document import number
from modeler.exchange.flowcharts.chart import Chart
from modeler.exchange.flowcharts.gluing import Arrow
from modeler.exchange.flowcharts.sheets import Connector, Shape

_PERCENT = re.compile(r"(?<![\w.,])(\d{1,3}(?:[.,]\d+)?) ?%")
_DECIMAL = re.compile(r"(?:^|[(\s=:])(0?[.,]\d+)\)?$")
_COMPARISON = re.compile(r"[<>≤≥]|\b(over|under|above|below|than|least|most|up to|or (more|less))\b", re.IGNORECASE)


def ways_out(chart: Chart) -> dict[Shape, list[Arrow]]:
    found: defaultdict[Shape, list[Arrow]] = defaultdict(list)
    for flow in chart.flows:
        found[flow.source].append(flow)
    return {shape: flows for shape, flows in found.items() if flows[1:]}


def _chance_in(label: str) -> float | None:
    if _COMPARISON.search(label):
        return None
    if len(percents := _PERCENT.findall(label)) == 1:
        return (number(percents[0]) or 0) / 100
    return number(found[1]) if (found := _DECIMAL.search(label)) else None


def chances_in_labels(chart: Chart) -> dict[Arrow, float]:
    """The chances in labels such as "Yes 30%", where those of one choice can be shares of a whole."""
    chances: dict[Arrow, float] = {}
    for shape, flows in ways_out(chart).items():
        own = {flow: chance for flow in flows if (chance := _chance_in(flow.text)) is not None}
        whole = sum(own.values())
        is_whole = abs(whole - 1) <= 0.02 if len(own) == len(flows) else whole <= 1
        if is_whole or (shape.tag == "inclusiveGateway" and max(own.values()) <= 1):
            chances |= own
        else:
            chart.remark("Left out", shape, f"the shares on its connectors, which add up to {whole:.0%}.")
    return chances


def settle_forks(chart: Chart, in_parallel: bool) -> bool:
    """Puts a gateway after each flowchart shape, other than a decision, that several connectors leave.

    Returns whether any of them could as well be a choice as work side by side. `in_parallel` decides those.
    """
    forks = {shape: flows for shape, flows in ways_out(chart).items() if shape.role != "gateway" and not shape.is_bpmn}
    if not forks:
        return False
    graph: nx.DiGraph[Shape | Chart] = nx.DiGraph((flow.source, flow.target) for flow in chart.flows)
    graph.add_edges_from([(shape, chart) for shape in graph if not graph.out_degree(shape)])
    graph.add_node(chart)
    meets_at, is_open = nx.immediate_dominators(graph.reverse(copy=False), chart), False
    joins: defaultdict[Shape, set[Shape | Chart]] = defaultdict(set)
    for shape, flows in forks.items():
        meeting = meets_at.get(shape, chart)
        ahead = nx.restricted_view(graph, [meeting], [])
        before = nx.descendants(ahead, shape)
        if any(flow.text for flow in flows) or any(graph.has_edge(each, shape) for each in (shape, *before)):
            _insert(chart, shape, "exclusiveGateway", flows, 1)
            continue
        is_open = True
        _insert(chart, shape, "parallelGateway" if in_parallel else "exclusiveGateway", flows, 1)
        text = "all its connectors are taken side by side" if in_parallel else "one of its connectors is taken"
        if in_parallel and isinstance(meeting, Shape):
            joins[meeting] |= {flows[0].source, *before}
            text += f", and {meeting.label} waits for all"
        chart.remark("Assumed", shape, f"{text}.")
    for meeting, inside in joins.items():
        inside |= {flow.target for flow in chart.flows if flow.source in inside and flow.target not in graph}
        _insert(
            chart,
            meeting,
            "inclusiveGateway",
            [f for f in chart.flows if f.target is meeting and f.source in inside],
            -1,
        )
    return is_open


def _insert(chart: Chart, shape: Shape, tag: str, flows: list[Arrow], side: int) -> None:
    """Leads flows through a new gateway after (1) or before (-1) a shape."""
    gateway = Shape("gateway", "", around(shape.box.centre, 0, 0), tag=tag)
    chart.steps.append(gateway)
    chart.beside[gateway] = shape
    if shape in chart.parent_of:
        chart.parent_of[gateway] = chart.parent_of[shape]
    for flow in flows:
        flow.line.points = []
        flow.source, flow.target = (gateway, flow.target) if side > 0 else (flow.source, gateway)
    source, target = (shape, gateway)[::side]
    chart.flows.append(Arrow(source, target, Connector("", [source, target], []), ""))
