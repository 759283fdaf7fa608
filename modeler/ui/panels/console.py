"""The Console panel: what log() wrote, and the run's warnings and error."""

from collections.abc import Sequence
from typing import NamedTuple

from modeler.debugger.session import Session
from modeler.debugger.time_format import format_time
from modeler.ui.panels.base import LivePanel
from modeler.ui.panels.export import Cell
from modeler.ui.panels.table_rows import Column
from modeler.ui.panels.tables import Table
from modeler.ui.run import Runner
from modeler.ui.shell.window import Window

_COLUMNS = (Column("Time", 11, format_time), Column("Kind", 8), Column("Text", 60))


class Entry(NamedTuple):
    """One line of the console: a message from log(), a warning or an error."""

    time: float | None
    kind: str
    text: str


class ConsolePanel(LivePanel):
    """The panel that lists what log() wrote, and the run's warnings and error."""

    def __init__(self, window: Window, runner: Runner) -> None:
        super().__init__(window, runner)
        self.table = Table[Entry]("Console", _COLUMNS, _cells)
        self.note = self.table.fill_panel(self)
        self.table.rearranged.connect(self.renew)
        self.table.opened.connect(self._go_to)

    def refresh(self, session: Session) -> None:
        simulation, console = session.now.simulation, session.now.view.console
        entries = [Entry(time, "log", text) for time, text in console]
        entries += [Entry(None, "warning", text) for text in simulation.warnings()]
        if error := simulation.error:
            entries.append(Entry(error.time, "error", str(error)))
        if self.table.words:
            entries = [entry for entry in entries if self.table.matches(f"{entry.kind} {entry.text}")]
        self.table.show_latest(entries)
        note = f"The latest {len(console):,} lines. " if len(console) == console.maxlen else ""
        self.note.setText(
            note + "Double-click a line to go to its moment."
            if entries
            else 'Write here with log("text") in any expression.'
        )

    def _go_to(self, entry: Entry) -> None:
        if entry.time is not None:
            self.runner.seek(entry.time)


def _cells(entry: Entry) -> Sequence[Cell]:
    return entry
