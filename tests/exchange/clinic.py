"""A small clinic that is open on weekdays, for the tests of charts."""

from tests.engine.models import activity, block, model, sink

DOCTOR_WAIT = ("blocks", "See doctor", "wait")


def clinic(days=14, replications=1, **fields):
    weekdays = ["mon", "tue", "wed", "thu", "fri"]
    hours = [{"days": weekdays, "from": a, "to": b} for a, b in (("08:00", "12:00"), ("13:00", "16:00"))]
    patients = block("source", "Patients", every="exponential(7)", schedule="Open")
    triage = block("assign", "Triage", set={"urgency": "discrete(1, 1, 2, 2, 10, 2)"})
    return model(
        [patients, triage, activity("See doctor", "exponential(11)", "Doctor", lane="Care"), sink("Home")],
        resources=[{"name": "Doctor", "units": 2, "schedule": "Open", "at_shift_end": "stay"}],
        schedules=[{"name": "Open", "weekly": hours}],
        lanes=[{"name": "Care"}],
        run={"until": days * 1440, "replications": replications},
        **fields,
    )
