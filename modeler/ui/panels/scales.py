"""Round numbers for axes."""

import math

from modeler.debugger.session import Session


def _next_of(steps: tuple[float, ...], number: float) -> float:
    scale = 10.0 ** math.floor(math.log10(number))
    return next((step * scale for step in steps if step * scale >= number), 10 * scale)


def round_up(number: float) -> float:
    """So that an axis changes seldom while its figure grows."""
    return _next_of((1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8), number) if 1e-300 < number < 1e300 else max(number, 0.0)


def tick_spacing(span: float, most_ticks: float) -> float:
    return _next_of((1, 2, 5), span / max(most_ticks, 1.5) or 1)


def time_reach(session: Session) -> float:
    """Where the time axis ends. After a step back it stays, so that a click can go forward again."""
    reach = round_up(max(session.now.time, session.furthest))
    return (min(reach, session.length) if session.snapshot.model.run.until else reach) or 1
