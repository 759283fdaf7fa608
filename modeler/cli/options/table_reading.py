"""The options that say how to read a CSV or XLSX file."""

from typing import Annotated

import typer

from modeler.tables.numbers import DecimalMark
from modeler.tables.sheet import DateStyle, Hours, Totals

SheetName = Annotated[str | None, typer.Option("--sheet", metavar="NAME", help="The sheet of a workbook.")]
Dates = Annotated[
    DateStyle | None, typer.Option("--dates", help="How to read 01/02/2024, or a spreadsheet's day numbers.")
]
Decimal = Annotated[DecimalMark | None, typer.Option("--decimal", help="The decimal mark, for numbers such as 1,234.")]
Encoding = Annotated[
    str | None, typer.Option("--encoding", metavar="NAME", help="For text that is not Unicode, such as cp1250.")
]
HourClock = Annotated[Hours | None, typer.Option("--hours", help="The clock of times without AM or PM, such as 1:10.")]
TotalRows = Annotated[Totals | None, typer.Option("--totals", help="For rows that are a sum or average of the others.")]
