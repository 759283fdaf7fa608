"""What all editors of a field have in common, and how a form shows the problems of its fields."""

from collections.abc import Callable, Iterator, Sequence
from typing import Generic, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QBoxLayout,
    QLabel,
    QLineEdit,
    QScrollArea,
    QStackedWidget,
    QTabWidget,
    QWidget,
)

from modeler.model.fields import Path
from modeler.model.problems import Problem
from modeler.ui.forms.draft import Draft, Place
from modeler.ui.forms.wording import path_title
from modeler.ui.widgets.controls import discard, inside, restyle

_MOST_MESSAGES = 4


class Editor(QWidget):
    """The base of the widgets that show and set the value at a place.

    An editor first drops the editors inside it whose value is gone, and then refreshes the rest, so that none ever
    reads a path that leads nowhere.
    """

    is_wide = False
    """Whether the editor needs the whole width of the form."""
    speaks_for_itself = False
    """Whether the editor is shown without a title and help."""
    is_tall = False
    """Whether the editor can use any height that is left."""

    def __init__(self, place: Place) -> None:
        super().__init__()
        self.place = place
        self.fault = ""
        """Why what was typed could not be stored."""

    def refresh(self) -> None:
        raise NotImplementedError

    def mark(self, severity: str) -> None:
        """Shows that the value has an "error" or a "warning", or neither."""

    def unfold(self) -> None:
        """Shows whatever it keeps out of the way."""


EditorFactory = Callable[[Place], Editor]
"""Makes the editor for a place. An editor that holds other editors is given one."""

E = TypeVar("E", bound=Editor)


class Repeated(Generic[E]):
    """Editors for the items of a list. Each is bound to an index, so that only those at the end come and go."""

    def __init__(self, layout: QBoxLayout, make: Callable[[int], E]) -> None:
        self.editors: list[E] = []
        self._layout, self._make = layout, make

    def show(self, count: int) -> None:
        while len(self.editors) > count:
            discard(self.editors.pop())
        while len(self.editors) < count:
            self.editors.append(self._make(len(self.editors)))
            self._layout.addWidget(self.editors[-1])
            self.editors[-1].show()
        for editor in self.editors:
            editor.refresh()


class Notice(QLabel):
    """A label with the problems at or below a path for which there is no nearer notice."""

    def __init__(self, draft: Draft, path: Path) -> None:
        super().__init__()
        self.draft, self.path = draft, path
        self.severity = ""
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(True)
        self.setMinimumWidth(40)
        self.hide()

    def tell(self, problems: Sequence[Problem]) -> None:
        self.severity = min((problem.severity for problem in problems), default="")
        self.setText("\n".join(dict.fromkeys(map(self._sentence, problems[:_MOST_MESSAGES]))))
        self.setVisible(bool(problems))
        if problems:
            restyle(self, self.severity)

    def _sentence(self, problem: Problem) -> str:
        """A problem's message, after the field's title in a whole form's notice, or the row's number in a list's."""
        if self.path and (rest := problem.path[len(self.path) :]) and isinstance(rest[0], int):
            return f"Row {rest[0] + 1}: {problem.message}"
        is_elsewhere = problem.path and not self.path
        return f"{path_title(self.draft.owner, problem.path)}: {problem.message}" if is_elsewhere else problem.message


def _ancestors(widget: QWidget, form: QWidget) -> Iterator[QWidget]:
    while (parent := widget.parentWidget()) and widget is not form:
        yield (widget := parent)


def is_offered(widget: QWidget, form: QWidget) -> bool:
    """Whether a widget is shown on the form, though perhaps on another tab."""
    return not any(
        part.isHidden()
        and part.testAttribute(Qt.WidgetAttribute.WA_WState_ExplicitShowHide)
        and not isinstance(part.parentWidget(), QStackedWidget)
        for part in (widget, *_ancestors(widget, form))
        if part is not form
    )


def _shown_id(draft: Draft) -> str | None:
    return draft.ids[0] if draft.ids else None


def show_problems(form: QWidget, draft: Draft) -> None:
    editors = [editor for editor in inside(form, Editor) if is_offered(editor, form)]
    notices = [notice for notice in inside(form, Notice) if is_offered(notice.parentWidget(), form)]
    told: dict[tuple[str | None, Path], list[Problem]] = {(_shown_id(n.draft), n.path): [] for n in notices}
    shown = {element_id for element_id, _ in told}
    faults = (Problem(e.fault, "", _shown_id(e.place.draft), e.place.path) for e in editors if e.fault)
    severities: dict[tuple[str | None, Path], str] = {}
    for problem in (*faults, *(problem for problem in draft.document.problems if problem.element_id in shown)):
        severities.setdefault((problem.element_id, problem.path), problem.severity)
        nearest = ((problem.element_id, problem.path[:length]) for length in range(len(problem.path), -1, -1))
        if key := next((key for key in nearest if key in told), None):
            told[key].append(problem)
    for notice in reversed(notices):
        notice.tell(told.pop((_shown_id(notice.draft), notice.path), []))
    for editor in editors:
        editor.mark(severities.get((_shown_id(editor.place.draft), editor.place.path), ""))


def nearest_editor(form: QWidget, draft: Draft, path: Path) -> Editor | None:
    """The innermost editor of the value at `path`, or of a value that holds it."""
    on_the_way = [
        editor
        for editor in inside(form, Editor)
        if editor.place.draft is draft and editor.place.path and editor.place.path == path[: len(editor.place.path)]
    ]
    return max(on_the_way, key=lambda editor: len(editor.place.path), default=None)


def focus_on(editor: Editor, form: QWidget) -> None:
    ancestors = list(_ancestors(editor, form))
    for ancestor in reversed(ancestors):
        if isinstance(ancestor, Editor):
            ancestor.unfold()
        elif isinstance(tabs := ancestor, QTabWidget):
            tabs.setCurrentIndex(next(i for i in range(tabs.count()) if tabs.widget(i).isAncestorOf(editor)))
    takes_focus = (w for w in inside(editor, QWidget) if w.focusPolicy() & Qt.FocusPolicy.TabFocus)
    offered = (widget for widget in takes_focus if is_offered(widget, form))
    target = editor.focusProxy() or min(offered, key=lambda w: isinstance(w, QAbstractButton), default=editor)
    target.setFocus(Qt.FocusReason.TabFocusReason)
    if isinstance(target, QLineEdit):
        target.selectAll()  # Qt does so itself only in a window that is already active.
    for area in ancestors:
        if isinstance(area, QScrollArea):
            area.ensureWidgetVisible(target)
