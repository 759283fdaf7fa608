"""An M/M/c queue, whose figures are known exactly."""

from math import factorial

import modeler
from tests.engine.models import activity, block, model, sink

SERVICE = 10


def clinic_data(nurses=3, gap=4, duration=f"exponential({SERVICE})", **run):
    return model(
        [block("source", "Patients", every="exponential(gap)"), activity("Treat", duration, "Nurse"), sink("Home")],
        resources=[{"name": "Nurse", "units": "nurses"}],
        variables={"nurses": nurses, "gap": gap},
        run={"until": 400, **run},
    )


def clinic(**options):
    return modeler.build(clinic_data(**options))


def mean_queue(servers, gap):
    """By Erlang's C formula."""
    load = SERVICE / gap
    if load >= servers:
        return float("inf")
    full = load**servers / factorial(servers) / (1 - load / servers)
    return full / (full + sum(load**k / factorial(k) for k in range(servers))) * load / (servers - load)
