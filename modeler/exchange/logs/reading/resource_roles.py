"""Guesses which columns of a log name the resources that its work needed."""

from functools import cache

from modeler.exchange.logs.log import Indexes
from modeler.exchange.logs.reading.attributes import CASE_PREFIX
from modeler.exchange.logs.reading.column_sample import (
    MANY_NAMES,
    ColumnSample,
)
from modeler.exchange.logs.reading.names import coded_exactly
from modeler.exchange.logs.reading.resource_columns import (
    EQUIPMENT,
    PEOPLE,
    are_paired,
    does_one_thing_at_a_time,
    is_waited_for,
    tells,
    work_apart,
)
from modeler.exchange.logs.reading.time_roles import timed_rows
from modeler.tables.header import heading_key

RESOURCE_ROLES = ("resource", "second_resource", "third_resource", "fourth_resource")


def settle_resources(sample: ColumnSample, named: list[str]) -> None:
    """Looks for columns whose values each do one thing at a time. `named` has those whose headings say so."""
    if not (work := timed_rows(sample)):
        return
    free = [h for h in sample.others if h not in sample.found.values() and not CASE_PREFIX.match(h)]
    free = [h for h in free if h in named or sample.repeats(h)]
    of_case = {h for h in free if h not in named and not sample.varies(h)}
    free = [h for h in free if h not in of_case or len(sample.distinct[h]) <= MANY_NAMES]
    values = cache(lambda heading: coded_exactly(sample.sheet.columns[heading]).indexes)
    resources = [h for h in free if does_one_thing_at_a_time(values(h), work, h in named)]

    def adds_to(heading: str, earlier: list[Indexes]) -> bool:
        own = values(heading)
        if any(tells(own, each) if heading in of_case else are_paired(each, own) for each in earlier):
            return False
        is_apart = heading not in of_case and all(work_apart(each, own, work) for each in earlier)
        is_named = heading in named or any(each.search(heading_key(heading)) for each in (PEOPLE, EQUIPMENT))
        return not earlier or is_named or is_apart or is_waited_for(own, earlier, work, heading in of_case)

    for role in RESOURCE_ROLES:
        earlier = [values(heading) for each in RESOURCE_ROLES if (heading := sample.found.get(each))]
        sample.settle(role, (h for h in sorted(resources, key=of_case.__contains__) if adds_to(h, earlier)))
        if not sample.found.get(role):
            break
