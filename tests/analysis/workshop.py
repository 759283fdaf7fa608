"""Small models with machines, staff and costs, whose figures can be worked out by hand."""

from tests.engine.models import activity, arrivals, block, flow, model, sink
from tests.engine.pieces import hours, need, pool

DAYS = [hours((0, 480), cycle=1440)]


def surgery(**fields):
    """Eleven patients of an hour each. The doctor gets 8 hours at 10 and 3 at 15, and each treatment costs 5."""
    doctor = {"name": "Doctor", "schedule": "Day", "at_shift_end": "stay", "wage": 10, "overtime_wage": 15}
    return model(
        [arrivals(*[0] * 11), activity("Treat", 60, "Doctor", cost=5, lane="Clinic"), sink()],
        resources=[doctor],
        lanes=[{"name": "Clinic"}],
        schedules=[{"name": "Day", "cycle": 1440, "periods": [{"from": 0, "to": 480}]}],
        currency="$",
        run={"until": 1000},
        **fields,
    )


def mill(**fields):
    """Every ten minutes the mill is changed over for four, works for four and is down for two."""
    cut = activity("Cut", 4, "Mill", setup={"by": "token.case", "duration": 4}, **fields)
    return model(
        [block("source", "In", every=5, first=0), cut, sink()],
        resources=[{"name": "Mill", "failures": [{"basis": "count", "every": 1, "repair": 2}]}],
        run={"until": 1000},
    )


def assembly(stock=0, duration=1):
    """Orders come every ten minutes, and ten bolts every hundred."""
    fit = activity("Fit", duration, "Fitter", consumes=[{"material": "Bolts"}])
    supply = activity("Deliver", produces=[{"material": "Bolts", "quantity": 10}])
    return model(
        [block("source", "In", every=10, first=5), fit, sink()],
        [block("source", "Van", every=100, counted=False), supply, sink("Gone")],
        resources=[{"name": "Fitter"}],
        materials=[{"name": "Bolts", "stock": stock}],
        run={"until": 1000},
    )


def foundry(fails_after=43):
    """Ten castings cost 12 each. The mould fails twice, which scraps two of them."""
    mould = {"name": "Mould", "failures": [{"every": fails_after, "repair": 1, "in_progress": "scrap"}]}
    return model(
        [arrivals(*[0] * 10), activity("Cast", 10, "Mould", cost=12), sink()],
        [sink("Scrap")],
        flows=[flow("Cast", "Scrap", "scrapped")],
        resources=[mould],
        currency="$",
        run={"until": 200},
    )


def presses(units, every, **fitter):
    """A press needs ten minutes of the fitter for every three pieces."""
    press = pool("Press", units, failures=[{"every": 30, "repair": 10, "resources": [need("Fitter")]}])
    return model(
        [block("source", "In", every=every), activity("Stamp", 10, "Press"), sink()],
        resources=[press, pool("Fitter", **fitter)],
        schedules=DAYS,
        run={"until": 4320},
    )


def short_of_bolts(*steps, **bolts):
    """An order comes every ten minutes, and by default five bolts every hundred."""
    return model(
        [block("source", "In", every=10), *steps, sink()],
        resources=[pool("Fitter")],
        materials=[{"name": "Bolts", **(bolts or {"regular": {"every": 100, "quantity": 5}})}],
        run={"until": 2000},
    )
