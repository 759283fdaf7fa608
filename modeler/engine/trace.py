"""Writes what happens to each token as CSV."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, TextIO, final

from mypy_extensions import i64

from modeler.engine.core.fixed_point import format_number
from modeler.engine.core.kernel import Kernel, Observer
from modeler.engine.tokens.token import Token
from modeler.tables.writing import safe_cell

if TYPE_CHECKING:
    from modeler.engine.core.flow import Flow
    from modeler.model.model import Model

HEADER = "replication,time,token,case,event,element\n"


def byte_order_mark(model: Model) -> str:
    """What a trace or an event log starts with: the mark that tells Excel it is UTF-8, if any name needs that."""
    untimed = {flow.id for flow in model.flows if not flow.is_timed}
    return "" if all(each.label.isascii() for each in model.elements() if each.id not in untimed) else "\ufeff"


def csv_cell(name: str) -> str:
    name = str(safe_cell(name))
    return '"' + name.replace('"', '""') + '"' if any(mark in name for mark in ',"\r\n') else name


@final
class Trace(Observer):
    """An observer that writes a CSV row for each thing that happens to a token."""

    def __init__(self, kernel: Kernel, file: TextIO, replication: int, usual_names: dict[str, str]) -> None:
        self.usual_names: Final = usual_names
        """The names to write for the elements in copies of a process."""
        self.kernel: Final = kernel
        self.file: Final = file
        self.replication = f"{replication},"
        self.pending: Final[list[str]] = []
        """The pieces of the rows that are not yet written to the file."""
        self.cells: Final[dict[str, str]] = {}
        """The CSV cell of each element's name, with the comma before it and the end of the row."""
        self.time: i64 = -1
        self.when = ""
        self.token: i64 = 0
        self.who = ""

    def move(self, token: Token, flow: Flow) -> None:
        self.note("arrive", token, flow.target.name)

    def note(self, event: str, token: Token, element: str) -> None:
        if event == "seize" or event == "release" or event == "set_up":
            return
        if self.time != self.kernel.now:
            self.time = self.kernel.now
            self.when = self.replication + format_number(self.kernel.in_units(self.kernel.clock))
        if self.token != token.id:
            self.token = token.id
            self.who = f",{token.id},{token.case},"
        cell = self.cells.get(element)
        if cell is None:
            cell = self.cells[element] = f",{csv_cell(self.usual_names.get(element, element))}\n"
        pending = self.pending
        pending.append(self.when)
        pending.append(self.who)
        pending.append(event)
        pending.append(cell)
        if len(pending) >= 4096:
            self.flush()

    def flush(self) -> None:
        self.file.write("".join(self.pending))
        self.pending.clear()
