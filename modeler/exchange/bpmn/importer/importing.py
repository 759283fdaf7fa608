"""A BPMN file as a model that runs."""

from dataclasses import replace
from pathlib import Path

import msgspec

from modeler.diagram.layout import lay_out
from modeler.exchange.bpmn.document import Xml, descendants, describe_xml, name_of, read_document, reference
from modeler.exchange.bpmn.importer import activities, chances, endings, lanes_and_notes
from modeler.exchange.bpmn.importer.assembly import Assembly, Picture
from modeler.exchange.bpmn.importer.diagram import Diagram, Scope, Sequence
from modeler.exchange.bpmn.importer.diagram_interchange import Drawing, Plane
from modeler.exchange.bpmn.importer.draft import Page
from modeler.exchange.bpmn.importer.entries import add_entries
from modeler.exchange.bpmn.importer.event_gateways import add_races
from modeler.exchange.bpmn.importer.event_subprocesses import with_handlers_attached
from modeler.exchange.bpmn.importer.gateways import add_branching
from modeler.exchange.bpmn.importer.guesses import guess_durations
from modeler.exchange.bpmn.importer.handovers import with_message_branches
from modeler.exchange.bpmn.importer.join_inference import infer_joins
from modeler.exchange.bpmn.importer.links import wire
from modeler.exchange.bpmn.importer.messages import add_messages
from modeler.exchange.bpmn.importer.missing_joins import warn_of_missing_joins
from modeler.exchange.bpmn.importer.run_length import arrival_time, with_assumed_end
from modeler.exchange.bpmn.importer.scenarios import chosen_as_base, with_scenarios
from modeler.exchange.bpmn.importer.trial_run import after_trial
from modeler.exchange.bpmn.parameters.base import Parameters
from modeler.exchange.bpmn.parameters.bpsim.reading import read_bpsim
from modeler.exchange.bpmn.parameters.bpsim.scenarios import Scenario, input_scenarios
from modeler.exchange.bpmn.parameters.bpsim.triggers import with_start_events
from modeler.exchange.bpmn.parameters.qbp import read_qbp
from modeler.exchange.imported import Imported, Names, Remark, refusal
from modeler.model.elements.blocks import Subprocess
from modeler.model.model import Model, Process

_MOST_NODES_IN_ALL = 50_000


def import_bpmn(path: Path, scenario: str | None = None, definitions: Xml | None = None) -> Imported:
    """Reads a BPMN file into a model, with remarks on what was assumed, changed or left out. Raises `ModelError`.

    `scenario` names the BPSim scenario that becomes the base. `definitions` is the file's XML, if it has been read.
    """
    definitions = read_document(path) if definitions is None else definitions
    info = next(descendants(definitions, "processSimulationInfo"), None)
    scenarios = input_scenarios(definitions, path.name) if info is None else []
    base = chosen_as_base(scenarios, scenario, path.name)
    definitions = with_start_events(definitions, scenarios)
    timed = {key for each in scenarios for key, own in each.settings.items() if "InterTriggerTimer" in own}
    definitions = with_message_branches(with_handlers_attached(definitions, timed))

    def import_with(own: Scenario | None, common: Parameters | None, parameters: Parameters) -> Imported:
        diagram = Diagram(definitions, path.name)
        if len(scenarios) * len(diagram.nodes) > _MOST_NODES_IN_ALL:
            raise refusal(f"The scenarios of {path.name} have more than {_MOST_NODES_IN_ALL:,} steps between them.")
        for item in descendants(definitions, "Scenario"):
            if info is not None or item.get("result"):
                diagram.leave_out(
                    item, "it holds results." if info is None else "the BIMP parameters are used instead."
                )
        if info is not None:
            read_qbp(info, parameters)
        elif own:
            read_bpsim(own, diagram, parameters, common)
        return import_process(diagram, parameters, path)

    if base and scenarios[1:]:
        return with_scenarios(base, scenarios, import_with)
    return import_with(base, None, Parameters(Names()))


def import_process(diagram: Diagram, parameters: Parameters, path: Path) -> Imported:
    """Makes the model for a diagram, whichever kind of file it came from, and one set of parameters."""
    pages = _drafted(diagram, parameters)
    assembly = Assembly(parameters.names, _pictures(diagram, pages))
    remarks = [*assembly.remarks, *parameters.remarks]
    remarks += (replace(remark, text=assembly.worded(remark.text)) for remark in diagram.remarks)
    run = parameters.run
    if run.until is None:
        run = msgspec.structs.replace(run, until=arrival_time(assembly.blocks, parameters), drain=True)
    model = Model(
        name=name_of(diagram.definitions) or path.stem,
        start=parameters.start or Model().start,
        currency=parameters.currency,
        run=run,
        variables=parameters.variables,
        blocks=tuple(assembly.blocks),
        flows=tuple(assembly.flows),
        lanes=tuple(assembly.lanes),
        notes=tuple(assembly.notes),
        resources=tuple(parameters.resources.values()),
        schedules=tuple(parameters.schedules.values()),
        processes=tuple(Process(name=page.process) for page in pages if page.process),
    )
    model, mended = after_trial(model, parameters.names)
    remarks += mended
    if parameters.run.until is None:
        model, assumed = with_assumed_end(model, parameters)
        remarks[:0] = assumed
    if not parameters.resources:
        remarks.insert(0, Remark("Assumed", "Resources", "there are none, so no work has to queue."))
    remarks.sort(key=lambda remark: (remark.verdict != "Warning", remark.is_minor))
    unplaced = "".join(f"\n{remark}" for remark in remarks if remark.element_id is None)
    model = msgspec.structs.replace(model, description=f"Imported from {path.name}.{unplaced}")
    return Imported(lay_out(model), tuple(remarks))


def _drafted(diagram: Diagram, parameters: Parameters) -> list[Page]:
    pages = {scope: Page(scope, diagram.title_of(scope) or "the process", None) for scope in diagram.roots}
    everything = [node for scope in diagram.scopes for node in scope.nodes]
    for node in everything:
        if parameters.of(node.id).is_task:
            node.inner = None
        elif node.inner and node.inner not in pages:
            title = name_of(node.inner.xml) or name_of(node.xml) or "Subprocess"
            pages[node.inner] = Page(node.inner, title, parameters.names.take(f"{title} (process)"))
    sequences: dict[Scope, list[Sequence]] = {}
    for sequence in diagram.sequences:
        sequences.setdefault(sequence.source.scope, []).append(sequence)
    for scope, page in pages.items():
        wire(page, sequences.get(scope, []), diagram, parameters)
        for step in page.steps:
            if step.kind is Subprocess and step.node.inner:
                step.fields["process"] = pages[step.node.inner].process
    drafted = list(pages.values())
    add_messages(drafted, diagram, parameters)
    for page in drafted:
        add_races(page, parameters)
    guess_durations(drafted, diagram, parameters)
    for page in pages.values():
        add_branching(page, parameters)
        add_entries(page, parameters)
        drafted += activities.attach(page, diagram, parameters)
    ways = (link for page in drafted for step in page.steps if step.kind is Subprocess for link in step.outs)
    ended = {link.source.fields["process"] for link in ways if link.outlet == "event" and not link.is_beside}
    for page in drafted:
        page.is_interruptible = page.process in ended
        chances.drop_impossible_chances(page)
        chances.open_endless_loops(page)
        chances.fill_in_chances(page)
        infer_joins(page)
        warn_of_missing_joins(page)
        endings.close_ends(page)
    return drafted


def _pictures(diagram: Diagram, pages: list[Page]) -> list[Picture]:
    drawing, blank = Drawing(diagram.definitions), Plane()
    pictures: dict[tuple[Plane, str | None], Picture] = {}
    for page in pages:
        plane = drawing.plane_of(_ids(page)) or blank
        shared = pictures.get((plane, page.process))
        if shared and any(plane.is_overlap(_ids(page), _ids(other)) for other in shared.pages[-20:]):
            plane = Plane(plane.boxes, plane.lines)
        picture = pictures.setdefault((plane, page.process), Picture(plane, page.process))
        picture.pages.append(page)
        picture.lanes += lanes_and_notes.lanes_of(page, diagram)
        picture.notes += lanes_and_notes.annotations_in(page.scope.xml)
        picture.notes += (note for node in page.set_aside for note in lanes_and_notes.set_aside(node, diagram))
    main = [picture for picture in pictures.values() if picture.process is None]
    for holder in diagram.collaborations:
        for note in lanes_and_notes.annotations_in(holder):
            next((picture for picture in main if picture.box_of(note.xml)), main[0]).notes.append(note)
    for pool in lanes_and_notes.empty_pools(diagram):
        if shown := next((picture for picture in main if reference(pool.xml.get("id")) in picture.plane.boxes), None):
            shown.lanes.append(pool)
        diagram.remarks.append(Remark("Left out", describe_xml(pool.xml), "it has no steps to simulate."))
    return list(pictures.values())


def _ids(page: Page) -> list[str]:
    return [node.id for node in page.scope.nodes]
