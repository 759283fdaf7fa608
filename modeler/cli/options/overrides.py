"""Options that change a model for one command."""

import math
from contextlib import suppress
from typing import Annotated

import msgspec
import typer
from msgspec.structs import replace

from modeler.cli.terminal.failures import InputError
from modeler.expressions.constants import constant
from modeler.expressions.parser import ExpressionError, parse
from modeler.expressions.tree import Text
from modeler.model.fields import Pairs, Value
from modeler.model.model import SECONDS_PER, Model
from modeler.model.problems import suggest

Until = Annotated[str | None, typer.Option(metavar="TIME", help='End the run here, such as 480 or "8 h".')]
Warmup = Annotated[str | None, typer.Option(metavar="TIME", help="Start the statistics again here.")]
Seed = Annotated[int | None, typer.Option(min=0, max=2**63 - 1, metavar="N", help="Use other random numbers.")]
Replications = Annotated[
    int | None, typer.Option(min=1, max=10**7, metavar="N", help="Run this often, each time with other random numbers.")
]
Jobs = Annotated[
    int | None,
    typer.Option(min=1, max=512, metavar="N", help="Use at most this many processes. By default one for each core."),
]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on the dask cluster of this scheduler.")]
Settings = Annotated[
    list[str] | None, typer.Option("--set", metavar="VARIABLE=VALUE", help="Start a variable as this. Can be repeated.")
]


def overridden(model: Model, settings: list[str] | None, **run: str | int | None) -> Model:
    """Applies --set and other run settings to a model. `run` has their fields; those that are text are times."""
    given = {
        name: number_in(model, f"--{name}", value) if isinstance(value, str) else value for name, value in run.items()
    }
    variables = dict(model.variables)
    for setting in settings or ():
        name, equals, text = map(str.strip, setting.partition("="))
        if not equals:
            raise InputError(f'--set needs VARIABLE=VALUE, not "{setting}".')
        if name not in variables:
            raise InputError(f'--set: the model has no variable "{name}".{suggest(name, variables)}')
        variables[name] = _value(model, name, text)
    run_settings = replace(model.run, **{name: value for name, value in given.items() if value is not None})
    return replace(model, run=run_settings, variables=Pairs(variables))


def number_in(model: Model, option: str, text: str) -> float:
    with suppress(ExpressionError):
        number = constant(parse(text), SECONDS_PER[model.time_unit])
        if number is not None and math.isfinite(number):
            return number
    raise InputError(f'{option} needs a number, such as 2.5 or "8 h", not "{text}".')


def _value(model: Model, name: str, text: str) -> Value:
    """Reads a value of the kind that the variable has in the model, so that a mistyped number doesn't become text."""
    present = model.variables[name]
    if isinstance(present, str):
        with suppress(ExpressionError):
            return tree.value if isinstance(tree := parse(text), Text) else text
        return text
    if isinstance(present, tuple):
        with suppress(msgspec.DecodeError):
            return tuple(msgspec.json.decode(text, type=list[float | str]))
        raise InputError(f'--set {name} needs a list, such as [1, 2], not "{text}".')
    return number_in(model, f"--set {name}", text)
