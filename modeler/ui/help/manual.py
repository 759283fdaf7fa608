"""The manual, offline. F1 opens the page for whatever has the focus or is selected."""

import re
from functools import partial

from PySide6.QtCore import QSize, Qt, QUrl
from PySide6.QtGui import (
    QKeySequence,
    QShortcut,
    QTextCursor,
    QTextDocument,
)
from PySide6.QtWidgets import QApplication, QDialog, QLineEdit, QListWidget, QListWidgetItem, QTextBrowser, QWidget

from modeler.assets import DOCS
from modeler.model.fields import Part
from modeler.model.storage.reading import load
from modeler.ui.forms.wording import kind_title
from modeler.ui.help.typesetting import typeset
from modeler.ui.shell.window import Window
from modeler.ui.widgets.controls import column, icon_button, named, row
from modeler.ui.widgets.theme import theme

_CONTENTS = "index"
_SECTION_OR_PAGE = re.compile(r"^## (.*)|^\| \[(.*?)\]\(([\w-]+)\.md\)", re.MULTILINE)
_PAGE = Qt.ItemDataRole.UserRole


def install(window: Window) -> None:
    window.add_action(
        "Help", "Help for the &selection", partial(_help_here, window), icon="help", shortcut="F1", group=10
    )
    window.add_action("Help", "&Manual", partial(show_help, window, _CONTENTS), group=10)
    for page in ("tutorial", "glossary", "expressions", "reference"):
        window.add_action("Help", f"&{page.capitalize()}", partial(show_help, window, page), group=10)


def page_for(kind: type[Part]) -> str:
    return f"reference#{anchor_of(kind_title(kind))}"


def _help_here(window: Window) -> None:
    """Opens the page that the focused widget or a parent names in its `help_page` property, or the selection's."""
    widget: QWidget | None = QApplication.focusWidget()
    while widget and not widget.property("help_page"):
        widget = widget.parentWidget()
    selected = window.document.selected
    show_help(window, widget.property("help_page") if widget else page_for(type(selected[0])) if selected else "")


def offer_help(dialog: QDialog, page: str) -> None:
    """Makes F1 open this page in a dialog, which the window's own shortcut does not reach."""
    QShortcut(QKeySequence(Qt.Key.Key_F1), dialog, partial(show_help, dialog, page))


def show_help(parent: QWidget, page: str) -> "Manual":
    """Opens the manual at a page. Each window or dialog has its own, since a dialog would block the window's."""
    manual = parent.findChild(Manual, options=Qt.FindChildOption.FindDirectChildrenOnly) or Manual(parent)
    assert isinstance(manual, Manual)
    manual.show()
    manual.activateWindow()
    manual.turn_to(page or manual.page)
    manual.browser.setFocus()
    return manual


def anchor_of(heading: str) -> str:
    return re.sub(r"[^\w -]", "", heading.strip().lower()).replace(" ", "-")


class Manual(QDialog):
    """The manual's window, with a list of pages, a search box and the page on show."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Manual")
        self._texts: dict[str, str] = {}
        self._items: dict[str, QListWidgetItem] = {}
        self.page = ""
        self._trail: list[str] = []
        self._shown: QTextDocument | None = None
        self.search, self.pages, self.browser = QLineEdit(), QListWidget(), QTextBrowser()
        self.search.setPlaceholderText("Search the manual")
        self.search.setClearButtonEnabled(True)
        named(self.search, "search", "Search the manual")
        named(self.pages, "pages", "Pages")
        named(self.browser, "page", "Page")
        self._list_pages()
        self.pages.setFixedWidth(230)
        self.pages.setWordWrap(True)
        self.browser.setOpenLinks(False)
        self.browser.setSearchPaths([str(DOCS)])
        self.browser.anchorClicked.connect(self._follow)
        self.pages.currentItemChanged.connect(lambda item: self.turn_to(item.data(_PAGE)) if item else None)
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self._find_next)
        side = column(None, spacing=8)
        side.addLayout(row(None, icon_button("left", "Back", "back", self._go_back), self.search))
        side.addWidget(self.pages)
        side.setContentsMargins(10, 10, 10, 10)
        layout = row(self, spacing=0)
        layout.addLayout(side)
        layout.addWidget(self.browser, 1)
        theme.changed.connect(self._render)
        self.resize(self.screen().availableSize().boundedTo(parent.window().size().expandedTo(self.size())) * 0.88)
        self.setMinimumWidth(860)

    def _list_pages(self) -> None:
        """Lists the sections and pages in the order of the contents page."""
        self._add_page("Contents", _CONTENTS)
        for section, title, name in _SECTION_OR_PAGE.findall(self._texts[_CONTENTS]):
            if section:
                heading, font = QListWidgetItem(section, self.pages), self.pages.font()
                font.setBold(True)
                heading.setFont(font)
                heading.setFlags(Qt.ItemFlag.NoItemFlags)
                heading.setTextAlignment(Qt.AlignmentFlag.AlignBottom)
                heading.setSizeHint(QSize(0, 2 * self.fontMetrics().height() + 6))
            else:
                self._add_page(title, name)

    def _add_page(self, title: str, name: str) -> None:
        self._texts[name] = (DOCS / f"{name}.md").read_text(encoding="utf-8")
        self._items[name] = QListWidgetItem(title, self.pages)
        self._items[name].setData(_PAGE, name)

    def turn_to(self, place: str) -> None:
        """Shows a page, given as its name and perhaps "#" and a heading. An unknown name gives the contents."""
        name, _, anchor = place.partition("#")
        name = name if name in self._texts else _CONTENTS
        self._trail.append(place)
        if name != self.page:
            self.page = name
            self._render()
            self.pages.blockSignals(True)
            self.pages.setCurrentItem(self._items[name])
            self.pages.blockSignals(False)
        self.browser.verticalScrollBar().setValue(0)
        block = self.browser.document().begin()
        while (
            anchor
            and block.isValid()
            and not (block.blockFormat().headingLevel() and anchor_of(block.text()) == anchor)
        ):
            block = block.next()
        if anchor and block.isValid():
            self.browser.moveCursor(QTextCursor.MoveOperation.End)  # From below, the heading ends up at the top.
            self.browser.setTextCursor(QTextCursor(block))
        elif self.search.text():
            self._find_next()

    def _go_back(self) -> None:
        if len(self._trail) > 1:
            self._trail.pop()
            self.turn_to(self._trail.pop())

    def _follow(self, link: QUrl) -> None:
        name = link.path().removesuffix(".md") or self.page
        if link.isRelative() and name in self._texts:
            self.turn_to(f"{name}#{link.fragment()}")
        elif link.isRelative() and name.endswith(".pflow") and isinstance(window := self.parent(), Window):
            is_open = window.replace_model(load(DOCS / name), folder=DOCS)
            self.setVisible(not is_open)  # It would cover the model, and keep the keyboard.

    def _filter(self, wanted: str) -> None:
        having = [name for name, text in self._texts.items() if wanted.lower() in text.lower()]
        for item in map(self.pages.item, range(self.pages.count())):
            item.setHidden(bool(wanted) and item.data(_PAGE) not in having)
        if having and self.page not in having:
            self.turn_to(having[0])
        self.browser.moveCursor(QTextCursor.MoveOperation.Start)
        self.browser.find(wanted)

    def _find_next(self) -> None:
        if not self.browser.find(self.search.text()):
            self.browser.moveCursor(QTextCursor.MoveOperation.Start)
            self.browser.find(self.search.text())

    def _render(self) -> None:
        for item in map(self.pages.item, range(self.pages.count())):
            if item.data(_PAGE) is None:  # A heading, which would be as faint as anything else that is disabled.
                item.setForeground(theme.colour("muted"))
        document = QTextDocument(self.browser)
        document.setDefaultFont(self.browser.font())
        document.setMarkdown(self._texts.get(self.page, ""))
        typeset(document, theme.colour("border"), self.browser.viewport().width() - 60, self.devicePixelRatioF())
        self.browser.setDocument(document)
        if self._shown:
            self._shown.deleteLater()  # The browser keeps every document that is its child.
        self._shown = document
