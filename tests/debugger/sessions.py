"""Drives a session without a window."""

from modeler.debugger.session import Session
from modeler.model.snapshot import take_snapshot
from modeler.model.storage.reading import from_data
from tests.engine.models import activity, arrivals, block, model, sink


def open_session(data, **options):
    return Session(take_snapshot(from_data(data)), **options)


def settle(session):
    while session.has_work():
        session.work(0.01)
    return session.stop


def due_every(gap):
    """Stands in for `Checkpoints.is_due`, which goes by the real clock."""

    def is_due(self, steps, seconds, is_near_goal):
        if self._unfinished and self._unfinished.position.steps != steps:
            self.drop_unfinished()
        latest = max((each.position.steps for each in self.saved if each.position.steps <= steps), default=0)
        return steps - latest > gap

    return is_due


def do(session, command, *arguments, **options):
    getattr(session, command)(*arguments, **options)
    return settle(session)


def dock(**fields):
    """Token 2 has to wait for the yard until 10, and token 3 for the forklift."""
    return model(
        [
            arrivals(0, 1, 2, name="Trucks", weight=[200, 150, 50]),
            block("enter_zone", "Drive in", zone="Yard"),
            activity("Unload", 10, "Forklift"),
            block("exit_zone", "Drive out", zone="Yard"),
            block("assign", "Note", set={"noted": "log(weight)"}),
            sink("Done"),
        ],
        resources=[{"name": "Forklift"}],
        zones=[
            {
                "name": "Yard",
                "subsets": [{"name": "All", "calculations": [{"name": "Load", "value": "weight"}]}],
                "constraints": [{"subset": "All", "calculation": "Load", "limit": 300}],
            }
        ],
        **fields,
    )


def queue(every, duration, until, **fields):
    chain = [block("source", "In", every=every), activity("Serve", duration, "Clerk"), sink()]
    return model(chain, resources=[{"name": "Clerk"}], run={"until": until}, **fields)
