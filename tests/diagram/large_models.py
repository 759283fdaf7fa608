"""Models of any size without positions, in the shapes that strain layout and routing in different ways."""

import random
from itertools import pairwise

from modeler.model.storage.reading import from_data


class _Builder:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.blocks, self.flows, self.zones = [], [], []

    def add(self, kind, *after, **fields):
        name = f"{kind.replace('_', ' ').capitalize()} {len(self.blocks)}"
        self.blocks.append({"kind": kind, "name": name, **fields})
        self.flows += [{"from": before, "to": name} for before in after]
        return name

    def work(self, *after, **fields):
        resources = [{"resource": f"Team {len(self.blocks) // 40}"}]
        return self.add("activity", *after, duration="exponential(2)", resources=resources, **fields)

    def model(self, **more):
        for flow in self.flows:
            if flow["from"].startswith("Decide"):
                flow["chance"] = 1
        teams = [{"name": f"Team {number}", "units": 9} for number in range(len(self.blocks) // 40 + 1)]
        lists = {"blocks": self.blocks, "flows": self.flows, "zones": self.zones, "resources": teams}
        return from_data({"format": 1, "run": {"until": 100}, **lists, **more})


def chain(size, seed=1):
    built = _Builder(seed)
    last = built.add("source", every=5)
    for _ in range(size - 2):
        last = built.work(last)
    built.add("sink", last)
    return built.model()


def nested(size, seed=1, lanes=0):
    """As people draw: branches, parallel work, rework loops, zones and giving up, inside each other."""
    built = _Builder(seed)
    names = [f"Lane {number}" for number in range(lanes)]

    def stretch(last, depth):
        for _ in range(built.random.randint(1, 3)):
            last = piece(last, depth, built.random.random() if depth < 2 else 1)
        return last

    def piece(last, depth, draw):
        if draw < 0.25:
            fork = built.add("decide" if draw < 0.15 else "split", last)
            ends = [stretch(fork, depth + 1) for _ in range(built.random.randint(2, 3))]
            return built.work(*ends) if draw < 0.15 else built.add("activity", *ends, collect={"type": "join"})
        if draw < 0.35:
            first = built.work(last)
            check = built.add("decide", stretch(first, depth + 1))
            built.flows.append({"from": check, "to": first})
            return check
        if draw < 0.42:
            built.zones.append({"name": (zone := f"Zone {len(built.zones)}"), "max_content": 9})
            return built.add("exit_zone", stretch(built.add("enter_zone", last, zone=zone), depth + 1), zone=zone)
        if draw < 0.48:
            waiting = built.work(last, max_wait=5)
            built.flows.append({"from": waiting, "to": built.add("sink"), "outlet": "timeout"})
            return waiting
        return built.work(last, **({"lane": built.random.choice(names)} if lanes else {}))

    last = built.add("source", every=5)
    while len(built.blocks) < size - 1:
        last = stretch(last, 0 if len(built.blocks) < size - 40 or size < 100 else 2)
    built.add("sink", last)
    return built.model(lanes=[{"name": name} for name in names])


def tangle(size, seed=1):
    """Every fifth block also leads to any other, forwards or back."""
    built = _Builder(seed)
    last = built.add("source", every=5)
    for number in range(size - 2):
        last = built.add("decide", last) if number % 5 == 4 else built.work(last)
    built.add("sink", last)
    works = [block["name"] for block in built.blocks if block["kind"] == "activity"]
    for block, following in pairwise(built.blocks):
        if block["kind"] == "decide" and (target := built.random.choice(works)) != following["name"]:
            built.flows.append({"from": block["name"], "to": target})
    return built.model()


def fan(size, seed=1):
    """One decision with hundreds of short branches."""
    built = _Builder(seed)
    fork = built.add("decide", built.add("source", every=5))
    built.add("sink", *[built.work(built.work(built.work(built.work(fork)))) for _ in range((size - 3) // 4)])
    return built.model()
