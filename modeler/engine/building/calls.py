"""Leads each Subprocess block to the start of its process, or to those of its copies."""

from modeler.engine.blocks.base import Station
from modeler.engine.blocks.conveyor.conveyor import Conveyor
from modeler.engine.blocks.copy_choice import ByNumber, InTurn, ShortestQueue
from modeler.engine.blocks.flow_choice import ByChance
from modeler.engine.blocks.stores.store import Store
from modeler.engine.blocks.subprocess import Subprocess
from modeler.engine.building.build_context import BuildContext
from modeler.engine.building.run_context import RunContext
from modeler.engine.core.flow import Flow, Route
from modeler.engine.evaluation.choices import WeightedChoice
from modeler.engine.statistics.levels import Level


def connect_calls(run: RunContext) -> None:
    contents: dict[tuple[str, int], list[Level]] = {}
    for block in (*run.blocks.values(), *run.timed_flows.values()) if run.copies.places else ():
        place = run.copies.places.get(block.id)
        if place and isinstance(block, Station | Subprocess) and not isinstance(block, Store):
            levels = contents.setdefault((place.process, place.number), [])
            levels += [block.visits, block.waiting] if isinstance(block, Conveyor) else [block.visits]
    for declared in run.model.blocks:
        if isinstance(block := run.blocks[declared.name], Subprocess):
            block.start = _route(BuildContext.of(run, declared), block.process, contents)


def _route(context: BuildContext, process: str, contents: dict[tuple[str, int], list[Level]]) -> Route:
    run, site = context.run, context.site()
    options = [Flow("", run.blocks[name], "", 0) for name in run.model.starts_on[process]]
    if number := context.optional("copy"):
        return ByNumber(site, options, process, number)
    if len(options) == 1:
        return options[0]
    if context.value("choose") == "in_turn":
        return InTurn(site, options)
    if context.value("choose") == "at_random":
        choice = WeightedChoice(run.stream((context.element.id, "choose"), "random"), len(options), True)
        return ByChance(site, options, [context.constant("choose", 1)] * len(options), choice)
    return ShortestQueue(site, options, [contents.get((process, at + 1), []) for at in range(len(options))])
