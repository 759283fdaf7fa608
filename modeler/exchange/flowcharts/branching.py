"""What it means that several connectors leave a shape, and the chances in their labels."""

import re
from collections import defaultdict

import networkx as nx

from modeler.diagram.geometry import around
from modeler.exchange.bpmn.document import number
from modeler.exchange.bpmn.importer.gateways import SHARE, chances_in_words
from modeler.exchange.flowcharts.chart import Chart
from modeler.exchange.flowcharts.gluing import Arrow
from modeler.exchange.flowcharts.sheets import Connector, Shape

_PERCENT = re.compile(r"(?<![\w.,])(\d{1,3}(?:[.,]\d+)?) ?%")
_DECIMAL = re.compile(r"(?:^|[(\s=:])(0?[.,]\d+)\)?$")
_ODDS = re.compile(r"(?:^|\()(\d{1,6}) (?:in|out of) ([1-9]\d{0,6})(?:$|\))")
_PERCENT_OF = re.compile(r"%\s*(?!(yes|no|ja|nein|oui|non|ok|of (the )?(cases|time))\b)[^\W\d]", re.IGNORECASE)
"""A percentage that describes the next word, as in "10% discount"."""
_COMPARISON = re.compile(r"[<>≤≥]|\b(over|under|above|below|than|least|most|up to|or (more|less))\b", re.IGNORECASE)


def ways_out(chart: Chart) -> dict[Shape, list[Arrow]]:
    found: defaultdict[Shape, list[Arrow]] = defaultdict(list)
    for flow in (*chart.flows, *(message for message in chart.messages if message.source.role == "gateway")):
        found[flow.source].append(flow)
    return {shape: flows for shape, flows in found.items() if flows[1:]}


def _chance_in(label: str) -> float | None:
    if _COMPARISON.search(label):
        return None
    if len(percents := _PERCENT.findall(label)) == 1:
        return (number(percents[0]) or 0) / 100
    if odds := _ODDS.search(label):
        return round(int(odds[1]) / int(odds[2]), 6)
    return number(found[1]) if (found := _DECIMAL.search(label)) else None


def chances_in_labels(chart: Chart) -> dict[Arrow, float]:
    """The chances in labels such as "Yes 30%", where those of one choice can be shares of a whole."""
    chances: dict[Arrow, float] = {}
    for shape, flows in ways_out(chart).items():
        own = {flow: chance for flow in flows if (chance := _chance_in(flow.text)) is not None}
        if shape.tag == "parallelGateway":
            continue
        place = chart.beside.get(shape, shape)
        if len(own) < len(flows) or abs(sum(own.values()) - 1) > 0.02:
            for flow in [flow for flow in own if _PERCENT_OF.search(flow.text)]:
                del own[flow]
                chart.remark("Assumed", place, f'the percentage in "{flow.text[:60]}" is no chance.')
        if not own:
            continue
        whole = sum(own.values())
        is_whole = abs(whole - 1) <= 0.02 if len(own) == len(flows) else whole <= 1
        is_whole |= shape.tag == "inclusiveGateway" and max(own.values(), default=0) <= 1
        if not is_whole and any(SHARE.search(flow.text) for flow in flows):
            text = f"the shares on its connectors add up to {whole:.0%}, and are taken as weights."
            chart.remark("Changed", place, text)
            own, is_whole = {flow: round(chance / (whole or 1), 6) for flow, chance in own.items()}, True
        if is_whole:
            chances |= own
            chart.remark("Assumed", place, chances_in_words([(flow.text, chance) for flow, chance in own.items()]))
            for flow in own:  # The canvas shows the chance beside the name.
                flow.text = _PERCENT.sub("", flow.text).replace("()", "").strip(" ,:;=-–")
        else:
            text = f"the shares on its connectors, which add up to {whole:.0%}."
            chart.remark("Left out", place, text)
    return chances


def settle_forks(chart: Chart, in_parallel: bool) -> bool:
    """Puts a gateway after each shape, other than a decision, that several connectors leave.

    Returns whether any of them could as well be a choice as work side by side. `in_parallel` decides those.
    """
    forks = {shape: flows for shape, flows in ways_out(chart).items() if _needs_gateway(shape, flows)}
    graph: nx.DiGraph[Shape | Chart] = nx.DiGraph((flow.source, flow.target) for flow in chart.flows if forks)
    graph.add_edges_from([(shape, chart) for shape in graph if not graph.out_degree(shape)])
    graph.add_node(chart)
    meets_at, is_open = nx.immediate_dominators(graph.reverse(copy=False), chart), False
    in_loops = {shape for part in nx.strongly_connected_components(graph) if len(part) > 1 for shape in part}
    arriving, joins = defaultdict[Shape, list[Arrow]](list), defaultdict[Shape, dict[Arrow, None]](dict)
    for flow in chart.flows:
        arriving[flow.target].append(flow)
    gateways: dict[Shape, str] = {}
    for shape, flows in forks.items():
        meeting, before = meets_at.get(shape, chart), {shape}
        if isinstance(meeting, Shape) or shape in in_loops:
            ahead = nx.descendants(nx.restricted_view(graph, [meeting], []), shape)
            before |= {each for each in ahead if isinstance(each, Shape)}
        is_labelled = any(flow.text for flow in flows)
        is_choice = is_labelled or any(flow.source in before for flow in arriving[shape])
        is_open |= not is_choice
        gateways[shape] = "parallelGateway" if in_parallel and not is_choice else "exclusiveGateway"
        if is_choice or not in_parallel:
            why = "they have labels" if is_labelled else "one leads back" if is_choice else "was chosen"
            chart.remark("Assumed", shape, f"only one of its connectors is taken, as {why}.")
        elif isinstance(meeting, Shape):
            joins[meeting] |= dict.fromkeys(flow for flow in arriving[meeting] if flow.source in before)
            chart.remark("Assumed", shape, f"all its connectors are taken, and {meeting.label} waits for all.")
        else:
            chart.remark("Assumed", shape, "all its connectors are taken, side by side.")
    for shape, tag in gateways.items():
        _insert(chart, shape, tag, forks[shape], 1)
    for meeting, joining in joins.items():
        if meeting.tag not in ("parallelGateway", "inclusiveGateway"):
            _insert(chart, meeting, "inclusiveGateway", list(joining), -1)
    return is_open


def _needs_gateway(shape: Shape, flows: list[Arrow]) -> bool:
    """BPMN has its own rule for several flows from a task, but a label on each shows that a choice is meant."""
    is_choice = all(flow.text and not flow.line.is_conditional and not flow.line.is_default for flow in flows)
    return shape.role != "gateway" and (is_choice or not shape.is_bpmn)


def _insert(chart: Chart, shape: Shape, tag: str, flows: list[Arrow], side: int) -> None:
    """Leads flows through a new gateway after (1) or before (-1) a shape."""
    gateway = Shape("gateway", "", around(shape.box.centre, 0, 0), tag=tag)
    chart.steps.append(gateway)
    chart.beside[gateway] = shape
    if shape in chart.parent_of:
        chart.parent_of[gateway] = chart.parent_of[shape]
    for flow in flows:
        flow.source, flow.target = (gateway, flow.target) if side > 0 else (flow.source, gateway)
    source, target = (shape, gateway)[::side]
    chart.flows.append(Arrow(source, target, Connector("", [source, target], []), ""))
