from io import StringIO

from modeler.engine.trace import Trace
from tests.engine.models import activity, arrivals, model, sink, start
from tests.engine.pieces import collect, copies, enter, leave, split


def trace_of(data):
    file = StringIO()
    with start(data, replication=7) as simulation:
        trace = Trace(simulation.kernel, file, 7, {})
        simulation.observe([trace])
        simulation.run()
        trace.flush()
    return file.getvalue().splitlines()


def test_the_trace_of_a_family_in_a_zone():
    after = [activity("Work", "token.id / 2"), collect("join"), leave(), sink()]
    data = model([arrivals(1), enter(), split()], after, flows=[copies(2, "Work")], zones=[{"name": "Z"}])
    assert trace_of(data) == [
        *(f"7,1,1,1,{event}" for event in ("create,In", "arrive,Enter", "enter,Z", "arrive,Split")),
        "7,1,2,1,create,Split",
        *(f"7,1,{token},1,{event},Work" for token in (1, 2) for event in ("arrive", "start")),
        *("7,1.5,1,1,finish,Work", "7,1.5,1,1,arrive,Join"),
        *("7,2,2,1,finish,Work", "7,2,2,1,arrive,Join", "7,2,2,1,merge,Join"),
        *(f"7,2,1,1,{event}" for event in ("start,Join", "finish,Join", "arrive,Exit", "exit,Z", "arrive,Out")),
        "7,2,1,1,end,Out",
    ]


def test_a_batch_ends_as_its_members_and_a_name_stays_text():
    rows = trace_of(model([arrivals(0, 0), collect("batch", size=2), sink('=Out, "far"')]))
    assert [row for row in rows if ",end," in row] == [f'7,0,{n},{n},end,"\'=Out, ""far"""' for n in (1, 2)]
