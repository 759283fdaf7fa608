"""The properties that BPSim sets on the way into a step: those of every new case, and those of a flow."""

from modeler.exchange.bpmn.importer.draft import Page, connect
from modeler.exchange.bpmn.parameters.base import Parameters
from modeler.model.elements.blocks import Assign, Source
from modeler.model.fields import Pairs


def add_entries(page: Page, parameters: Parameters) -> None:
    for step in list(page.steps):
        if step.kind is Source and parameters.labels:
            step.fields["labels"] = Pairs({**parameters.labels, **step.fields.get("labels", {})})
        for link in list(step.ins):
            if link.sequence and (sets := parameters.of(link.sequence.id).sets):
                link.end_at(made := page.helper(step, -1, Assign, f"Set before {step.name}", set=Pairs(sets)))
                connect(made, step)
