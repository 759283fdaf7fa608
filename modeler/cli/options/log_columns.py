"""The options that say which column of an event log is which, and by which clock it is read."""

from typing import Annotated, Any

import typer


def _column(holds: str) -> Any:
    return typer.Option(metavar="HEADING", help=f"In an event log: the column that holds {holds}.")


CaseColumn = Annotated[str | None, _column("the case")]
ActivityColumn = Annotated[str | None, _column("the activity")]
StartColumn = Annotated[str | None, _column("the start time")]
EndColumn = Annotated[str | None, _column("the end time, or the only time")]
ResourceColumn = Annotated[str | None, _column("who or what did the work")]
SecondResourceColumn = Annotated[str | None, _column("what the work needed as well, such as an operator")]
FurtherResourceColumn = Annotated[str | None, _column("yet another resource that the work needed")]
TransitionColumn = Annotated[str | None, _column('"start", "complete" and so on')]
EnabledColumn = Annotated[str | None, _column("when the work was ready")]
DurationColumn = Annotated[str | None, _column("how long the work took, beside only one of its times")]
GroupColumn = Annotated[str | None, _column("the role or pool of the resource")]
Zone = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="In an event log: the time zone whose clock is wanted, such as Europe/Berlin."),
]
