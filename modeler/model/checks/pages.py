"""Processes, and the blocks on their pages."""

from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter

from modeler.model.checks.faults import error, quoted
from modeler.model.checks.known_names import KnownNames
from modeler.model.elements.blocks import ProcessEnd, ProcessStart, Source, Subprocess
from modeler.model.model import Model
from modeler.model.problems import Problem


def called_from(model: Model) -> dict[str, list[str]]:
    """For each process, those that its page calls."""
    calls: dict[str, list[str]] = {process.name: [] for process in model.processes}
    for block in model.blocks if calls else ():
        if isinstance(block, Subprocess) and block.page in calls and block.process in calls:
            calls[block.page].append(block.process)
    return calls


def problems(known: KnownNames) -> Iterator[Problem]:
    model = known.model
    started = set()
    for block in model.blocks:
        if block.page is None:
            if isinstance(block, ProcessStart | ProcessEnd):
                yield error(block, (), "It belongs on the page of a process, not on the main page.")
        elif isinstance(block, Source):
            yield error(block, (), "A source belongs on the main page. A process gets its tokens from its start.")
        elif isinstance(block, ProcessStart):
            if block.page in started:
                yield error(block, (), f'The process "{block.page}" has a start already.')
            started.add(block.page)
    for process in model.processes:
        if process.name not in started:
            yield error(process, (), "Its page needs a Process Start block.")
    try:
        TopologicalSorter(called_from(model)).prepare()
    except CycleError as fault:
        cycle = fault.args[1][::-1]
        yield error(model.by_name[cycle[0]], (), f"A process cannot call itself: {quoted(cycle, ' → '.join)}.")
