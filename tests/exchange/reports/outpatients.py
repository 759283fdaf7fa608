"""An outpatient clinic with all that a report can show: scenarios, wages, a dashboard, lanes and a label."""

from itertools import pairwise

from msgspec.structs import replace

from modeler.model.elements.experiments import Scenario
from modeler.model.scenarios.recording import recorded
from modeler.model.storage.reading import from_data
from modeler.model.storage.writing import to_data

STEPS = ("Reception", "See the nurse", "See the doctor", "X-ray")
WAIT = ["blocks", "See the doctor", "wait"]


def outpatients(days=14, replications=10):
    weekdays = ["mon", "tue", "wed", "thu", "fri"]
    hours = [{"days": weekdays, "from": a, "to": b} for a, b in (("08:00", "12:00"), ("13:00", "16:00"))]

    def staff(name, units, wage):
        staying = {"at_shift_end": "stay", "stay_while": " + ".join(f'content("{step}")' for step in STEPS) + " > 0"}
        return {"name": name, "units": units, "schedule": "Open", "wage": wage, **staying}

    def step(name, mean, resource, lane):
        duration = f"triangular({mean / 2}, {mean * 0.75}, {mean * 1.75})"
        return {
            "kind": "activity",
            "name": name,
            "duration": duration,
            "resources": [{"resource": resource}],
            "lane": lane,
        }

    def source(name, every, kind):
        fields = {"every": f"exponential({every})", "schedule": "Open", "labels": {"visit": f'"{kind}"'}}
        return {"kind": "source", "name": name, **fields}

    def flows(*names):
        return [{"from": a, "to": b} for a, b in pairwise(names)]

    data = {
        "format": 1,
        "name": "Outpatient clinic",
        "description": "Booked patients and walk-ins see a nurse and a doctor. Three in ten need an X-ray.",
        "case_name": "patient",
        "currency": "$",
        "run": {"until": days * 1440, "replications": replications},
        "variables": {"doctors": 2, "nurses": 1},
        "statistics_by": ["visit"],
        "statistics_over": ["hour", "weekday"],
        "schedules": [{"name": "Open", "weekly": hours}],
        "lanes": [{"name": "Front desk"}, {"name": "Care"}],
        "resources": [
            staff("Clerk", 1, 22),
            staff("Nurse", "nurses", 38),
            staff("Doctor", "doctors", 110),
            staff("Radiographer", 1, 45),
        ],
        "blocks": [
            source("Appointments", 8.3, "booked"),
            source("Walk-ins", 60, "walk-in"),
            step("Reception", 3, "Clerk", "Front desk"),
            step("See the nurse", 6, "Nurse", "Care"),
            step("See the doctor", 11, "Doctor", "Care"),
            {"kind": "decide", "name": "X-ray needed?"},
            step("X-ray", 13, "Radiographer", "Care"),
            step("Review", 4, "Doctor", "Care"),
            {"kind": "sink", "name": "Home"},
        ],
        "flows": [
            *flows("Walk-ins", "Reception"),
            *flows("Appointments", "Reception", "See the nurse", "See the doctor", "X-ray needed?"),
            {"from": "X-ray needed?", "to": "X-ray", "chance": 0.3},
            {"from": "X-ray needed?", "to": "Home", "chance": 0.7},
            *flows("X-ray", "Review", "Home"),
        ],
        "service_levels": [
            {"name": "Doctor in time", "of": "See the doctor", "within": 10},
            {"name": "Home in an hour", "of": "Home", "within": "1 h"},
        ],
        "dashboards": [
            {
                "name": "Waiting room",
                "pins": [
                    {"figure": WAIT, "show": "tile"},
                    {"figure": ["resources", "Doctor", "utilization"], "show": "tile"},
                    {"figure": ["cases", "finished"], "show": "tile"},
                    {"figure": [*WAIT, "p90"], "show": "heat_map"},
                    {"figure": WAIT, "show": "histogram"},
                    {"figure": [*WAIT, "p90"], "show": "bars", "over": "weekday"},
                    {"figure": ["blocks", "See the doctor", "waiting"], "skips_closed": True},
                ],
            }
        ],
        "scenarios": [
            {"name": "Third doctor", "variables": {"doctors": 3}},
            {"name": "Second nurse", "variables": {"nurses": 2}},
        ],
    }
    base = from_data(data)
    without_review = {
        "blocks": [each for each in data["blocks"] if each["name"] != "Review"],
        "flows": [*data["flows"][:-2], *flows("X-ray", "Home")],
        "scenarios": [],
    }
    change = recorded(base, from_data(data | without_review), Scenario(name="X-ray results by phone"))
    return to_data(replace(base, scenarios=(*base.scenarios, change)))
