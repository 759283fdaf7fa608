"""How far the time axes of a run reach."""

from modeler.debugger.session import Session
from modeler.exchange.charts.scales import round_up


def time_reach(session: Session) -> float:
    """Where the time axis ends. After a step back it stays, so that a click can go forward again."""
    reach = round_up(max(session.now.time, session.furthest))
    return (min(reach, session.length) if session.snapshot.model.run.until else reach) or 1
