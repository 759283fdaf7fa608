"""Agents who serve several cases at once, from the log of a simulator that shares their time exactly."""

import csv
import random
from datetime import datetime, timedelta
from itertools import accumulate
from statistics import fmean

import pytest

from modeler.exchange.logs.discovery import discover
from modeler.exchange.logs.events import load_log
from tests.exchange.logs.discovery.known_models import cycle_minutes, gain_minutes

MONDAY = datetime(2024, 1, 1)


def chat_rows(people, places, power, every, name="Agent", cases=5000):
    """Each chat goes to the agent with the fewest, where each takes their number to the `power` times as long."""
    draw, now, waiting, agents = random.Random(1), 0.0, [], [[] for _ in range(people)]
    comes = list(accumulate(draw.expovariate(1 / every) for _ in range(cases)))[::-1]
    while comes or any(agents):
        ends = [now + len(chats) ** power * chat["left"] for chats in agents for chat in chats]
        before, now = now, min(ends + comes[-1:])
        for number, chats in enumerate(agents):
            for chat in chats:
                chat["left"] -= (now - before) / len(chats) ** power
            done = [chat for chat in chats if chat["left"] < 1e-9]
            yield from ((chat["case"], "Chat", chat["start"], now, f"{name} {number}") for chat in done)
            chats[:] = [chat for chat in chats if chat not in done]
        if comes and now == comes[-1]:
            waiting.append({"case": len(comes), "left": draw.gammavariate(3, 8 / 3)})
            yield len(comes), "Open", comes.pop(), now, ""
        while waiting and len(chats := min(agents, key=len)) < places:
            chats.append(waiting.pop(0) | {"start": now})


def mean_cycle(rows):
    times = {(case, activity): end for case, activity, _, end, _ in rows}
    return fmean(end - times[case, "Open"] for (case, activity), end in times.items() if activity == "Chat")


def model_of(rows, folder):
    with (folder / "log.csv").open("w", newline="") as file:
        csv.writer(file).writerows([["case", "activity", "start", "end", "resource"], *rows])
    return discover(load_log(folder / "log.csv")[0]).model


@pytest.mark.parametrize(("people", "places", "power", "every"), [(4, 3, 0.5, 1.45), (2, 3, 1, 5), (3, 2, 0, 1.65)])
def test_one_more_unit_is_one_more_agent(tmp_path, people, places, power, every):
    model = model_of(rows := list(chat_rows(people, places, power, every)), tmp_path)
    assert (model.by_name["Agent"].units, model.by_name["Chat"].resources[0].units) == (people, f"1 / {places}")
    assert cycle_minutes(model) == pytest.approx(mean_cycle(rows), rel=0.15)
    gain = mean_cycle(rows) - mean_cycle(chat_rows(people + 1, places, power, every))
    assert gain_minutes(model, "Agent") == pytest.approx(gain, rel=0.25)


def test_teams_that_are_named_for_their_people_keep_a_unit_for_each(tmp_path):
    model = model_of(chat_rows(3, 2, 0, 1.65, "Team"), tmp_path)
    assert (model.by_name["Team"].units, model.by_name["Chat"].resources[0].units) == (6, 1)


def test_each_shift_has_its_own_number_of_agents(tmp_path):
    def shift(people, every, name, hour):
        """Six hours of each day, from the rows of one long run."""
        rows = list(chat_rows(people, 3, 0.5, every, name, 3000))
        opened = {case: start for case, activity, start, *_ in rows if activity == "Open"}
        for case, activity, start, end, agent in rows:
            later = opened[case] // 360 * 1080 + 60 * hour
            yield (
                f"{hour}-{case}",
                activity,
                *(MONDAY + timedelta(minutes=each + later) for each in (start, end)),
                agent,
            )

    model = model_of([*shift(3, 2, "Early", 8), *shift(4, 1.5, "Late", 14)], tmp_path)
    (pool,) = model.resources
    periods = [each for each in model.by_name[pool.schedule].weekly if each.units and "tue" in each.days]
    on_duty = [
        pool.units + sum(each.units for each in periods if each.from_ <= at < each.to) for at in ("11:30", "17:30")
    ]
    assert on_duty == [3, 4]
