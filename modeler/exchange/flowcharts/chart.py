"""Sorts the shapes and connectors of a page into steps, flows, lanes and notes."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from modeler.exchange.flowcharts.gluing import REACH, Arrow, Boxes, Lines, arrows_of
from modeler.exchange.flowcharts.overlaps import find_frames, merge_parts
from modeler.exchange.flowcharts.process_chains import read_process_chain
from modeler.exchange.flowcharts.sheets import Shape, Sheet
from modeler.exchange.imported import Remark, Verdict

_LONGEST_LABEL = 60


@dataclass(eq=False)
class Chart:
    """What one page shows of a process, and remarks on what it leaves unclear."""

    sheet: Sheet
    steps: list[Shape] = field(default_factory=list)
    flows: list[Arrow] = field(default_factory=list)
    messages: list[Arrow] = field(default_factory=list)
    lanes: list[Shape] = field(default_factory=list)
    """The innermost lanes, and the pools that have none."""
    pool_of: dict[Shape, Shape] = field(default_factory=dict)
    notes: list[Shape] = field(default_factory=list)
    parent_of: dict[Shape, Shape] = field(default_factory=dict)
    """For each step that is drawn inside a subprocess, that subprocess."""
    host_of: dict[Shape, Shape] = field(default_factory=dict)
    """For each event on the boundary of a task, that task."""
    beside: dict[Shape, Shape] = field(default_factory=dict)
    """For each gateway that the page only implies, the step beside which it belongs."""
    remarks: list[Remark] = field(default_factory=list)

    def remark(self, verdict: Verdict, shape: Shape, text: str) -> None:
        place = f"Shape {shape.label}" if shape.text else shape.label.capitalize()
        self.remarks.append(Remark(verdict, place, text))


def chart_of(sheet: Sheet) -> Chart:
    chart = Chart(sheet)
    find_frames(sheet)
    merge_parts(sheet, arrows := arrows_of(sheet, chart.remarks))
    chart.remarks += read_process_chain(sheet, arrows)
    _find_lanes(chart, arrows)
    _sort_arrows(chart, arrows)
    _set_data_aside(chart)
    _list_unclear_arrows(chart)
    _find_steps(chart)
    _find_notes(chart)
    if sheet.hidden:
        chart.remarks.append(Remark("Left out", f'Page "{sheet.name}"', f"its {sheet.hidden:,} hidden shapes."))
    return chart


def _find_lanes(chart: Chart, arrows: list[Arrow]) -> None:
    lanes = [shape for shape in chart.sheet.shapes if shape.role == "lane"]
    boxes = Boxes(lanes)
    covered: defaultdict[Shape, float] = defaultdict(float)
    for lane in lanes:
        if outer := boxes.around(lane):
            chart.pool_of[lane] = outer[-1]
            covered[outer[0]] += lane.area
    holding = {lane for lane, area in covered.items() if area > lane.area / 2 or not lane.text}
    twins = {lane.box: lane for lane in sorted(lanes, key=lambda lane: bool(lane.text)) if lane not in holding}
    chart.lanes = [lane for lane in lanes if twins.get(lane.box) is lane]
    for arrow in arrows:  # A pool with one lane is two shapes of the same size.
        arrow.source, arrow.target = (
            twins.get(e.box, e) if e.role == "lane" else e for e in (arrow.source, arrow.target)
        )


def _sort_arrows(chart: Chart, arrows: list[Arrow]) -> None:
    is_bpmn = any(shape.is_bpmn for shape in chart.sheet.shapes)
    lanes = Boxes([shape for shape in chart.sheet.shapes if shape.role == "lane"])
    solid = {end for arrow in arrows if not arrow.line.is_dashed for end in (arrow.source, arrow.target)}
    for arrow in arrows:
        ends, line = (arrow.source, arrow.target), arrow.line
        pools = {next(reversed(lanes.near(end.box.centre)), None) for end in ends}
        is_data = any(end.role == "data" and (end.is_bpmn or line.is_dashed) for end in ends)
        is_remark = any(end.role == "text" and (end not in solid or not any(line.arrows)) for end in ends)
        if line.kind == "association" or is_data or is_remark or (line.is_dashed and not any(line.arrows)):
            if all(end.is_step for end in ends):
                chart.remarks.append(Remark("Left out", arrow.label, "it is drawn as an association, not as a flow."))
        elif line.kind == "message" or (line.is_dashed and is_bpmn and len(pools) > 1):
            chart.messages.append(arrow)
        elif any(end.role in ("lane", "frame") for end in ends):
            chart.remarks.append(Remark("Left out", arrow.label, "it ends at a lane or a group, not at a step."))
        else:
            chart.flows.append(arrow)


def _list_unclear_arrows(chart: Chart) -> None:
    for arrow in (arrow for arrow in (*chart.flows, *chart.messages) if arrow.is_loose):
        chart.remarks.append(Remark("Assumed", arrow.label, "it joins them, though it is not glued to both."))
    unclear = [flow for flow in chart.flows if flow.line.arrows[0] == flow.line.arrows[1]]
    if unclear[1:] and len(unclear) == len(chart.flows):
        text = "its connectors lead the way they were drawn, as arrowheads do not tell."
        chart.remarks.append(Remark("Assumed", f'Page "{chart.sheet.name}"', text))
        return
    for flow in unclear:
        heads = "two arrowheads" if flow.line.arrows[0] else "no arrowhead"
        chart.remarks.append(Remark("Assumed", flow.label, f"it leads the way it was drawn, as it has {heads}."))


def _set_data_aside(chart: Chart) -> None:
    """Takes documents, stores and texts out of the flow, where each of their neighbours has its way without them."""

    def is_work(shape: Shape) -> bool:
        return shape.is_step or shape in needed

    needed: set[Shape] = set()
    ins, outs = defaultdict[Shape, list[Shape]](list), defaultdict[Shape, list[Shape]](list)
    for flow in chart.flows:
        outs[flow.source].append(flow.target)
        ins[flow.target].append(flow.source)
    pending = [shape for shape in reversed(chart.sheet.shapes) if not shape.is_step and (shape in ins or shape in outs)]
    pending.sort(key=lambda shape: shape in ins and shape in outs)
    while pending:
        shape = pending.pop()
        before, after = filter(is_work, ins[shape]), filter(is_work, outs[shape])
        is_way_on = any(each.role == "gateway" or not any(map(is_work, outs[each])) for each in before)
        is_way_in = any(not any(map(is_work, ins[each])) for each in after)
        if shape not in needed and (is_way_on or is_way_in):
            needed.add(shape)
            pending += (each for each in (*ins[shape], *outs[shape]) if not is_work(each))
    for shape in needed:
        shape.role = "task"
    chart.flows = [flow for flow in chart.flows if flow.source.is_step and flow.target.is_step]


def _find_steps(chart: Chart) -> None:
    joined = {end for arrow in (*chart.flows, *chart.messages) for end in (arrow.source, arrow.target) if end.is_step}
    reached = {flow.target for flow in chart.flows}
    tasks = Boxes([shape for shape in chart.sheet.shapes if shape.role == "task"])
    for event in (shape for shape in chart.sheet.shapes if shape.role == "event" and shape not in reached):
        reach = min(event.box.width, event.box.height) / 2
        on_edge = (task for task in tasks.near(event.box.centre, reach) if not task.box.encloses(event.box))
        if event in joined and (host := next((task for task in on_edge if task in joined), None)):
            chart.host_of[event] = host
    for shape in joined:
        outer = (each for each in tasks.around(chart.host_of.get(shape, shape)) if each in joined or each.is_handler)
        if parent := next(outer, None):
            chart.parent_of[shape] = parent
    crossed = {
        chart.parent_of.get(end)
        for flow in chart.flows
        for end in (flow.source, flow.target)
        if chart.parent_of.get(flow.source) is not chart.parent_of.get(flow.target)
    }
    chart.parent_of = {shape: parent for shape, parent in chart.parent_of.items() if parent not in crossed}
    joined.update(chart.parent_of.values())
    chart.steps = [shape for shape in chart.sheet.shapes if shape in joined]


def _find_notes(chart: Chart) -> None:
    ways_out = Counter(flow.source for flow in chart.flows)
    bare = {flow.line: flow for flow in chart.flows if not flow.text and ways_out[flow.source] > 1}
    lines, steps, blank = Lines([flow.line for flow in chart.flows]), set(chart.steps), 0
    for shape in (shape for shape in chart.sheet.shapes if shape not in steps and shape.role != "lane"):
        is_label = shape.role == "text" and 0 < len(shape.text) <= _LONGEST_LABEL and bare
        nearest = lines.near(shape.box.centre, 3 * REACH)[:1] if is_label else []
        if nearest and (flow := bare.pop(nearest[0], None)):
            flow.text = shape.text
            chart.remarks.append(Remark("Assumed", flow.label, f"the text {shape.label} beside it is its label."))
        elif shape.text:
            chart.notes.append(shape)
            if shape.role == "data" or shape.is_step:
                why = "data does not affect timing" if shape.role == "data" else "no flow joins it to a step"
                chart.remark("Left out", shape, f"{why}. A note marks its place.")
        else:
            blank += shape.is_step or shape.role == "data"
    if blank:
        text = f"shapes that have neither text nor a flow ({blank:,})."
        chart.remarks.append(Remark("Left out", f'Page "{chart.sheet.name}"', text))
