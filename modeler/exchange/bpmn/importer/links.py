"""A process's steps and the links between them, with every way given a beginning and an end."""

from modeler.exchange.bpmn.document import child, name_of, reference, text_of
from modeler.exchange.bpmn.importer.diagram import Diagram, Node, Sequence
from modeler.exchange.bpmn.importer.draft import Page, Step, connect
from modeler.exchange.bpmn.importer.steps import make_source, step_for
from modeler.exchange.bpmn.parameters.base import Parameters
from modeler.model.elements.blocks import Decide, ProcessStart, Sink, Source, Split


def wire(page: Page, sequences: list[Sequence], diagram: Diagram, parameters: Parameters) -> None:
    """Makes a page's steps and links. `sequences` are the sequence flows that start on this page."""
    steps = {
        node: step_for(node, parameters, page.process is not None) for node in _simulated(page, sequences, diagram)
    }
    page.steps = list(steps.values())
    for sequence in sequences:
        if sequence.source in steps and sequence.target in steps:
            link = connect(steps[sequence.source], steps[sequence.target])
            link.sequence, link.name = sequence, name_of(sequence.xml)
            link.fields |= {"duration": time} if (time := parameters.of(sequence.id).duration) else {}
        else:
            diagram.leave_out(sequence.xml, "it leads out of its process.")
    _follow_link_events(page)
    for step in list(page.steps):
        if step.kind is Sink and step.outs:
            step.kind = Decide
            step.remarks.append(("Changed", "flows leave this end event, so tokens pass through it."))
        elif step.kind is not Sink and not step.outs:
            end = page.after(step, Sink, f"End after {step.name}")
            end.remarks.append(("Assumed", f"the way ends after {step.mention}, which no flow leaves."))
    _add_starts(page, parameters)


def _simulated(page: Page, sequences: list[Sequence], diagram: Diagram) -> list[Node]:
    """Returns the nodes to simulate.

    It sets aside those that no flow touches, unless they are all that the process starts with.
    """
    touched = {node for sequence in sequences for node in (sequence.source, sequence.target)}
    has_start = any(node.kind == "startEvent" for node in page.scope.nodes)

    def is_idle(node: Node) -> bool:
        if node in touched or node.kind == "startEvent":
            return False
        if node.kind == "boundaryEvent":
            host = diagram.host_of(node)
            return node.trigger == "compensate" or host is None or is_idle(host)
        return node.is_handler or has_start or node.kind.endswith(("Event", "Gateway"))

    idle = set(filter(is_idle, page.scope.nodes))
    if len(idle) == len(page.scope.nodes):
        idle.discard(next((node for node in page.scope.nodes if node.kind != "boundaryEvent"), page.scope.nodes[0]))
    page.set_aside = [node for node in page.scope.nodes if node in idle]
    return [node for node in page.scope.nodes if node not in idle]


def _follow_link_events(page: Page) -> None:
    links = [step for step in page.steps if step.node.trigger == "link"]
    catchers = [step for step in links if not step.ins]
    by_key = {key: step for step in reversed(catchers) for key in _link_keys(step)}
    for step in links:
        found = next((by_key[key] for key in _link_keys(step) if key in by_key), None)
        found = found or (catchers[0] if len(catchers) == 1 else None)
        if found and step.ins and not step.outs:
            connect(step, found)
            step.remarks.append(("Changed", f"a flow takes the place of the link to {found.mention}."))


def _link_keys(step: Step) -> list[str]:
    trigger = step.node.triggers[0]
    keys = (text_of(child(trigger, "target")), trigger.get("id"), name_of(trigger), name_of(step.node.xml))
    return [reference(key).casefold() for key in keys if key]


def _add_starts(page: Page, parameters: Parameters) -> None:
    starts = [step for step in page.steps if step.node.kind == "startEvent" and not step.helps]
    if len(starts) == 1 and page.process and not starts[0].ins:
        starts[0].kind = ProcessStart
    elif starts and page.process:
        entry = page.helper(starts[0], -1, ProcessStart, f"Start of {page.title}")
        for start in starts:
            connect(entry, start)
    elif starts:
        for start in starts:
            if start.ins:
                connect(page.helper(start, -1, Source, f"Arrivals at {start.name}", **start.fields), start)
                start.kind, start.fields = Decide, {}
    else:
        _start_without_event(page, parameters)


def _start_without_event(page: Page, parameters: Parameters) -> None:
    """Starts a process that has no start event as BPMN does: at each step that no flow leads to, side by side."""
    free = [step for step in page.steps if not step.ins and step.node.kind != "boundaryEvent"]
    firsts = [step for step in free if not step.node.is_handler and step.node.trigger != "link"] or page.steps[:1]
    entry = page.helper(firsts[0], -1, ProcessStart, f"Start of {page.title}")
    if page.process is None:
        make_source(entry, parameters)
    entry.remarks.append(("Assumed", "without a start event, the process starts at each step that no flow leads to."))
    for first in firsts:
        connect(entry, first)
    if len(firsts) > 1:
        page.after(entry, Split, f"Split at start of {page.title}")
