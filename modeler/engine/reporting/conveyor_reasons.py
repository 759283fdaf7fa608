"""Why a token cannot get on a conveyor, or cannot ride on."""

from modeler.engine.blocks.conveyor.conveyor import Conveyor
from modeler.engine.core.fixed_point import format_amount, format_number, in_ones
from modeler.engine.reporting.paused_run import PausedRun
from modeler.engine.reporting.waits import Wait
from modeler.engine.tokens.token import Token


def at_entrance(paused: PausedRun, conveyor: Conveyor, token: Token) -> Wait | None:
    """Why a token that waits at the entrance does not get on. None if it is about to."""
    first, entry = conveyor.entrance.first, token.entry
    assert first is not None and entry is not None
    if conveyor.is_stopped():
        return _stopped(conveyor)
    if not conveyor.belt.has_room(entry.need):
        return _no_room(paused, conveyor, in_ones(entry.need))
    if first is not entry:
        return _in_turn(conveyor, first.token)
    return _not_clear(paused, conveyor) if conveyor.is_full() else None


def refusal_of(paused: PausedRun, conveyor: Conveyor, token: Token) -> Wait:
    """Why the conveyor does not accept a token that is blocked before it."""
    if conveyor.is_stopped():
        return _stopped(conveyor)
    if conveyor.is_full():
        return _not_clear(paused, conveyor)
    if (first := conveyor.entrance.first) and not conveyor.would_be_next(conveyor.priority.number(token)):
        return _in_turn(conveyor, first.token)
    return _no_room(paused, conveyor, conveyor.length_of(token))


def behind_first(conveyor: Conveyor, first: Token, its_wait: Wait) -> Wait:
    """The wait of a token on the belt, while the first is held at the end."""
    name = conveyor.name
    effect = f"it can only close up on {name}, whose" if conveyor.belt.accumulates else f"{name} stands still, as its"
    cause = f"{effect} first token cannot leave: {its_wait.cause.partition(', but ')[2]}"
    elements = (conveyor.name, *its_wait.elements)
    return Wait("conveyor", cause, elements, holders=[first], holders_are="first is", up_to_holders=True)


def _stopped(conveyor: Conveyor) -> Wait:
    first = [entry.token for entry in conveyor.belt.riders.entries(1)]
    cause = f"{conveyor.name} stands still until its first token can leave"
    return Wait("conveyor", cause, (conveyor.name,), holders=first, holders_are="first is", up_to_holders=True)


def _no_room(paused: PausedRun, conveyor: Conveyor, length: float) -> Wait:
    belt, unit = conveyor.belt, paused.run.model.length_unit
    taken = f"{format_amount(belt.occupied)} of {format_amount(belt.length)} {unit}"
    return Wait(
        "conveyor",
        f"{conveyor.name} is full ({taken} taken, and it needs {format_number(round(length, 6))})",
        (conveyor.name,),
        {"occupied": in_ones(belt.occupied), "limit": in_ones(belt.length), "required": length},
        paused.holders_of(conveyor),
        up_to_holders=not conveyor.item_length.live,
    )


def _in_turn(conveyor: Conveyor, first: Token) -> Wait:
    cause = f"others wait before it at the entrance of {conveyor.name}"
    return Wait("order", cause, (conveyor.name,), holders=[first], holders_are="first is", up_to_holders=True)


def _not_clear(paused: PausedRun, conveyor: Conveyor) -> Wait:
    kernel = paused.run.kernel
    time = kernel.in_units(float(kernel.now + conveyor.belt.until_clear(kernel.now)))
    cause = f"the token before it clears the entrance of {conveyor.name} only at {format_number(round(time, 4))}"
    return Wait("conveyor", cause, (conveyor.name,), {"clear_at": time}, up_to_time=True)
