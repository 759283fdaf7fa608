"""Random models that mix all features. Each passes the check, and a seed always gives the same one.

Times are mostly whole, so that many things happen at the same instant.
"""

import random

from tests.engine.models import block, flow
from tests.engine.random_movement import with_movement

RULES = ("fifo", "fifo", "lifo", "ORDER BY weight", "ORDER BY colour DESC, weight", "ORDER BY weight * knob")
RESOURCES = ("R1", "R2", "R3")
MATCHES = (
    "colour = puller.colour",
    "weight <= puller.weight",
    'colour = "red" AND weight > 1',
    "weight = knob",
    "shade = puller.colour",
    "colour != puller.colour OR knob > 1",
    "puller.weight < weight AND weight < 5 AND colour = puller.colour",
)
ACCEPTED = ('colour != "red" OR count(filter(taken, colour = "red")) = 0', "sum(taken, weight) + weight <= 4 + knob")
WAITING_KINDS = ("activity", "acquire", "enter_zone", "conveyor")
MESSAGES = ("Reply", "Reply", "News")


def random_model(seed):
    model = _Maker(seed).model()
    if seed % 9 in (0, 2, 4):
        model = with_movement(model, seed)
    return _from_tables(model) if seed % 4 == 1 else model


def _from_tables(model):
    """Takes R1 and R2, their stops, and a bill of materials from tables."""
    first, _, *others = model["resources"]
    stop = {"for_each": "Stops", "where": "row.of = name", "every": "exponential(row.up)", "repair": "row.down"}
    failures = [*first.get("failures", ()), stop | {"basis": "clock"}]
    units = {"units": "row.count"} if "units" in first else {}
    machines = first | units | {"name": "Machines", "for_each": "Kinds", "failures": failures, "enforce_order": False}
    stock = {"name": "Stock", "for_each": "Items", "stock": "row.stock", "reorder_at": 1, "order_quantity": "row.lot"}
    bill = {"for_each": "Bill", "where": "row.colour = colour", "material": "row.item", "quantity": "row.count"}
    for each in model["blocks"][::2]:
        if each["kind"] == "activity":
            each["consumes"] = [*each.get("consumes", ()), bill]
    tables = {
        "Kinds": (["name", "count"], [["R1", 2], ["R2", 3]]),
        "Stops": (["of", "up", "down"], [["R2", 20, 2], ["R2", 40, 1]]),
        "Items": (["name", "stock", "lot"], [["Nut", 3, 4], ["Bolt", 0, 2]]),
        "Bill": (["colour", "item", "count"], [["red", "Nut", 2], ["red", "Bolt", 1], ["blue", "Nut", 1]]),
    }
    return model | {
        "resources": [machines, *others],
        "materials": [*model["materials"], stock | {"lead_time": 2}],
        "tables": [{"name": name, "columns": columns, "rows": rows} for name, (columns, rows) in tables.items()],
    }


class _Maker(random.Random):
    def __init__(self, seed):
        super().__init__(seed)
        self.blocks, self.flows, self.zones, self.processes = [], [], [], []
        self.page, self.is_odd = None, seed % 2 == 1
        self.has_events = seed % 3 == 2
        """Whether it has events, messages, and joins and Cancel blocks that work by process instance."""
        self.has_stores = seed % 5 == 4
        """Whether it has Store, Pull and Drop blocks, and batches that refuse tokens."""
        self.has_copies = seed % 7 in (1, 3)
        """Whether its processes have copies, and it has computed names and assignments to items and other tokens."""
        self.has_conveyors = seed % 8 in (0, 5)
        self.strict = self.choice((*RESOURCES, "Parts", None, None, None, None))
        """The supply that enforces its order."""
        self.loose_ends = []
        """Outlets by which tokens leave the present page early."""

    def some(self, chance, **fields):
        return fields if self.random() < chance else {}

    def spelt(self, name):
        """The name, or an expression that gives it."""
        return f'if(weight > 0, "{name}", "")' if self.has_copies and self.random() < 0.5 else name

    def time(self):
        return self.choice((0, 1, 2, 3, 5, "randint(0, 4)", "exponential(2)", "weight / 2"))

    def add(self, kind, after, **fields):
        name = f"{kind} {len(self.blocks)}"
        self.blocks.append(block(kind, name, **fields, **({"page": self.page} if self.page else {})))
        for start, extra in after:
            self.flows.append(flow(start, name, **extra))
        return [(name, {})]

    def escape(self, ends, outlet):
        self.loose_ends.append((ends[0][0], {"outlet": outlet}))

    def requests(self):
        def one(name):
            form = self.choice(
                [{"resource": name}] * 5
                + [{"any_of": self.sample(RESOURCES, 2)}, {"resource": f'if(colour = "red", "{name}", "R1")'}]
            )
            return form | self.some(0.25, units=self.choice((0, 2, "1 + (weight > 3)")))

        return [one(name) for name in self.sample(RESOURCES, self.choice((0, 1, 1, 1, 2, 3)))]

    def activity(self, after, **fields):
        resources = fields.pop("resources", None) or self.requests()
        fields = {
            "duration": self.time(),
            "resources": resources,
            "queue": self.choice(RULES),
            **self.some(0.5, capacity=self.choice((1, 1, 2, "knob"))),
            **self.some(0.2, max_wait=self.time()),
            **self.some(0.15, queue_limit=self.randint(0, 2)),
            **self.some(0.15, deadline=self.randint(1, 9)),
            **self.some(0.2, wait_as="inactive"),
            **self.some(0.2, suspendable=False),
            **self.some(0.3, on_preempt=self.choice(("restart", "leave"))),
            **self.some(0.1, priority=2, preempt=True),
            **self.some(0.2, lane="Lane"),
            **self.some(0.1, schedule="Hours"),
            **self.some(
                0.15, consumes=[{"material": self.spelt("Parts"), "quantity": self.choice((1, 0.5, "weight"))}]
            ),
            **self.some(0.1, produces=[{"material": self.spelt("Parts")}]),
            **self.some(0.2, cost=3),
            **fields,
        }
        if "schedule" in fields:
            fields |= {
                name: "0.5 workdays"
                for name in ("duration", "max_wait", "deadline")
                if name in fields and self.random() < 0.4
            }
        if zones := [zone for zone in self.zones if zone.get("page", self.page) == self.page]:
            fields |= self.some(0.15, leaves_zone=self.spelt(self.choice(zones)["name"]))
        targets = [name for each in resources for name in each.get("any_of", [each.get("resource")])[:1] if name]
        targets = [name for name in targets if name in RESOURCES or len(resources) == 1]
        if "capacity" in fields or targets:
            fields |= self.some(0.25, setup=self.changeover(fields, targets))
        if fields.get("wait_for_output") and resources:
            resources[0] |= self.some(0.3, keep_if_blocked=self.random() < 0.5)
        ends = self.add("activity", after, **fields)
        outlets = {"max_wait": "timeout", "queue_limit": "full", "deadline": "expired"}
        for outlet in {outlets[name] for name in fields if name in outlets} | {"timeout", "scrapped"}:
            self.escape(ends, outlet)
        self.loose_ends.sort(key=str)
        if fields.get("on_preempt") == "leave":
            self.escape(ends, "preempted")
        self.events(ends, 0.15)
        return ends

    def events(self, ends, chance):
        while self.has_events and self.random() < chance:
            trigger = self.choice(({"after": self.time()}, {"after": 4}, {"message": self.choice(MESSAGES)}))
            kind = self.choice(({}, {"interrupts": False}, {"interrupts": False, "repeats": True, "limit": 2}))
            way = {"outlet": "event", **trigger, **kind, **self.some(0.2, when="weight > 2")}
            self.loose_ends.append((ends[0][0], way))

    def send(self, after, _depth):
        message = self.choice((*MESSAGES, "Order"))
        to = "any" if message == "News" else self.choice(("case", "case", "caller"))
        return self.add("send", after, message=message, to=to)

    def receive(self, after, _depth):
        ends = self.add("receive", after, message=self.choice(MESSAGES), **self.some(0.4, max_wait=self.time()))
        self.escape(ends, "timeout")
        if self.random() < 0.7:
            self.escape(ends, "unanswered")
        self.events(ends, 0.4)
        return ends

    def supplier(self):
        ends = self.plain(self.add("receive", [], message="Order"), 0)
        self.add("sink", self.add("send", ends, message="Reply"))

    def changeover(self, fields, targets):
        may_have_runs = not self.strict and not ("capacity" in fields and "collect" in fields)
        return {
            "by": "colour",
            "duration": self.time(),
            "on": self.choice(targets + ["places"] * ("capacity" in fields)),
            **self.some(0.5, resources=[{"resource": "Fitter"}]),
            **self.some(0.5 * may_have_runs, min_run=self.randint(2, 3)),
            **self.some(0.15, suspendable=False),
        }

    def steps(self, after, depth):
        for _ in range(self.randint(1, 3 if depth == 0 else 2)):
            simple = (self.plain, self.plain, self.timed_flow, self.gate, self.group, self.blocking, self.recalled)
            nested = (self.zone, self.zone, self.holding, self.batch, self.split, self.branch, self.subprocess)
            if self.has_events:
                simple += (self.send, self.send, self.send, self.receive)
                nested += (self.split, self.subprocess)
            if self.has_copies:
                simple += (self.marking,)
                nested += (self.subprocess, self.subprocess)
            if self.has_conveyors:
                simple += (self.conveyors,) * 8
            if self.has_stores:
                simple += (self.store, self.store)
                nested += (self.carrying, self.carrying)
            after = self.choice(simple + nested * 2 * (depth < 2))(after, depth + 1)
        return after

    def plain(self, after, _depth):
        return self.add("record", self.activity(after), tallies={"Weight": "weight"})

    def marking(self, after, _depth):
        ends = self.activity(after)
        changes = {"marks": "list(0, 0)", "marks[best(range(1, 2), abs(item - weight))]": "token.id"}
        return self.add("assign", ends, for_=f'tokens_at(if(weight > 0, "{ends[0][0]}", ""))', set=changes)

    def timed_flow(self, after, _depth):
        start = self.add("assign", after, set={"count": "count + 1"})[0][0]
        return self.add("decide", [(start, {"duration": self.time(), "resources": self.requests()})])

    def gate(self, after, _depth):
        opening = self.choice(({"open": "knob > 1"}, {"open": "knob * 2 >= weight"}, {"schedule": "Hours"}))
        return self.activity(after, collect={"type": "gate", **opening})

    def gathering(self, kind):
        size = self.choice(({"size": 2}, {"size": 3}, {"size": 8, "amount": "weight"}))
        return {
            "type": kind,
            **size,
            **self.some(0.8, max_wait=self.randint(0, 4)),
            **self.some(0.3, by="colour"),
            **self.some(0.15, min_size=2),
            **self.some(0.15, when="knob > 1"),
            **self.some(0.1, schedule="Hours"),
            **(self.some(0.6, accept=self.choice(ACCEPTED)) if self.has_stores else {}),
        }

    def group(self, after, _depth):
        return self.activity(after, collect=self.gathering("group"))

    def batch(self, after, depth):
        ends = self.activity(after, collect=self.gathering("batch"))
        ends = self.zone(ends, depth, "token.children") if self.random() < 0.4 else self.steps(ends, depth)
        return self.add("unbatch", ends) if self.random() < 0.8 else ends

    def pull(self, after, source, **fields):
        ends = self.add(
            "pull",
            after,
            from_=self.choice((source, source, f'if(weight > 0, "{source}", "")')),
            queue=self.choice(RULES),
            **self.choice(({}, {"max": 2}, {"max": "weight", "min": 1}, {"all": True}, {"all": True, "min": 0})),
            **self.some(0.7, where=self.choice(MATCHES)),
            **self.some(0.5, order_by=self.choice((*RULES, "ORDER BY abs(weight - puller.weight)"))),
            **self.some(0.7, max_wait=self.time()),
            **self.some(0.3, as_="got"),
            **fields,
        )
        self.escape(ends, "timeout")
        return ends

    def sorted_out(self, after):
        """Sends some tokens to a store. Returns the way of the others, and the store's."""
        start = self.add("decide", after)[0][0]
        store = self.add("store", [(start, {"chance": 2})], queue=self.choice(RULES), **self.some(0.6, max_wait=9))
        self.escape(store, "timeout")
        return [(start, {"chance": 1})], store

    def store(self, after, _depth):
        others, store = self.sorted_out(after)
        if self.random() < 0.3:
            others = self.add("assign", others, for_=f'tokens_at("{store[0][0]}")', set={"shade": "token.colour"})
        return self.pull(others, store[0][0], then="release") + store

    def carrying(self, after, depth):
        here = [each for each in self.blocks if each.get("page") == self.page]
        queues = [each["name"] for each in here if each["kind"] in (*WAITING_KINDS, "pull")]
        after, store = self.sorted_out(after)
        source = self.choice(queues) if queues and self.random() < 0.5 else store[0][0]
        ends = self.add(
            "drop", self.steps(self.pull(after, source), depth), **self.some(0.6, where=self.choice(MATCHES))
        )
        dropped = [(ends[0][0], {"outlet": "dropped"})]
        return self.add("decide", (self.add("unbatch", ends) if self.random() < 0.5 else ends) + dropped)

    def blocking(self, after, _depth):
        start = self.activity(after, wait_for_output=True)
        gate = self.some(0.3, collect={"type": "gate", "open": "knob > 1"})
        return self.activity(start, queue_limit=self.randint(0, 1)) + self.activity(start, queue_limit=0, **gate)

    def conveyors(self, after, _depth):
        if self.random() < 0.3:
            after = self.activity(after, wait_for_output=True)
        for _ in range(self.randint(1, 2)):
            after = self.add(
                "conveyor",
                after,
                length=self.choice((5, 6, 12)),
                speed=self.choice((1, 2, 3)),
                item_length=self.choice((0, 2, "weight", "knob", "uniform(0, 3)")),
                accumulating=self.random() < 0.6,
                **self.some(0.3, max_wait=self.time()),
            )
            self.escape(after, "timeout")
        return self.activity(after, queue_limit=0, capacity=1) if self.random() < 0.7 else after

    def recalled(self, after, _depth):
        name = f"who{len(self.blocks)}"
        first = self.activity(after, resources=[{"any_of": ["R1", "R2"], "as": name}])
        again = self.choice(({"same_as": name}, {"any_of": ["R1", "R2"], "different_from": name}))
        return self.activity(first, resources=[again])

    def zone(self, after, depth, whom=None):
        name = f"Zone {len(self.zones)}"
        load = [{"name": "Load", "value": "weight"}]
        subsets = [
            {"name": "All", "calculations": load},
            {"name": "Red", "criteria": 'colour = "red"', "calculations": load},
            {"name": "Each", "partition_by": "colour", "calculations": load},
        ]
        limits = [
            {"subset": subset["name"], **limit}
            for subset in subsets
            for limit in ({"limit": self.choice((2, 3, "knob + 1"))}, {"calculation": "Load", "limit": 12})
        ]
        zone = {
            "name": name,
            "subsets": subsets,
            "constraints": self.sample(limits, self.randint(0, 4)),
            "queue": self.choice(RULES),
            **self.some(0.5, max_content=self.choice((3, 4, "knob + 1"))),
            **self.some(0.25, enforce_order=True),
            **self.some(0.15, custom_check="priority > 1 OR all(passFailValues)"),
            **self.some(0.15, max_stay=self.randint(2, 9)),
            **({"page": self.page} if self.has_copies and self.page else {}),
        }
        self.zones.append(zone | {"interrupts": False} if "max_stay" in zone and self.is_odd else zone)
        proxy = {"for_": whom} if whom else {}
        ends = self.add("enter_zone", after, zone=self.spelt(name), **proxy, **self.some(0.3, max_wait=self.time()))
        self.escape(ends, "timeout")
        if "max_stay" in zone:
            self.escape(ends, "expired")
        return self.add("exit_zone", self.steps(ends, depth), zone=self.spelt(name), non_member="ignore", **proxy)

    def holding(self, after, depth):
        ends = self.add("acquire", after, resources=[{"resource": "Tool"}], **self.some(0.5, max_wait=6))
        self.escape(ends, "timeout")
        if self.random() < 0.25:
            ends = self.add("unbatch", self.activity(ends, collect=self.gathering("batch")))
        else:
            ends = self.choice((self.plain, self.plain, self.gate, self.timed_flow, self.blocking))(ends, depth)
        return self.add("release", ends, **self.some(0.5, resources=[{"resource": "Tool"}]))

    def split(self, after, depth):
        start = self.add("split", after)[0][0]
        second = {"count": self.randint(0, 2), "labels": {"weight": "randint(1, 5)"}}
        ends = [self.add("decide", self.steps(self.add("decide", [(start, way)]), depth))[0] for way in ({}, second)]
        join = self.choice(({}, {}, {"first": 1}, {"by": "flows"}, {"by": "flows", "match": "token.case"}, None))
        if self.has_events:
            join = self.choice((join, None, {"by": "parallel"}, {"by": "inclusive"}, {"by": "process"}))
        if join is None:
            return self.add("cancel", ends, **({"scope": self.choice(("process", "case"))} if self.has_events else {}))
        ends = self.activity(ends, collect={"type": "join", **join})
        return self.add("cancel", ends) if "first" in join and self.random() < 0.5 else ends

    def branch(self, after, depth):
        start = self.add("decide", after)[0][0]
        ways = self.choice((({"chance": 1}, {"chance": 2}), ({"when": "weight > 2"}, {})))
        return [end for way in ways for end in self.steps(self.add("decide", [(start, way)]), depth)]

    def subprocess(self, after, depth):
        name = f"Process {len(self.processes)}"
        self.processes.append({"name": name, **({"copies": self.choice((2, 3, "1 + 1"))} if self.has_copies else {})})
        outer, self.page, self.loose_ends = (self.page, self.loose_ends), name, []
        self.events(start := self.add("process_start", []), 0.3)
        self.add("process_end", self.steps(start, depth))
        self.add("sink", self.loose_ends)
        self.page, self.loose_ends = outer
        for _ in range(self.randint(1, 2)):
            ways = ({}, {"choose": "in_turn"}, {"choose": "at_random"}, {"copy": "1 + (weight > 2)"})
            after = self.add("subprocess", after, process=name, **(self.choice(ways) if self.has_copies else {}))
            self.events(after, 0.6)
        return after

    def appointments(self):
        return {
            "schedule": self.choice(("Hours", "Rota")),
            "every": self.randint(1, 4),
            "per_slot": self.choice((1, 2, "randint(0, 2)")),
            "offset": self.choice((0, -3, "randint(-9, 9)", "normal(0, 2)")),
            **self.some(0.5, no_show=0.2),
        }

    def source(self):
        timing = self.choice(
            (
                {"every": "randint(0, 3)", **self.some(0.3, quantity=2), **self.some(0.2, schedule="Hours")},
                {"every": "exponential(1.5)"},
                {"rates": {"period": 5, "counts": [6, 0, 2], **self.some(0.5, scale="knob")}},
                {"rows": [{"time": self.randint(0, 12)} for _ in range(12)]},
                {"population": 4},
                {"appointments": self.appointments()},
            )
        )
        labels = {
            "weight": "randint(1, 5)",
            "colour": 'discrete("red", 2, "green", 1, "blue", 1)',
            **({"shade": "colour"} if self.has_stores else {}),
            **self.some(0.6, priority="randint(0, 2)", preempt="chance(0.5)"),
        }
        self.events(ends := self.add("source", [], limit=14, labels=labels, **timing), 0.2)
        return ends

    def failure(self):
        basis = self.choice(("busy", "clock", "count"))
        return {
            "every": self.randint(2, 5) if basis == "count" else self.randint(5, 12),
            "repair": self.randint(0, 3),
            "basis": basis,
            "in_progress": self.choice(("wait", "wait", "move", "scrap", "finish")),
            **self.some(0.3 * (basis == "count"), amount="weight"),
            **(planned := self.some(0.3, planned=True)),
            **({"wrap_up": True} if planned and self.is_odd else {}),
            **self.some(0.3, first=self.randint(0, 6)),
            **self.some(0.3, stagger=True),
            **self.some(0.4, resources=[{"resource": "Fitter"}]),
        }

    def failures(self, chance):
        return self.some(chance, failures=[self.failure() for _ in range(self.randint(1, 2))])

    def shifts(self, chance):
        stay = {
            "at_shift_end": "stay",
            **self.some(0.5, max_overtime=self.randint(0, 3)),
            **self.some(0.3, stay_while="knob > 1"),
        }
        ending = self.choice(({}, {}, {"at_shift_end": "finish"}, stay))
        return self.some(
            chance,
            schedule=self.choice(("Hours", "Rota")),
            overtime_wage=45,
            **ending | self.some(0.3, late_breaks=True),
        )

    def resource(self, name, enforces_order):
        return {
            "name": name,
            "units": self.choice((2, 2, 3, "knob + 1")),
            "queue": self.choice(RULES),
            "enforce_order": enforces_order,
            "cost_per_hour": 60,
            "wage": 30,
            **self.some(0.2, at_shift_end="finish"),
            **self.shifts(0.35),
            **self.some(0.3, allocations=[{"lane": "Lane", "units": 2, "queue": self.choice(RULES)}]),
            **self.failures(0.35),
        }

    def model(self):
        end = self.add("sink", self.steps(self.source() + self.source(), 0))[0][0]
        if self.has_events:
            self.supplier()
        self.add("sink", self.loose_ends)
        control = self.add("source", [], every=4, counted=False)
        control = self.add("assign", control, set={"knob": "series(1, 2, 3, 2)"})
        if self.random() < 0.2:
            waits = [each["name"] for each in self.blocks if each["kind"] in WAITING_KINDS]
            control = self.add("withdraw", control, for_=f'tokens_at("{self.choice(waits)}")') if waits else control
        self.add("sink", control)
        orders = self.choice(
            (
                {"reorder_at": 2, "order_quantity": 6, "lead_time": self.randint(0, 4)},
                {"reorder_at": 1, "order_up_to": 9, "lead_time": 2, "review_every": 3},
                {"regular": {"every": 3, "quantity": 4}},
            )
        )
        return {
            "format": 1,
            "run": {"until": 120, "seed": self.randint(1, 1000), "drain": self.random() < 0.7},
            "variables": {"knob": 2, "count": 0},
            "statistics_by": ["colour"],
            "blocks": self.blocks,
            "flows": self.flows,
            "zones": self.zones,
            "processes": self.processes,
            "service_levels": [{"name": "On time", "of": end, "within": "2 workdays", "schedule": "Hours"}],
            "lanes": [{"name": "Lane"}],
            "resources": [
                *(self.resource(name, name == self.strict) for name in RESOURCES),
                {"name": "Tool", "units": 2, "wage": 6, **self.shifts(0.4), **self.failures(0.4)},
                {"name": "Fitter", "cost_per_use": 2, **self.shifts(0.2)},
            ],
            "materials": [
                {
                    "name": "Parts",
                    "stock": 5,
                    "unit_cost": 1,
                    "queue": self.choice(RULES),
                    "enforce_order": self.strict == "Parts",
                    **orders,
                    **self.some(0.4, capacity=14),
                }
            ],
            "schedules": [
                {"name": "Hours", "cycle": 12, "periods": [{"from": 0, "to": 5}, {"from": 7, "to": 10, "units": 1}]},
                {
                    "name": "Rota",
                    "cycle": 16,
                    "periods": [
                        {"from": 0, "to": 6, "units": 2, "handover": self.random() < 0.5},
                        {"from": self.choice((4, 6)), "to": 11, "units": 1, "handover": True},
                    ],
                },
            ],
        }
