"""Where the cases of a flowchart start and end, which its shapes tell only together with their connectors."""

import re

import networkx as nx

from modeler.exchange.flowcharts.chart import Chart
from modeler.exchange.flowcharts.sheets import Shape

_START = re.compile(r"(start|begin)( here| process)?\W*", re.IGNORECASE)
_END = re.compile(r"(end|stop|finish(ed)?|done)( of)?( process)?\W*", re.IGNORECASE)


def tags_of(chart: Chart) -> dict[Shape, str]:
    """The BPMN tag of each step."""
    sources, targets = {flow.source for flow in chart.flows}, {flow.target for flow in chart.flows}
    tags = {step: _tag(chart, step, step in targets, step in sources) for step in chart.steps}
    return tags | {host: host.tag or "task" for host in chart.host_of.values()}


def _tag(chart: Chart, step: Shape, is_reached: bool, is_left: bool) -> str:
    is_round = step.role in ("event", "terminator", "reference")
    if step in chart.host_of:
        return "boundaryEvent"
    if step.role == "gateway":
        return step.tag or "exclusiveGateway"
    if is_left and (_START.fullmatch(step.text) or (is_round and not is_reached)):
        return "startEvent"
    is_wait = step.role == "event" and step.trigger == "timer"
    if not is_left and (_END.fullmatch(step.text) or (is_round and not is_wait)):
        return "endEvent"
    if step.role == "event":
        return step.tag or ("intermediateCatchEvent" if step.trigger else "intermediateThrowEvent")
    if step.role == "reference" or (step.role == "terminator" and not step.text):
        return "exclusiveGateway"
    return step.tag or "task"


def steps_to_start(chart: Chart, tags: dict[Shape, str]) -> list[Shape]:
    """The steps that need a start before them: the first of each part of the chart that has no start of its own."""
    graph: nx.DiGraph[Shape] = nx.DiGraph()
    graph.add_nodes_from(step for step in chart.steps if not step.is_handler)
    graph.add_edges_from((flow.source, flow.target) for flow in chart.flows)
    graph.add_edges_from((host, event) for event, host in chart.host_of.items())
    order, found = {step: index for index, step in enumerate(chart.steps)}, list[Shape]()
    # A part without a start is more likely cut off, or a legend, than a process that brings cases of its own.
    has_start = not chart.messages and any(tags[s] == "startEvent" for s in chart.steps if s not in chart.parent_of)
    receivers = {message.target for message in chart.messages if message.source.is_step}
    for part in nx.weakly_connected_components(graph):
        heads = sorted((step for step in part if not graph.in_degree(step)), key=order.__getitem__)
        is_inner = any(step in chart.parent_of for step in part)
        if any(tags[step] == "startEvent" for step in part) or (has_start and not is_inner):
            for step in (step for step in heads if tags[step] != "startEvent" and (is_inner or step not in receivers)):
                chart.remark("Left out", step, "no connector leads to it, so no case comes there.")
        elif not is_inner and receivers.isdisjoint(heads):
            for step in heads or [min(part, key=lambda step: (step.box.top + step.box.left, order[step]))]:
                why = "no connector leads to it" if heads else "it is the first of its loop on the page"
                chart.remark("Assumed", step, f"cases start here, as {why}.")
                found.append(step)
    return sorted(found, key=order.__getitem__)
