"""The BPSim scenarios of a file as one model: one is its base, and the others are its scenarios."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import msgspec

from modeler.exchange.bpmn.parameters.base import Parameters
from modeler.exchange.bpmn.parameters.bpsim.scenarios import Scenario
from modeler.exchange.imported import Choice, Imported, Names, Remark, refusal
from modeler.model.elements.blocks import Source
from modeler.model.problems import suggest
from modeler.model.scenarios.other_files import with_file_as_scenario

Importer = Callable[[Scenario, Parameters | None, Parameters], Imported]
"""Imports the diagram with a scenario, given the base's parameters and the empty ones to fill."""


def chosen_as_base(scenarios: list[Scenario], wanted: str | None, file_name: str) -> Scenario | None:
    """The scenario with this name or id, or else the first that says anything. Raises `ModelError`."""
    if wanted is None:
        return min(scenarios, key=lambda scenario: scenario.is_blank, default=None)
    known = {scenario.xml.get("id"): scenario for scenario in scenarios} | {each.name: each for each in scenarios}
    if wanted not in known:
        names = [scenario.name for scenario in scenarios]
        others = f"Its scenarios are: {'; '.join(names)}.{suggest(wanted, names)}" if names else "It has none."
        raise refusal(f'{file_name} has no BPSim scenario "{wanted}". {others}')
    return known[wanted]


def _lengths(found: dict[Scenario, Imported]) -> set[float]:
    return {each.model.run.until or 0 for each in found.values()}


def with_scenarios(base: Scenario, scenarios: list[Scenario], import_with: Importer) -> Imported:
    """Imports the diagram with each scenario, and keeps the others as their differences from the base."""

    def import_all(**settings: Any) -> dict[Scenario, Imported]:
        first = import_with(base, None, common := Parameters(Names(), **settings))
        others = (each for each in scenarios if each is not base)
        return {base: first} | {each: import_with(each, common, Parameters(Names(), **settings)) for each in others}

    found = import_all()
    sources = (block for each in reversed(found.values()) for block in each.model.blocks if isinstance(block, Source))
    if len(_lengths(found)) > 1 and (counts := {source.name: source.limit for source in sources if source.limit}):
        found = import_all(case_counts=counts)  # In a common length, those with few cases would stand idle.
    if len(lengths := _lengths(found)) > 1:
        found = import_all(least_arrival_time=max(lengths))
    model, everywhere = found[base].model, set.intersection(*({*map(str, each.remarks)} for each in found.values()))
    remarks = [Remark("Changed", f'Scenario "{base.name}"', "it is the model's base.")]
    remarks += (remark for remark in found[base].remarks if str(remark) in everywhere)
    for scenario, imported in found.items():
        place = "the base" if scenario is base else f'the scenario "{scenario.name}"'
        own = (remark for remark in imported.remarks if str(remark) not in everywhere)
        remarks += (replace(remark, element=f"{remark.element} in {place}") for remark in own)
        if scenario is not base:
            model = with_file_as_scenario(model, msgspec.structs.replace(imported.model, run=model.run), scenario.name)
    return Imported(model, tuple(remarks), choices=(Choice("scenario", tuple(s.name for s in scenarios), base.name),))
