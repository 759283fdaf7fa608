"""Random lines of conveyors, and a naive simulation of them that moves every item in each small step of time.

It shares nothing with the engine. Times are whole steps and lengths whole cells, so its results are exact.
"""

import random
from dataclasses import dataclass, field

from tests.engine.models import activity, arrivals, block, flow, sink

STEP, CELL = 0.01, 0.05
"""In the model's units."""


@dataclass(eq=False)
class Item:
    number: int
    length: int
    work: int
    priority: int
    front: int = 0
    since: int | None = None
    """When it came to the entrance, or to the end, where it now waits."""
    stood: int = 0


@dataclass(eq=False)
class Machine:
    """Works on one item at a time. Before a belt, it keeps the item until that takes it."""

    name: str
    next: "Belt | None"
    items: list = field(default_factory=list)
    left: int = 0

    def move(self):
        self.left -= 1

    def finished(self):
        return self.items[0] if self.items and self.left <= 0 else None

    def accepts(self, item):
        return not self.items

    def put(self, item):
        self.items.append(item)
        self.left = item.work


@dataclass(eq=False)
class Belt:
    name: str
    next: "Belt | Machine | None"
    length: int
    speed: int
    accumulating: bool
    items: list = field(default_factory=list)
    entrance: list = field(default_factory=list)
    due: list = field(default_factory=list)
    """The times and items of its source."""
    occupied: int = 0
    """Cells times steps."""

    def move(self):
        limit, is_stopped = self.length, self.is_stopped()
        for item in self.items:
            front = item.front if is_stopped else min(item.front + self.speed, limit)
            item.stood += front == item.front
            item.front, limit = front, front - item.length
            self.occupied += item.length

    def finished(self):
        return self.items[0] if self.items and self.items[0].front == self.length else None

    def is_stopped(self):
        return not self.accumulating and self.finished() is not None

    def is_clear(self):
        return not self.items or self.items[-1].front >= self.items[-1].length

    def accepts(self, item):
        has_room = sum(each.length for each in self.items) + item.length <= self.length
        return has_room and self.is_clear() and not self.is_stopped()

    def put(self, item):
        item.front = 0
        self.items.append(item)


class Line:
    """Belts and machines that are chained and merge. `stations` begins with the last, and goes upstream."""

    def __init__(self, seed):
        self.chance = chance = random.Random(seed)
        self.stations, self.items, self.ends = [], [], {}
        self.now = -1
        self.is_tied = False
        """Whether rivals for a belt have come within one step, in which a naive simulation knows no order."""
        self._lengths = chance.choice(((12,), (6, 12, 30), (0, 6, 24), (0,)))
        self._priorities = chance.choice(((0,), (0, 0, 1, 2)))
        self._add_belt(self._add(Machine("Last", None)) if chance.random() < 0.85 else None, 0)
        self.removals = {chance.randrange(900): chance.randrange(len(self.items)) for _ in range(seed % 3 * 8)}

    def _add(self, station):
        self.stations.append(station)
        return station

    def _add_belt(self, after, depth):
        chance = self.chance
        size = (6 * chance.randint(5, 25), chance.randint(1, 3), chance.random() < 0.6)
        belt = self._add(Belt(f"Belt {len(self.stations)}", after, *size))
        feeders = chance.choice(((1, 2, 2, 3), (0, 0, 1, 2), (0,))[depth])
        for _ in range(feeders):
            has_machine = chance.random() < 0.25
            self._add_belt(
                self._add(Machine(f"Machine {len(self.stations)}", belt)) if has_machine else belt, depth + 1
            )
        if not feeders or chance.random() < 0.2:
            for time in sorted(chance.sample(range(600), 9)):
                traits = chance.choice(self._lengths), chance.randint(1, 50), chance.choice(self._priorities)
                self.items.append(Item(len(self.items), *traits))
                belt.due.append((time, self.items[-1]))

    def step(self):
        self.now += 1
        belts = [each for each in self.stations if isinstance(each, Belt)]
        were_clear = {belt: belt.is_clear() for belt in belts}
        for station in self.stations:
            station.move()
        self._changes = {belt: int(belt.is_clear() and not were_clear[belt]) for belt in belts}
        self._settle()
        for belt in belts:
            if belt.due and belt.due[0][0] == self.now:
                item = belt.due.pop(0)[1]
                item.since = self.now
                belt.entrance = sorted([*belt.entrance, item], key=lambda each: -each.priority)
                self._settle()
        if self.now in self.removals:
            item = self.items[self.removals[self.now]]
            for waiting in (each for belt in belts for each in (belt.items, belt.entrance) if item in each):
                waiting.remove(item)
                self.ends[item.number] = ("Removed", self.now)
            self._settle()

    def _settle(self):
        for station in self.stations:
            if (item := station.finished()) and item.since is None:
                item.since = self.now
        while any(self._take(station) for station in (None, *self.stations)):
            pass

    def _take(self, station):
        """Lets one item come to a station, or with None to the sink."""
        held = [(item, each) for each in self.stations if each.next is station and (item := each.finished())]
        for item, _ in held:
            item.since = self.now if item.since is None else item.since
        entrance = getattr(station, "entrance", [])
        if entrance and station.accepts(entrance[0]):
            item, origin = entrance[0], None
        else:
            least = entrance[0].priority + 1 if entrance else 0
            able = [each for each in held if each[0].priority >= least and (not station or station.accepts(each[0]))]
            if not able:
                return False
            item, origin = min(able, key=lambda each: (-each[0].priority, each[0].since))
        if rivals := [each for each in (*entrance[:1], *(each for each, _ in held)) if each is not item]:
            is_close = any(self.now in (item.since, each.since) or item.since == each.since for each in rivals)
            differ = any(each.length != item.length for each in rivals)
            self.is_tied |= is_close or (differ and self._changes[station] > 1)
        if isinstance(station, Belt) and station.due and station.due[0][0] == self.now:
            self.is_tied |= station.due[0][1].priority > item.priority
        (origin.items if origin else entrance).remove(item)
        if origin in self._changes:
            self._changes[origin] += 1
        item.since = None
        if station:
            station.put(item)
        else:
            self.ends[item.number] = ("Out", self.now)
        return True

    def model(self):
        blocks, flows = [sink(), sink("Removed")], []
        for station in self.stations:
            name, after = station.name, station.next
            flows.append(flow(name, after.name if after else "Out"))
            if isinstance(station, Machine):
                blocks.append(activity(name, "task", capacity=1, queue_limit=0, wait_for_output=bool(after)))
                continue
            belt = {"length": station.length * CELL, "speed": station.speed * CELL / STEP, "item_length": "size"}
            blocks.append(block("conveyor", name, **belt, accumulating=station.accumulating))
            flows.append(flow(name, "Removed", "timeout"))
            if station.due:
                items = [item for _, item in station.due]
                labels = {
                    "number": [item.number for item in items],
                    "size": [item.length * CELL for item in items],
                    "task": [item.work * STEP for item in items],
                    "priority": [item.priority for item in items],
                }
                blocks.append(arrivals(*(time * STEP for time, _ in station.due), name=f"To {name}", **labels))
                flows.append(flow(f"To {name}", name))
        if self.removals:
            times = sorted(self.removals)
            wanted = {"wanted": [self.removals[time] for time in times], "priority": [-1] * len(times)}
            blocks.append(arrivals(*(time * STEP for time in times), name="Remover", **wanted) | {"counted": False})
            blocks.append(block("assign", "Choose", set={"unwanted": "wanted"}))
            flows.append(flow("Remover", "Choose"))
            for belt in (each.name for each in self.stations if isinstance(each, Belt)):
                whom = f'filter(tokens_at("{belt}"), number = unwanted)'
                flows.append(flow(blocks[-1]["name"], f"Off {belt}"))
                blocks.append(block("withdraw", f"Off {belt}", for_=whom))
            flows.append(flow(blocks[-1]["name"], "Done"))
            blocks.append(sink("Done"))
        return {"format": 1, "variables": {"unwanted": 0}, "blocks": blocks, "flows": flows}
