"""A menu bar that features fill in any order."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QIcon, QPixmap
from PySide6.QtWidgets import QMenu, QMenuBar, QWidget

MENUS = ("&File", "&Edit", "&View", "&Model", "&Run", "E&xperiment", "&Help")


class Menu(QMenu):
    """A menu that lines up its entries with blank icons, since under a style sheet Qt indents only those with one."""

    def __init__(self, title: str, parent: QWidget) -> None:
        super().__init__(title, parent)
        self._padded: list[QAction] = []
        self.aboutToShow.connect(self._pad)
        self.aboutToHide.connect(self._unpad)

    def _pad(self) -> None:
        entries = [entry for entry in self.actions() if not entry.isSeparator()]
        plain = [entry for entry in entries if entry.icon().isNull()]
        self._padded = [] if plain == entries or any(entry.isCheckable() for entry in entries) else plain
        blank = QPixmap(16, 16)
        blank.fill(Qt.GlobalColor.transparent)
        for entry in self._padded:
            entry.setIcon(QIcon(blank))

    def _unpad(self) -> None:
        while self._padded:
            self._padded.pop().setIcon(QIcon())


def context_menu(parent: QWidget) -> Menu:
    """An empty menu that deletes itself when it closes. Show it with `popup`."""
    menu = Menu("", parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return menu


class Menus:
    """The menu bar's menus, by path. Entries stand in the order of their group's number, with a line between groups."""

    def __init__(self, bar: QMenuBar) -> None:
        self._menus = {title.replace("&", ""): Menu(title, bar) for title in MENUS}
        for menu in self._menus.values():
            bar.addMenu(menu)
        self._groups: dict[str, dict[int, QAction]] = {}

    def menu(self, path: str, group: int = 50) -> QMenu:
        """A path such as "File/Export" makes the submenu on first use, in that group of its parent."""
        if path not in self._menus:
            parent, _, title = path.rpartition("/")
            self._menus[path] = Menu(title, self.menu(parent))
            self.add(parent, self._menus[path].menuAction(), group)
        return self._menus[path]

    def add(self, path: str, action: QAction, group: int = 50) -> None:
        menu, ends = self.menu(path, group), self._groups.setdefault(path, {})
        if group not in ends:
            later = [number for number in ends if number > group]
            if later:
                earlier = [number for number in ends if number < group]
                entries = menu.actions()
                ends[group] = menu.insertSeparator(entries[entries.index(ends[max(earlier)]) + 1 if earlier else 0])
            else:
                ends[group] = menu.addSeparator()
        menu.insertAction(ends[group], action)
