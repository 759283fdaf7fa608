"""Finds everything that would keep a model from running, and what is probably a mistake."""

from modeler.model.checks import branching, holdings, pages, paths, references, studies
from modeler.model.checks.scope import Scope
from modeler.model.data import Data
from modeler.model.model import Model
from modeler.model.problems import Problem

MAX_BLOCKS = 50_000

_CHECKS = (references, branching, pages, paths, holdings, studies)


def check(model: Model, data: Data) -> list[Problem]:
    """Errors come before warnings. Elements that were checked before, in any model, cost little."""
    if len(model.blocks) > MAX_BLOCKS:
        return [Problem(f"The model has {len(model.blocks):,} blocks, and the limit is {MAX_BLOCKS:,}.")]
    scope = Scope(model, data)
    found = [*data.problems, *(problem for facts in scope.facts for problem in facts.problems)]
    for module in _CHECKS:
        found.extend(module.problems(scope))
    return sorted(dict.fromkeys(found), key=lambda problem: problem.severity)
