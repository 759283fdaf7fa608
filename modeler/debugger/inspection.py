"""Questions about one token."""

from modeler.debugger.playback import Playback
from modeler.engine.reporting.wait_reasons import why_waiting
from modeler.engine.tokens.relations import outermost_carrier
from modeler.engine.tokens.token import AWAITING_UNITS, PAUSED, REQUESTING, RIDING, STATE_NAMES, WORKING, Token

_MOST_HOLDERS = 12


def holders_of(playback: Playback, number: int) -> list[int]:
    """The numbers of the tokens that a token waits for. A holder that is in a batch is given as the batch."""
    token = playback.token(number)
    wait = token and why_waiting(playback.paused, token)
    return [outermost_carrier(holder).id for holder in wait.holders[:_MOST_HOLDERS]] if wait else []


def part_in_hand(playback: Playback, token: Token) -> str:
    """The part of a case's time that is running for a token now, such as "work" or "blocked"."""
    carrier = outermost_carrier(token)
    if carrier.state == PAUSED:
        return "inactive" if carrier.extras().is_off_shift else "resource_wait"
    if carrier.state == RIDING:
        return "work" if playback.view.rider(carrier, playback.time).is_moving else "blocked"
    wait = why_waiting(playback.paused, carrier)
    if wait and wait.kind in ("shift", "schedule"):
        return "inactive"
    if carrier.state in (REQUESTING, AWAITING_UNITS):
        return "resource_wait"
    if carrier.state == WORKING or (wait and wait.kind == "changeover"):
        return "work"
    return "inactive" if getattr(carrier.block, "waits_inactive", False) else "blocked"


def tip_of(playback: Playback, number: int) -> str | None:
    if (token := playback.token(number)) is None:
        return None
    wait = why_waiting(playback.paused, token)
    labels = [f"{name} = {value[:60]}" for name, value in playback.view.labels_of(token).items()]
    return "\n".join([f"Token {number}: {wait or STATE_NAMES[token.state]}", *labels[:8]])
