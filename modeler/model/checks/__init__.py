"""Finds everything that would keep a model from running, and what is probably a mistake."""

from modeler.model.checks import (
    blocking,
    branching,
    changeovers,
    experiments,
    holdings,
    idle_runs,
    pages,
    paths,
    periods,
    queue_rules,
    references,
    repairs,
    run_settings,
    shift_overlaps,
    shifts,
    stops,
    workdays,
)
from modeler.model.checks.known_names import KnownNames
from modeler.model.data.loader import Data
from modeler.model.model import SECTIONS, Model
from modeler.model.problems import Problem
from modeler.model.storage.reading import size_fault

_CHECKS = (
    references,
    branching,
    changeovers,
    pages,
    paths,
    holdings,
    queue_rules,
    periods,
    shifts,
    workdays,
    stops,
    repairs,
    blocking,
    run_settings,
    experiments,
)


def check(model: Model, data: Data) -> list[Problem]:
    """Returns a model's problems.

    Errors come before warnings. Elements that were checked before, in any model, cost little.
    """
    if fault := size_fault(len(model.blocks), sum(len(getattr(model, section)) for section in SECTIONS)):
        return [Problem(fault)]
    known = KnownNames(model, data)
    found = [*data.problems, *(problem for facts in known.facts for problem in facts.problems)]
    for module in _CHECKS:
        found.extend(module.problems(known))
    if all(problem.severity == "warning" for problem in found):
        found.extend(idle_runs.problems(known))
        found.extend(shift_overlaps.problems(known))
        if any(scenario.changes for scenario in model.scenarios):
            from modeler.model.checks import scenarios  # It renames, and renaming reads what the checks know.

            found.extend(scenarios.problems(model, data, check))
    return sorted(dict.fromkeys(found), key=lambda problem: problem.severity)
