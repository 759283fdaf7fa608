"""The Problems panel. A click goes to the field, and a button beside a problem mends it."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from modeler.model.problems import Fix, Problem
from modeler.ui.forms.feature import go_to_field
from modeler.ui.forms.wording import path_title
from modeler.ui.shell.window import Window
from modeler.ui.widgets.controls import column, label, named, text_button
from modeler.ui.widgets.icons import icon
from modeler.ui.widgets.messages import plain_tip

_MOST_LISTED = 200
_CELL_PADDING = QSize(12, 14)
_SLIM = "padding: 0 6px"


def install(window: Window) -> None:
    panel = ProblemsPanel(window)
    window.add_panel("Problems", panel)
    window.statusBar().insertPermanentWidget(0, panel.summary)
    window.add_action("Model", "&Check", panel.check, icon="check", shortcut="Ctrl+K", group=90)


def _counted(problems: list[Problem], severity: str) -> str:
    count = sum(problem.severity == severity for problem in problems)
    return f"{count:,} {severity}{'s' if count > 1 else ''}" if count else ""


class ProblemsPanel(QWidget):
    """The list of the model's errors and warnings, with a count of them for the status bar."""

    def __init__(self, window: Window) -> None:
        super().__init__()
        self._window, self._document = window, window.document
        self._listed: list[Problem] = []
        self.list = QTreeWidget()
        named(self.list, "problems", "Problems")
        self.list.setHeaderLabels(["Where", "Field", "Problem", "Fix"])
        self.list.setRootIsDecorated(False)
        self.list.setWordWrap(True)
        header = self.list.header()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(2, QHeaderView.ResizeMode.Stretch)
        header.sectionResized.connect(self._wrap_again)
        self.list.itemClicked.connect(self._go_to)
        self.list.itemActivated.connect(self._go_to)
        self._note = label("No problems. The model is checked as you edit.", "muted")
        self._note.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.summary = text_button("", "problem_summary", self.check)
        self.summary.setAccessibleName("Show the problems")
        self.summary.setStyleSheet(_SLIM)
        self.summary.hide()
        self.list.hide()
        self.setProperty("help_page", "properties#problems")
        column(self, self.list, self._note)
        self._document.problems_changed.connect(self._follow)

    def _wrap_again(self) -> None:
        self.list.scheduleDelayedItemsLayout()

    def check(self) -> None:
        self._document.check_now()
        self._window.show_panel(self)

    def _follow(self) -> None:
        problems = self._document.problems
        self._window.set_panel_title(self, f"Problems ({len(problems):,})" if problems else "Problems")
        self.summary.setText(", ".join(filter(None, (_counted(problems, "error"), _counted(problems, "warning")))))
        self.summary.setVisible(bool(problems))
        if problems:
            self.summary.setIcon(icon(problems[0].severity, problems[0].severity))
        if self.isVisible():
            self._fill()

    def showEvent(self, event: QShowEvent) -> None:
        self._fill()

    def _fill(self) -> None:
        problems = self._document.problems
        more = f"The first {_MOST_LISTED} of {len(problems):,} problems are listed."
        self._note.setText(more if problems else "No problems. The model is checked as you edit.")
        self._note.setVisible(not 0 < len(problems) <= _MOST_LISTED)
        self.list.setVisible(bool(problems))
        if problems[:_MOST_LISTED] == self._listed:
            return
        self._listed = problems[:_MOST_LISTED]
        self.list.clear()
        widest_fix = 40
        for problem in self._listed:
            widest_fix = max(widest_fix, self._add(problem))
        for place in (0, 1):
            self.list.setColumnWidth(place, max(70, min(self.list.sizeHintForColumn(place) + 16, 220)))
        self.list.setColumnWidth(3, widest_fix)

    def _add(self, problem: Problem) -> int:
        """Adds a row for the problem, and returns the width of its fix buttons."""
        model = self._document.model
        field = path_title(model.by_id.get(problem.element_id or "", model), problem.path)
        item = QTreeWidgetItem(self.list, [problem.element or "Model", field, problem.message])
        item.setIcon(0, icon(problem.severity, problem.severity))
        item.setToolTip(2, plain_tip(str(problem)))
        item.setData(0, Qt.ItemDataRole.AccessibleDescriptionRole, problem.severity)
        if not problem.fixes:
            return 0
        holder = QWidget()
        buttons = [
            text_button(fix.title.replace("&", "&&"), "fix", partial(self._mend, problem, fix)) for fix in problem.fixes
        ]
        for button in buttons:
            button.setStyleSheet(f"{_SLIM}; text-align: left")
        column(holder, *buttons, spacing=2)
        item.setSizeHint(3, holder.sizeHint() + _CELL_PADDING)
        self.list.setItemWidget(item, 3, holder)
        return item.sizeHint(3).width()

    def _go_to(self, item: QTreeWidgetItem) -> None:
        problem = self._listed[self.list.indexOfTopLevelItem(item)]
        go_to_field(self._window, problem.element_id, problem.path)

    def _mend(self, listed: Problem, chosen: Fix) -> None:
        """Applies the fix that a fresh check offers, as the model may have changed since the problem was listed."""
        for problem in self._document.check_now():
            if problem == listed:
                fix = problem.fixes[problem.fixes.index(chosen)]
                if fix.is_of_base:
                    self._document.edit_base(fix.title, fix.apply, self._document.scenario)
                else:
                    self._document.edit(fix.title, fix.apply)
                return
