"""Lanes, pools and notes: what a diagram shows besides its steps."""

from dataclasses import dataclass, field

from modeler.exchange.bpmn.document import Xml, child, children, descendants, describe_xml, name_of, reference, text_of
from modeler.exchange.bpmn.importer.diagram import Diagram, Node
from modeler.exchange.bpmn.importer.draft import Page
from modeler.exchange.imported import Remark


@dataclass(eq=False)
class DraftLane:
    """A lane or pool of a BPMN file, with the ids of the nodes in it. It becomes a lane."""

    xml: Xml
    name: str
    pool: str = ""
    members: set[str] = field(default_factory=set)


@dataclass(eq=False)
class DraftNote:
    """A text annotation of a BPMN file, or a node that is not simulated. It becomes a note."""

    xml: Xml
    text: str


def lanes_of(page: Page, diagram: Diagram) -> list[DraftLane]:
    """The innermost lanes of a page, or its pool if it has no lanes."""
    own = reference(page.scope.xml.get("id"))
    pool = next((pool for pool in diagram.pools if own and reference(pool.get("processRef")) == own), None)
    title = "" if pool is None else name_of(pool)
    lanes = []
    for lane in (lane for group in children(page.scope.xml, "laneSet") for lane in descendants(group, "lane")):
        if child(lane, "childLaneSet", "lane") is None:
            members = {reference(text_of(member)) for member in children(lane, "flowNodeRef")}
            lanes.append(DraftLane(lane, name_of(lane) or title or "Lane", title, members))
        else:
            diagram.remarks.append(Remark("Changed", describe_xml(lane), "only the lanes inside it are drawn."))
    if pool is not None and title and not lanes and page.process is None:
        return [DraftLane(pool, title, members={node.id for node in page.scope.nodes})]
    return lanes


def empty_pools(diagram: Diagram) -> list[DraftLane]:
    """The pools without steps, which stand for outside parties. One without a name is only a tool's empty frame."""
    filled = {reference(scope.xml.get("id")) for scope in diagram.scopes if scope.nodes} - {""}
    pools = (pool for pool in diagram.pools if reference(pool.get("processRef")) not in filled)
    return [DraftLane(pool, name_of(pool)) for pool in pools if name_of(pool)]


def annotations_in(holder: Xml) -> list[DraftNote]:
    return [
        DraftNote(item, text) for item in children(holder, "textAnnotation") if (text := text_of(child(item, "text")))
    ]


def set_aside(node: Node, diagram: Diagram) -> list[DraftNote]:
    if node.kind == "boundaryEvent":
        why = "compensation is not simulated." if node.trigger == "compensate" else "it is attached to no running step."
        diagram.leave_out(node.xml, why)
        return []
    why = "an event starts it, not a flow" if node.is_handler else "no flow touches it"
    kept = " Its steps are on a page of their own." if node.inner else ""
    diagram.leave_out(node.xml, f"{why}. A note marks its place.{kept}")
    return [DraftNote(node.xml, f"Not simulated: {name_of(node.xml) or describe_xml(node.xml)}")]
