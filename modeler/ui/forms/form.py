"""All rows of an element or of the model: in one column for the dock, or on tabs for a dialog."""

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QPushButton, QScrollArea, QTabWidget, QWidget

from modeler.model.elements.base import Element
from modeler.model.elements.blocks import Activity, Block, Subprocess
from modeler.model.elements.resources import Resource
from modeler.model.elements.schedules import Schedule
from modeler.model.fields import Field, Part, Path, Tab
from modeler.model.model import Model
from modeler.ui.forms.draft import Draft
from modeler.ui.forms.editor import Editor, Notice, focus_on, is_offered, nearest_editor, show_problems
from modeler.ui.forms.editors.typed import Typed
from modeler.ui.forms.registry import editor_for
from modeler.ui.forms.related import CalledProcess, Related, ResourceWeek, ServiceLevels, WaysOut, WorkInHand
from modeler.ui.forms.rows import Rows, form_fields
from modeler.ui.forms.wording import title_for
from modeler.ui.widgets.controls import column, inside, named, scrolling
from modeler.ui.widgets.icons import icon
from modeler.ui.widgets.sheet_view import SheetView

GENERAL = "General"
_FIRST_TABS = ("Arrivals", GENERAL, "Inputs", "Resources", "Task", "Outputs")
_MOST_WITHOUT_TABS = 5

_RELATED: tuple[tuple[type[Part], str, type[Related]], ...] = (
    (Subprocess, GENERAL, CalledProcess),
    (Block, "Outputs", WaysOut),
    (Resource, "Schedule", ResourceWeek),
    (Schedule, GENERAL, WorkInHand),
    (Model, "Figures", ServiceLevels),
)
"""The sections for related elements, each with its kind of owner and its tab. Without that tab it goes on General."""


def tabs_of(kind: type[Part]) -> dict[str, list[Field]]:
    """The fields on each tab of a kind's dialog. An element's name is left out, as it stands above the tabs."""
    fields = [f for f in form_fields(kind) if f.name != "description" and (f.name != "name" or kind is Model)]
    tabs: dict[str, list[Field]] = {}
    for field in fields:
        tab = field.mark(Tab) if len(fields) > _MOST_WITHOUT_TABS or kind is Model else None
        tabs.setdefault(tab.name if tab else GENERAL, []).append(field)
    ordered = {name: tabs[name] for name in (*_FIRST_TABS, *tabs) if name in tabs}
    notes = [field for field in form_fields(kind) if field.name == "description"]
    ordered.setdefault(GENERAL if GENERAL in tabs or not tabs else "Notes", []).extend(notes)
    return ordered


class _Page(QWidget):
    def __init__(
        self, area: QWidget, draft: Draft, fields: list[Field], related: list[type[Related]], compact: bool
    ) -> None:
        super().__init__(area)
        if isinstance(area, QScrollArea):
            area.setWidget(self)
        kind, notes = type(draft.owner), [field for field in fields if field.name == "description"]
        self.rows = Rows(self, draft, (), kind, [field for field in fields if field not in notes], compact, editor_for)
        self._pieces: list[Rows | Related] = [self.rows, *(piece(draft, compact) for piece in related)]
        if notes:
            self._pieces.append(Rows(self, draft, (), kind, notes, compact, editor_for))
        self._column = column(self, *self._pieces, spacing=8 if compact else 14)
        self._column.addStretch(1)
        if not compact:
            self._column.setContentsMargins(18, 14, 18, 14)

    @property
    def shows_any(self) -> bool:
        return any(piece.shows_any for piece in self._pieces)

    def refresh(self) -> None:
        for piece in self._pieces:
            piece.refresh()
        self._column.setStretchFactor(self.rows, 100 if self.rows.is_tall else 0)


class Form(QWidget):
    """The editors of a draft's fields: in one column if `compact`, else on tabs.

    Whoever shows it calls `refresh` when the model changes, and `show_problems` when the problems do. It is built from
    the outside in, since Qt styles all that a widget holds again whenever that gets another parent.
    """

    def __init__(self, parent: QWidget, draft: Draft, compact: bool) -> None:
        super().__init__(parent)
        self.draft = draft
        self.tabs: QTabWidget | None = None
        self._name: Rows | None = None
        kind, layout = type(draft.owner), column(self, spacing=8)
        related = [(tab, piece) for owner, tab, piece in _RELATED if issubclass(kind, owner)]
        notice = Notice(draft, ())
        if compact:
            fields = [field for field in form_fields(kind, compact) if field.name != "name" or len(draft.ids) < 2]
            self._pages = [
                _Page(
                    self, draft, fields, [piece for _, piece in related if piece in (CalledProcess, WaysOut)], compact
                )
            ]
            layout.addWidget(self._pages[0])
            layout.addWidget(notice)  # Last, so that the fields stay where they are as problems come and go.
            return
        name = [field for field in form_fields(kind) if field.name == "name" and issubclass(kind, Element)]
        self._name = Rows(self, draft, (), kind, name, compact, editor_for)
        top = column(None, self._name, notice)
        top.setContentsMargins(18, 0, 18, 0)
        layout.addLayout(top)
        tabs = tabs_of(kind)
        self._titles = list(tabs)
        self.tabs = QTabWidget(self)
        self.tabs.setTabBarAutoHide(True)
        named(self.tabs, "tabs", "Pages")
        self._pages = []
        for title, fields in tabs.items():
            pieces = [piece for tab, piece in related if title == (tab if tab in tabs else GENERAL)]
            self.tabs.addTab(area := scrolling(), title)
            self._pages.append(_Page(area, draft, fields, pieces, compact))
        self.tabs.setCurrentIndex(list(tabs).index("Task") if kind is Activity else 0)
        self.tabs.currentChanged.connect(self._turned)
        layout.addWidget(self.tabs, 1)

    def refresh(self) -> None:
        if self._name:
            self._name.refresh()
        for index, page in enumerate(self._pages):
            page.refresh()
            if self.tabs and self.tabs.isTabVisible(index) != page.shows_any:
                self.tabs.setTabVisible(index, page.shows_any)
            if self.tabs and self.tabs.tabText(index) != (title := title_for(self.draft.owner, self._titles[index])):
                self.tabs.setTabText(index, title)

    def show_problems(self) -> None:
        show_problems(self, self.draft)
        for index, page in enumerate(self._pages if self.tabs else ()):
            severities = [n.severity for n in inside(page, Notice) if n.severity and is_offered(n, self)]
            assert self.tabs is not None
            self.tabs.setTabIcon(index, icon(min(severities), min(severities)) if severities else QIcon())

    def tallest_page(self) -> int:
        """The height of the tallest page, with room for a few more items if there are tabs."""
        return max(page.heightForWidth(760) for page in self._pages) + (120 if len(self._pages) > 1 else 0)

    def flush(self) -> None:
        for field in inside(self, Typed):
            field.flush()
        for view in inside(self, SheetView):
            view.flush()

    def drop_typing(self) -> None:
        for field in inside(self, Typed):
            field.place.draft.typed = None

    def focus_first(self) -> None:
        page = self._pages[self.tabs.currentIndex() if self.tabs else 0]
        editors = (editor for rows in (page, self._name or page) for editor in inside(rows, Editor))
        if editor := next((e for e in editors if e.place.path != ("description",) and is_offered(e, self)), None):
            focus_on(editor, self)

    def _turned(self) -> None:
        """Moves the focus to a new tab's first field. Qt gives it to the oldest widget, such as a list's Add button."""
        if isinstance(self.focusWidget(), QPushButton):
            self.focus_first()

    def refused(self) -> Typed | None:
        """A field whose text could not be stored."""
        return next((field for field in inside(self, Typed) if field.fault and is_offered(field, self)), None)

    def go_to(self, path: Path) -> bool:
        """Gives the focus to the editor nearest to `path`. False if the form has none."""
        editor = nearest_editor(self, self.draft, path)
        if editor:
            editor.unfold()
            focus_on(nearest_editor(self, self.draft, path) or editor, self)
        return editor is not None
