"""BPMN's token game for one case of a well-formed diagram. It shares nothing with the importer or the engine."""

import heapq
from collections import Counter
from dataclasses import dataclass, field
from itertools import count


@dataclass(eq=False)
class Run:
    """One instance of a process, or of a subprocess."""

    caller: "Visit | None" = None
    when_done: object = None
    start: "Visit | None" = None
    """While its event subprocesses can begin."""
    visits: list = field(default_factory=list)
    marks: Counter = field(default_factory=Counter)
    """The tokens that wait on the flows into joins."""


@dataclass(eq=False)
class Visit:
    """A token at an activity, a catching event or an event-based gateway."""

    node: object
    run: Run
    inner: list = field(default_factory=list)
    spent: set = field(default_factory=set)
    """The events that cannot happen again."""

    @property
    def is_live(self):
        return self in self.run.visits or self is self.run.start


class TokenGame:
    """`ends` has (id, time) for each token that came to an end event."""

    def __init__(self, start):
        self.now, self.ends, self.runs = 0.0, [], []
        self.agenda, self.serial = [], count()
        self.mail, self.listeners = Counter(), []
        self.begin(start, Run())
        self.settle()
        while self.agenda:
            self.now, _, visit, action = heapq.heappop(self.agenda)
            if visit.is_live:
                action()
                self.settle()
        assert not self.runs, "the diagram is not well formed"

    def begin(self, start, run):
        self.runs.append(run)
        run.start = Visit(start, run)
        for event in start.events:
            self.await_event(run.start, event, event.times)
        self.leave(start, run)

    def later(self, time, visit, action):
        heapq.heappush(self.agenda, (self.now + time, next(self.serial), visit, action))

    def leave(self, node, run):
        for edge in node.outs:
            if edge.is_taken is not False:
                self.arrive(edge, run)

    def send(self, node):
        for target in node.sends_to:
            if target.kind == "startEvent":
                self.begin(target, Run())
            else:
                self.mail[target] += 1

    def arrive(self, edge, run):
        node = edge.target
        if node.kind in ("parallelGateway", "inclusiveGateway") and len(node.ins) > 1:
            run.marks[edge] += 1
        elif node.kind == "endEvent":
            self.end(node, run)
        elif node.kind.endswith("Gateway") and node.kind != "eventBasedGateway":
            self.leave(node, run)
        else:
            run.visits.append(visit := Visit(node, run))
            is_race = node.kind == "eventBasedGateway"
            for event in [edge.target for edge in node.outs] if is_race else node.events:
                self.await_event(visit, event, event.times)
            if not is_race:
                self.perform(visit, node.instances)

    def end(self, node, run):
        self.ends.append((node.id, self.now))
        self.send(node)
        if node.trigger == "terminate":
            self.clear(run)
        elif node.trigger == "error":
            while not (catchers := [event for event in run.caller.node.events if event.trigger == "error"]):
                run = run.caller.run
            self.happen(run.caller, catchers[0])

    def await_event(self, visit, event, left):
        def happens():
            self.happen(visit, event)
            if left != 1:
                self.await_event(visit, event, left and left - 1)
            else:
                visit.spent.add(event)

        if event.trigger == "timer":
            self.later(event.time, visit, happens)
        elif event.trigger == "message":
            self.listeners.append((event, visit, happens))

    def happen(self, visit, event):
        if event.interrupts and visit is visit.run.start:
            self.clear(visit.run)
        elif event.interrupts:
            self.cancel(visit)
        self.leave(event, visit.run)

    def cancel(self, visit):
        visit.run.visits.remove(visit)
        for run in visit.inner:
            if run in self.runs:
                self.runs.remove(run)
                self.clear(run)

    def clear(self, run):
        run.start = None
        run.marks.clear()
        for visit in list(run.visits):
            self.cancel(visit)

    def perform(self, visit, left):
        def one_done():
            nonlocal left
            left -= 1
            if not left:
                visit.run.visits.remove(visit)
                self.leave(visit.node, visit.run)
            elif visit.node.in_turn:
                self.perform_once(visit, one_done)

        for _ in range(1 if visit.node.in_turn else left):
            self.perform_once(visit, one_done)

    def perform_once(self, visit, done):
        node = visit.node

        def work():
            self.later(node.time or 0, visit, worked)

        def worked():
            self.send(node)
            self.listeners.append((node, visit, done)) if node.asks else done()

        if node.inner:
            visit.inner.append(run := Run(visit, done))
            self.begin(node.inner.nodes[0], run)
        elif node.receives and not node.asks:
            self.listeners.append((node, visit, work))
        else:
            work()

    def settle(self):
        while self.deliver() or any(self.join(run) or self.finish(run) for run in self.runs):
            pass

    def deliver(self):
        self.listeners = [each for each in self.listeners if each[1].is_live]
        for listener in self.listeners:
            if self.mail[listener[0]]:
                self.mail[listener[0]] -= 1
                self.listeners.remove(listener)
                listener[2]()
                return True
        return False

    def finish(self, run):
        if run.visits or run.marks:
            return False
        self.runs.remove(run)
        run.start = None
        if run.when_done:
            run.when_done()
        return True

    def join(self, run):
        for node in dict.fromkeys(edge.target for edge in run.marks):
            empty = {edge for edge in node.ins if edge not in run.marks}
            if node.kind == "parallelGateway" and empty:
                continue
            places = [*run.visits, *(Visit(edge.target, run) for edge in run.marks if edge.target is not node)]
            if not any(_holds_back(place, node, empty) for place in places):
                run.marks -= Counter(node.ins)
                self.leave(node, run)
                return True
        return False


def _holds_back(place, join, empty):
    """Whether a token can reach an empty flow into the join within this round of any loop."""
    return any(edge in empty for edge in _flows_ahead(place, join))


def _flows_ahead(visit, join):
    found, pending = set(), [visit.node]
    while pending:
        node = pending.pop()
        for edge in (edge for each in {node, *node.events} - visit.spent for edge in each.outs if edge not in found):
            if join in edge.loop:
                continue
            found.add(edge)
            pending += [edge.target] * (edge.target is not join)
    return found
