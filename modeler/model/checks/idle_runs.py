"""Runs in which nothing would arrive, or in which a schedule that work waits for is never open."""

from collections.abc import Iterator

from modeler.model.checks.faults import setting, warning
from modeler.model.checks.known_names import KnownNames
from modeler.model.elements.blocks import Source
from modeler.model.model import Model
from modeler.model.no_cases import Remedy, causes, closed_throughout
from modeler.model.problems import Fix, Problem


def problems(known: KnownNames) -> Iterator[Problem]:
    """The warnings for a model that has no errors."""
    yield from _no_cases(known)
    yield from _closed_schedules(known)


def _fix(remedy: Remedy | None) -> Fix | None:
    return setting(remedy.title, {None: {remedy.path: remedy.value}}) if remedy else None


def _no_cases(known: KnownNames) -> Iterator[Problem]:
    """Beside a source that brings cases, another may well be switched off or only fill the model at the start."""
    model = known.model
    found = causes(model, known.data) if model.blocks else []
    has_cases = len(found) < sum(isinstance(block, Source) and block.counted for block in model.blocks)
    reported = {problem.element_id for problem in known.data.problems}
    for cause in found:
        if cause.source is None:
            yield Problem(cause.message, severity="warning")
        elif (cause.is_too_late or not has_cases) and cause.source.id not in reported:
            yield warning(cause.source, cause.path, cause.message, _fix(cause.remedy))


def _closed_schedules(known: KnownNames) -> Iterator[Problem]:
    """Warns where the schedule of a resource or an activity stays closed. Draining goes on until they open."""
    model = known.model
    closed = {each.name: closed_throughout(model, each.name) for each in model.schedules if not model.run.drain}
    if not any(closed.values()):
        return
    for facts in known.facts:
        if not isinstance(owner := facts.owner, Model | Source):
            for path, _, section, name in facts.references:
                if section == "schedules" and (found := closed.get(name)):
                    yield warning(owner, path, f"No work is done, because {found[0]}.", _fix(found[1]))
