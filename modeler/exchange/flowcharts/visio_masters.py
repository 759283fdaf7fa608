"""What a Visio shape is, by its master and its data. A master's universal name is English in every language."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import TypeVar

from modeler.diagram.geometry import Box
from modeler.exchange.bpmn.document import Xml, child, children, number, text_of
from modeler.exchange.flowcharts.sheets import Connector, LineKind, Role, Shape
from modeler.model.fields import Point

T = TypeVar("T")

_ROLES: dict[Role, str] = {
    "frame": r"cff container|swimlane list|phase list|separator.*|group|title.*",
    "lane": r"swimlane.*|pool.*|lane.*|functional band.*",
    "gateway": r".*decision.*|diamond|.*gateway|xor|or|and|merge node|(fork|join) node",
    "event": r"(start|intermediate|end) event|start|intermediate|end|delay",
    "terminator": r"start/end|.*terminator.*|ellipse|circle|(initial|final) (node|state)|event",
    "reference": r"o(n|ff)-page reference",
    "data": r"document|data|database|external data|(stored|direct|sequential) data|data (object|store)|message",
    "text": r".*annotation|note|.*callout|label|text.*",
}
"""A pattern for the masters that have each role. Any other is a task."""
_BY_NAME = {
    "and": "parallelGateway",
    "fork node": "parallelGateway",
    "join node": "parallelGateway",
    "or": "inclusiveGateway",
}

# The items of the lists in the data of Visio's BPMN shapes. Their words are translated, and their order is not.
_GATEWAYS = ("", "eventBasedGateway", "inclusiveGateway", "parallelGateway", "eventBasedGateway", "complexGateway")
_TASKS = ("", "", "receiveTask", "sendTask")
_LINES: tuple[LineKind, ...] = ("sequence", "message", "association")
_TRIGGERS = {
    9: ("", "message", "error", "cancel", "compensate", "signal", "terminate", "", "escalation"),
    10: ("", "message", "timer", "conditional", "signal", "", "error", "compensate", "escalation"),
    12: ("", "message", "timer", "error", "cancel", "compensate", "conditional", "link", "signal", "", "escalation"),
}
"""By the length of the list, which differs for end, start and intermediate events."""


class ShapeSheet:
    """The cells of a shape. Those that it lacks are its master's."""

    def __init__(self, xml: Xml, master: ShapeSheet | None, name: str = "") -> None:
        self.xml, self.name, self._master = xml, name, master
        self.parts: list[ShapeSheet] = []
        self._cells = {cell.get("N"): cell.get("V", "") for cell in children(xml, "Cell")}
        self._sections = children(xml, "Section")

    def cell(self, name: str) -> str:
        return self._cells.get(name) or ("" if name in self._cells or not self._master else self._master.cell(name))

    def number(self, name: str) -> float:
        return number(self.cell(name)) or 0

    def rows(self, section: str) -> Iterator[Xml]:
        """The rows of a section: the shape's own, and then its master's."""
        yield from (row for each in self._sections if each.get("N") == section for row in children(each, "Row"))
        yield from self._master.rows(section) if self._master else ()

    def data(self, section: str, row: str | None, cell: str = "Value") -> str:
        """A cell of the named row, or of any row."""
        cells = (item for each in self.rows(section) if row in (None, each.get("N")) for item in children(each))
        return next((item.get("V", "") for item in cells if item.get("N") == cell), "")

    def items(self, row: str) -> list[str]:
        return [item.strip(" '").casefold() for item in self.data("Property", row, "Format").split(";")]

    def chosen(self, row: str, meanings: Sequence[T]) -> T | None:
        """The meaning of the item that is chosen in a list of the shape's data, by its place in the list."""
        value = self.data("Property", row).strip(" '").casefold()
        return dict(zip(self.items(row), meanings, strict=False)).get(value) if value else None

    @property
    def own_text(self) -> str:
        if (text := child(self.xml, "Text")) is None and self._master:
            return self._master.own_text
        return " ".join(text_of(text).split())

    @property
    def text(self) -> str:
        """Its own text, or else the first that was typed into one of its parts."""
        typed = (part.text for part in self.parts if part.parts or child(part.xml, "Text") is not None)
        return self.own_text or next(filter(None, typed), "")

    @property
    def is_group_of_shapes(self) -> bool:
        """Whether it is shapes that the user has grouped, and not one shape that is drawn in parts."""
        has_shapes = any(part.name or part.is_group_of_shapes for part in self.parts)
        return not self.name and (has_shapes or sum(bool(part.text) for part in self.parts) > 1)

    def outline(self) -> list[Point]:
        """The corners of its first path, in its own coordinates."""
        rows: dict[str, dict[str, str | None]] = {}
        for source in (self._master, self):
            sections = [each for each in source._sections if each.get("N") == "Geometry"] if source else []
            for row in children(sections[0], "Row") if sections else ():
                cells = {cell.get("N", ""): cell.get("V") for cell in children(row)}
                rows.setdefault(row.get("IX", "").zfill(6), {}).update(cells, T=row.get("T"), Del=row.get("Del"))
        found = []
        for _, row_cells in sorted(rows.items()):
            is_relative = (row_cells["T"] or "").startswith("Rel")
            x, y = (
                (number(row_cells.get(axis)) or 0) * (self.number(size) if is_relative else 1)
                for axis, size in (("X", "Width"), ("Y", "Height"))
            )
            found += [] if row_cells["Del"] == "1" else [(x, y)]
        return found


def shape_in(source: ShapeSheet, box: Box) -> Shape:
    name = source.name.strip().lower()
    role = next((role for role, pattern in _ROLES.items() if re.fullmatch(pattern, name)), None)
    shape = Shape(role or _role_by_form(source), source.text, box, tag=_BY_NAME.get(name, ""))
    shape.page = source.data("Hyperlink", None, "SubAddress").partition("/")[0]
    shape.is_bpmn = bool(source.data("Property", "BpmnElementType"))
    if shape.role == "lane":
        shape.text = " ".join(source.data("User", "visHeadingText").split()) or shape.text
    elif name == "cff container":
        shape.role = "lane"
    elif shape.role == "gateway" and shape.is_bpmn:
        by_event = source.chosen("BpmnExclusiveType", ("", "eventBasedGateway"))
        shape.tag = source.chosen("BpmnGatewayType", _GATEWAYS) or by_event or ""
    elif shape.role == "event":
        triggers = _TRIGGERS.get(len(source.items("BpmnTriggerOrResult")), ("", "message"))
        shape.trigger = "timer" if name == "delay" else source.chosen("BpmnTriggerOrResult", triggers) or ""
        place = source.chosen("BpmnEventType", range(6))
        shape.interrupts, shape.tag = place not in (1, 3), "intermediateThrowEvent" if place in (4, 5) else ""
    elif shape.role == "task":
        is_call = re.search(r"sub-?process|predefined process|call activity", name)
        shape.tag = "callActivity" if is_call else source.chosen("BpmnTaskType", _TASKS) or ""
        shape.repeats = source.chosen("BpmnLoopType", ("", "loop", "parallel", "sequential")) or ""
        shape.is_handler = bool(source.chosen("BpmnBoundaryType", (False, False, True)))
    return shape


def _role_by_form(source: ShapeSheet) -> Role:
    """The role of a shape whose master is not known, or that was drawn without one."""
    structure, categories = (source.data("User", row) for row in ("msvStructureType", "msvShapeCategories"))
    if "Swimlane" in categories.split(";"):
        return "lane"
    if structure == "Callout" or (source.cell("LinePattern") == source.cell("FillPattern") == "0" and not source.parts):
        return "text"
    width, height = source.number("Width") or 1, source.number("Height") or 1
    corners = {(round(x / width, 1), round(y / height, 1)) for x, y in source.outline()}
    if corners == {(0.5, 0), (1, 0.5), (0.5, 1), (0, 0.5)}:
        return "gateway"
    return "terminator" if any(row.get("T") == "Ellipse" for row in source.rows("Geometry")) else "task"


def connector_in(source: ShapeSheet, points: list[Point]) -> Connector:
    """A connector that is not yet glued. One whose arrows are left to its theme points to its end."""
    name = source.name.lower()
    by_name: LineKind | None = "message" if "message" in name else "association" if "association" in name else None
    kind = source.chosen("BpmnConnectingObjectType", _LINES) or by_name
    condition = source.chosen("BpmnConditionType", ("", "conditional", "default"))
    is_plain_line = not source.name and source.cell("ObjType") != "2"
    begin = source.number("BeginArrow") > 0 and not kind
    end = source.number("EndArrow") > 0 or bool(kind) or not (begin or is_plain_line or source.cell("EndArrow") == "0")
    is_dashed = source.number("LinePattern") > 1
    return Connector(
        source.text,
        [None, None],
        points,
        (begin, end),
        kind,
        is_dashed,
        condition == "default",
        condition == "conditional",
    )
