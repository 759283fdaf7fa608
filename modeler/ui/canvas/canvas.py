"""The canvas: shows the document's page, and lets other features draw on it.

Find it with `window.part(Canvas)`. To draw on it while a model runs:

- Append a function to `overlays`. It is called with a painter in the diagram's coordinates after the cached picture is
  copied, so `canvas.update()` for each frame is cheap. `zoom`, `transform` and `visible_box` describe the view.
- `page.boxes[id]` and `page.routes[id]` are where things are; `page.shapes_in(box)` and `page.flows_in(box)` find
  what shows; `live_box(shape)` in `diagram.rendering.shapes` is kept free for counts. `page_updated` says that
  these have changed.
- A function in `click_handlers` sees a left click first, and keeps it by returning True. One in `tips` gives a tooltip.
- `menu_opening` offers the context menu for more entries. `set_badges` puts small labels on shapes.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from PySide6.QtCore import QPointF, Signal
from PySide6.QtGui import QPainter, QShowEvent

from modeler.diagram.edits.arranging import with_contents
from modeler.diagram.geometry import Box, around, between, middle_of, union
from modeler.diagram.page import LABEL_REACH, Page
from modeler.diagram.rendering.primitives import Mark, Rect, Text
from modeler.diagram.rendering.shapes import CAPTION_SIZE, Form, form_of
from modeler.diagram.rendering.text_metrics import width_of
from modeler.model.fields import Point
from modeler.model.model import Model
from modeler.ui.canvas.editing_view import EditingView
from modeler.ui.canvas.painting import draw, draw_own_icons, sketch
from modeler.ui.shell.document import Document
from modeler.ui.widgets.theme import theme
from modeler.ui.widgets.timers import delayed

SKETCH_BELOW = 0.2
_READABLE_ZOOM = 0.3
_ROUTING_SECONDS = 0.02
"""An edit that disturbs hundreds of flows shows at once, and they find their new ways over the next frames."""
PROBLEMS = "problems"
"""The kind of badge that stands at the right. All others stand at the left."""


class Badge(NamedTuple):
    """A small label on a shape or flow, such as a problem mark or an expected load."""

    text: str
    role: str = "muted"
    """The theme's role for its colour, such as "warning"."""
    tip: str = ""


class Canvas(EditingView):
    """The view of the document's current page, with its badges, its overlays and the gesture under way."""

    page_updated = Signal()
    menu_opening = Signal(object, object)
    """The context menu is about to open. Gives the `QMenu`, and the element under the pointer or None."""
    rename_requested = Signal(str)

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.page = Page(document.model, document.page)
        self.badges: dict[str, Mapping[str, Badge]] = {}
        self.menu_point: Point = (0, 0)
        """Where the context menu was last opened."""
        self._views: dict[str | None, tuple[float, Point]] = {}
        self._routing = delayed(self, 1, self._route_more)
        self.setAccessibleName("Canvas")
        document.loaded.connect(self._start_afresh)
        document.changed.connect(self._follow_edit)
        document.page_changed.connect(self._follow)
        document.revealed.connect(self._reveal)

    def set_badges(self, kind: str, badges: Mapping[str, Badge]) -> None:
        """Replaces all badges of one kind, such as "load". They are given by element id."""
        old, self.badges[kind] = self.badges.get(kind, {}), badges
        changed = (key for key in old.keys() | badges.keys() if old.get(key) != badges.get(key))
        self._redraw_areas([box for key in changed if (box := self.box_of(key))])

    def box_of(self, element_id: str) -> Box | None:
        """The bounding box of a shape or flow, or None if it is not on this page."""
        route = self.page.routes.get(element_id)
        return union(between(point, point) for point in route) if route else self.page.boxes.get(element_id)

    def carried(self) -> list[str]:
        """What moves with the selection: its shapes on this page, and all that lies in its lanes."""
        return [key for key in with_contents(self.document.model, self.document.selection) if key in self.page.boxes]

    def fit(self) -> None:
        self.fit_to(self.page.bounds())

    def preview(self, model: Model) -> None:
        """Shows a model that is not the document's, until the gesture ends."""
        if model is not self.page.model or (self.page.is_rough and not self.gesture):
            self._redraw_areas(self.page.update(model, self.gesture is not None, _ROUTING_SECONDS))
            self.page_updated.emit()
            if self.page.is_rough:
                self._routing.start()

    def _route_more(self) -> None:
        if not self.gesture:
            self.preview(self.document.model)

    def _start_afresh(self) -> None:
        self._turn_page()
        self._views.clear()
        self._show_first_view()

    def _follow_edit(self) -> None:
        if self.page.model is not self.document.model:
            self.keep_view()
        self._follow()

    def _follow(self) -> None:
        if self.gesture:
            self._set_gesture(None)
        if self.page.name == self.document.page:
            self.preview(self.document.model)
            return
        self._views[self.page.name] = (self.zoom, self.offset)
        self._turn_page()
        if view := self._views.get(self.page.name):
            self.set_view(view[0], (0, 0), QPointF(*view[1]))
        else:
            self._show_first_view()

    def _turn_page(self) -> None:
        self.page = Page(self.document.model, self.document.page)
        self.redraw()
        self.page_updated.emit()

    def _show_first_view(self) -> None:
        """Fits the whole page in view or, if that would be too small to read, shows its first block."""
        bounds = self.page.bounds()
        if not self.page.shapes:
            self.set_view(1, (0, 0), QPointF())
        elif min(1000 / max(bounds.width, 1), 600 / max(bounds.height, 1)) >= _READABLE_ZOOM:
            self.fit_to(bounds)
        else:
            first = self.page.boxes[next(iter(self.page.blocks.values() or self.page.shapes.values())).id]
            self.set_view(0.8, first[:2], QPointF(80, 140))

    def showEvent(self, event: QShowEvent) -> None:
        """A block may have been added on the floor plan meanwhile."""
        super().showEvent(event)
        if len(chosen := self.document.selection) == 1 and not event.spontaneous():
            self._reveal(chosen[0])

    def _reveal(self, element_id: str) -> None:
        if box := self.box_of(element_id):
            if self.zoom < _READABLE_ZOOM:
                self.zoom_to(0.8)
            if not self.visible_box.encloses(box):
                self.centre_on(box.centre)

    def _redraw_areas(self, areas: list[Box]) -> None:
        self.redraw([area.grown(*LABEL_REACH) for area in areas])

    def draw_area(self, painter: QPainter, area: Box) -> None:
        if self.zoom < SKETCH_BELOW:
            sketch(painter, self.page, area.grown(2 / self.zoom))
            return
        draw(painter, self.page.marks_in(area), self.zoom)
        draw_own_icons(painter, self.page, area, self.document.folder, theme.is_dark)
        near = area.grown(*LABEL_REACH)
        lanes = (lane.id for lane in self.page.lanes)
        self.draw_badges(painter, (*self.page.flows_in(near), *self.page.shapes_in(near), *lanes))

    def draw_badges(self, painter: QPainter, keys: Iterable[str]) -> None:
        for key in keys:
            for kind, badges in self.badges.items():
                if key in badges:
                    draw(painter, self._badge_marks(key, kind, badges[key]), self.zoom)

    def _badge_marks(self, key: str, kind: str, badge: Badge) -> Iterator[Mark]:
        width = max(16, width_of(badge.text, CAPTION_SIZE) + 10)
        if route := self.page.routes.get(key):
            x, y = middle_of(route)
        else:
            box, inset = self.page.boxes[key], 8 if form_of(self.page.shapes[key]) is Form.DIAMOND else 2
            x, y = box.right - inset if kind == PROBLEMS else box.left + width / 2 + 6, box.top + inset - 2
        filled = kind == PROBLEMS
        inks = (badge.role, "canvas") if filled else (f"{badge.role}/10", f"{badge.role}/55")
        yield Rect(around((x, y), width, 16), 8, *inks, 1)
        yield Text((x, y + 3.6), badge.text, CAPTION_SIZE, "canvas" if filled else badge.role)
