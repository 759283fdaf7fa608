"""A menu bar that features fill in any order."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QMenuBar

MENUS = ("&File", "&Edit", "&View", "&Model", "&Run", "E&xperiment", "&Help")


class Menus:
    """Entries stand in the order of their group's number, with a line between groups."""

    def __init__(self, bar: QMenuBar) -> None:
        self._menus = {title.replace("&", ""): bar.addMenu(title) for title in MENUS}
        self._groups: dict[str, dict[int, QAction]] = {}

    def menu(self, path: str, group: int = 50) -> QMenu:
        """A path such as "File/Export" makes the submenu on first use, in that group of its parent."""
        if path not in self._menus:
            parent, _, title = path.rpartition("/")
            self._menus[path] = QMenu(title, self.menu(parent))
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
