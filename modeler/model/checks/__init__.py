"""Finds everything that would keep a model from running, and what is probably a mistake."""

from modeler.model.checks import (
    bills_of_materials,
    blocking,
    branching,
    carried,
    changeovers,
    conveyors,
    copies,
    experiments,
    holdings,
    idle_runs,
    messages,
    movement,
    pages,
    paths,
    periods,
    pictures,
    pulls,
    queue_rules,
    reachable_places,
    references,
    repairs,
    rows,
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
from modeler.model.rows.expansion import expand
from modeler.model.storage.reading import size_fault

_CHECKS = (
    references,
    branching,
    changeovers,
    messages,
    pages,
    copies,
    paths,
    holdings,
    pulls,
    queue_rules,
    periods,
    shifts,
    workdays,
    stops,
    repairs,
    blocking,
    conveyors,
    movement,
    run_settings,
    experiments,
)


def check(model: Model, data: Data) -> list[Problem]:
    """Returns a model's problems.

    Errors come before warnings. Elements that were checked before, in any model, cost little.
    """
    expansion = expand(model, data)
    expanded, found = expansion.model, [*data.problems, *data.notices, *pictures.problems(model, data)]
    if fault := size_fault(len(model.blocks), sum(len(getattr(expanded, section)) for section in SECTIONS)):
        return [Problem(fault)]
    if expansion.faults:
        # Without the rows, each use of one would be reported too. A file that is not read has a problem of its own.
        found += expansion.faults if len(expansion.sheets) == len({table.name for table in model.tables}) else []
    else:
        own = _problems(known := KnownNames(expanded, data), _only_warns(found))
        found += own if expanded is model else [*rows.restated(own, model, expansion), *rows.problems(model, expansion)]
        if expanded is not model and _only_warns(found):
            found += bills_of_materials.problems(model, expansion, known)
        if _only_warns(found) and any(scenario.changes for scenario in model.scenarios):
            from modeler.model.checks import scenarios  # It renames, and renaming reads what the checks know.

            found.extend(scenarios.problems(model, data, check))
    return sorted(dict.fromkeys(found), key=lambda problem: problem.severity)


def _problems(known: KnownNames, has_all_data: bool) -> list[Problem]:
    found = [problem for facts in known.facts for problem in facts.problems]
    for module in _CHECKS:
        found.extend(module.problems(known))
    if has_all_data and _only_warns(found):
        found.extend(idle_runs.problems(known))
        found.extend(shift_overlaps.problems(known))
        found.extend(carried.problems(known))
        found.extend(reachable_places.problems(known))
    return found


def _only_warns(problems: list[Problem]) -> bool:
    return all(problem.severity == "warning" for problem in problems)
