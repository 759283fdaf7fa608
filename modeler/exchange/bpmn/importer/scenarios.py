"""The BPSim scenarios of a file as one model: one is its base, and the others are its scenarios."""

from dataclasses import replace

from modeler.exchange.bpmn.parameters.bpsim.scenarios import Scenario
from modeler.exchange.imported import Imported, Remark, refusal
from modeler.model.problems import suggest
from modeler.model.scenarios.other_files import with_file_as_scenario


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


def with_scenarios(base: Imported, base_name: str, others: dict[str, Imported]) -> Imported:
    """Adds other imports of the same diagram as scenarios, with the remarks that the base does not have too."""
    model, common = base.model, set(map(str, base.remarks))
    remarks = [Remark("Changed", f'Scenario "{base_name}"', "it is the model's base."), *base.remarks]
    for name, other in others.items():
        model = with_file_as_scenario(model, other.model, name)
        own = (remark for remark in other.remarks if str(remark) not in common)
        remarks += (replace(remark, element=f'{remark.element} in the scenario "{name}"') for remark in own)
    return replace(base, model=model, remarks=tuple(remarks))
