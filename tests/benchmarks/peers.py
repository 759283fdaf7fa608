"""The engine's four workloads, written for SimPy. They keep one statistic where the engine keeps all."""

import random
from bisect import insort
from itertools import count

import simpy


def _run(tokens, visit):
    """Poisson arrivals, one per unit of time. Returns the mean stay."""
    world, stays = simpy.Environment(), [0.0]
    prepared = visit(world)

    def token():
        came = world.now
        yield from prepared()
        stays[0] += world.now - came

    def source():
        for _ in range(tokens):
            yield world.timeout(random.expovariate(1))
            world.process(token())

    world.process(source())
    world.run()
    return stays[0] / tokens


def _stations(number, units, mean):
    def visit(world):
        stations = [simpy.Resource(world, units) for _ in range(number)]

        def steps():
            for station in stations:
                with station.request() as turn:
                    yield turn
                    yield world.timeout(random.expovariate(1 / mean))

        return steps

    return visit


def _weighed_zone(world):
    free, queue, serial = {"places": 8, "weight": 400.0}, [], count()

    def admit(weight, granted):
        if fits := free["places"] and weight <= free["weight"]:
            free["places"] -= 1
            free["weight"] -= weight
            granted.succeed()
        return fits

    def steps():
        weight, granted = random.uniform(10, 100), world.event()
        if not admit(weight, granted):
            insort(queue, (-random.randint(1, 3), next(serial), weight, granted))
        yield granted
        yield world.timeout(random.expovariate(1 / 6))
        free["places"] += 1
        free["weight"] += weight
        queue[:] = [entry for entry in queue if not admit(*entry[2:])]

    return steps


def _preemption(world):
    servers = simpy.PreemptiveResource(world, 2)

    def steps():
        urgent, left, came = random.random() < 0.5, random.expovariate(1 / 1.7), world.now
        while left:
            with servers.request(priority=(not urgent, came), preempt=urgent) as turn:
                yield turn
                ends = world.now + left
                try:
                    yield world.timeout(left)
                    left = 0
                except simpy.Interrupt:
                    left = ends - world.now

    return steps


_VISITS = {"mm1": _stations(1, 1, 0.9), "line": _stations(10, 2, 1.6), "zone": _weighed_zone, "preempt": _preemption}


def mean_stay(workload, tokens):
    random.seed(1)
    return _run(tokens, _VISITS[workload])
