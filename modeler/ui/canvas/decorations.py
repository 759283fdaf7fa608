"""What the canvas shows besides the model: the selection, who uses it, problems, and advice on an empty page."""

from PySide6.QtCore import QObject, QPointF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPen

from modeler.diagram.asset_users import names_used
from modeler.diagram.geometry import Box, around
from modeler.diagram.rendering.primitives import Icon, Line, Mark, Rect, Text
from modeler.diagram.rendering.renderer import arrow_head, ink_of
from modeler.diagram.rendering.shapes import Form, form_of
from modeler.diagram.routing.orthogonal import BOTTOM, LEFT, RIGHT, TOP, port
from modeler.model.fields import Point
from modeler.ui.canvas.canvas import PROBLEMS, SKETCH_BELOW, Badge, Canvas
from modeler.ui.canvas.handles import corners, draw_grips, draw_outlines, draw_segment_grips
from modeler.ui.canvas.painting import draw, rect_of
from modeler.ui.widgets.theme import theme

_MOST_CURVES = 60


class Decorations(QObject):
    """Paints the selection, its links to shared assets and the advice on an empty page, and sets problem badges."""

    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas)
        self._canvas, self._document = canvas, canvas.document
        self._links: list[tuple[str, str]] | None = None
        self._document.selection_changed.connect(self._forget_links)
        self._document.changed.connect(self._forget_links)
        self._document.page_changed.connect(self._forget_links)
        self._document.problems_changed.connect(self._badge_problems)
        self._document.loaded.connect(self._badge_problems)
        canvas.overlays.append(self._paint)
        canvas.tips.append(self._tip)

    @property
    def links(self) -> list[tuple[str, str]]:
        """Each zone, resource or material with an element that uses it, where either is selected."""
        if self._links is None:
            page, selection = self._canvas.page, set(self._document.selection)
            shapes = [page.shapes[key] for key in self._document.selection if key in page.shapes]
            has_card = any(form_of(shape) is Form.CARD for shape in shapes)
            users = [*page.blocks.values(), *page.flows.values()] if has_card else self._document.selected
            self._links = [
                (shared.id, user.id)
                for user in (users if len(selection) <= _MOST_CURVES else ())
                for shared in filter(None, map(page.model.by_name.get, dict.fromkeys(names_used(user))))
                if shared.id in page.boxes and (shared.id in selection or user.id in selection)
            ]
        return self._links

    def _forget_links(self) -> None:
        self._links = None

    def _badge_problems(self) -> None:
        found: dict[str, list[str]] = {}
        faulty = {problem.element_id for problem in self._document.problems if problem.severity == "error"}
        for problem in self._document.problems:
            if problem.element_id:
                found.setdefault(problem.element_id, []).append(problem.message)
        badges = {
            key: Badge("!", "error", "\n".join(texts[:6]))
            if key in faulty
            else Badge("?", "warning", "\n".join(texts[:6]))
            for key, texts in found.items()
        }
        self._canvas.set_badges(PROBLEMS, badges)

    def _tip(self, point: Point) -> str | None:
        if element := self._canvas.page.element_at(point, 5 / self._canvas.zoom):
            tips = [badges[element.id].tip for badges in self._canvas.badges.values() if element.id in badges]
            return "\n".join(filter(None, (element.label, element.description[:600], *tips)))
        return None

    def _paint(self, painter: QPainter) -> None:
        canvas, page, selection = self._canvas, self._canvas.page, self._document.selection
        if not page.shapes and not canvas.gesture:
            draw(painter, _advice(canvas.visible_box.centre))
        if not selection:
            return
        seen = canvas.visible_box
        shown = [key for key in selection if key in page.routes or (key in page.boxes and page.boxes[key].meets(seen))]
        if canvas.zoom < SKETCH_BELOW and len(shown) > 20:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            painter.setPen(QPen(theme.colour("accent"), 0))
            painter.drawRects([rect_of(page.boxes[key]) for key in shown if key in page.boxes])
            return
        self._paint_links(painter, seen)
        draw_outlines(painter, page, shown, "accent", canvas.zoom)
        canvas.draw_badges(painter, shown)
        if len(selection) == 1 and shown and not canvas.gesture:
            if route := page.routes.get(shown[0]):
                draw_segment_grips(painter, route, canvas.zoom)
                draw_grips(painter, [route[0], route[-1]], canvas.zoom, 4.5)
            elif form_of(page.shapes[shown[0]]) in (Form.LANE, Form.NOTE):
                draw_grips(painter, corners(page.boxes[shown[0]]), canvas.zoom, 4.5)

    def _paint_links(self, painter: QPainter, seen: Box) -> None:
        page = self._canvas.page
        links = [(page.shapes[shared], box) for shared, user in self.links if (box := self._canvas.box_of(user))]
        for shared, box in sorted(links, key=lambda link: not link[1].meets(seen))[:_MOST_CURVES]:
            colour = theme.colour(ink_of(shared, page.model), 0.75)
            path = _curve(page.boxes[shared.id], box)
            painter.strokePath(path, QPen(colour, 1.5))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour)
            painter.drawEllipse(path.currentPosition(), 3, 3)


def _curve(start: Box, end: Box) -> QPainterPath:
    if start.bottom < end.top or end.bottom < start.top:
        leave, enter = (BOTTOM, TOP) if start.bottom < end.top else (TOP, BOTTOM)
    else:
        leave, enter = (RIGHT, LEFT) if start.left < end.left else (LEFT, RIGHT)
    a, b = port(start, leave), port(end, enter)
    pull = max(24, abs(a[1] - b[1] if leave[1] else a[0] - b[0]) / 2)
    path = QPainterPath(QPointF(*a))
    path.cubicTo(*port(start, leave, pull), *port(end, enter, pull), *b)
    return path


def _advice(centre: Point) -> list[Mark]:
    x, y = round(centre[0]), round(centre[1]) - 46
    marks: list[Mark] = []
    for place, (name, width, radius) in enumerate((("source", 48, 24), ("activity", 96, 10), ("sink", 48, 24)), -1):
        box = around((x + 130 * place, y), width, 48 if place else 62)
        ink = "accent" if name == "source" else "disabled"
        marks += [Rect(box, radius, "", ink, dashed=True), Icon(around(box.centre, 26, 26), name, ink)]
    for line in (((x - 100, y), (x - 54, y)), ((x + 54, y), (x + 100, y))):
        marks += [Line(line, "disabled"), arrow_head(line, "disabled")]
    return [
        *marks,
        Text((x, y + 72), "Drag a Source here from the palette", 16),
        Text((x, y + 97), "Then add the next step with the buttons above it,", 12, "muted"),
        Text((x, y + 115), "or just type the name of any block.", 12, "muted"),
    ]
