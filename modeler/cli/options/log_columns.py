"""The options that say which column of an event log is which."""

from typing import Annotated, Any

import typer


def _column(holds: str) -> Any:
    return typer.Option(metavar="HEADING", help=f"In an event log: the column that holds {holds}.")


CaseColumn = Annotated[str | None, _column("the case")]
ActivityColumn = Annotated[str | None, _column("the activity")]
StartColumn = Annotated[str | None, _column("the start time")]
EndColumn = Annotated[str | None, _column("the end time, or the only time")]
ResourceColumn = Annotated[str | None, _column("who or what did the work")]
TransitionColumn = Annotated[str | None, _column('"start", "complete" and so on')]
EnabledColumn = Annotated[str | None, _column("when the work was ready")]
GroupColumn = Annotated[str | None, _column("the role or pool of the resource")]
