"""Writes what happens to each token as CSV."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, TextIO, final

from mypy_extensions import i64

from modeler.engine.kernel import Kernel, Observer
from modeler.engine.measures import spell_number
from modeler.engine.tokens import Token
from modeler.tables.writing import safe_cell

if TYPE_CHECKING:
    from modeler.engine.blocks.routes import Flow

HEADER = "replication,time,token,case,event,element\n"


def csv_cell(name: str) -> str:
    name = str(safe_cell(name))
    return '"' + name.replace('"', '""') + '"' if any(mark in name for mark in ',"\r\n') else name


@final
class Trace(Observer):
    def __init__(self, kernel: Kernel, file: TextIO, replication: int) -> None:
        self.kernel: Final = kernel
        self.file: Final = file
        self.replication = replication
        self.pending: Final[list[str]] = []
        self.cells: Final[dict[str, str]] = {}
        self.time: i64 = -1
        self.opening = ""

    def move(self, token: Token, flow: Flow) -> None:
        self.note("arrive", token, flow.target.name)

    def note(self, event: str, token: Token, element: str) -> None:
        if event == "seize" or event == "release":
            return
        if self.time != self.kernel.now:
            self.time = self.kernel.now
            self.opening = f"{self.replication},{spell_number(self.kernel.in_units(self.kernel.clock))},"
        cell = self.cells.get(element)
        if cell is None:
            cell = self.cells[element] = csv_cell(element)
        self.pending.append(f"{self.opening}{token.id},{token.case},{event},{cell}\n")
        if len(self.pending) >= 4096:
            self.flush()

    def flush(self) -> None:
        self.file.write("".join(self.pending))
        self.pending.clear()
