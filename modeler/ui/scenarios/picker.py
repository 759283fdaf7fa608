"""The toolbar's choice of the scenario to edit, and the actions that make and manage scenarios."""

from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QMenu, QToolButton

from modeler.diagram.layout import lay_out
from modeler.model.elements.experiments import BASE, Scenario
from modeler.model.problems import ModelError
from modeler.model.scenarios.editing import as_base, free_scenario_name, on_its_own, scenario_named, with_scenario
from modeler.model.scenarios.other_files import seen_beside, with_file_as_scenario
from modeler.model.storage.outputs import MODEL_SUFFIX, overwrites
from modeler.model.storage.reading import load
from modeler.model.storage.writing import save
from modeler.ui.files.file_dialogs import choose_file_to_read, choose_file_to_write, usual_folder, writing
from modeler.ui.shell.menus import context_menu
from modeler.ui.shell.window import Window
from modeler.ui.widgets.controls import named, restyle
from modeler.ui.widgets.icons import icon
from modeler.ui.widgets.input_dialog import ask_for_text
from modeler.ui.widgets.messages import as_written, plain_tip

MENU = "Experiment/Scenario"
_WIDTH = 112


class ScenarioPicker(QObject):
    """Shows which scenario is being edited, and switches to another.

    Experiments are always of the whole model, so outside the Model view the base is on show.
    """

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window, self._document = window, window.document
        self._left: str | None = None
        """The scenario that was being edited when the Model view was left."""
        window.menus.menu(MENU, group=5)
        choices = window.menus.menu(f"{MENU}/Edit", group=5)
        choices.aboutToShow.connect(partial(self._list, choices))
        add = partial(window.add_action, MENU)
        self._making = [
            add("&New scenario…", self.new, icon="add", group=10),
            add("Add a &file as a scenario…", self._ask_for_file, icon="import", group=10),
        ]
        self._own = [
            add("D&uplicate…", self.duplicate, icon="duplicate", group=20),
            add("&Rename…", self.rename, icon="edit", group=20),
            add("&Delete", self.delete, icon="delete", group=20),
            add("Make it the &base", self.make_base, group=30),
            add("&Save as a file of its own…", self._ask_where_to_save, icon="save", group=30),
        ]
        self.button = QToolButton()
        named(self.button, "scenario", "The scenario to edit")
        self.button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.button.setLayoutDirection(Qt.LayoutDirection.RightToLeft)  # The arrow goes after the name.
        self.button.setIcon(icon("down", "muted"))
        self.button.setFixedWidth(_WIDTH)
        self.button.clicked.connect(self._open_menu)
        self._toolbar = window.add_toolbar("Scenario")
        self._toolbar.addWidget(self.button)
        self._document.changed.connect(self._refresh)
        self._document.loaded.connect(self._forget)
        window.view_changed.connect(self._follow_view)
        self._refresh()

    def show(self, name: str | None) -> None:
        """Turns to the model, to edit a scenario or else the base."""
        self._window.flushing.emit()
        self._forget()
        self._window.show_workspace()
        self._document.show_scenario(name)

    def _forget(self) -> None:
        self._left = None

    def _entries(self) -> list[tuple[str, str | None]]:
        return [(BASE, None), *((each.name, each.name) for each in self._document.base.scenarios)]

    def _list(self, menu: QMenu) -> None:
        menu.clear()
        for text, name in self._entries():
            entry = menu.addAction(as_written(text), partial(self.show, name))
            entry.setCheckable(True)
            entry.setChecked(name == self._document.scenario)

    def _open_menu(self) -> None:
        self._list(menu := context_menu(self._window))
        for actions in (self._making, self._own):
            menu.addSeparator()
            menu.addActions(actions)
        menu.popup(self.button.mapToGlobal(self.button.rect().bottomLeft()))

    def _refresh(self) -> None:
        name = self._document.scenario
        shown = self.button.fontMetrics().elidedText(name or BASE, Qt.TextElideMode.ElideRight, _WIDTH - 40)
        self.button.setText(as_written(shown))
        self.button.setToolTip(plain_tip(f"The scenario to edit: {name or BASE}"))
        restyle(self.button, "picker" if name is None else "scenario")
        for action in self._own:
            action.setEnabled(name is not None)
        if name is not None and not self._window.shows_workspace:  # After an undo, which shows what it took back.
            self._forget()
            self._window.show_workspace()

    def _follow_view(self) -> None:
        self._toolbar.setVisible(is_editing := self._window.shows_workspace)
        if self._document.scenario is not None and not is_editing:
            self._window.flushing.emit()
            self._left = self._document.scenario
            self._document.show_scenario(None)
        elif is_editing and self._left is not None:
            self.show(self._left)

    def _ask_for_name(self, title: str, offered: str, own: str = "") -> str | None:
        def read(text: str) -> str:
            if not (name := text.strip()):
                raise ValueError("It needs a name.")
            if name != own and free_scenario_name(self._document.base, name) != name:
                raise ValueError(f'There is a scenario "{name}" already.')
            return name

        self._window.flushing.emit()
        return ask_for_text(self._window, title, "The scenario's name", offered, read)

    def _add(self, title: str, scenario: Scenario) -> None:
        if name := self._ask_for_name(title, free_scenario_name(self._document.base, scenario.name)):
            self.show(self._document.scenario)
            added = replace(scenario, name=name)
            self._document.edit_base(title, lambda base: replace(base, scenarios=(*base.scenarios, added)), name)

    @property
    def _current(self) -> Scenario:
        self._window.flushing.emit()
        return scenario_named(self._document.base, self._document.scenario or "")

    def new(self) -> None:
        self._add("New scenario", Scenario(name="To be"))

    def duplicate(self) -> None:
        self._add("Duplicate the scenario", self._current)

    def rename(self) -> None:
        old = self._current
        if name := self._ask_for_name("Rename the scenario", old.name, old.name):
            change = partial(with_scenario, name=old.name, new=replace(old, name=name))
            self._document.edit_base("Rename the scenario", change, name)

    def delete(self) -> None:
        name = self._current.name
        self._document.edit_base("Delete the scenario", partial(with_scenario, name=name, new=None), None)
        self._window.tell(f'Deleted the scenario "{name}". Undo brings it back.')

    def make_base(self) -> None:
        name = self._current.name
        self._document.edit_base("Make it the base", partial(as_base, name=name), None)
        self._window.tell(
            f'"{name}" is now the base. The old one is kept as "{self._document.base.scenarios[0].name}".'
        )

    def _ask_for_file(self) -> None:
        kinds = f"Process models (*{MODEL_SUFFIX})"
        if path := choose_file_to_read(self._window, "Add a file as a scenario", kinds, usual_folder(self._window)):
            self.add_file(path)

    def add_file(self, path: Path) -> None:
        self.show(self._document.scenario)
        try:
            other = seen_beside(lay_out(load(path)), path.parent, self._document.folder or Path())
            whole = with_file_as_scenario(self._document.base, other, path.stem)
        except ModelError as error:
            self._window.warn(f"Cannot add {path.name} as a scenario.", error.summary)
        else:
            self._document.edit_base(f"Add {path.name}", lambda _: whole, whole.scenarios[-1].name)

    def _ask_where_to_save(self) -> None:
        title, name = "Save the scenario as a file of its own", self._current.name
        if path := choose_file_to_write(self._window, title, "Process models", MODEL_SUFFIX, name):
            self.save_to(path)

    def save_to(self, path: Path) -> None:
        document = self._document
        if overwrites(path, filter(None, [document.path])):
            self._window.warn(f"{path.name} holds the base and all its scenarios. Give this one another name.")
            return
        model = lay_out(on_its_own(document.base, self._current))
        with writing(self._window, path):
            save(seen_beside(model, document.folder or Path(), path.parent), path)
            self._window.tell(f"Saved {path}")
