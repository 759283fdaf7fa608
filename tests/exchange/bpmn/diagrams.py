"""BPMN files from a short notation, and what comes of running them."""

import re
from itertools import pairwise

from modeler.engine.simulation import Simulation, Status
from modeler.exchange.bpmn.importer.importing import import_bpmn
from modeler.model.snapshot import take_snapshot
from modeler.model.storage.reading import from_data
from modeler.model.storage.writing import to_data

TAGS = {
    "start": "startEvent",
    "end": "endEvent",
    "and": "parallelGateway",
    "or": "inclusiveGateway",
    "xor": "exclusiveGateway",
    "race": "eventBasedGateway",
}


def steps(ways, *written):
    """`ways` is like "start>A>end; A>B". A name's first word gives its kind, and `written` nodes are given as XML."""
    written = "".join(written)
    chains = [way.strip().split(">") for way in ways.split(";")]
    names = dict.fromkeys(name for chain in chains for name in chain if f'id="{name}"' not in written)
    nodes = (f'<{TAGS.get(re.sub(r"[0-9]", "", name), "task")} id="{name}" name="{name}"/>' for name in names)
    pairs = (pair for chain in chains for pair in pairwise(chain))
    flows = (f'<sequenceFlow id="{a}_{b}" sourceRef="{a}" targetRef="{b}"/>' for a, b in pairs)
    return written + "".join((*nodes, *flows))


def document(process, *rest):
    return (
        '<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:s="http://www.bpsim.org/schemas/1.0"'
        f' xmlns:q="http://www.qbp-simulator.com/Schema201212"><process id="main">{process}</process>'
        f"{''.join(rest)}</definitions>"
    )


def scenario(settings="<s:ScenarioParameters/>", **parameters):
    """A number stands for a fixed processing time."""

    def spelled(given):
        time = f'<s:ProcessingTime><s:FloatingParameter value="{given}"/></s:ProcessingTime>'
        return f"<s:Parameters>{given if isinstance(given, str) else time}</s:Parameters>"

    elements = (
        f'<s:ElementParameters elementRef="{k}">{spelled(v)}</s:ElementParameters>' for k, v in parameters.items()
    )
    data = f'<s:BPSimData><s:Scenario id="one">{settings}{"".join(elements)}</s:Scenario></s:BPSimData>'
    return f"<relationship><extensionElements>{data}</extensionElements></relationship>"


def bimp(distribution):
    return f"""<q:processSimulationInfo processInstances="25" startDateTime="2020-07-01T08:00:00.000Z">
    <q:arrivalRateDistribution type="EXPONENTIAL" mean="NaN" arg1="1800"><q:timeUnit>hours</q:timeUnit>
    </q:arrivalRateDistribution>
    <q:timetables><q:timetable id="t" default="true" name="Office"><q:rules>
    <q:rule fromTime="09:00:00.000+00:00" toTime="16:59:59.999+00:00" fromWeekDay="SATURDAY" toWeekDay="MONDAY"/>
    </q:rules></q:timetable></q:timetables>
    <q:resources><q:resource id="r" name="Clerk" totalAmount="2" costPerHour="25" timetableId="t"/></q:resources>
    <q:elements><q:element elementId="A" fixedCost="4"><q:durationDistribution {distribution}/>
    <q:resourceIds><q:resourceId>r</q:resourceId></q:resourceIds></q:element></q:elements>
    </q:processSimulationInfo>"""


def imported(folder, text):
    (path := folder / "diagram.bpmn").write_bytes(text if isinstance(text, bytes) else text.encode())
    return import_bpmn(path)


def outcome(model, most_steps=2_000_000):
    """The results of the model as saved and opened again, which must pass the check and come to its end."""
    with Simulation(take_snapshot(from_data(to_data(model)))) as simulation:
        assert simulation.advance(most_steps) is Status.FINISHED
        return simulation.results()


def control(**values):
    """BPSim's control parameters, such as Probability, for `scenario`."""
    return "".join(f'<s:{name}><s:FloatingParameter value="{value}"/></s:{name}>' for name, value in values.items())
