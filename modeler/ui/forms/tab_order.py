"""The Tab key follows what one sees. Qt would go by the order in which the widgets were made."""

from collections.abc import Iterator

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtWidgets import QScrollArea, QWidget

from modeler.ui.widgets.controls import inside


def _is_stop(widget: QWidget, root: QWidget) -> bool:
    takes_tab = bool(widget.focusPolicy() & Qt.FocusPolicy.TabFocus) and widget.focusProxy() is None
    return takes_tab and widget.isVisible() and widget.isEnabled() and root.isAncestorOf(widget)


def _in_reading_order(root: QWidget) -> Iterator[QWidget]:
    """The tab stops, line by line. A scroll area counts as one, since its hidden content lies over its neighbours."""
    areas = [area for area in inside(root, QScrollArea) if area.isVisible()]
    stops = [w for w in inside(root, QWidget) if _is_stop(w, root) and not any(a.isAncestorOf(w) for a in areas)]
    boxes = [(QRectF(w.mapTo(root, QPointF()), w.size()), w) for w in (*stops, *areas)]
    boxes.sort(key=lambda entry: entry[0].top())
    while boxes:
        bottom = boxes[0][0].bottom()
        line = [entry for entry in boxes if entry[0].top() < bottom] or boxes[:1]
        del boxes[: len(line)]
        for _, widget in sorted(line, key=lambda entry: entry[0].left()):
            yield from _in_reading_order(widget.widget()) if isinstance(widget, QScrollArea) else (widget,)


def move_focus(root: QWidget, forward: bool, wraps: bool) -> bool:
    """Moves the focus to the next or previous tab stop. False if it is on none, or at the end and `wraps` is off."""
    stops, current = list(_in_reading_order(root)), root.focusWidget()
    if current not in stops:
        return False
    place = stops.index(current) + (1 if forward else -1)
    if not wraps and not 0 <= place < len(stops):
        return False
    target = stops[place % len(stops)]
    target.setFocus(Qt.FocusReason.TabFocusReason if forward else Qt.FocusReason.BacktabFocusReason)
    return True
