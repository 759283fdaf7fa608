"""How fast model time should pass on the screen."""

from contextlib import suppress

from modeler.engine.errors import RunError
from modeler.engine.simulation import Simulation, Status
from modeler.model.snapshot import Snapshot

_PROBES = 40


def typical_duration(snapshot: Snapshot) -> float:
    """How long an activation is typically due ahead, by a short trial. One pace then suits any model."""
    sizes, time, fired = [], 0.0, 0
    with suppress(RunError), Simulation(snapshot) as simulation:
        kernel = simulation.kernel
        for _ in range(_PROBES):
            status = simulation.advance(500, activations=25)
            sizes.append(max(int(kernel.agenda.size), 1))
            time, fired = kernel.in_units(kernel.clock), int(kernel.fired)
            if status is Status.FINISHED:
                break
    return time / fired * sum(sizes) / len(sizes) if time and fired else 1.0
