"""Restates the problems of an expanded model for the shapes that were declared, with the table's row and column."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from modeler.expressions.parser import parse
from modeler.expressions.tree import Name
from modeler.model.checks.faults import error, warning
from modeler.model.elements.base import table_of
from modeler.model.fields import Path, walk
from modeler.model.model import Model
from modeler.model.problems import Fix, Problem, describe, suggest
from modeler.model.rows.cells import NAME, as_text, columns_read
from modeler.model.rows.expansion import Expansion, Origin
from modeler.model.rows.picking import matches_in

_MOST_ROWS_LISTED = 3


def problems(model: Model, expansion: Expansion) -> Iterator[Problem]:
    """What only the declared model shows: a shape's name is taken, or a row of stops is for no resource."""
    names = {resource.name for resource in expansion.model.resources}
    for asset in (each for each in model.assets() if table_of(each) is not None):
        if other := next((each for each in model.elements() if each.name == asset.name and each is not asset), None):
            yield error(asset, ("name",), f"{describe(other)} has this name too.")
    for resource in model.resources:
        for index, stop in enumerate(resource.failures):
            if stop.for_each is None or stop.where is None:
                continue
            for column in (column for column, other in matches_in(parse(stop.where)) if other == Name(NAME)):
                strays = [row for row in expansion.sheets[stop.for_each].rows if row.cell(column) not in names]
                for row in strays[:_MOST_ROWS_LISTED]:
                    name = as_text(row.cell(column))
                    message = f'There is no resource "{name}", so nothing stops for it.{suggest(name, names)}'
                    yield warning(resource, ("failures", index, "where"), row.says([column], message))


def restated(found: Iterable[Problem], model: Model, expansion: Expansion) -> Iterator[Problem]:
    sets = {each.name: table for each in model.assets() if (table := table_of(each))}
    by_field: dict[tuple[str, Path, str], list[tuple[Problem, Origin]]] = defaultdict(list)
    for problem in found:
        problem = _with_sets_explained(problem, sets)
        if origin := expansion.origin(problem.element_id, problem.path):
            by_field[origin.element.id, origin.path, problem.severity].append((problem, origin))
        else:
            yield replace(problem, fixes=tuple(fix for fix in problem.fixes if _applies(fix, model)))
    for group in by_field.values():
        yield from _of_one_field(group)


def _with_sets_explained(problem: Problem, sets: dict[str, str]) -> Problem:
    for name, table in sets.items():
        if problem.message.startswith("There is no ") and problem.message.split('"')[1:2] == [name]:
            advice = "Name one of those, or give an expression that does."
            return replace(problem, message=f'"{name}" stands for one in each row of "{table}". {advice}')
    return problem


def _applies(fix: Fix, model: Model) -> bool:
    """Whether a fix changes only what the model declares, and no element that a row has made."""
    try:
        fix.apply(model)
    except LookupError:
        return False
    return True


def _of_one_field(group: list[tuple[Problem, Origin]]) -> Iterator[Problem]:
    element, path, _ = group[0][1]
    fields = (each for each in walk(element) if each[0] == path)
    columns = [column for _, field, value in fields for column in columns_read(field, value)]
    is_name = path in (("name",), ("id",)) and group[0][1].row is not None
    is_common = len(group) > 1 and not (columns or is_name) and len({each.message for each, _ in group}) == 1
    shown = group[: 1 if is_common else _MOST_ROWS_LISTED]
    for problem, (_, _, row) in shown:
        message = problem.message
        if row and not is_common and not message.startswith("This cannot be read"):
            message = row.says(row.sheet.columns[:1] if is_name else columns, message)
            if problem is shown[-1][0] and (more := len(group) - len(shown)):
                message += f" {more:,} more {'row has' if more == 1 else 'rows have'} a problem here."
        yield Problem(message, describe(element), element.id, ("for_each",) if is_name else path, problem.severity)
