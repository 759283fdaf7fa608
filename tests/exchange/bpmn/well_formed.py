"""Random diagrams in which no token is stuck, every time is known, and every choice is settled beforehand."""

import random
from dataclasses import dataclass, field, replace

from tests.exchange.bpmn.diagrams import control, document, scenario


@dataclass(eq=False)
class Process:
    id: str
    nodes: list = field(default_factory=list)


@dataclass(eq=False)
class Node:
    id: str
    kind: str
    process: Process
    trigger: str = ""
    time: float | None = None
    ins: list = field(default_factory=list)
    outs: list = field(default_factory=list)
    events: list = field(default_factory=list)
    host: "Node | None" = None
    interrupts: bool = True
    times: int | None = 1
    """How often a timer goes off; None for no limit."""
    instances: int = 1
    in_turn: bool = False
    inner: Process | None = None
    sends_to: list = field(default_factory=list)
    receives: bool = False
    asks: bool = False
    is_handler: bool = False


@dataclass(eq=False)
class Edge:
    source: Node
    target: Node
    is_taken: bool | None = None
    loop: tuple = ()
    """If it leads back, the nodes that it leads back over."""

    @property
    def id(self):
        return f"{self.source.id}_{self.target.id}"


@dataclass(frozen=True)
class Place:
    """Where a piece of diagram goes, and what it may do there."""

    process: Process
    depth: int = 0
    may_leave: bool = True
    """Whether a token may end without coming out of the piece."""
    may_abort: bool = True
    may_throw: bool = False
    join: Node | None = None
    """An inclusive join further on, to which the piece may fork."""


class WellFormed(random.Random):
    def __init__(self, seed, has_instances=True):
        super().__init__(seed)
        self.has_instances = has_instances
        self.count, self.pools = 0, []
        self.start = self.pool("", Place(Process("main")))[0]

    def node(self, place, kind, after=None, **fields):
        self.count += 1
        place.process.nodes.append(node := Node(f"n{self.count}", kind, place.process, **fields))
        if after:
            self.link(after, node)
        return node

    def link(self, source, target):
        source.outs.append(edge := Edge(source, target))
        target.ins.append(edge)
        return target

    def time(self, longest=30):
        """With so many digits that nothing happens at the same moment by accident."""
        return round(self.uniform(1, longest), 4)

    def pool(self, trigger, place):
        self.pools.append(place.process)
        start = self.node(place, "startEvent", trigger=trigger)
        self.handlers(place, start)
        return start, self.node(place, "endEvent", self.pieces(place, start))

    def handlers(self, place, start):
        """Event subprocesses, each kept as an event of the start that leads to a subprocess."""
        while self.random() < 0.2:
            event = self.event(place, start, "timer")
            event.time, event.interrupts = self.time(120), place.may_abort and self.random() < 0.5
            event.times = 1 if event.interrupts else self.choice((1, 3))
            handler = self.node(place, "subProcess", event, is_handler=True)
            handler.inner = Process(f"inside_{handler.id}")
            inside = Place(handler.inner, 2)
            self.node(inside, "endEvent", self.pieces(inside, self.node(inside, "startEvent")))
        return start

    def pieces(self, place, after):
        """Every way begins with a task, so that a fork is never followed by an end at the same moment."""
        after = self.task(place, after)
        inner = replace(place, depth=place.depth + 1)
        kinds = (self.choice_of_one, self.parallel, self.inclusive, self.inclusive, self.fork, self.subprocess)
        kinds += (self.timed_task, self.timed_task, self.timer, self.race, self.request, self.polling)
        for _ in range(self.randint(*((2, 3), (0, 2), (0, 1), (0, 0))[min(place.depth, 3)])):
            after = self.choice(kinds)(inner, after)
        return after

    def task(self, place, after):
        return self.node(place, "task", after, time=self.time())

    def timer(self, place, after):
        return self.node(place, "intermediateCatchEvent", after, trigger="timer", time=self.time(60))

    def branches(self, place, split, join, may_leave):
        """The first comes to the join, and the others may end."""
        for index in range(self.randint(2, 3)):
            last = self.pieces(place, split)
            self.link(last, join) if not (index and may_leave) else self.onward(place, last, join)
        return join

    def onward(self, place, last, join):
        endings = [""] * place.may_leave + ["terminate"] * place.may_abort + ["error"] * 5 * place.may_throw
        if endings and self.random() < 0.3:
            self.node(place, "endEvent", last, trigger=self.choice(endings))
        else:
            self.link(last, join)

    def choice_of_one(self, place, after):
        split = self.node(place, "exclusiveGateway", after)
        join = self.branches(place, split, self.node(place, "exclusiveGateway"), True)
        taken = self.choice(split.outs)
        for edge in split.outs:
            edge.is_taken = edge is taken
        return join

    def parallel(self, place, after):
        split, join = self.node(place, "parallelGateway", after), self.node(place, "parallelGateway")
        return self.branches(replace(place, may_leave=False), split, join, False)

    def inclusive(self, place, after):
        split, join = self.node(place, "inclusiveGateway", after), self.node(place, "inclusiveGateway")
        self.branches(replace(place, join=join), split, join, True)
        taken = self.choice(split.outs)
        for edge in split.outs:
            edge.is_taken = edge is taken or self.random() < 0.6
        return join

    def fork(self, place, after):
        split = self.node(place, "parallelGateway", after)
        last = self.pieces(replace(place, may_leave=True), split)
        self.link(last, place.join) if place.join and self.random() < 0.5 else self.node(place, "endEvent", last)
        return self.task(place, split)

    def timed_task(self, place, after):
        return self.with_events(place, self.multiplied(self.task(place, after)), 1)

    def multiplied(self, node):
        if self.has_instances and self.random() < 0.3:
            node.instances, node.in_turn = self.randint(2, 3), self.random() < 0.5
        return node

    def subprocess(self, place, after):
        node = self.multiplied(self.node(place, "subProcess", after))
        node.inner, catches = Process(f"inside_{node.id}"), self.random() < 0.7
        inside = Place(node.inner, place.depth, may_throw=catches or place.may_throw)
        last = self.pieces(inside, self.handlers(inside, self.node(inside, "startEvent")))
        if inside.may_throw:
            last = self.choice((self.choice_of_one, self.inclusive))(replace(inside, depth=place.depth + 1), last)
        self.node(inside, "endEvent", last)
        return self.with_events(place, node, 0, ["error"] * (catches and throws(node.inner)))

    def with_events(self, place, host, fewest, triggers=()):
        join = self.node(place, "inclusiveGateway", self.task(place, host))
        for trigger in (*triggers, *["timer"] * self.randint(fewest, 2)):
            event = self.event(place, host, trigger)
            if trigger == "timer":
                event.time, event.interrupts = self.time(70 if host.inner else 40), self.random() < 0.5
            if not event.interrupts and self.random() < 0.6:
                event.time, event.times = event.time / 2 + 3, self.choice((2, 3, None))
                last = self.task(place, event)  # Its rounds may overlap, so no inclusive join can follow.
                self.node(place, "endEvent", self.parallel(replace(place, depth=9), last) if event.times == 2 else last)
            else:
                self.onward(place, self.pieces(replace(place, depth=place.depth + 1), event), join)
        return join

    def event(self, place, host, trigger):
        host.events.append(event := self.node(place, "boundaryEvent", trigger=trigger, host=host))
        return event

    def supplier(self, place, sender, receiver, is_sure):
        """Another pool, which the sender starts and which answers the receiver."""
        own = Place(Process(f"pool_{sender.id}"), place.depth + 1, may_leave=not is_sure, may_abort=not is_sure)
        start, end = self.pool("message", own)
        end.trigger, receiver.receives = "message", True
        sender.sends_to.append(start)
        end.sends_to.append(receiver)

    def request(self, place, after):
        sender, form = self.task(place, after), self.randrange(5)
        if form == 0:
            sender.asks, receiver = True, sender
        elif form == 1:
            receiver = self.node(place, "intermediateCatchEvent", self.task(place, sender), trigger="message")
        elif form == 2:
            receiver = self.node(place, "receiveTask", sender)
        elif form == 3:
            receiver = self.task(place, sender)
        else:
            host = self.node(place, "task", sender, time=self.time(80))
            event, join = self.event(place, host, "message"), self.node(place, "inclusiveGateway", host)
            event.interrupts = self.random() < 0.5
            last = self.task(place, event)
            self.link(last, join) if event.interrupts else self.node(place, "endEvent", last)
            self.supplier(place, sender, event, False)
            event.times = 1 if event.interrupts else None
            return join
        self.supplier(place, sender, receiver, True)
        return receiver if form == 1 else self.with_events(place, receiver, 0)

    def race(self, place, after):
        sender = self.task(place, after)
        gateway, join = self.node(place, "eventBasedGateway", sender), self.node(place, "exclusiveGateway")
        self.link(self.pieces(place, self.timer(place, gateway)), join)
        if self.random() < 0.5:
            self.onward(place, self.pieces(place, self.timer(place, gateway)), join)
        if len(gateway.outs) == 1 or self.random() < 0.5:
            reply = self.node(place, "intermediateCatchEvent", gateway, trigger="message")
            self.supplier(place, sender, reply, False)
            self.link(self.task(place, reply), join)
        return join

    def polling(self, place, after):
        """A loop that goes round until a reply has come."""
        sender = self.task(place, after)
        merge = self.node(place, "exclusiveGateway", sender)
        gateway = self.node(place, "eventBasedGateway", merge)
        body = replace(place, depth=place.depth + 1, may_leave=False, join=None)
        self.link(self.pieces(body, self.timer(place, gateway)), merge)
        merge.ins[-1].loop = place.process.nodes[place.process.nodes.index(merge) :]
        reply = self.node(place, "intermediateCatchEvent", gateway, trigger="message")
        self.supplier(place, sender, reply, True)
        return reply

    def xml(self, cases, gap):
        nodes = [node for pool in self.pools for node in nodes_in(pool)]
        flows = (
            f'<messageFlow id="m{node.id}_{target.id}" sourceRef="{node.id}" targetRef="{target.id}"/>'
            for node in nodes
            for target in node.sends_to
        )
        given = {self.start.id: control(InterTriggerTimer=gap, TriggerCount=cases)}
        given |= {node.id: node.time for node in nodes if node.kind == "task"}
        edges = (edge for node in nodes for edge in node.outs if edge.is_taken is not None)
        given |= {edge.id: control(Probability=int(edge.is_taken)) for edge in edges}
        others = (f'<process id="{pool.id}">{_content(pool)}</process>' for pool in self.pools[1:])
        talk = f"<collaboration>{''.join(flows)}</collaboration>"
        return document(_content(self.pools[0]), *others, talk, scenario(**given))


def nodes_in(process):
    for node in process.nodes:
        yield node
        yield from nodes_in(node.inner) if node.inner else ()


def throws(process):
    """Whether an error can come out of a process."""
    return any(
        (node.kind, node.trigger) == ("endEvent", "error")
        or (node.inner and throws(node.inner) and not any(event.trigger == "error" for event in node.events))
        for node in process.nodes
    )


def _content(process, event=None):
    """The XML of a process. `event` is what starts it, if it is an event subprocess."""
    parts = []
    for node in process.nodes:
        if node.host and node.host.kind == "startEvent":
            continue
        inside = _content(node.inner, node.ins[0].source if node.is_handler else None) if node.inner else ""
        if node.instances > 1:
            inside += (
                f'<multiInstanceLoopCharacteristics isSequential="{node.in_turn}">'
                f"<loopCardinality>{node.instances}</loopCardinality></multiInstanceLoopCharacteristics>"
            )
        settings = f' attachedToRef="{node.host.id}" cancelActivity="{node.interrupts}"' if node.host else ""
        settings += ' triggeredByEvent="true"' * node.is_handler
        if event and node.kind == "startEvent":
            settings, inside = f' isInterrupting="{event.interrupts}"', _definition(event)
        parts.append(
            f'<{node.kind} id="{node.id}" name="{node.id}"{settings}>{inside}{_definition(node)}</{node.kind}>'
        )
        parts += (f'<sequenceFlow id="{e.id}" sourceRef="{node.id}" targetRef="{e.target.id}"/>' for e in node.outs)
    return "".join(parts)


def _definition(event):
    time = f"<timeDuration>PT{event.time:.5f}M</timeDuration>" if event.trigger == "timer" else ""
    if time and event.times != 1:
        time = f"<timeCycle>R{event.times or ''}/PT{event.time:.5f}M</timeCycle>"
    return f"<{event.trigger}EventDefinition>{time}</{event.trigger}EventDefinition>" * bool(event.trigger)
