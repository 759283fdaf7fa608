"""What must be true of every run. Set MODELS to try more than the usual number."""

import json
import os
import random
import subprocess
import sys
from collections import Counter
from itertools import pairwise
from pathlib import Path

import msgspec
import pytest

from modeler.engine.blocks.activity.activity import Activity
from modeler.engine.blocks.conveyor.conveyor import Conveyor
from modeler.engine.blocks.stores.store import is_stored
from modeler.engine.reporting.token_reports import active_activations, report_token, suspended_activations, times_of
from modeler.engine.reporting.wait_reasons import why_waiting
from modeler.engine.simulation import IS_COMPILED, Status
from modeler.engine.statistics.unit_states import STATES, WRAP_UP
from modeler.engine.tokens.relations import Relations, case_opened, outermost_carrier
from modeler.engine.tokens.token import (
    AWAITING_OUTPUT,
    AWAITING_UNITS,
    NO_TOKEN,
    QUEUED,
    REQUESTING,
    SETTING_UP,
    WORKING,
    TokenExtras,
)
from tests.engine.models import Events, results, start
from tests.engine.random_models import random_model

SEEDS = range(int(os.environ.get("MODELS", "120")))


def chain(link):
    while link is not None:
        yield link
        link = link.next


def check_tokens(simulation, paused):
    context = simulation.context
    tokens = [token for token in paused.tokens if token.id]
    assert len({token.id for token in tokens}) == len(tokens) == context.cases.living, "a token is lost or made twice"
    for token in tokens:
        age = simulation.kernel.in_units(simulation.kernel.now - case_opened(token))
        parts = times_of(context, token).values()
        assert sum(parts) == pytest.approx(age, abs=1e-9), "its times don't add up"
        assert min(parts) >= 0
        if token.state <= AWAITING_OUTPUT:
            wait = why_waiting(paused, token)
            assert wait.kind != "ready", f"token {token.id} waits at {token.block.name} though it could pass"
            assert all(holder in paused.tokens for holder in wait.holders)


def check_holding(context, worker, holding):
    if holding.absent and worker.is_at_work() and worker.state != AWAITING_UNITS:
        assert worker.time == context.kernel.now, "work goes on without its units"
    if worker.state == AWAITING_UNITS:
        is_coming = any(each.holding is holding for each in worker.extra.approaches)
        expected = "travelling_empty" if is_coming else "waiting"
    elif worker.state == WORKING and worker.extra and worker.extra.ride:
        expected = "travelling_loaded" if worker.extra.ride.takes_along(holding) else "waiting"
    elif worker.state == SETTING_UP:
        helper = worker.extra.side_task.helper
        expected = "setup" if helper.state == WORKING else "waiting"
    elif worker.state == WORKING:
        is_changeover = worker.extra and worker.extra.side_task and worker.extra.side_task.client
        expected = "setup" if is_changeover else "processing"
    else:
        expected = "blocked" if worker.state == AWAITING_OUTPUT else "waiting"
    assert STATES[holding.state] == expected


class Timesheet:
    """Adds up each pool's and unit's states and paid time from what is seen at each rest, apart from the statistics."""

    def __init__(self, context):
        self.context, self.ticks, self.rates, self.since = context, Counter(), Counter(), 0

    def add_up_to(self, now):
        for key, rate in self.rates.items():
            self.ticks[key] += rate * (now - self.since)
        self.since = now

    def look(self, paused):
        self.add_up_to(self.context.kernel.now)
        self.rates = rates = Counter()
        for holding in (each for token in paused.tokens for each in chain(token.holdings)):
            rates[holding.pool.resource, STATES[holding.state]] += (holding.amount - holding.absent) / 1e6
        for each in (each for token in paused.tokens for each in (token.extra and token.extra.approaches) or ()):
            if each.trip is None or each.trip.arrives <= self.context.kernel.now:
                rates[each.unit.pool.resource, "travelling_empty"] -= 1
                rates[each.unit.pool.resource, "waiting"] += 1
        for pool in (pool for pools in self.context.pools.values() for pool in pools):
            regular, stopped = pool.staffing.on_shift / 1e6, 0
            for unit in pool.units.all if pool.units else ():
                if unit.stopped_by and unit.index < pool.capacity / 1e6:
                    rates[pool.resource, STATES[unit.stopped_by.state]] += 1
                    stopped += 1
                is_in_use = unit.holding and not unit.is_away and not unit.stopped_by
                rates[unit] += bool(unit.index < pool.capacity / 1e6 or is_in_use)
            present = max(pool.capacity / 1e6, (pool.busy - pool.leaving) / 1e6 + stopped) + pool.leaving / 1e6
            rates[pool.resource, "regular"] += regular
            rates[pool.resource, "overtime"] += present - regular

    def check(self, statistics, end):
        self.add_up_to(end)
        for resource in self.context.model.resources:
            figures, regular, overtime = (
                statistics["resources"][resource.name],
                *(self.ticks[resource.name, part] for part in ("regular", "overtime")),
            )
            if regular + overtime:
                assert sum(figures["states"].values()) == pytest.approx(1)
                assert min(figures["states"].values()) >= 0
                for state in STATES[:-1]:
                    share = self.ticks[resource.name, state] / (regular + overtime)
                    assert figures["states"][state] == pytest.approx(share, abs=1e-9), state
            paid = regular * resource.wage + overtime * (resource.overtime_wage or resource.wage)
            assert figures.get("wages", 0) == pytest.approx(paid / 3.6e9)
        for unit in self.context.units:
            assert sum(unit.times.ticks_in(state, end) for state in range(len(STATES))) == self.ticks[unit]
        costs = statistics["costs"]
        assert sum(costs.get("by_activity", {}).values()) + costs["unassigned"] == pytest.approx(costs["total"])
        assert costs["unassigned"] >= 0


def check_pools(context, paused):
    for pool in (pool for pools in context.pools.values() for pool in pools):
        holdings = [(token, each) for token in paused.tokens for each in chain(token.holdings) if each.pool is pool]
        assert sum(each.amount - each.absent for _, each in holdings) == pool.busy
        stopped = pool.down.current + pool.in_state[WRAP_UP].current
        assert pool.room == pool.capacity - pool.busy + pool.leaving - stopped
        assert pool.overtime.current == max(-pool.room, 0) + pool.leaving + pool.staying
        for token, holding in holdings:
            check_holding(context, outermost_carrier(token), holding)
        for unit in pool.units.all if pool.units else ():
            assert not unit.is_idle() or not any(wear.is_due() and not wear.timer for wear in unit.meters.wears)
        if not pool.staffing.varies():
            assert pool.busy <= pool.capacity - stopped
        if pool.staffing.suspends and pool.room < 0:
            now = context.kernel.now
            assert not any(each.entry and token.time > now for token, each in holdings) or any(
                token.time == now for token, _ in holdings
            ), "work goes on past its shift"


def check_zones(context, paused):
    weight, colour = context.labels["weight"], context.labels["colour"]
    for declared in context.model.zones:
        zone = context.zones[declared.name]
        members = [token for token in paused.tokens if any(each.zone is zone for each in chain(token.memberships))]
        assert len(members) == zone.members.current
        assert len(members) <= {None: len(members), "knob + 1": 4}.get(declared.max_content, declared.max_content)
        groups = {
            "All": [members],
            "Red": [[token for token in members if colour.find(token) == "red"]],
            "Each": [[token for token in members if colour.find(token) == each] for each in ("red", "green", "blue")],
        }
        # A survivor of a join keeps the place of a token with other labels.
        merges = any(type(getattr(each, "collect", None)).__name__ == "Join" for each in context.model.blocks)
        for constraint in () if declared.custom_check or merges else declared.constraints:
            for group in groups[constraint.subset]:
                total = sum(weight.find(token) if constraint.calculation else 1 for token in group)
                assert total <= {"knob + 1": 4}.get(constraint.limit, constraint.limit)


def check_activities(context, paused):
    placed = Counter(token.block for token in paused.tokens if REQUESTING <= token.state <= WORKING)
    for activity in (each for each in context.blocks.values() if isinstance(each, Activity)):
        assert activity.occupied == placed[activity]
        if activity.capacity and activity.capacity.fixed:
            assert activity.occupied <= activity.capacity.most(NO_TOKEN)
        here = [token for token in paused.tokens if token.block is activity]
        unstarted = [t for t in here if t.state in (QUEUED, REQUESTING, AWAITING_UNITS) and not t.is_interrupted()]
        assert activity.waiting.current == sum(len((t.extra and t.extra.gathered) or [t]) for t in unstarted)
        if activity.queue_limit and type(activity.input_queue).__name__ in ("InputQueue", "Gate"):
            assert sum(token.state != AWAITING_UNITS for token in unstarted) <= activity.queue_limit.most(NO_TOKEN)


def check_conveyors(simulation, paused):
    for conveyor in (each for each in simulation.context.blocks.values() if isinstance(each, Conveyor)):
        riders = simulation.view.riders(conveyor, simulation.time)
        here = Counter(token.state == QUEUED for token in paused.tokens if token.block is conveyor)
        assert (conveyor.waiting.current, conveyor.visits.current, len(riders)) == (here[True], *[here[False]] * 2)
        assert sum(each.size for each in riders) <= 1 + 1e-9
        assert all(behind.front <= ahead.front - ahead.length + 1e-5 for ahead, behind in pairwise(riders))
        assert riders == [simulation.view.rider(each.token, simulation.time) for each in riders]


def check_movement(simulation, paused):
    for token in paused.tokens:
        place = simulation.view.movement and simulation.view.movement.place_of(token)
        if token.state == AWAITING_UNITS:
            assert "due at" in why_waiting(paused, token).cause
        elif place and token.state == WORKING and token.block.travel and not (token.extra and token.extra.ride):
            for holding in chain(token.holdings):
                for unit in holding.single_units() if holding.units and holding.pool.units.fleet else ():
                    if unit.units.fleet.speed and not holding.absent:
                        assert simulation.context.floor.names[unit.place] == place, "work goes on without its unit"
                        assert not unit.is_on_its_way()
    for unit in simulation.view.movement.units() if simulation.view.movement else ():
        assert (unit.trip is not None) >= (unit.state == "travelling_loaded")


def check_littles_law(statistics, end_time):
    subsets = [subset for zone in statistics["zones"].values() for subset in zone["subsets"].values()]
    pairs = [(statistics["cases"]["content"], statistics["cases"]["cycle_time"])]
    pairs += [(each["content"], each["staytime"]) for each in (*statistics["blocks"].values(), *subsets)]
    for each in (*statistics["zones"].values(), *subsets, *statistics["resources"].values()):
        pairs.append((each["request_content"], each["request_staytime"]))
    for level, tally in pairs:
        if not level["current"]:
            assert level["mean"] * end_time == pytest.approx(tally["count"] * (tally["mean"] or 0), abs=1e-6)


@pytest.mark.parametrize("seed", SEEDS)
def test_every_rest_of_a_run_is_sound(seed):
    with start(random_model(seed)) as simulation:
        context, events, before = simulation.context, Events(simulation), 0
        timesheet = Timesheet(context)
        simulation.advance(activations=0)
        timesheet.look(simulation.paused())
        while simulation.advance(activations=1) is not Status.FINISHED:
            assert simulation.time >= before
            before, paused = simulation.time, simulation.paused()
            check_tokens(simulation, paused)
            check_pools(context, paused)
            timesheet.look(paused)
            check_zones(context, paused)
            check_activities(context, paused)
            check_conveyors(simulation, paused)
            check_movement(simulation, paused)
            assert 0 <= context.materials["Parts"].room <= context.materials["Parts"].storage.capacity
        found = simulation.results()
        timesheet.check(found.statistics, float(simulation.now()))
        assert len(events.of("create")) == context.cases.tokens_made
        if context.model.run.drain:
            has_others = not all(is_stored(token) for token in simulation.paused().tokens if token.id)
            assert any("never move" in warning for warning in found.warnings) == has_others
    cases = found.statistics["cases"]
    assert cases["created"] == cases["finished"] + cases["content"]["current"]
    if cases["finished"]:
        parts = sum(cases[part]["mean"] for part in ("work", "resource_wait", "blocked", "inactive"))
        assert parts == pytest.approx(cases["cycle_time"]["mean"])
    assert all((each["utilization"] or 0) <= 1 + 1e-9 for each in found.statistics["resources"].values())
    check_littles_law(found.statistics, found.end_time)


@pytest.mark.parametrize("seed", SEEDS[::3])
def test_stepping_and_inspecting_change_nothing(seed):
    data, chance = random_model(seed), random.Random(seed)
    with start(data, charted=True) as simulation:
        watch = simulation.watch('log("seen") + count(members("Zone 0"))' if data["zones"] else "series(1, 2)")
        while simulation.advance(chance.randint(1, 9)) is not Status.FINISHED:
            paused = simulation.paused()
            for token in chance.sample(paused.tokens, min(3, len(paused.tokens))):
                report_token(simulation.context, token)
                why_waiting(paused, token)
            if chance.random() < 0.1:
                watch(None)
                simulation.results(simulation.time + 1)
                times = [each.time for each in active_activations(simulation.context, 9)]
                assert times == sorted(times)
                assert all(each.time is None for each in suspended_activations(paused, 9))
        assert not simulation.kernel.console
        assert simulation.run() == results(data)


def is_blank(part, like, unless=()):
    names = [name for name in dir(like) if not name.startswith("_") and name not in unless]
    return all(getattr(part, name) == getattr(like, name) for name in names if not callable(getattr(like, name)))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_token_that_will_be_used_again_keeps_nothing_of_its_past(seed):
    with start(random_model(seed)) as simulation:
        spare = simulation.kernel.tokens.spare
        while simulation.advance(activations=5) is not Status.FINISHED:
            for token in spare.items[: spare.size]:
                assert token.entry is None or token.entry.queue is token.entry.sibling is None
                assert token.request is token.holdings is token.memberships is None
                assert token.slot < 0
                set_before_use = ("objects", "relations", "off_before", "whole_work", "first_request", "is_off_shift")
                assert token.extra is None or is_blank(token.extra, TokenExtras(), set_before_use)
                if relations := token.relations():
                    assert is_blank(relations, Relations(), ("children", "place_among_children", "place_in_family"))
                    assert relations.children is None or not relations.children.size


@pytest.mark.parametrize("seed", SEEDS[::4])
def test_tokens_said_to_be_stuck_never_move(seed):
    data = random_model(seed)
    data["run"] |= {"drain": False, "until": 30}
    said = [warning for warning in results(data).warnings if "never move" in warning]
    data["run"]["until"] = 300
    with start(data) as simulation:
        simulation.finish()
        places = {f'at "{token.block.name}" can never move. Token {token.id}:' for token in simulation.paused().tokens}
    assert all(any(place in warning for place in places) for warning in said)


INTERPRETED = """
import importlib.machinery as machinery, sys, msgspec
sources_only = machinery.FileFinder.path_hook((machinery.SourceFileLoader, [".py"]))
def hook(path):
    if "/modeler/engine" not in path.replace("\\\\", "/"):
        raise ImportError
    return sources_only(path)
sys.path_hooks.insert(0, hook)
from modeler.engine.simulation import IS_COMPILED
from tests.engine.models import results
from tests.engine.random_models import random_model
assert not IS_COMPILED
print(msgspec.json.encode([results(random_model(seed)) for seed in range(int(sys.argv[1]))]).decode())
"""


@pytest.mark.skipif(not IS_COMPILED, reason="there is no compiled engine to compare with")
def test_compiled_and_interpreted_engines_agree_to_the_last_bit():
    call = [sys.executable, "-c", INTERPRETED, str(len(SEEDS))]
    interpreted = json.loads(subprocess.check_output(call, cwd=Path(__file__).parents[2]))
    for seed in SEEDS:
        assert json.loads(msgspec.json.encode(results(random_model(seed)))) == interpreted[seed], seed
