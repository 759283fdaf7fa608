"""Model time, as people write it."""

from contextlib import suppress
from datetime import datetime, timedelta

from modeler.expressions.constants import constant
from modeler.expressions.parser import ExpressionError, parse
from modeler.model.model import SECONDS_PER, Model


def format_time(time: float) -> str:
    return f"{time:,.2f}" if not 0 < time < 0.1 else f"{time:.3g}"


def format_date(model: Model, time: float) -> str:
    """A model time as a date, such as "Mon 1 Jan 09:42:10". Empty beyond the calendar."""
    try:
        moment = model.start_time + timedelta(seconds=time * SECONDS_PER[model.time_unit])
    except (OverflowError, ValueError):
        return ""
    return f"{moment:%a} {moment.day} {moment:%b %H:%M:%S}"


def format_made(made: datetime) -> str:
    """When results were made, on this computer's clock, such as "2 Jan 2027, 09:42"."""
    local = made.astimezone()
    return f"{local.day} {local:%b %Y, %H:%M}"


def read_time(model: Model, text: str) -> float:
    """The model time meant by text such as "90", "2 h" or "2024-01-02 08:00". Raises `ValueError`."""
    seconds, time = SECONDS_PER[model.time_unit], None
    try:
        time = constant(parse(text), seconds) if text.count("-") < 2 else None
    except ExpressionError:
        time = None
    if time is None:
        with suppress(ValueError):
            time = (
                datetime.fromisoformat(text.strip()).replace(tzinfo=None) - model.start_time
            ).total_seconds() / seconds
    if time is None:
        raise ValueError(f"Give a number of {model.time_unit}, a time such as 2 h, or a date such as {model.start}.")
    if not 0 <= time < float("inf"):
        raise ValueError("That is before the run starts." if time < 0 else "That is too late for any run.")
    return time
