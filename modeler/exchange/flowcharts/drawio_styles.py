"""What the style of a draw.io shape or connector says that it is."""

import cmath
import math

from modeler.diagram.geometry import Box
from modeler.exchange.bpmn.document import number
from modeler.exchange.flowcharts.sheets import Connector, LineKind, Repeats, Role, Shape

_ROLES: dict[Role, str] = {
    "gateway": "rhombus decision or summing_function orEllipse sumEllipse waypoint",
    "terminator": "ellipse doubleEllipse terminator start_1 start_2 startState endState",
    "reference": "on-page_reference off-page_reference offPageConnector",
    "data": "document document2 multi-document data data2 parallelogram database datastore dataStorage cylinder"
    " cylinder2 cylinder3 stored_data direct_data sequential_data internal_storage internalStorage message",
    "text": "text edgeLabel note note2 callout annotation_1 annotation_2 curlyBracket",
    "lane": "swimlane tableRow",
    "frame": "group table partialRectangle",
}
"""The names of the shapes that have each role. Any other is a task."""
_ROLE_OF = {name: role for role, names in _ROLES.items() for name in names.split()}
_TRIGGERS = {
    **{name: name for name in ("message", "timer", "escalation", "conditional", "link", "error", "cancel", "signal")},
    **{"compensation": "compensate", "rule": "conditional", "terminate": "terminate", "terminate2": "terminate"},
}
_GATEWAYS = {"parallel": "parallelGateway", "complex": "complexGateway"}
_ARROW_ANGLES = {"singleArrow": 0, "arrow": 0, "arrow_right": 0, "arrow_down": 90, "arrow_left": 180, "arrow_up": 270}
_REPEATS: dict[str, Repeats] = {
    "isLoopStandard": "loop",
    "isLoopMultiParallel": "parallel",
    "isLoopMultiSeq": "sequential",
}


class Style(dict[str, str]):
    """A style such as "rhombus;html=1;". `name` is that of its shape, without the library."""

    def __init__(self, text: str) -> None:
        parts = [part.strip().partition("=") for part in text.split(";")]
        super().__init__((key, value) for key, sign, value in parts if sign)
        bare = next((key for key, sign, _ in parts if key and not sign and (key in _ROLE_OF or key == "line")), "")
        self.library, _, self.name = self.get("shape", bare).rpartition(".")

    @property
    def is_table(self) -> bool:
        return self.get("childLayout") == "tableLayout"

    @property
    def is_turned(self) -> bool:
        return 45 < (number(self.get("rotation")) or 0) % 180 < 135


def shape_in(style: Style, text: str, box: Box) -> Shape:
    shape = Shape(_ROLE_OF.get(style.name, "frame" if style.is_table else "task"), text, box)
    shape.is_hexagon = style.name == "hexagon"
    if style.library == "mxgraph.bpmn" and shape.role != "lane":
        shape.is_bpmn = True
        _read_bpmn(style, shape)
    elif style.name == "delay":
        shape.role, shape.trigger = "event", "timer"
    elif style.name in ("line", "parallel_mode"):  # The bar of a fork or a join.
        shape.role, shape.tag = "gateway", "parallelGateway"
    elif style.name in ("process", "predefined_process"):
        shape.tag = "callActivity"
    elif style.is_table:
        shape.role = "frame"
    elif shape.role == "task" and style.get("strokeColor") == style.get("fillColor") == "none":
        shape.role = "text"
    return shape


def _read_bpmn(style: Style, shape: Shape) -> None:
    name, outline, symbol = style.name, style.get("outline", ""), style.get("symbol", "")
    symbol_of_old, _, place = name.rpartition("_")
    if name.startswith("gateway") or style.get("background") == "gateway":
        kind = f"{style.get('gwType', '')} {symbol} {name}"
        shape.role = "gateway"
        shape.tag = next((tag for word, tag in _GATEWAYS.items() if word in kind.replace("parallelMultiple", "")), "")
        if name.endswith("_and"):
            shape.tag = "parallelGateway"
        elif name.endswith("_or") or (outline, symbol) == ("end", "general"):
            shape.tag = "inclusiveGateway"
        elif "(event)" in name or symbol in ("multiple", "parallelMultiple"):
            shape.tag = "eventBasedGateway"
    elif name in ("event", "shape", "terminate") or place in ("start", "intermediate", "end"):
        shape.role, shape.trigger = "event", _TRIGGERS.get(symbol or symbol_of_old or name, "")
        shape.interrupts = not outline.endswith("Nonint")
        shape.tag = "intermediateThrowEvent" if outline in ("throwing", "end") or place == "end" else ""
    elif shape.role == "task":
        shape.tag = {"send": "sendTask", "receive": "receiveTask"}.get(style.get("taskMarker", ""), "")
        if style.get("isLoopSub") == "1" or style.get("bpmnShapeType") in ("call", "subprocess", "transaction"):
            shape.tag = "callActivity"
        shape.is_handler = style.get("bpmnShapeType") == "subprocess" and outline.startswith("event")
        shape.repeats = next((kind for key, kind in _REPEATS.items() if style.get(key) == "1"), "")


def block_arrow_in(style: Style, text: str, box: Box) -> Connector | None:
    """The connector that a shape stands for, if it is a straight block arrow."""
    name = style.name if style.library in ("", "mxgraph.arrows", "mxgraph.arrows2") else ""
    if name not in _ARROW_ANGLES:
        return None
    turn = {"south": 90, "west": 180, "north": 270}.get(style.get("direction", ""), 0)
    heading = cmath.rect(1, math.radians(_ARROW_ANGLES[name] + turn))
    heading = complex(-heading.real if style.get("flipH") == "1" else heading.real, heading.imag)
    heading = heading.conjugate() if style.get("flipV") == "1" else heading
    heading *= cmath.rect(1, math.radians(number(style.get("rotation")) or 0))
    (x, y), dx, dy = box.centre, heading.real * box.width / 2, heading.imag * box.height / 2
    return Connector(text, [None, None], [(x - dx, y - dy), (x + dx, y + dy)])


def connector_in(style: Style, text: str) -> Connector:
    """A connector that is not yet glued or routed."""
    start, end, is_dashed = (
        style.get("startArrow", "none"),
        style.get("endArrow", "classic"),
        style.get("dashed") == "1",
    )
    kind: LineKind | None = None
    if is_dashed and (start == "oval" or style.get("dashPattern") == "1 4"):
        kind = "message" if start == "oval" else "association"
    plain = ("none", "", "oval", "dash", "diamond", "diamondThin")
    arrows = (start not in plain, end not in plain)
    return Connector(text, [None, None], [], arrows, kind, is_dashed, start == "dash", start == "diamondThin")
