"""Round numbers for axes."""

import math

from modeler.debugger.session import Session


def round_up(number: float) -> float:
    """The next round number at or above this one, so that an axis changes seldom while its figure grows."""
    if not 1e-300 < number < 1e300:
        return max(number, 0.0)
    scale = 10.0 ** math.floor(math.log10(number))
    return next(step * scale for step in (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10, 12) if step * scale >= number)


def time_reach(session: Session) -> float:
    """Where the time axis ends. After a step back it stays, so that a click can go forward again."""
    reach = round_up(max(session.now.time, session.furthest))
    return (min(reach, session.length) if session.snapshot.model.run.until else reach) or 1
