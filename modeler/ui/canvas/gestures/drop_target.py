"""Where a dragged shape would be dropped: in line with others, in a flow, or on a block that can use it."""

from collections.abc import Collection

from PySide6.QtCore import QLineF, Qt
from PySide6.QtGui import QPainter, QPen

from modeler.diagram.geometry import between, nearest_on, on_grid
from modeler.model.edits.assigning import assigned
from modeler.model.edits.connecting import can_follow, can_pass_through
from modeler.model.elements.base import Element, Shape
from modeler.model.elements.blocks import Block
from modeler.model.elements.flows import Flow
from modeler.model.elements.resources import Lane
from modeler.model.elements.zones import Zone
from modeler.model.fields import Point
from modeler.ui.canvas.canvas import Canvas
from modeler.ui.canvas.handles import draw_hint, draw_outlines
from modeler.ui.widgets.theme import theme

_SNAP_PIXELS = 7


class DropTarget:
    """Tracks where a dragged shape would be dropped: its snapped position, and any flow or block under it."""

    def __init__(self, canvas: Canvas, carried: Collection[str] = ()) -> None:
        self._canvas, self._carried = canvas, set(carried)
        page = canvas.page
        near = page.obstacles.keys_in(canvas.visible_box.grown(400)) - self._carried
        self._centres = [page.boxes[key].centre for key in near]
        self._guides: list[tuple[Point, Point]] = []
        self.position: Point = (0, 0)
        self.flow: Flow | None = None
        """The flow into which the shape would be inserted."""
        self.user: Element | None = None
        """The element that would use the dropped asset, be enclosed by the zone, or be followed by the block."""
        self._hint = ""

    def snap(self, point: Point) -> Point:
        snapped, partners = list(on_grid(point)), []
        for axis in (0, 1):
            near = [
                centre
                for centre in self._centres
                if abs(centre[axis] - point[axis]) * self._canvas.zoom <= _SNAP_PIXELS
            ]
            if near:
                partners.append(min(near, key=lambda centre: abs(centre[0] - point[0]) + abs(centre[1] - point[1])))
                snapped[axis] = partners[-1][axis]
        self.position = snapped[0], snapped[1]
        self._guides = [(partner, self.position) for partner in partners]
        return self.position

    def aim(self, shape: Shape, point: Point, may_insert: bool) -> None:
        """Finds the flow or block on which `shape` would be dropped at `point`. Call it after `snap`."""
        page, self.flow, self.user = self._canvas.page, None, None
        under = (page.shapes[key] for key in page.obstacles.keys_in(between(point, point)) - self._carried)
        target = next((other for other in under if page.boxes[other.id].holds(point)), None)
        if target and assigned(shape, target):
            self.user, self._hint = target, f"Use in {target.name}"
        elif target and isinstance(shape, Zone) and not self._carried and can_pass_through(target):
            self.user, self._hint = target, f"Enclose {target.name}"
        elif isinstance(target, Block) and target.outlets and not self._carried and can_follow(shape):
            self.user, self._hint = target, f"Add after {target.name}"
        elif may_insert and can_pass_through(shape) and (flow := page.flow_at(point, 16)):
            self.flow, self._hint = flow, "Insert here"
            self.position, self._guides = nearest_on(page.routes[flow.id], self.position)[2], []
        if isinstance(shape, Lane) or self.user:
            self._guides = []

    def paint(self, painter: QPainter) -> None:
        canvas, target = self._canvas, self.flow or self.user
        painter.setPen(QPen(theme.colour("accent", 0.7), 0, Qt.PenStyle.DashLine))
        for start, end in self._guides:
            painter.drawLine(QLineF(*start, *end))
        if target:
            draw_outlines(painter, canvas.page, [target.id], "success", canvas.zoom)
            draw_hint(painter, (self.position[0], self.position[1] + 30), self._hint, "success")
